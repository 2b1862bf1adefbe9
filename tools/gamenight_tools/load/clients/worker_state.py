"""What the clients in one worker process share: the plan, the measured window and the stats."""

import random
import secrets
from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import Any

from gamenight_client.bots.strategy import Strategy
from gamenight_client.connection.events import Event
from gamenight_client.connection.keyring import Keyring
from gamenight_protocol.commands import Hello
from gamenight_protocol.messages import State
from gamenight_tools.load.clients.partial_decoding import decode_partially
from gamenight_tools.load.clients.websocket import FastLink
from gamenight_tools.load.stats import Stats
from gamenight_tools.load.workload import PATIENCE_SECONDS, RunPlan


class WorkerState:
    """Times are by `perf_counter`: the event loop's own clock counts whole milliseconds."""

    def __init__(self, plan: RunPlan) -> None:
        self.plan = plan
        self.stats = Stats()
        self.tag = secrets.token_hex(2)
        """The tag keeps our clients' names apart from those of other workers and runs."""
        self.choose = Strategy.load(plan.workload.bot).choose if plan.workload.bot else _any_move
        self.starts_at = self.ends_at = inf
        self.last_answer_at = -inf
        self.thinking_seconds = self.longest_thought_seconds = 0.0
        self.leaving = False

    @property
    def over(self) -> bool:
        return perf_counter() >= self.ends_at

    def link(self, name: str, deliver: Callable[[Event], None]) -> FastLink:
        """Make a client's link to the server, without the queue of events that `Client` adds."""
        target, workload = self.plan.target, self.plan.workload
        link = FastLink(
            target.address,
            Hello(name, password=target.password, bot=True),
            Keyring(name),
            deliver,
            tls_ca=target.tls_ca,
            certificates=target.certificates,
            keepalive_seconds=None,
            patience_seconds=PATIENCE_SECONDS,
            scenes=workload.scenes,
            decode=None if workload.bot else decode_partially,
        )
        link.count_bytes = self.count_bytes
        return link

    def count_bytes(self, received: int) -> None:
        if self.starts_at <= perf_counter() < self.ends_at:
            self.stats.counts["bytes"] += received

    def note_thought(self, seconds: float) -> None:
        self.thinking_seconds += seconds
        if seconds > self.longest_thought_seconds:
            self.longest_thought_seconds = seconds

    def start(self) -> None:
        self.starts_at = perf_counter() + self.plan.lead_seconds
        self.ends_at = self.starts_at + self.plan.workload.seconds
        self.thinking_seconds = self.longest_thought_seconds = 0.0

    def stop(self) -> None:
        self.ends_at = min(self.ends_at, perf_counter())


def _any_move(state: State) -> Any:
    return random.choice(state.legal)
