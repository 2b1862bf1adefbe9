"""What a finished match leaves behind: its record, standings and best scores."""

import logging

from gamenight_protocol.records import MatchRecord, Result
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world.world import World

log = logging.getLogger("gamenight")


def counted_outcomes(turns: Turns, result: Result) -> dict[int, Outcome]:
    """By player: what a match adds to the standings. Only one between people adds anything."""
    people = _people(turns)
    # Or an owner could win by removing a rival, and a host make someone lose by closing a room.
    put_out = {each.seat for each in turns.match.withdrawn if each.reason in ("removed", "closed")}
    if result.aborted or len(people) < 2 or not put_out.isdisjoint(people):
        return {}
    return {id: result.outcomes[seat] for seat, id in people.items()}


def _people(turns: Turns) -> dict[Seat, int]:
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
        people = _people(turns)
        if result.aborted or not people:
            return
        for id, outcome in counted_outcomes(turns, result).items():
            results.add_outcome(id, setup.game, outcome)
        if spec.keeps_best_scores:
            for seat, id in people.items():
                results.add_score(setup.match, id, setup.game, room.variant, result.scores[seat])
        outcomes = zip(setup.players, result.outcomes, strict=True)
        told = ", ".join(f"{name} {outcome}" for name, outcome in outcomes)
        log.info("Match %d of %s ended: %s.", setup.match, spec.title, told)
