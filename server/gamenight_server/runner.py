"""One hub, joined to its journal, the clock and the bots' processes."""

import asyncio
import gc
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import SshInvitation
from gamenight_server.bots.pool import BotPool
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.thinker import Answer
from gamenight_server.core.hub import Hub
from gamenight_server.core.world.budgets import Budgets
from gamenight_server.core.world.reading_order import DiskState, ReadingOrder
from gamenight_server.core.world.world import Counters, World
from gamenight_server.net.connection import Connection
from gamenight_server.net.metrics import Metrics
from gamenight_server.secret_source import secret_source
from gamenight_server.settings import Settings
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.store import Store
from gamenight_server.tuning import Pacer

STALL_SECONDS: Final = 1
"""A disk that takes longer stops the clocks, since players cannot see whose turn it is."""
CHECK_INTERVAL_SECONDS: Final = 0.5
REPAIR_INTERVAL_SECONDS: Final = 2

log = logging.getLogger("gamenight")


class HubRunner:
    """It reads its connections, commits what they did, and mends a journal that has failed."""

    hub: Hub
    store: Store
    loop: asyncio.AbstractEventLoop
    bots: BotPool
    link: str | None = None
    """The URL of the page for browsers."""
    ssh: SshInvitation | None = None

    def __init__(self, settings: Settings, metrics: Metrics, counters: Counters) -> None:
        self.settings = settings
        self.clock = settings.clock
        self.metrics = metrics
        self.counters = counters
        self.budgets = Budgets()
        self.outage: str | None = "The server is starting."
        """Why nobody can be served just now."""
        self.on_repair: Callable[[], None] = lambda: None
        """This is called after a repair, which may have made the data folder anew."""
        self._connections: set[Connection] = set()
        self._handshaking: dict[Connection, None] = {}
        """These have not become WebSockets yet. The oldest is first."""
        self._reading = ReadingOrder(settings.stopwatch, self.flush_soon)
        self.give_turn: Callable[[Connection], None] = self._reading.ask
        self._put_back_keys: Callable[[], None] = lambda: None
        self._draw_secret = secret_source(settings.seed)
        self._flush_due = self._stalled = False
        self._check_at = self._repair_at = 0.0
        self._pacer = Pacer()
        self._hub_generation = 0
        """It rises when a hub is discarded, so that bots' answers to the old one are ignored."""

    @property
    def addresses(self) -> Sequence[str]:
        return self.hub.world.addresses

    @addresses.setter
    def addresses(self, addresses: Sequence[str]) -> None:
        self.hub.world.addresses = addresses

    def forget(self, connection: Connection) -> None:
        self._connections.discard(connection)
        self._handshaking.pop(connection, None)
        self.flush_soon()

    def flush_soon(self) -> None:
        """Schedule one flush for this turn of the event loop, however many moves it holds."""
        if not self._flush_due:
            self._flush_due = True
            self.loop.call_soon(self._flush)

    def think(
        self, strategy: Strategy, situation: Situation[Any, Any, Any], answer: Answer, match: int
    ) -> None:
        on_answer = partial(self._on_bot_answer, self._hub_generation, answer)
        self.bots.think(strategy, situation, on_answer, match)

    def drop(self, match: int) -> None:
        self.bots.drop(match)

    def tick(self) -> None:
        if self.settings.dedicated:
            self._pacer.tick(self.hub.connections)
        now = self.clock()
        if not self.outage and now >= self._check_at:
            self._check_store()
        self._stalled |= self.store.busy_seconds > STALL_SECONDS
        if self.outage and now >= self._repair_at:
            self._repair()
        elif not (self.outage or self._stalled or self.store.checkpointing):
            self.hub.tick()
        self.flush_soon()

    def wake_up(self) -> None:
        """Time nobody out for the time that the computer spent asleep."""
        for connection in self._connections:
            connection.restart_clock(self.clock())
        if not self.outage:
            self.hub.restart_clocks()

    def _on_bot_answer(self, generation: int, answer: Answer, action: object) -> None:
        if generation == self._hub_generation:
            answer(action)
            self.flush_soon()

    def _flush(self) -> None:
        """Answer what the disk has confirmed, read and play, and commit if the disk is free."""
        self._flush_due = False
        began, now, reading = time.perf_counter(), self.clock(), self._reading
        if self.outage:
            reading.read(now)
            reading.commit(lambda: None)  # only HTTP is served, and that leaves nothing to record
        else:
            disk: DiskState = "free" if self.hub.world.journal.confirmed else "syncing"
            if disk == "free":
                reading.answer(self.hub.deliver, now)
            if self.store.checkpointing:
                disk = "checkpointing"
            self._pacer.turns += reading.read(now, disk=disk, plain_http=self._handshaking)
            if disk != "free":
                return
            self._commit(now)
        is_counting = not self.outage and self.hub.evening.history.counting
        if reading.debtors or (is_counting and self.hub.world.journal.confirmed):
            self.flush_soon()
        elif not (self.outage or self.hub.world.journal.confirmed):
            self._pacer.wait_for_batch(worked=time.perf_counter() - began)

    def _commit(self, now: float) -> None:
        try:
            if self._stalled:
                self._stalled = False
                log.warning("The disk has kept everyone waiting, so all timers start afresh.")
                self.hub.restart_clocks()
            self._reading.commit(self.hub.flush)
            self.store.checkpoint_if_due(now, self._may_erase)
        except JournalError as error:
            self._pause_for(error)

    def _may_erase(self) -> bool:
        """Erasing a forgotten name stops the server, and for seconds if the journal is large."""
        lobby = self.hub.lobby
        return not lobby.matches_running and (self.store.is_small or not lobby.roster.people)

    def _check_store(self) -> None:
        self._check_at = self.clock() + CHECK_INTERVAL_SECONDS
        try:
            self.store.check()
        except JournalError as error:
            self._pause_for(error)
            self._repair()  # what only the open files hold must be saved at once

    def _pause_for(self, error: JournalError) -> None:
        log.critical(
            "%s Play is paused. Leave the server running, and check that the disk has room: "
            "play goes on as soon as the journal can be written.",
            error,
        )
        self._stop_serving(str(error))

    def _stop_serving(self, why: str) -> None:
        """Discard all that was not committed, and its messages. The clients will reconnect."""
        self.outage = why
        self._hub_generation += 1
        self._repair_at = self.clock() + REPAIR_INTERVAL_SECONDS
        for connection in list(self._connections):
            connection.detach()
            connection.close(CloseCode.RESTARTING, "The server is restarting.")

    def _repair(self) -> None:
        self._repair_at = self.clock() + REPAIR_INTERVAL_SECONDS
        try:
            self.store.repair()
            self.hub = self._new_hub(self.addresses)
        except JournalError as error:
            if self.outage != str(error):
                self.outage = str(error)
                log.critical("Play is still paused. %s", error)
            return
        self.outage = None
        self._put_back_keys()
        self.on_repair()
        log.critical("The journal can be written again, and play goes on.")
        self.flush_soon()
        gc.collect()  # this frees the old hub

    def _open_store(self) -> None:
        wake = partial(self.loop.call_soon_threadsafe, self.flush_soon)
        self.store = Store(self.settings.data, wake, self.metrics.commit_time.observe)

    def _new_hub(self, addresses: Sequence[str]) -> Hub:
        settings = self.settings
        world = World(
            games={game.name: game for game in settings.games},
            journal=self.store.journal(),
            thinker=self,
            clock=self.clock,
            calendar=time.time,
            random_bytes=secrets.token_bytes,
            draw_secret=self._draw_secret,
            password=settings.password,
            admin_key=settings.admin_key,
            addresses=addresses,
            page=self.link,
            ssh=self.ssh,
            bot_pace=settings.bot_pace,
            max_rooms=settings.max_rooms,
            max_spectators=settings.max_spectators,
            counters=self.counters,
        )
        return Hub(world)
