"""Finished matches, played again a little at a time so that no table waits for one."""

from collections.abc import Callable, Iterator
from typing import Any, Final

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder
from msgspec.structs import replace

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import MatchSummary
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Seat
from gamenight_server.core.world.world import World
from gamenight_server.games import steps
from gamenight_server.games.guard import Guards
from gamenight_server.games.narration import Narrator
from gamenight_server.games.recorded_facts import RecordedFacts
from gamenight_server.games.replay import replay, verdict
from gamenight_server.games.rules import AnyRules
from gamenight_server.games.scenes import scene_for

MAX_REPLAYS: Final = 16
MAX_KEPT_STATES: Final = 1000
"""A longer match keeps only every nth state, and the rest are worked out again."""
MAX_MOVES_PER_SPELL: Final = 2000
ABANDONED_SECONDS: Final = 2


class _Record(Struct):
    """Its moves are decoded as they are needed, since a long match has many thousands."""

    setup: Setup
    moves: list[Raw]
    result: Result


_read_record, _read_move = Decoder(_Record).decode, Decoder(Move).decode


class Replay:
    """Position n follows move n. Its methods call the game's code, which may raise anything."""

    def __init__(self, rules: AnyRules, guards: Guards, encoded: bytes) -> None:
        self._rules, self._guards, self._record = rules, guards, _read_record(encoded)
        self.players = self._record.setup.players
        self.stops: list[int] = []
        """The positions that are worth a step."""
        self.loaded = False
        self.asked_at = 0.0
        self._last, self._reached = len(self._record.moves), 0
        self._stride = 1 + self._last // MAX_KEPT_STATES
        self._kept: list[Any] = []
        self._facts = RecordedFacts(rules, self._record.setup)
        self._struck_at: dict[Seat, int] = {}
        self._may_have_strikes = b"struck" in encoded
        self._loading = self._load()

    def can_show(self, step: int) -> bool:
        """The early steps need not wait for the rest, unless a later move strikes text out."""
        return self.loaded or (step < len(self.stops) and not self._may_have_strikes)

    @property
    def per_cent(self) -> int:
        return 100 * self._reached // max(self._last, 1)

    def load_while(self, has_time: Callable[[], bool]) -> None:
        # Each move is guarded by itself, or a long match would be taken for a loop.
        for _ in range(MAX_MOVES_PER_SPELL):
            if self.loaded or not has_time():
                return
            self.loaded = self._guards.rules.run(next, self._loading, True)

    def _load(self) -> Iterator[bool]:
        rules, setup, result = self._rules, self._record.setup, self._record.result
        together = None
        for position, state in enumerate(replay(rules, setup, self._noted_moves())):
            if position % self._stride == 0:
                self._kept.append(state)
            # What many do at once before a deadline, such as answering a question, is one step.
            deadline = rules.deadline(state)
            if not (deadline and (deadline.phase,) == together) or position == self._last:
                self.stops.append(position)
                is_shared = rules.spec.private_turns or len(rules.to_act(state)) > 1
                together = (deadline.phase,) if deadline and is_shared else None
            self._reached = position
            yield False
        if result.aborted is None:
            withdrawn = self._facts.withdrawn(self._last)
            due = verdict(rules, setup, state, withdrawn) if steps.is_over(rules, state) else None
            if not due or [*due.outcomes, *due.scores] != [*result.outcomes, *result.scores]:
                raise GamenightError("The game's rules have changed since it was played.")

    def _noted_moves(self) -> Iterator[Move]:
        for position, move in enumerate(map(_read_move, self._record.moves), 1):
            self._facts.note(move)
            if move.event == "struck":
                self._struck_at[move.seat] = position
            yield move

    def scenes(self, step: int, seat: Seat | None) -> tuple[Scene, Scene]:
        """The one before this step and the one at it, as that seat or a spectator saw them."""
        position, narrator = self.stops[step], Narrator()
        if seat is None and self._scene(0, Seat(0), Narrator()).rapid:
            # A spectator sees next to nothing of a race, so follow whoever has just moved.
            seat = Seat(max(_read_move(self._record.moves[position - 1]).seat, 0) if step else 0)
        before = self._scene(self.stops[step - 1], seat, narrator) if step else Scene()
        return before, self._scene(position, seat, narrator)

    def _scene(self, position: int, seat: Seat | None, narrator: Narrator) -> Scene:
        rules, run = self._rules, self._guards.rules.run
        state = run(self._state_at, position)
        result = self._record.result if position == self._last else None
        facts = self._facts.at(position, seat, run(rules.to_act, state), result)
        view = run(rules.view, state, seat)
        scene = scene_for(rules, view, facts, lambda fault: None, self._guards.scene)
        return narrator.narrate(scene, view, facts, result.aborted if result else None)

    def _state_at(self, position: int) -> Any:
        index, behind = divmod(position, self._stride)
        rules, state = self._rules, self._kept[index]
        for move in map(_read_move, self._record.moves[position - behind : position]):
            action = rules.spec.read_action(move.action) if move.is_action else None
            state = steps.advance(rules, state, replace(move, action=action))
        # What was struck out later must not come back on show.
        for seat, struck_at in self._struck_at.items():
            if position < struck_at:
                state = rules.strike(state, seat)
        return state


class Replays:
    """Those that were asked for last. All who look at one match share it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._replays: dict[int, Replay] = {}

    def of(self, summary: MatchSummary, has_time: Callable[[], bool]) -> Replay | None:
        """Loaded as far as the time allows. None if it has to wait for others first."""
        now, replay = self._world.clock(), self._replays.pop(summary.match, None)
        if replay is None or list(replay.players) != list(summary.players):  # as after `forget`
            if not (has_time() and self._make_room(now)):
                return None
            replay = self._begin(summary)
        replay.asked_at = now
        replay.load_while(has_time)
        self._replays[summary.match] = replay
        return replay

    def _begin(self, summary: MatchSummary) -> Replay:
        world = self._world
        if summary.game not in world.games:
            raise GamenightError("The host has not loaded its game.")
        if (encoded := world.journal.results.encoded_record(summary.match)) is None:
            raise GamenightError("Its record is lost.")
        return Replay(world.games[summary.game].rules, world.guards[summary.game], encoded)

    def _make_room(self, now: float) -> bool:
        for match, kept in list(self._replays.items()):
            is_spare = kept.loaded or now - kept.asked_at > ABANDONED_SECONDS
            if is_spare and len(self._replays) >= MAX_REPLAYS:
                del self._replays[match]
        return len(self._replays) < MAX_REPLAYS
