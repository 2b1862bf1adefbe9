"""What a finished match leaves behind: its record, standings and best scores."""

from gamenight_protocol.records import MatchRecord, Result
from gamenight_protocol.terms import Seat
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world.world import World

FEWEST_AFTER_A_REMOVAL = 3


def counted_people(turns: Turns, result: Result) -> dict[Seat, int]:
    """Those for whom a match counts. Only one between people counts at all."""
    people, withdrawn = people_in(turns), turns.match.withdrawn
    reasons = {each.seat: each.reason for each in withdrawn if each.seat in people}
    # Or a host could make someone lose by closing a room.
    if result.aborted or "closed" in reasons.values():
        return {}
    # Banning one guest must not cost a crowd its quiz, nor removing a rival win a small table.
    rest = {seat: id for seat, id in people.items() if reasons.get(seat) != "removed"}
    return rest if len(rest) >= (2 if rest == people else FEWEST_AFTER_A_REMOVAL) else {}


def people_in(turns: Turns) -> dict[Seat, int]:
    return {seat: id for seat, id in enumerate(turns.lineup.people) if id is not None}


class ResultsKeeper(RoomListener):
    def __init__(self, world: World) -> None:
        self._world = world

    def match_ended(self, room: Room, turns: Turns, result: Result) -> None:
        self._world.counters.matches += 1
        if room.settings.practice:
            return
        match, results = turns.match, self._world.journal.results
        setup, spec = match.setup, match.spec
        results.add_record(MatchRecord(setup, match.moves, result, int(self._world.calendar())))
        if not (people := people_in(turns)):
            return
        self._world.journal.members.add_seats(setup.match, people)
        if result.aborted:
            return
        counted = counted_people(turns, result)
        results.add_outcomes(
            setup.game, {id: result.outcomes[seat] for seat, id in counted.items()}
        )
        if spec.keeps_best_scores:
            for seat, id in people.items():
                results.add_score(setup.match, id, setup.game, room.variant, result.scores[seat])
        outcomes = zip(setup.players, result.outcomes, strict=True)
        told = ", ".join(f"{name} {outcome}" for name, outcome in outcomes)
        self._world.log.info("Match %d of %s ended: %s.", setup.match, spec.title, told)
