"""Asking an entrant for its move: a strategy in its process, or a house bot."""

import time
from typing import Any, NamedTuple

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.limits import MAX_COMMAND_BYTES
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt, printable
from gamenight_server.bots.strategy import Strategy
from gamenight_server.bots.worker import Worker, decide
from gamenight_server.core.match.match import Match
from gamenight_server.games.guard import BrokenRules
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.steps import permitted
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.entrants import Entrant
from gamenight_tools.arena.isolation.messages import Done, Failure
from gamenight_tools.arena.isolation.scratch import Program
from gamenight_tools.arena.isolation.supervisor import StrategyProcess, Supervisor


class Choice(NamedTuple):
    action: Any
    seconds: float
    is_listed: bool = True


def has_moved(match: Match, seat: Seat) -> bool:
    """`turn` does not tell, since it rises at a deadline too."""
    return any(move.seat == seat and move.is_action for move in match.moves)


def _judged(match: Match, seat: Seat, reply: Done) -> Choice | Failure:
    """Ask the game about a move that `legal` does not list, as a server would."""
    try:
        if len(encode(reply.unlisted)) > MAX_COMMAND_BYTES:
            raise Illegal("It is too long.")
        action = match.spec.read_action(reply.unlisted)
        if action not in match.legal[seat].actions:
            action = match.rules.open_move(match.view_of(seat), action)
    except (Illegal, Refused) as refusal:
        move, why = excerpt(repr(reply.unlisted)), printable(str(refusal))
        return Failure(
            "illegal", f"It returned {move}, which is not a legal move. {why}", reply.trace
        )
    return Choice(action, reply.seconds, is_listed=False)


class FilePlayer:
    """Its process starts when first needed, and again after each time that it was killed."""

    def __init__(self, program: Program | None, contest: Contest, supervisor: Supervisor) -> None:
        self._program = program
        self._contest = contest
        self._supervisor = supervisor
        self._process: StrategyProcess | None = None

    def load(self) -> Failure | None:
        assert self._program, "One who has no program forfeits before play."
        self._process = self._supervisor.start()
        return self._process.load(self._program, self._contest.strategy_seed("load"))

    def choose(self, match: Match, seat: Seat, deal: int) -> Choice | Failure:
        seconds = self._contest.move_seconds
        seed = None if has_moved(match, seat) else self._contest.strategy_seed(deal, seat)
        failure = None if self._process else self.load()
        assert self._process
        state, legal = match.state_for(seat, seconds), match.legal[seat].actions
        reply = failure or self._process.choose(state, len(legal), seed, seconds)
        if not isinstance(reply, Failure):
            is_listed = reply.unlisted is None
            return (
                Choice(legal[reply.choice], reply.seconds)
                if is_listed
                else _judged(match, seat, reply)
            )
        if not self._process.alive:
            self.close()
        return reply

    def close(self) -> None:
        if self._process:
            self._supervisor.release(self._process)
            self._process = None


class HousePlayer:
    """It has no time limit: its searches are limited by work done, so that they repeat."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._worker = Worker()

    def choose(self, match: Match, seat: Seat, deal: int) -> Choice:
        situation = match.situation_for(seat, self._strategy)
        started = time.perf_counter()
        action = (self._worker.decide if self._strategy.slow else decide)(self._strategy, situation)
        if isinstance(action, Exception):
            raise action
        if (action := permitted(match.rules, situation.view, situation.legal, action)) is None:
            raise BrokenRules("a house bot chose an illegal action")
        return Choice(action, time.perf_counter() - started)

    def close(self) -> None:
        self._worker.dismiss()


def player_for(
    entrant: Entrant, contest: Contest, supervisor: Supervisor
) -> FilePlayer | HousePlayer:
    if isinstance(entrant.source, str):
        return HousePlayer(contest.game.strategies[entrant.source])
    return FilePlayer(entrant.source, contest, supervisor)
