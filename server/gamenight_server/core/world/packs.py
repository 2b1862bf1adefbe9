"""Drawing a match's items from a pack, so that none comes twice while others remain."""

from collections.abc import Sequence
from hashlib import blake2b

from gamenight_protocol.codec import encode
from gamenight_server.core.world.world import World
from gamenight_server.games.packs import Item


def draw_items(world: World, game: str, pack: str, count: int) -> list[Item]:
    """A pack is gone through in one secret order after another. The journal keeps the place."""
    items, log = world.games[game].packs[pack], world.journal.log
    if not (secret := log.fact("pack secret")):
        log.set_fact("pack secret", secret := int.from_bytes(world.draw_secret()[:7]) + 1)
    place, drawn = log.fact(name := f"drawn from {game} {pack}"), dict[int, None]()
    while len(drawn) < min(count, len(items)):
        time_through, start = divmod(place, len(items))
        for index in _order(items, f"{secret} {time_through}")[start:]:
            if len(drawn) < count:
                drawn[index] = None
                place += 1
    log.set_fact(name, place)
    return [items[index] for index in drawn]


def _order(items: Sequence[Item], key: str) -> list[int]:
    secret = key.encode()
    return sorted(range(len(items)), key=lambda n: blake2b(encode(items[n]), key=secret).digest())
