"""What a finished match leaves behind: its record, standings and best scores."""

import logging

from gamenight_protocol.records import MatchRecord, Result
from gamenight_server.core.table import Table
from gamenight_server.core.world import World

log = logging.getLogger("gamenight")


def file_result(world: World, table: Table, result: Result, variant: str) -> None:
    match, journal = table.match, world.journal
    setup, spec = match.setup, match.spec
    journal.add_record(MatchRecord(setup, match.moves, result, int(world.calendar())))
    people = {seat: id for seat, id in enumerate(table.lineup.people) if id is not None}
    if result.aborted or not people:
        return
    # Or an owner could win by removing a rival, and a host make someone lose by closing the room.
    cut_short = any(w.seat in people and w.reason in ("removed", "closed") for w in match.withdrawn)
    for seat, id in people.items():
        if len(people) > 1 and not cut_short:
            journal.add_outcome(id, setup.game, result.outcomes[seat])
        if spec.keeps_best_scores:
            journal.add_score(id, setup.game, variant, result.scores[seat])
    outcomes = zip(setup.players, result.outcomes, strict=True)
    told = ", ".join(f"{name} {outcome}" for name, outcome in outcomes)
    log.info("Match %d of %s ended: %s.", setup.match, spec.title, told)
