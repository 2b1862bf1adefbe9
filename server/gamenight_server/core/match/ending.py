"""What a game says at the end of a match, held to what the server can store and send."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from gamenight_protocol.codec import as_sent, validate
from gamenight_protocol.errors import Refused
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import Result, Setup
from gamenight_protocol.terms import Outcome
from gamenight_server.games.guard import BrokenRules
from gamenight_server.games.replay import verdict
from gamenight_server.games.rules import AnyRules
from gamenight_server.games.verdict import Verdict


class _CheckedVerdict(Struct, array_like=True):
    outcomes: list[Outcome]
    scores: list[int]
    places: tuple[int, ...] = ()
    teams: tuple[int, ...] = ()


def rematch_options(rules: AnyRules, setup: Setup, present: Any, seed: Seed) -> dict[str, Any]:
    options = rules.rematch_options(present, seed)
    if options is present:
        return setup.options
    if not isinstance(given := as_sent(options), dict):
        raise BrokenRules(f"`rematch_options` returned a {type(options).__name__}, not options")
    try:
        checked: dict[str, Any] = as_sent(rules.spec.read_options(given))
    except Refused as refusal:
        raise BrokenRules(f"`rematch_options` returned bad options: {refusal}") from None
    return checked


def result_of(rules: AnyRules, setup: Setup, state: Any, withdrawn: Sequence[Withdrawal]) -> Result:
    judged = verdict(rules, setup, state, withdrawn)
    ranks = (judged.places, judged.teams) if isinstance(judged, Verdict) else ()
    given = validate((*judged, *ranks), _CheckedVerdict)
    outcomes, scores = given.outcomes, given.scores
    if not len(outcomes) == len(scores) == len(setup.players) or max(map(abs, scores)) >= 2**63:
        raise BrokenRules("`result` must give each seat one outcome and one 64-bit score")
    for numbers in (given.places, given.teams):
        if len(numbers) not in (0, len(outcomes)) or any(abs(each) >= 2**31 for each in numbers):
            raise BrokenRules("`result` must give each seat a place and a team, or none")
    return Result(outcomes, scores, setup.secret, setup.entropies, None, given.places, given.teams)
