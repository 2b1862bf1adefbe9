"""Short codes, with which someone who has no token gets their name and seat back."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from gamenight_protocol.messages import ReclaimCode
from gamenight_server.core.world.journal import StoredCode
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

CODE_SECONDS: Final = 5 * 60
CODE_LENGTH: Final = 8


def bare_code(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def dashed(code: str) -> str:
    return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"


@dataclass(eq=False)
class _Pending:
    stored: StoredCode
    lapse: Callable[[int], None]

    def on_timer(self, now: float) -> None:
        self.lapse(self.stored.player)


class ReclaimCodes:
    """A player has at most one, which outlasts a restart."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._by_player: dict[int, _Pending] = {}
        self._by_code: dict[str, StoredCode] = {}
        for stored in world.journal.players.codes():
            self._await(stored)

    def issue(self, player: Player) -> ReclaimCode:
        self.cancel(player.id)
        code = self._unused_code()
        stored = StoredCode(player.id, code, round(self._world.calendar()) + CODE_SECONDS)
        self._world.journal.players.save_code(stored)
        self._await(stored)
        return ReclaimCode(player.name, dashed(code), CODE_SECONDS)

    def owner(self, typed: str) -> int | None:
        """The id of the player whose code this is, however it is spaced and in any case."""
        stored = self._by_code.get(bare_code(typed))
        # The timer's clock may have stood still while the computer slept.
        return stored.player if stored and self._world.calendar() <= stored.expires_at else None

    def cancel(self, player: int) -> None:
        if pending := self._by_player.pop(player, None):
            del self._by_code[pending.stored.code]
            self._world.timers.cancel(pending)
            self._world.journal.players.forget_code(player)

    def _await(self, stored: StoredCode) -> None:
        self._by_code[stored.code] = stored
        self._by_player[stored.player] = pending = _Pending(stored, self.cancel)
        seconds_left = min(stored.expires_at - self._world.calendar(), CODE_SECONDS)
        self._world.timers.set(pending, self._world.clock() + seconds_left)

    def _unused_code(self) -> str:
        while (code := self._world.random_code(CODE_LENGTH)) in self._by_code:
            pass
        return code
