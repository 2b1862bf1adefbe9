"""Whether a viewer can learn what is hidden from them. Each check looks at one match."""

from collections.abc import Iterator
from typing import Any, Final

from gamenight_protocol.codec import as_sent, encode
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.conformance.promises import MANY_POSITIONS, differences, who
from gamenight_server.conformance.trials import Broken, Trial

REDEALS: Final = 2
TELLING_CHARACTERS: Final = 20
"""A text of this length is not part of another by chance. A scene may cut it short after it."""


def nothing_leaks(trial: Trial) -> bool:
    """Return whether any redeal differed from the match, as otherwise nothing was tested."""
    rules, tested = trial.rules, False
    for state in trial.sample(MANY_POSITIONS):
        if trial.is_over(state):
            continue  # at the end, games show what was hidden
        for viewer in trial.viewers:
            for attempt in range(REDEALS):
                twin = rules.redeal(state, viewer, trial.luck.derive("twin", trial.at, attempt))
                if twin is not None and twin != state:
                    tested = True
                    _check_looks_the_same(trial, state, twin, viewer)
    return tested


def items_wait_until_due(trial: Trial) -> None:
    """An item is due once a scene shows it. Before that, a program could read it in the view."""
    texts = {text for item in trial.items for text in item if text}
    long = [text for text in texts if len(text) >= TELLING_CHARACTERS]
    due: dict[Seat | None, set[str]] = {None: set()}
    for state in trial.sample(MANY_POSITIONS):
        for viewer in reversed(trial.viewers) if not trial.is_over(state) else ():
            held = set(texts_in(as_sent(trial.rules.view(state, viewer))))
            joined = "\n".join(held)
            sent = (texts & held).union(text for text in long if text in joined)
            if early := _never_shown(
                trial, viewer, sent - due[None] - due.setdefault(viewer, set())
            ):
                raise Broken(
                    f"{who(viewer)}'s view holds {excerpt(min(early))!r} from the pack before "
                    "their scene shows it. Keep an item out of the view until it is due."
                )
            due[viewer] |= sent


def texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for part in data.values() if isinstance(data, dict) else data:
            yield from texts_in(part)


def _never_shown(trial: Trial, viewer: Seat | None, texts: set[str]) -> set[str]:
    now = trial.at
    for at in range(now, -1, -1):
        if not texts:
            break
        trial.at = at
        try:
            scene = trial.scene(trial.states[at], viewer)
        except Exception:
            scene = None  # which the check of scenes reports
        shown = "\n".join(texts_in(as_sent(scene)) if scene else texts).casefold()
        texts = {text for text in texts if text[:TELLING_CHARACTERS].casefold() not in shown}
    trial.at = now
    return texts


def _check_looks_the_same(trial: Trial, state: Any, twin: Any, viewer: Seat | None) -> None:
    view, twin_view = (encode(trial.rules.view(each, viewer)) for each in (state, twin))
    if view != twin_view:
        fields = differences(view, twin_view)
        raise Broken(f"{who(viewer)}'s view changes with what is hidden from them: {fields}.")
    if trial.deadline(state) != trial.deadline(twin):
        raise Broken("The deadline changes with what is hidden, and everyone is shown it.")
    to_act, twin_to_act = trial.to_act(state), trial.to_act(twin)
    if (viewer in to_act) != (viewer in twin_to_act):
        raise Broken(f"{who(viewer)}'s own turn comes and goes with what is hidden from them.")
    if to_act != twin_to_act and not trial.rules.spec.private_turns:
        raise Broken(
            "Whose turn it is changes with what is hidden, and everyone is told of it. "
            "To hide it, give the spec `private_turns`."
        )
