"""What the server relies on. Each check looks at one match, and raises `Broken`."""

import json
from copy import deepcopy
from typing import Any, Final, get_args

import msgspec

from gamenight_protocol.codec import as_sent, encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.terms import Outcome, Seat
from gamenight_protocol.text import excerpt
from gamenight_server.conformance.trials import MAX_MOVES, MOST_SEATS_LOOKED_AT, Broken, Trial
from gamenight_server.games.steps import permitted

# How many positions of a match get the costly checks, and how many the cheap ones.
FEW_POSITIONS: Final = 6
MANY_POSITIONS: Final = 40
MOVES_AFTER_WITHDRAWAL: Final = 20

_HOW_TO_END: Final = "`to_act` must come to give (), and any `deadline` None."
_ONLY_THE_SEED: Final = "Take all chance from the seed, and keep nothing outside the state."


def matches_end(trial: Trial) -> None:
    trial.play()
    if trial.is_over(trial.states[-1]):
        _check_verdict(trial, trial.states[-1])
        _check_rematch_options(trial)
    elif trial.max_moves == MAX_MOVES:
        raise Broken(f"It is not over after {MAX_MOVES:,} moves. {_HOW_TO_END}")


def actions_apply(trial: Trial) -> None:
    for state in trial.sample(MANY_POSITIONS):
        for seat in trial.some_of(trial.to_act(state)):
            for action in [*trial.legal(state, seat), *_move_on_timeout(trial, state, seat)]:
                check_action_travels(trial, action)
                trial.to_act(trial.advance(state, trial.timed(state, seat, action)))


def _move_on_timeout(trial: Trial, state: Any, seat: Seat) -> list[Any]:
    view = trial.rules.view(state, seat)
    if trial.deadline(state) or (action := trial.rules.move_on_timeout(view)) is None:
        return []
    if (allowed := permitted(trial.rules, view, trial.legal(state, seat), action)) is None:
        raise Broken(f"`move_on_timeout` gives seat {seat} {action!r}, which it may not play.")
    return [allowed]


def withdrawal_works(trial: Trial) -> None:
    withdraw = trial.rules.withdraw
    for state in trial.sample(MANY_POSITIONS):
        for seat in trial.some_of(range(trial.seats)):
            after = withdraw(state, seat)
            _check_stays_out(trial, after, {seat})
            if trial.is_over(state) and after != state:
                raise Broken(f"Withdrawing seat {seat} changed a match that was over.")
            if withdraw(after, seat) != after:
                raise Broken(f"Withdrawing seat {seat} a second time changed the match.")
    for state in trial.sample(FEW_POSITIONS):
        _withdraw_one_by_one(trial, state)


def replays_are_exact(trial: Trial) -> None:
    if not trial.states:
        return
    rules, state = trial.rules, trial.deal()
    if state != deepcopy(state):
        raise Broken("A state differs from its own copy. Make it a frozen Struct or dataclass.")
    for at, step in enumerate(trial.steps):
        trial.at = at
        if state != trial.states[at]:
            raise Broken(
                "The same seed and moves gave another state, or a later move altered this one "
                f"in place. {_ONLY_THE_SEED}"
            )
        state = trial.advance(state, step.move)
        trial.at = at + 1
        if (shown := trial.shown_after(step.move, state)) != step.shown:
            fields = differences(step.shown, shown)
            raise Broken(f"The same seed and moves gave another view: {fields}. {_ONLY_THE_SEED}")
    if trial.is_over(state) and _in_full(rules.result(state)) != _in_full(
        rules.result(trial.states[-1])
    ):
        raise Broken(f"The same seed and moves gave another result. {_ONLY_THE_SEED}")


def views_travel(trial: Trial) -> None:
    spec = trial.rules.spec
    for state in trial.sample(MANY_POSITIONS):
        for viewer in trial.viewers:
            view = trial.rules.view(state, viewer)
            if type(view) is not spec.view:
                raise Broken(f"`view` gave a {type(view).__name__}, not a {spec.view.__name__}.")
            try:
                arrived = spec.read_view(as_sent(view))
            except msgspec.ValidationError as error:
                raise Broken(f"{who(viewer)}'s view does not fit its own type: {error}.") from None
            if arrived != view:
                raise Broken(f"{excerpt(repr(view))} arrives as {excerpt(repr(arrived))}.")
            if spec.one_view and view != trial.rules.view(state, None):
                raise Broken(f"The spec says `one_view`, but {who(viewer)}'s view is its own.")
            if trial.seed.key in encode(view):
                raise Broken(f"{who(viewer)}'s view holds the seed, which gives every card away.")


def check_action_travels(trial: Trial, action: Any) -> None:
    try:
        # Through JSON as well, which is how a saved record holds it.
        arrived = trial.rules.spec.read_action(json.loads(json.dumps(as_sent(action))))
    except (Refused, TypeError) as error:
        raise Broken(f"The legal action {action!r} cannot be sent and saved: {error}") from None
    if arrived != action:
        raise Broken(f"The legal action {action!r} comes back from a client as {arrived!r}.")


def _withdraw_one_by_one(trial: Trial, state: Any) -> None:
    gone: set[Seat] = set()
    for seat in trial.luck.shuffled(range(trial.seats), "leavers", trial.at):
        state = trial.rules.withdraw(state, seat)
        gone.add(seat)
        _check_stays_out(trial, state, gone)
        moves = MOVES_AFTER_WITHDRAWAL if len(gone) <= MOST_SEATS_LOOKED_AT else 0
        for step in trial.play_on(state, MAX_MOVES if len(gone) == trial.seats else moves, gone):
            state = step.state
            _check_stays_out(trial, state, gone)
    if not trial.is_over(state):
        raise Broken(f"It goes on for ever once everyone has withdrawn. {_HOW_TO_END}")


def _check_stays_out(trial: Trial, state: Any, gone: set[Seat]) -> None:
    to_act = trial.to_act(state)
    if (asked := gone.intersection(to_act)) and not trial.rules.spec.stand_ins:
        raise Broken(f"Seat {min(asked)} has withdrawn, yet `to_act` asks it to move.")
    if trial.is_over(state):
        _check_verdict(trial, state)
    trial.rules.view(state, None)


def _check_verdict(trial: Trial, state: Any) -> None:
    rules = trial.rules
    verdicts = {"result": rules.result(state), "result_without": rules.result_without(state, [0])}
    for method, verdict in verdicts.items():
        if not (
            len(verdict.outcomes) == len(verdict.scores) == trial.seats
            and all(outcome in get_args(Outcome) for outcome in verdict.outcomes)
            and all(type(score) is int and abs(score) < 2**63 for score in verdict.scores)
        ):
            raise Broken(
                f"`{method}` must give each of {trial.seats} seats win, loss or draw, and a whole "
                f"number, not {excerpt(repr(verdict))}."
            )
        for numbers in _in_full(verdict)[2:]:
            if len(numbers) not in (0, trial.seats) or any(type(n) is not int for n in numbers):
                raise Broken(f"`{method}` must give each seat a place and a team, or none.")


def _in_full(verdict: Any) -> tuple[Any, ...]:
    """A `Verdict` compares and unpacks without its places and teams."""
    return *verdict, getattr(verdict, "places", ()), getattr(verdict, "teams", ())


def _check_rematch_options(trial: Trial) -> None:
    spec = trial.rules.spec
    options = trial.rules.rematch_options(spec.read_options(trial.options), trial.seed)
    if type(options) is not spec.options:
        raise Broken(f"`rematch_options` must give {spec.options.__name__}, not {options!r}.")
    spec.read_options(as_sent(options))  # raises if one is out of its bounds


def differences(one: bytes, other: bytes) -> str:
    ours, theirs = msgspec.msgpack.decode(one), msgspec.msgpack.decode(other)
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        ours, theirs = {"view": ours}, {"view": theirs}
    changed = [
        f"`{name}` was {excerpt(repr(ours.get(name)))} and became {excerpt(repr(theirs.get(name)))}"
        for name in ours | theirs
        if ours.get(name) != theirs.get(name)
    ]
    return "; ".join(changed) or "the order of a dict's keys differs"


def who(viewer: Seat | None) -> str:
    return "A spectator" if viewer is None else f"Seat {viewer}"
