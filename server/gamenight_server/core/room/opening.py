"""Which seat moves first. Only the game knows, so it is dealt to see."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from gamenight_protocol.codec import as_sent
from gamenight_protocol.fairness import Seed
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.world import World
from gamenight_server.games import steps

_SEEDS = [Seed.of_match(bytes([toss]) * 32, []) for toss in range(8)]


class Opening(NamedTuple):
    settings: RoomSettings
    """If the options toss a coin for who begins, it has been tossed, since the pairing decides."""
    seat: int | None
    """None if both begin at once."""


def first_seat(world: World, settings: RoomSettings, seats: int, round: int) -> int | None:
    """None unless one seat begins alone, and everyone may know which."""
    game, run = world.games[settings.game], world.guards[settings.game].rules.run
    if (rules := game.rules).spec.private_turns:
        return None
    try:
        options = run(rules.spec.read_options, settings.options)
        # Any items will do, and drawing them would use them up.
        pack = game.packs[options.pack] if rules.pack_format else ()
        items = pack[: run(rules.items_needed, options, seats)]
        (seat,) = run(rules.to_act, run(steps.deal, rules, options, seats, _SEEDS[0], round, items))
    except Exception:  # A plug-in's fault will show in the real deal, which reports it.
        return None
    return seat if seat in range(seats) else None


def opening_of(world: World, settings: RoomSettings) -> Opening:
    """For a tournament's tables."""
    rules, run = world.games[settings.game].rules, world.guards[settings.game].rules.run
    with suppress(Exception):
        options = run(rules.spec.read_options, settings.options)
        tosses = (as_sent(run(rules.rematch_options, options, seed)) for seed in _SEEDS)
        tossed = [replace(settings, options=each) for each in tosses]
        if tossed[0] != settings and len({first_seat(world, each, 2, 0) for each in tossed}) > 1:
            settings = tossed[0]
    return Opening(settings, first_seat(world, settings, 2, 0))
