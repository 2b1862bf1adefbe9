"""Tournaments in words. Where a function takes `me`, it says "you" in place of that name."""

from collections.abc import Sequence
from typing import Final

from gamenight_protocol.messages import Entrant, Pairing, Tournament
from gamenight_protocol.terms import FORMATS, Format
from gamenight_protocol.wording import capitalised, counted, listed

TIE_BREAKS: Final[dict[Format, dict[str, str]]] = {
    "knockout": {},
    "round_robin": {"points among equals": "H2H", "Sonneborn-Berger": "SB"},
    "swiss": {"Buchholz": "Buch", "Sonneborn-Berger": "SB"},
}
"""Each by its name, with a short form for a column's heading."""
MOST_WINNERS_NAMED = 3
_LAST_ROUNDS = ("the final", "the semi-finals", "the quarter-finals")
_IRREGULAR = {"have": "has", "be": "is"}


def doing(names: Sequence[str], verb: str, me: str = "") -> str:
    """As in "Ann wins", "You win" and "Ann and Bob win"."""
    if list(names) == [me]:
        return f"You {'are' if verb == 'be' else verb}"
    if len(names) > 1:
        everyone = sorted(names, key=lambda name: name != me)
        subject = listed("You" if name == me else name for name in everyone)
        return f"{subject} {'are' if verb == 'be' else verb}"
    return f"{names[0] if names else 'Nobody'} {_IRREGULAR.get(verb, verb + 's')}"


def victory(winners: Sequence[str], prize: str, me: str = "") -> str:
    if len(winners) > MOST_WINNERS_NAMED:
        subject = (
            f"You and {len(winners) - 1} others" if me in winners else f"{len(winners)} players"
        )
        return f"{subject} share {prize}."
    return f"{doing(winners, 'share' if len(winners) > 1 else 'win', me)} {prize}."


def title(game_title: str, format: Format) -> str:
    """As in "Connect 4 knock-out"."""
    return f"{game_title} {FORMATS[format]}"


def round_name(format: Format, number: int, planned: int) -> str:
    """Rounds are counted from 1."""
    to_go = planned - number
    if format == "knockout" and 0 <= to_go < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[to_go]
    return f"round {number} of {planned}"


def pairing_in_words(pairing: Pairing, me: str = "") -> str:
    players, winner = pairing.players, pairing.winner

    def whom(name: str) -> str:
        return "you" if name == me else name

    if pairing.forfeited:
        loss = doing(pairing.forfeited, "forfeit", me)
        return f"{loss} to {whom(winner)}." if winner else f"{loss}."
    if len(players) == 1 and winner:
        return f"{doing(players, 'have', me)} a bye."
    if len(players) == 1:
        return f"{doing(players, 'sit', me)} this round out."
    played = sum(pairing.wins) + pairing.draws
    sides = zip(players, pairing.wins, strict=True)
    (first, own), (second, other) = sorted(sides, key=lambda side: side[0] != (winner or me))
    if not pairing.decided:
        where = f" in room {pairing.room}" if pairing.room else ""
        score = f", {own}-{other} so far" if played else ""
        return f"{doing([first], 'play', me)} {whom(second)}{where}{score}."
    if pairing.ruled and winner:
        return f"{doing([first], 'beat', me)} {whom(second)}, by a ruling."
    if pairing.ruled:
        return f"{doing(players, 'draw', me)}, by a ruling."
    if winner is None and played:
        return f"{doing(players, 'draw', me)}."
    if winner is None:
        return f"The pairing of {whom(first)} and {whom(second)} is void."
    if own == other:
        level = f"after {counted(played, 'level match', 'level matches')}"
        return f"{doing([first], 'beat', me)} {whom(second)} as the higher seed, {level}."
    score = f" {own}-{other}" if played > 1 else ""
    return f"{doing([first], 'beat', me)} {whom(second)}{score}."


def ending(tournament: Tournament, me: str = "") -> str:
    if tournament.cancelled:
        return "The tournament was cancelled."
    return victory(tournament.winners, "the tournament", me)


def tie_break(tournament: Tournament, me: str = "") -> str:
    """Which one decided a finished tournament. Empty if points did."""
    beaten = next((each for each in tournament.standings if each.place > 1), None)
    if not tournament.winners or beaten is None or beaten.points != tournament.standings[0].points:
        return ""
    names, best = TIE_BREAKS[tournament.format], tournament.standings[0]
    for name, ahead, behind in zip(names, best.tie_breaks, beaten.tie_breaks, strict=True):
        if ahead != behind:
            level = f"{doing([beaten.name], 'be', me)} level on points"
            return f"{level}, but behind on {name}, {behind} to {ahead}."
    return ""


def placing(entrant: Entrant, tournament: Tournament) -> str:
    if tournament.cancelled or entrant.name in tournament.winners:
        return ""
    points = "" if tournament.format == "knockout" else f", with {counted(entrant.points, 'point')}"
    return f"You finish in place {entrant.place} of {len(tournament.standings)}{points}."


def stage(tournament: Tournament) -> str:
    """Where a tournament that has begun is, as in "The semi-finals"."""
    number = len(tournament.rounds)
    return capitalised(round_name(tournament.format, number, tournament.planned_rounds))
