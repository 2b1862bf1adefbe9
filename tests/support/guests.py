"""Guests of an offline server, who know only their screens and do only what those offer."""

from gamenight_client.session.screens import OpenScreens, offers_in
from gamenight_protocol.codec import decode_message
from gamenight_protocol.messages import Notice, Screens, State, Welcome
from tests.support.offline_server import OfflinePeer
from tests.support.party import Party


class GuestPeer(OfflinePeer):
    def __init__(self, server, name, **hello):
        super().__init__(server.hub)
        self.screens, self.chat, self.bytes = OpenScreens(), [], 0
        assert self.ask("hello", name=name, **{"screens": {}} | hello) == "ok"

    def send(self, payloads):
        self.bytes += sum(map(len, payloads))
        for message in map(decode_message, payloads):
            self.heard.append(message)
            if isinstance(message, Screens):
                self.screens.update(message)
                self.chat = self.chat if message.chat is None else message.chat

    @property
    def main(self):
        return self.screens.main

    @property
    def sheet(self):
        return self.screens.sheet

    @property
    def banner(self):
        return self.main.banner or self.last(State).banner

    def told(self, *kinds, urgent=False):
        notices = (each for each in self.heard if isinstance(each, Notice))
        wanted = kinds or ("personal", "host")
        return [each.text for each in notices if each.kind in wanted and each.urgent >= urgent]

    def offer(self, name, subject=None):
        """On the sheet, if one is open."""
        offers = (each for each in offers_in(self.sheet or self.main) if each.name == name)
        return next((each for each in offers if subject in (None, each.subject)), None)

    def take(self, name, subject=None, **fields):
        assert self.ask(**self.offer(name, subject).command | fields) == "ok", self.heard[-1]

    def submit(self, form, **values):
        texts = {name: str(value) for name, value in values.items()}
        assert self.ask("submit", form=form, values=texts) == "ok", self.heard[-1]

    def move(self, action):
        state = self.last(State)
        assert self.ask("act", match=state.match, turn=state.turn, action=action) == "ok"


class Guests(Party):
    def __init__(self, *names, **settings):
        super().__init__(**settings)
        self.lines = {name: GuestPeer(self.server, name) for name in names}

    def __iter__(self):
        return iter(self.lines.values())

    def come_back(self, name, **viewing):
        token = self[name].last(Welcome).token
        self.lines[name] = GuestPeer(self.server, name, token=token, screens=viewing)
        return self[name]

    def big_screen(self, boards=4):
        opened = {"type": "open", "screen": "big", "boards": boards}
        name = f"Screen {self.server.hub.connections}"
        return GuestPeer(self.server, name, bot=True, screens={"opened": opened})

    def sit_down(self, owner, *others, game="connect4", **values):
        self[owner].submit("create", game=game, **values)
        for name in others:
            assert self[name].ask("go", room=self[owner].main.room) == "ok"

    def organise(self, entrants, game="connect4", **values):
        first, *others = entrants
        self[first].submit("tournament", game=game, **values)
        self.id = self[first].sheet.tournament
        for name in others:
            assert self.tell(name, "enter_tournament") == "ok"

    def start(self, entrants, **values):
        self.organise(entrants, **values)
        self[entrants[0]].take("start")
