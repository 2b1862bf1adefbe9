"""What a finished match leaves behind: its record, standings and best scores."""

import logging

from gamenight_protocol.records import MatchRecord, Result
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world.world import World

log = logging.getLogger("gamenight")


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
        people = {seat: id for seat, id in enumerate(turns.lineup.people) if id is not None}
        if result.aborted or not people:
            return
        # Or an owner could win by removing a rival, and a host make someone lose by closing a room.
        put_out = {each.seat for each in match.withdrawn if each.reason in ("removed", "closed")}
        for seat, id in people.items():
            if len(people) > 1 and put_out.isdisjoint(people):
                results.add_outcome(id, setup.game, result.outcomes[seat])
            if spec.keeps_best_scores:
                results.add_score(id, setup.game, room.variant, result.scores[seat])
        outcomes = zip(setup.players, result.outcomes, strict=True)
        told = ", ".join(f"{name} {outcome}" for name, outcome in outcomes)
        log.info("Match %d of %s ended: %s.", setup.match, spec.title, told)
