"""The real core and journal, with stand-ins for the clock, the sockets and the bots' processes."""

from random import Random

import msgpack
from msgspec.msgpack import decode

from gamenight_protocol.codec import decode_message
from gamenight_protocol.records import Move
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.hub import Hub
from gamenight_server.core.world import World
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal
from tests.support.hosting import ADMIN_KEY


class Line:
    """A connection without a socket."""

    def __init__(self, hub, address="10.0.0.1"):
        self.address = address
        self.heard = []
        self.close_code = None
        self.rested = 0
        self.hub = hub
        self.session = hub.connect(self)

    def send(self, letters):
        self.heard += map(decode_message, letters)

    def close(self, code, reason):
        self.close_code = code

    def rest(self, seconds):
        self.rested += seconds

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


class Stage:
    def __init__(self, seed=0, folder=None, games=BUILT_IN, **settings):
        self.now = 1000.0
        self.database = open_database(folder)
        self._folder = folder
        self._games = {game.name: game for game in games}
        self._random_bytes = Random(f"server {seed}").randbytes
        self._settings = settings
        self._boot()

    def enter(self, name, **hello):
        line = Line(self.hub)
        assert line.ask("hello", name=name, **hello) == "ok"
        return line

    def think(self, strategy, situation, answer):
        self.thoughts.append((situation, answer))

    def advance(self, seconds):
        self.now += seconds
        self.hub.tick()

    def crash(self):
        """Lose all that is not committed, and start again."""
        if self._folder:
            self.database.close()
            self.database = open_database(self._folder)
        else:
            self.database.rollback()
        self._boot()

    def _boot(self):
        self.thoughts = []
        world = World(
            games=self._games,
            journal=SqliteJournal(self.database),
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
        held = {f"lobby.{name}": value for name, value in vars(hub.lobby).items()}
        held |= {f"roster.{name}": value for name, value in vars(hub.roster).items()}
        held |= {f"inviting {game}": rooms for game, rooms in held.pop("lobby._inviting").items()}
        counts = {name: len(value) for name, value in held.items() if isinstance(value, dict | set)}
        counts |= {"alarms": len(hub.world.alarms), "connections": hub.connections}
        counts["moves"] = len(moves_on_disk(self.database))
        for rows in ("rooms", "players WHERE bot"):
            counts[rows] = self.database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
        return {name: count for name, count in counts.items() if count}


def moves_on_disk(database):
    """Each match's moves, read from the tables without the journal's help."""
    moves = {}
    for match, run in database.execute("SELECT match, run FROM moves ORDER BY match, first"):
        moves.setdefault(match, []).extend(decode(run, type=list[Move]))
    for (entries,) in database.execute("SELECT entries FROM recent_moves ORDER BY rowid"):
        for match, _, move in decode(entries, type=list[tuple[int, int, Move | None]]):
            if move:
                moves.setdefault(match, []).append(move)
            else:
                moves.pop(match, None)
    return moves
