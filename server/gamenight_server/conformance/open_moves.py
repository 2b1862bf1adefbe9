"""What the server relies on where players type. Each check looks at one match."""

from collections.abc import Iterator
from typing import Any, Final

from gamenight_protocol.codec import as_sent, encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.scenes.scene import MAX_SENTENCE_CHARACTERS, TextInput
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.conformance.offers import filled, values_for
from gamenight_server.conformance.promises import FEW_POSITIONS, check_action_travels
from gamenight_server.conformance.secrets import texts_in
from gamenight_server.conformance.trials import Broken, Trial
from gamenight_server.games.open_moves import Illegal

JUNK: Final[tuple[object, ...]] = (
    "",
    " ",
    "a\x1b[2J\n",
    "x" * 5_000,
    -1,
    0,
    2**62,
    float("nan"),
    None,
    [],
    [-1, 2**62],
)
MARK: Final = "zqxj"
"""Typed so that it can be looked for afterwards."""
STEPS_AFTER_A_STRIKE: Final = 8


def open_moves_are_checked(trial: Trial) -> None:
    for state, seat in _seats_in_play(trial):
        offers = trial.open_offers(state, seat)
        for offer in offers:
            try:
                trial.rules.spec.read_action(offer)
            except Refused as refusal:
                raise Broken(f"The scene's form sends {excerpt(repr(offer))}. {refusal}") from None
        view = trial.rules.view(state, seat)
        for given in (*offers, *_junk(trial, offers)):
            try:
                _try_open_move(trial, state, seat, view, given)
            except Exception as error:
                error.add_note(f"Seat {seat} had sent {excerpt(repr(given))}.")
                raise


def strikes_work(trial: Trial) -> None:
    rules = trial.rules
    for state, seat in _seats_in_play(trial):
        for number in (0, 1, 2, 999):
            if rules.author(state, number) not in (None, *range(trial.seats)):
                raise Broken(f"`author` must give a seat or None, also for the number {number}.")
        if (typed := _after_typing(trial, state, seat)) is None:
            continue
        # The host may strike at once, or only when the text is on show.
        for later in (typed, *_going_on(trial, typed, 2)):
            if not trial.is_over(later):
                _check_stays_unseen(trial, rules.strike(later, seat), seat)


def _seats_in_play(trial: Trial) -> Iterator[tuple[Any, Seat]]:
    for state in trial.sample(FEW_POSITIONS):
        if not trial.is_over(state):
            anyone = trial.luck.below(trial.seats, "anyone", trial.at)
            yield from ((state, seat) for seat in sorted({anyone, *trial.to_act(state)[:1]}))


def _junk(trial: Trial, offers: list[Any]) -> Iterator[dict[str, Any]]:
    """Each field of the action with each bad value: alone, and in an action that is on offer."""
    usual = [offer for offer in offers[:1] if isinstance(offer, dict)]
    for rest in ({}, *usual):
        yield rest
        for name in getattr(trial.rules.spec.action, "__struct_encode_fields__", rest):
            yield from (rest | {name: value} for value in (*JUNK, *_bad_picks(rest.get(name))))


def _bad_picks(picked: object) -> list[list[Any]]:
    """One piece again and again, too few, too many, and one that is not on the table."""
    if not (isinstance(picked, list) and picked):
        return []
    return [picked[:1] * len(picked), picked[1:], picked * 2, [MARK, *picked[1:]]]


def _accepted(trial: Trial, view: Any, given: Any) -> list[Any]:
    """The action that the rules make of it, or nothing if they refuse it."""
    try:
        return [trial.rules.open_move(view, trial.rules.spec.read_action(given))]
    except (Refused, Illegal):
        return []


def _try_open_move(trial: Trial, state: Any, seat: Seat, view: Any, given: Any) -> None:
    for action in _accepted(trial, view, given):
        if not isinstance(action, trial.rules.spec.action):
            raise Broken(
                f"`open_move` must give an action or raise Illegal, not {excerpt(repr(action))}."
            )
        check_action_travels(trial, action)
        if _accepted(trial, view, as_sent(action)) != [action]:
            raise Broken(
                f"`open_move` gave {excerpt(repr(action))}, but does not accept that as it stands, "
                "so the match could not be replayed."
            )
        for text in texts_in(as_sent(action)):
            if "\x1b" in text or len(text) > MAX_SENTENCE_CHARACTERS:
                raise Broken("`open_move` accepts any text. Pass it through `typed_text`.")
        after = trial.advance(state, trial.timed(state, seat, action))
        for later in (after, *_going_on(trial, after, 1)):
            encode([trial.rules.view(later, viewer) for viewer in (seat, None)])


def _after_typing(trial: Trial, state: Any, seat: Seat) -> Any:
    scene = trial.scene(state, seat) if trial.open_offers(state, seat) else None
    if scene is None or (form := scene.form) is None:
        return None
    values = [
        MARK if isinstance(each, TextInput) else values_for(each, scene, seat)[0]
        for each in form.inputs
    ]
    for action in _accepted(trial, trial.rules.view(state, seat), filled(form, values)):
        return trial.advance(state, trial.timed(state, seat, action))
    return None


def _going_on(trial: Trial, state: Any, count: int) -> Iterator[Any]:
    """The next states, by deadlines where there are any, since those get furthest."""
    for _ in range(count):
        if trial.deadline(state):
            state = trial.advance(state, Move(NOBODY, event="deadline"))
        elif seats := trial.to_act(state):
            state = trial.advance(state, Move(seats[0], trial.legal(state, seats[0])[0]))
        else:
            return
        yield state


def _check_stays_unseen(trial: Trial, struck: Any, seat: Seat) -> None:
    others = {None, (seat + 1) % trial.seats} - {seat}
    for state in (struck, *_going_on(trial, struck, STEPS_AFTER_A_STRIKE)):
        if any(MARK.encode() in encode(trial.rules.view(state, who)).lower() for who in others):
            raise Broken(
                f"What seat {seat} typed is shown after `strike`, so a muted guest would be read. "
                "Define `strike` to take it out of the state."
            )
