"""People in one room of an offline server, and the few things that tests have them do."""

from gamenight_protocol import messages
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer, OfflineServer

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy")


class Company:
    """Ann opens a room, and the others take a seat or queue for one, in the order of `NAMES`."""

    def __init__(self, count, game="connect4", server=None, **terms):
        self.server = server or OfflineServer()
        self.lines = {name: self.server.enter(name) for name in NAMES[:count]}
        self.do("Ann", "create", game=game, **terms)
        self.code = self.room.room
        for name in NAMES[1:count]:
            self.do(name, "queue", room=self.code)

    def __getitem__(self, name):
        return self.lines[name]

    def do(self, name, type, /, **fields):
        assert self[name].ask(type, **fields) == "ok", self[name].heard[-1]

    def order(self, order):
        host = OfflinePeer(self.server.hub)
        assert host.ask("admin", key=ADMIN_KEY, order=order) == "ok"
        return host.last(messages.Report)

    @property
    def room(self):
        return self["Ann"].last(messages.Room)

    @property
    def state(self):
        return self["Ann"].last(messages.State)

    @property
    def seated(self):
        return [seat.name for seat in self.room.seats]

    @property
    def queue(self):
        return [seat.name for seat in self.room.queue]

    def start(self):
        for seat in self.room.seats:
            if not seat.level:
                self.do(seat.name, "ready")

    def finish(self):
        while not self.state.result:
            self.do(self.state.players[self.state.to_act[0]], "resign", match=self.state.match)

    def play(self):
        """A whole match. Returns who played it."""
        self.start()
        self.finish()
        return list(self.state.players)

    def move(self, name):
        state = self[name].last(messages.State)
        self.do(name, "act", match=state.match, turn=state.turn, action=state.legal[0])

    def wait(self, seconds):
        self.server.advance(seconds)
        self.server.hub.flush()

    def drop(self, name):
        self[name].hang_up()
        self.server.hub.flush()

    def reconnect(self, name):
        self.lines[name] = self.server.enter(name, token=self[name].last(messages.Welcome).token)

    def crash(self):
        self.server.crash()
        for name in self.lines:
            self.reconnect(name)
