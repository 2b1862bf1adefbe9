"""Which seat moves first at a tournament's tables. Only the game knows, so it is dealt to see."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from gamenight_protocol.codec import as_sent
from gamenight_protocol.fairness import Seed
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.world import World

_TOSSES = 8


class Opening(NamedTuple):
    settings: RoomSettings
    """If the options toss a coin for who begins, it has been tossed, since the pairing decides."""
    seat: int | None
    """None if both begin at once."""


def opening_of(world: World, settings: RoomSettings) -> Opening:
    rules, run = world.games[settings.game].rules, world.guards[settings.game].rules.run
    seeds = [Seed.of_match(bytes([toss]) * 32, []) for toss in range(_TOSSES)]

    def first_seat(options: Any) -> int | None:
        seats = run(rules.to_act, run(rules.start, options, 2, seeds[0], 0))
        return seats[0] if len(seats) == 1 else None

    try:
        options = run(rules.spec.read_options, settings.options)
        tossed = [run(rules.rematch_options, options, seed) for seed in seeds]
        if tossed[0] != options and len({first_seat(each) for each in tossed}) > 1:
            return Opening(replace(settings, options=as_sent(tossed[0])), first_seat(tossed[0]))
        return Opening(settings, first_seat(options))
    except Exception:  # A plug-in's fault will show in the real deal, which reports it.
        return Opening(settings, None)
