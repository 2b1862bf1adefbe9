"""One guest while their screens are drawn: what they may be offered, and what they share."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Self, TypeVar, cast

from gamenight_protocol.commands import Command
from gamenight_protocol.errors import Refused
from gamenight_protocol.screens import Offer
from gamenight_protocol.terms import LEVELS, Level
from gamenight_protocol.wording import capitalised
from gamenight_server.core.commands.dispatch import check
from gamenight_server.core.commands.sender import Sender
from gamenight_server.core.world import limits
from gamenight_server.core.world.rates import Allowances

T = TypeVar("T")


@dataclass(slots=True)
class Guest(Sender):
    cache: dict[Hashable, Any]
    """What has been worked out in this flush, for all guests."""
    lasting: dict[Hashable, Any]
    """The same for what stays true from one flush to the next."""
    refusals: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, sender: Sender, cache: dict[Hashable, Any], lasting: dict[Hashable, Any]) -> Self:
        """Offers say what is allowed, and take no account of how fast the guest has been going."""
        if (session := sender.session).allowances:
            session = replace(session, allowances=Allowances())
        return cls(sender.evening, session, sender.player, cache, lasting)

    def offer(self, name: str, label: str, command: Command, **details: Any) -> Offer | None:
        """None if the command would be refused. The reason is then kept under its name."""
        try:
            check(self, command)
        except Refused as refusal:
            if self.refusals.setdefault(name, refusal.message) != refusal.message:
                self.refusals[f"{name} {details.get('subject', '')}".strip()] = refusal.message
                if alias := details.get("alias"):
                    self.refusals[f"{name} {alias}"] = refusal.message
            return None
        return Offer(name, label, command, **details)

    def bot_offers(self, game: str, command: Callable[[Level], Command], key: str) -> list[Offer]:
        """One for each level that makes a difference."""
        levels: dict[Level, str] = {level: level for level in LEVELS}
        if game in self.world.games and self.world.games[game].random_bots:
            levels = {"normal": "random"}
        return made(
            self.offer("bot", capitalised(word), command(level), subject=word, key=key)
            for level, word in levels.items()
        )

    def take_refusals(self) -> dict[str, str]:
        refusals, self.refusals = self.refusals, {}
        return refusals

    def shared(self, key: Hashable, make: Callable[[], T], *, lasting: bool = False) -> T:
        """Something that is the same for every guest who asks by this key."""
        cache = self.lasting if lasting else self.cache
        if key not in cache:
            cache[key] = make()
        return cast(T, cache[key])

    @property
    def in_a_crowd(self) -> bool:
        return len(self.lobby.roster.people) > limits.MOST_IN_A_SMALL_PARTY

    def recent(self, key: Hashable, make: Callable[[], T]) -> T:
        """As `shared`. In a crowd somebody asks at every flush, so it may then be a second old."""
        if not self.in_a_crowd:
            return self.shared(key, make)
        now, (until, value) = self.world.clock(), self.lasting.get(key, (-inf, None))
        if now >= until:
            self.lasting[key] = now + limits.LISTING_INTERVAL_SECONDS, (value := make())
        return cast(T, value)


def made(offers: Iterable[Offer | None]) -> list[Offer]:
    return [offer for offer in offers if offer]
