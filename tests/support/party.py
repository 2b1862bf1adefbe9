"""Friends on an offline server, who decide their matches by resigning."""

from gamenight_protocol.messages import Left, Report, Room, Scoreboard, State, Tournament, Welcome
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer, OfflineServer

DRAWN_GAME = "010101101010232323323232454545545454666666"
"""Columns that fill a Connect 4 board without four in a row."""


class Party:
    def __init__(self, *names, bot=False, **settings):
        self.server = OfflineServer(**settings)
        self.lines = {name: self.server.enter(name, bot=bot) for name in names}
        self.id = None

    def __getitem__(self, name):
        return self.lines[name]

    def wait(self, seconds=0):
        """Long enough, too, for everyone to have been told."""
        for step in (seconds, 0.2, 0.2):
            self.server.advance(step)
            self.server.hub.flush()

    def order(self, order, subject=""):
        """The report's sentence, or the error's code."""
        host = OfflinePeer(self.server.hub)
        answer = host.ask("admin", key=ADMIN_KEY, order=order, subject=str(subject))
        host.hang_up()
        return host.last(Report).done if answer == "ok" else answer

    def come_back(self, *names):
        for name in names:
            self.lines[name] = self.server.enter(name, token=self[name].last(Welcome).token)

    def crash(self):
        self.server.crash()
        self.come_back(*self.lines)

    def room_of(self, name):
        news = next((m for m in reversed(self[name].heard) if isinstance(m, Room | Left)), None)
        return news if isinstance(news, Room) else None

    def sit_down(self, one, other, game="connect4", **terms):
        assert self[one].ask("create", game=game, **terms) == "ok"
        assert self[other].ask("join", room=self.room_of(one).room) == "ok"

    def begin(self, *names):
        for name in names:
            assert self[name].ask("ready") == "ok"
        return self[names[0]].last(State)

    def beat(self, winner, loser):
        """They are at one table. Returns the match's id."""
        match = self.begin(winner, loser).match
        assert self[loser].ask("resign", match=match) == "ok"
        return match

    def draw(self, one, other):
        self.begin(one, other)
        for column in DRAWN_GAME:
            mover = self[one] if self[one].last(State).legal else self[other]
            state, action = mover.last(State), {"column": int(column)}
            assert mover.ask("act", match=state.match, turn=state.turn, action=action) == "ok"
        assert list(self[one].last(State).result.outcomes) == ["draw", "draw"]

    def friendly(self, winner, loser, play=None):
        self.sit_down(winner, loser)
        match = (play or self.beat)(winner, loser)
        for name in (winner, loser):
            self[name].ask("leave")
        return match

    @property
    def organiser(self):
        return next(iter(self.lines.values()))

    def scoreboard(self):
        self.organiser.ask("get_scoreboard")
        return self.organiser.last(Scoreboard)

    def create(self, format, game="connect4", **terms):
        assert self.organiser.ask("create_tournament", game=game, format=format, **terms) == "ok"
        self.id = self.organiser.last(Tournament).tournament

    def tell(self, name, command, /, **fields):
        return self[name].ask(command, tournament=self.id, **fields)

    def start(self, format, entrants=None, bots=0, **terms):
        self.create(format, **terms)
        for name in self.lines if entrants is None else entrants:
            assert self.tell(name, "enter_tournament") == "ok"
        for command in [*["add_entrant"] * bots, "start_tournament"]:
            assert self.organiser.ask(command, tournament=self.id) == "ok"

    @property
    def tournament(self):
        visitor = self.server.enter("Visitor", bot=True)
        visitor.ask("get_tournament", tournament=self.id)
        visitor.hang_up()
        return visitor.last(Tournament)

    def pairs(self):
        return [list(pairing.players) for pairing in self.tournament.rounds[-1]]

    def places(self):
        return [(row.place, row.name, row.points) for row in self.tournament.standings]

    def play_round(self, better=min):
        for pairing in self.tournament.rounds[-1]:
            if not pairing.decided:
                winner = better(pairing.players)
                self.beat(winner, *{*pairing.players} - {winner})
        self.wait()
        self.wait(5)

    def play_out(self, better=min):
        for _ in range(self.tournament.planned_rounds):
            self.play_round(better)
        assert self.tournament.phase == "finished"
