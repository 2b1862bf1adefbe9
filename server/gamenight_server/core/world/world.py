"""All that the core is handed from outside, so that a simulation can stand in for any of it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gamenight_protocol.limits import DEFAULT_MAX_ROOMS, DEFAULT_MAX_SPECTATORS, ROOM_CODE_ALPHABET
from gamenight_protocol.messages import SshInvitation
from gamenight_server.bots.thinker import Thinker
from gamenight_server.core.world.game import Game
from gamenight_server.core.world.host_pause import HostPause
from gamenight_server.core.world.journal import Journal
from gamenight_server.core.world.notices import Notices
from gamenight_server.core.world.outbox import Outbox
from gamenight_server.core.world.timers import Timers
from gamenight_server.games.guard import Guards

# The alphabet has no vowels, but 3 and 4 can pass for E and A, and some words need none.
_OFFENSIVE = re.compile(
    "KKK|XXX|666|69|HH|WTF|GTF|FFF|F.?[CK]K|F[CK]|FGT|F4G|N[G69]{2}|N.?GR|[CK].?NT|C[CK]K|CHNK|KYK"
    "|TW.?T|WNK|W4NK|PRN|PRCK|R4P|RP3|CR4P|G4Y|GYP|J4P|J3W|P4K|WH.?R|H4T3|4RY"
)


@dataclass(slots=True)
class Counters:
    moves: int = 0
    matches: int = 0
    errors: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True, kw_only=True)
class World:
    games: Mapping[str, Game]
    journal: Journal
    thinker: Thinker
    clock: Callable[[], float]
    """Seconds that never run backwards."""
    calendar: Callable[[], float]
    """Seconds since 1970."""
    random_bytes: Callable[[int], bytes]
    draw_secret: Callable[[], bytes]
    """Apart from `random_bytes`, so that seeded deals leave tokens and room codes unguessable."""

    password: str | None = None
    admin_key: str | None = None
    orders: Sequence[str] | None = None
    """If it is given, the key allows only these."""
    addresses: Sequence[str] = ()
    page: str | None = None
    ssh: SshInvitation | None = None
    bot_pace: float = 1
    max_rooms: int = DEFAULT_MAX_ROOMS
    max_spectators: int = DEFAULT_MAX_SPECTATORS

    log: logging.Logger = field(default=logging.getLogger("gamenight"))
    """For who comes and goes, and what is played."""
    counters: Counters = field(default_factory=Counters)
    outbox: Outbox = field(default_factory=Outbox)
    guards: Mapping[str, Guards] = field(default_factory=lambda: defaultdict(Guards))
    """By game."""
    timers: Timers = field(init=False)
    host_pause: HostPause = field(init=False)
    notices: Notices = field(init=False)

    def __post_init__(self) -> None:
        self.timers = Timers(self.clock())
        self.host_pause = HostPause(self.journal.log)
        self.notices = Notices(self.outbox, self.calendar())

    def title_of(self, game: str) -> str:
        """A game that the host has since taken out goes by its name."""
        return self.games[game].rules.spec.title if game in self.games else game

    def random_code(self, length: int) -> str:
        """One that is easy to read out and to type, and fit for a projector."""
        while True:
            picks = self.random_bytes(length)
            code = "".join(ROOM_CODE_ALPHABET[pick % len(ROOM_CODE_ALPHABET)] for pick in picks)
            if not _OFFENSIVE.search(code):
                return code
