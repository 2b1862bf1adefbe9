"""Guests who wait for the host's nod: to be a known player, or to pass a ban on their address."""

import shlex
from dataclasses import dataclass
from typing import Final

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.world.world import World

CLAIM_SECONDS: Final = 5 * 60
MAX_CLAIMS: Final = 256
MAX_CLAIMS_PER_ADDRESS: Final = 16
_NUMBERS: Final = range(100, 1000)


@dataclass
class Claim:
    player: int | None
    """None for a stranger, who asks only to come in."""
    name: str
    address: str
    number: int
    """The guest's screen shows it, so that the host can tell rival claims apart."""
    expires_at: float
    admitted: bool = False

    def __str__(self) -> str:
        stranger = ", a banned guest's address" if self.player is None else ""
        return f"{self.name} {self.number} (from {self.address}{stranger})"

    @property
    def advice(self) -> str:
        return f"ask the host to run `{self.order}` (your number is {self.number})"

    @property
    def order(self) -> str:
        return f"gamenight admin admit {shlex.quote(self.name)}"


class Claims:
    """Each is filed under the `secret` of its `hello`, so only that device can use the host's nod.

    They are kept in memory alone, since a guest who is still waiting asks again.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._by_secret: dict[str, Claim] = {}

    def make(self, secret: str, player: int | None, name: str, address: str) -> Claim | None:
        """Make or renew a claim. Return None if too many are waiting, and push out none of them."""
        self._drop_expired()
        expires_at = self._world.calendar() + CLAIM_SECONDS
        claim = self._by_secret.get(secret)
        if claim and (claim.player, claim.name) == (player, name):
            claim.expires_at = expires_at
            return claim
        self.withdraw(secret)
        neighbours = sum(each.address == address for each in self._by_secret.values())
        if len(self._by_secret) >= MAX_CLAIMS or neighbours >= MAX_CLAIMS_PER_ADDRESS:
            return None
        claim = Claim(player, name, address, self._unused_number(), expires_at)
        self._by_secret[secret] = claim
        self._world.log.info("Someone asks to be %s. To let them in: %s", claim, claim.order)
        return claim

    def withdraw(self, secret: str) -> None:
        self._by_secret.pop(secret, None)

    def waiting(self) -> list[Claim]:
        self._drop_expired()
        return list(self._by_secret.values())

    def admit(self, subject: str) -> Claim:
        """The subject is a name, followed by a claim's number if there are several."""
        key = name_key(subject)
        found = [
            claim
            for claim in self.waiting()
            if key in (name_key(claim.name), name_key(f"{claim.name} {claim.number}"))
        ]
        if not found:
            problem = f"Nobody is asking to be {excerpt(subject)}. Have them give that name first."
            raise Refused(ErrorCode.NO_SUCH_PLAYER, problem)
        if len(found) > 1:
            problem = f"{len(found)} devices are asking to be {found[0].name}."
            advice = f"Look at the number on your guest's screen, and run: {found[0].order} NUMBER"
            raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} {advice}")
        (claim,) = found
        claim.admitted, claim.expires_at = True, self._world.calendar() + CLAIM_SECONDS
        return claim

    def _drop_expired(self) -> None:
        now, claims = self._world.calendar(), self._by_secret.items()
        self._by_secret = {secret: claim for secret, claim in claims if now <= claim.expires_at}

    def _unused_number(self) -> int:
        """It is random, so that a number from before a restart is unlikely to be another's now."""
        used = {claim.number for claim in self._by_secret.values()}
        free = [number for number in _NUMBERS if number not in used]
        return free[int.from_bytes(self._world.random_bytes(4)) % len(free)]
