"""The real core and journal, with stand-ins for the clock, the sockets and the bots' processes."""

import gc
from collections import Counter
from random import Random

import msgpack
from msgspec import convert
from msgspec.msgpack import decode

from gamenight_protocol.codec import decode_message
from gamenight_protocol.records import Move
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.hub import Hub
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.budgets import Budget
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal
from tests.support.hosting import ADMIN_KEY


class OfflinePeer:
    """A connection without a socket."""

    def __init__(self, hub, address="10.0.0.1"):
        self.address = self.payer = address
        self.budget = Budget(0)
        self.heard = []
        self.close_code = None
        self.rested = 0
        self.hub = hub
        self.session = hub.connect(self)

    def send(self, payloads):
        self.heard += map(decode_message, payloads)

    def close(self, code, reason):
        self.close_code = code

    def rest(self, seconds):
        self.rested += seconds

    def bill_to(self, player):
        self.payer = player

    def say(self, type, **fields):
        """Hand the hub a command, to be answered at the next flush."""
        self.hub.receive(self.session, msgpack.packb({"type": type, **fields}))

    def ask(self, type, **fields):
        """Say it and flush, and return "ok" or the error's code."""
        self.say(type, id=1, **fields)
        self.hub.flush()
        return getattr(self.heard[-1], "code", "ok")

    def last(self, kind):
        return next((message for message in reversed(self.heard) if type(message) is kind), None)

    def hang_up(self):
        self.hub.disconnect(self.session)


class OfflineServer:
    def __init__(self, seed=0, folder=None, games=BUILT_IN, disk=None, **settings):
        self.now = 1000.0
        self.disk = disk
        self.database = open_database(folder)
        self._folder = folder
        self._games = {game.name: game for game in games}
        self._random_bytes = Random(f"server {seed}").randbytes
        self._settings = settings
        self._boot()

    def enter(self, name, **hello):
        line = OfflinePeer(self.hub)
        assert line.ask("hello", name=name, **hello) == "ok"
        return line

    def think(self, strategy, situation, answer, match):
        self.thoughts.append((situation, answer))

    def drop(self, match):
        """Its thoughts stay, since the core must also bear answers that come too late."""

    def advance(self, seconds):
        self.now += seconds
        self.hub.tick()

    def crash(self, meanwhile=lambda: None):
        """Lose all that is not committed, and start again."""
        if self._folder:
            self.database.close()
            meanwhile()
            self.database = open_database(self._folder)
        else:
            self.database.rollback()
            meanwhile()
        self._boot()

    def _boot(self):
        self.thoughts = []
        world = World(
            games=self._games,
            journal=SqliteJournal(self.database, self.disk),
            thinker=self,
            clock=lambda: self.now,
            calendar=lambda: self.now,
            random_bytes=self._random_bytes,
            draw_secret=lambda: self._random_bytes(32),
            admin_key=ADMIN_KEY,
            **self._settings,
        )
        self.hub = Hub(world)

    def leftovers(self):
        """All that an empty server must not hold, in memory or on disk, by name."""
        hub = self.hub
        held = Counter(type(each).__name__ for each in _reachable_from(hub))
        counts = {kind.__name__: held[kind.__name__] for kind in (Room, Player, Session)}
        counts |= {"timers": len(hub.world.timers), "connections": hub.connections}
        disk, programs = Disk(self.database), "SELECT id FROM players WHERE bot"
        counts |= {"moves": len(disk.moves), "rooms": len(disk.rooms)}
        counts["programs"] = len(self.database.execute(programs).fetchall())
        return {name: count for name, count in counts.items() if count}


def _reachable_from(hub):
    """All that the hub holds on to, through containers and the core's own objects."""
    seen, waiting = {}, [hub]
    while waiting:
        each = waiting.pop()
        ours = type(each).__module__.startswith("gamenight_server.core")
        if id(each) not in seen and (ours or isinstance(each, dict | set | list | tuple)):
            seen[id(each)] = each
            waiting += gc.get_referents(each)
    return seen.values()


class Disk:
    """What the tables and the backlog add up to, read without the journal's help."""

    def __init__(self, database):
        self.moves = {}
        self.rooms = dict(database.execute("SELECT code, room FROM rooms"))
        self.records = dict(database.execute("SELECT match, record FROM records"))
        for match, first, run, _ in database.execute("SELECT * FROM moves ORDER BY match, first"):
            self.moves.setdefault(match, [])[first - 1 :] = decode(run, type=list[Move])
        for (changes,) in database.execute("SELECT changes FROM backlog ORDER BY rowid"):
            entries, rooms, records, _ = decode(changes)
            for match, number, move in entries:
                if move:
                    self.moves.setdefault(match, [])[number - 1 :] = [convert(move, Move)]
                else:
                    self.moves.pop(match, None)
            self.rooms = {code: room for code, room in (self.rooms | dict(rooms)).items() if room}
            self.records |= {match: record for match, _, record in records}
