"""A second club beside the real one, in which a load test's guests can do all that people do.

It runs the same code on the same event loop and disk, so it costs what a real evening costs. It
has a hub and a journal of its own, and that is deleted afterwards, so the club keeps no trace.
"""

import logging
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from websockets.http11 import Request

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import REHEARSAL_KEY, REHEARSAL_QUERY
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.thinker import Answer
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.net.connection import Connection
from gamenight_server.runner import HubRunner
from gamenight_server.storage.errors import JournalError

FOLDER_NAME: Final = ".gamenight-rehearsal.tmp"
"""It is deleted without a look inside, so no person would give a folder this name."""
SHORTEST_SECONDS: Final = 5
"""Making a journal holds up the club, so nobody may have one made more often than this."""
RESERVED_BYTES: Final = 128 * 2**20
"""A rehearsal ends when the disk has less than this free, so that the club's journal has room."""
ORDERS: Final = ("everyone",)
"""Every guest knows the key here, and an order such as `forget` would hold up the club too."""

log = logging.getLogger("gamenight")
_quiet = logging.getLogger("gamenight.rehearsal")
"""A rehearsal's results are not logged, or a host might take its match 7 for the club's."""
_quiet.setLevel(logging.WARNING)


def is_asked_for(request: Request) -> bool:
    return REHEARSAL_QUERY in request.path.partition("?")[2].split("&")


def check_allowed(roster: Roster, address: str) -> None:
    if roster.locked or roster.bans.at(address):
        problem = "The host has locked this server, or banned someone at your address."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)


def discard(data: Path | None) -> None:
    if data:
        shutil.rmtree(data / FOLDER_NAME, ignore_errors=True)


class Rehearsal(HubRunner):
    def __init__(self, club: HubRunner) -> None:
        """Raises `Refused` if no journal can be made."""
        self._club, data = club, club.settings.data
        key = club.settings.password or REHEARSAL_KEY
        # With the club's seed, it would show everyone the deals that the club is about to get.
        settings = replace(
            club.settings, data=data and data / FOLDER_NAME, admin_key=key, seed=None
        )
        super().__init__(settings, club.metrics, club.counters)
        self.loop, self.bots, self.link, self.ssh = club.loop, club.bots, club.link, club.ssh
        self._began_at = self.clock()
        discard(data)
        try:
            self._open_store()
        except JournalError as error:
            log.warning("A load test could not begin. %s", error)
            problem = "The server cannot make a journal for a load test. Its log says why."
            raise Refused(ErrorCode.INTERNAL, problem) from None
        self.hub, self.outage = self._new_hub(club.addresses), None
        self.hub.world.orders, self.hub.world.log = ORDERS, _quiet
        self.hub.guesses = club.hub.guesses  # Each new rehearsal would otherwise forgive them all.
        log.info("A load test has begun, apart from the club. `gamenight admin lock` ends it.")

    @property
    def is_over(self) -> bool:
        is_empty = not self._connections and self.clock() >= self._began_at + SHORTEST_SECONDS
        return is_empty or self.outage is not None

    def admit(self, connection: Connection) -> None:
        self._connections.add(connection)

    def think(
        self, strategy: Strategy, situation: Situation[Any, Any, Any], answer: Answer, match: int
    ) -> None:
        """The bots' processes are shared with the club, whose matches have the same numbers."""
        super().think(strategy, situation, answer, -match)

    def drop(self, match: int) -> None:
        super().drop(-match)

    def end(self) -> None:
        self._stop_serving("The load test is over.")
        for room in self.hub.lobby.rooms.values():
            if turns := room.rounds.running:
                self.drop(turns.match.id)
        with suppress(JournalError):
            self.store.close()
        discard(self._club.settings.data)
        log.info("The load test is over, and its journal is deleted.")

    def _check_store(self) -> None:
        super()._check_store()
        with suppress(OSError):
            if (data := self.settings.data) and shutil.disk_usage(data).free < RESERVED_BYTES:
                self._pause_for(JournalError("The disk is nearly full."))
        if banned := {ban.address for ban in self._club.hub.lobby.roster.bans}:
            for connection in [each for each in self._connections if each.address in banned]:
                connection.abort()

    def _pause_for(self, error: JournalError) -> None:
        log.warning("A load test cannot go on. %s", error)
        self._stop_serving(str(error))

    def _repair(self) -> None:
        """Its journal is not worth saving, so it ends instead."""
