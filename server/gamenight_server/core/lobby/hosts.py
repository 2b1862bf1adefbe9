"""The guests who may give some of the host's orders, and the codes that make them so."""

from collections.abc import Callable
from dataclasses import dataclass
from hmac import compare_digest
from typing import Final

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.lobby.reclaiming import CODE_LENGTH, CODE_SECONDS, bare_code, dashed
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

MAX_WRONG_GUESSES: Final = 5


@dataclass(eq=False)
class _Invitation:
    player: int
    lapse: Callable[[int], None]
    code: str
    expires_at: float
    guesses_left: int = MAX_WRONG_GUESSES

    def on_timer(self, now: float) -> None:
        self.lapse(self.player)


class Hosts:
    """The power belongs to a token, so it does not pass to whoever reclaims the player.

    A code works only for the player whom it was made for. So nobody else can use one that they
    have overheard, or use up its guesses.
    """

    def __init__(self, world: World, recall: Callable[[int], Player | None]) -> None:
        self._world, self._recall = world, recall
        self._tokens = set(world.journal.players.host_tokens())
        self._invitations: dict[int, _Invitation] = {}

    def __contains__(self, player: Player) -> bool:
        return player.token_hash in self._tokens

    def is_invited(self, player: Player) -> bool:
        return player.id in self._invitations

    def invite(self, player: Player) -> str:
        world = self._world
        self._withdraw_code(player.id)
        code, expires_at = world.random_code(CODE_LENGTH), world.calendar() + CODE_SECONDS
        invitation = self._invitations[player.id] = _Invitation(
            player.id, self._withdraw_code, code, expires_at
        )
        world.timers.set(invitation, world.clock() + CODE_SECONDS)
        return dashed(code)

    def redeem(self, player: Player, typed: str) -> None:
        """For a player who is invited. Raises `Refused`, and counts the guess, if it is wrong."""
        invitation = self._invitations[player.id]
        # The timer's clock may have stood still while the computer slept.
        is_late = self._world.calendar() > invitation.expires_at
        if not is_late and compare_digest(bare_code(typed).encode(), invitation.code.encode()):
            self._withdraw_code(player.id)
            self._tokens.add(player.token_hash)
            self._world.journal.players.set_host(player.token_hash, True)
            return
        invitation.guesses_left -= 1
        if invitation.guesses_left and not is_late:
            raise Refused(ErrorCode.BAD_CODE, "That code is wrong. Look again, and type it anew.")
        self._withdraw_code(player.id)
        problem = "That code is too old." if is_late else "That was one wrong code too many."
        raise Refused(ErrorCode.BAD_CODE, f"{problem} Make another on the host's computer.")

    def _withdraw_code(self, id: int) -> None:
        if invitation := self._invitations.pop(id, None):
            self._world.timers.cancel(invitation)
            if player := self._recall(id):
                self._world.notices.redraw(player.session)

    def dismiss(self, player: Player) -> None:
        self._withdraw_code(player.id)
        if player in self:
            self._tokens.remove(player.token_hash)
            self._world.journal.players.set_host(player.token_hash, False)
