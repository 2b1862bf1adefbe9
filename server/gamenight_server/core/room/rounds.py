"""A room's matches, one after another, each dealt from a secret that was committed to before."""

import logging
from collections.abc import Sequence

from gamenight_protocol.commands import Ready
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.records import Setup
from gamenight_server.core.match.restoring import restore_turns
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.seating import Member
from gamenight_server.core.world.journal import Lineup, RoomSettings, StoredRoom
from gamenight_server.core.world.packs import draw_items
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.packs import Item
from gamenight_server.games.rules import is_shipped

log = logging.getLogger("gamenight")


class Rounds:
    __slots__ = ("_code", "_world", "commitment", "finished", "latest", "running", "secret")

    def __init__(self, world: World, code: str, secret: bytes) -> None:
        self.finished = 0
        self.latest: Turns | None = None
        """The running match, or else the last one."""
        self.running: Turns | None = None
        self._world = world
        self._code = code
        self._commit_to(secret)

    def restore(self, target: TimerTarget, stored: StoredRoom) -> None:
        self.finished = stored.round
        self.latest = restore_turns(self._world, target, stored)
        self.running = None if stored.result else self.latest

    def check_ready(self, command: Ready) -> None:
        if self.running:
            raise Refused(ErrorCode.NOT_ALLOWED, "A match is under way. Get ready when it is over.")
        if command.entropy is not None and command.commitment is None:
            problem = "Send `entropy` together with the `commitment` that you saw."
            raise Refused(ErrorCode.BAD_MESSAGE, problem)
        if command.commitment not in (None, self.commitment):
            problem = "That is not the next match's commitment. Use the one in the latest `room`."
            raise Refused(ErrorCode.STALE_TURN, problem)

    def start(self, target: TimerTarget, settings: RoomSettings, seats: Sequence[Member]) -> Turns:
        """The next match, which has yet to be dealt."""
        self.forget_latest()
        rules = self._world.games[settings.game].rules
        setup = Setup(
            match=self._world.journal.log.new_match_id(),
            room="" if settings.unlisted else self._code,  # anyone may read a finished record
            game=settings.game,
            rules_version=rules.spec.version,
            options=settings.options,
            players=[member.name for member in seats],
            round=self.finished,
            secret=self.secret,
            entropies=[member.entropy for member in seats],
            items=self._draw_items(settings, len(seats)) if rules.pack_format else (),
            shipped=is_shipped(rules),
        )
        lineup = Lineup(setup, [each.level for each in seats], [each.person_id for each in seats])
        self.latest = self.running = Turns(self._world, target, lineup, practice=settings.practice)
        return self.running

    def _draw_items(self, settings: RoomSettings, seats: int) -> Sequence[Item]:
        """None if the pack has gone or the game's code fails. The deal then calls the match off."""
        game, run = self._world.games[settings.game], self._world.guards[settings.game].rules.run
        try:
            options = run(game.rules.spec.read_options, settings.options)
            count = int(run(game.rules.items_needed, options, seats))
        except Exception:
            log.exception("%s cannot say how many items it needs.", game.name)
            return ()
        has_pack = options.pack in game.packs
        return draw_items(self._world, game.name, options.pack, count) if has_pack else ()

    def finish(self) -> None:
        self.running = None
        self.finished += 1
        self.renew_secret()

    def renew_secret(self) -> None:
        self._commit_to(self._world.draw_secret())

    def start_over(self, *, from_round_one: bool) -> None:
        """The settings have changed. Entropy that was sent for the old ones is known by now."""
        self.forget_latest()
        self.renew_secret()
        if from_round_one:
            self.finished = 0

    def forget_latest(self) -> None:
        if self.latest:
            self._world.journal.log.forget_moves(self.latest.match.id)
            self.latest = None

    def _commit_to(self, secret: bytes) -> None:
        """The secret is that of the running match, or else of the next."""
        self.secret, self.commitment = secret, commitment_to(secret)
