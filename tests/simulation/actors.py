"""The people and programs of a simulation. They know only what they have been sent."""

from typing import get_args

from gamenight_protocol import messages
from gamenight_protocol.commands import ClubTopic
from gamenight_protocol.terms import LEVELS, Format, Order, SteeringOrder
from tests.support.hosting import ADMIN_KEY

NAMES = (
    "Ann",
    "ANN",
    "Bob",
    "Cy",
    "Dee",
    "Eve",
    "Fay",
    "Gus",
    "Manny",
    "Moe",
    "Zoë 张",
    "",
    "\x1b",
)
OPTIONS = {
    "simple21": [{}],
    "blackjack": [{}, {"dealer_stands_on": 17}],
    "connect4": [{}, {"first": "random"}],
    "2048": [{"move_limit": 2}, {"move_limit": 6}, {"size": 3, "move_limit": 5, "spawn": "hard"}],
    "hearts": [{"limit": 1}],
    "herd": [{}, {"seconds": 5}],
}
ANSWERS = ({"answer": "fig"}, {"answer": "plum"}, {"answer": "x" * 99})
ACTIONS = ({"move": "take"}, {"move": "hit"}, {"move": "up"}, {"column": 7}, {"column": 0}, None)

# What an actor is inclined to do in each situation. Whatever it is, anything else may happen too.
OUTSIDE = {"create": 2, "quick_match": 2, "join": 8, "queue": 4, "watch": 3, "list": 1}
WATCHING = {"join": 3, "show_scenes": 1, "queue": 2, "change_game": 1, "leave": 1, "chat": 1}
BREAKS = {"pause": 1, "resume": 2}
WAITING = BREAKS | {"ready": 24, "change_game": 2, "add_bot": 2, "leave": 1, "remove": 1}
WAITING |= {"get_record": 2}
PLAYING = BREAKS | {"act": 6, "chat": 4, "again": 4, "resign": 1, "leave": 1, "remove": 1}
PLAYING |= {"admin": 3}
TYPING = PLAYING | {"act": 12, "strike": 6}
ON_TURN = {"act": 1}
ORGANISING = {"enter_tournament": 2, "add_entrant": 2, "start_tournament": 3, "remove_entrant": 1}
ABOUT_TOURNAMENTS = [
    "enter_tournament",
    "leave_tournament",
    "get_tournament",
    "add_entrant",
    "remove_entrant",
    "start_tournament",
    "cancel_tournament",
    "pause",
    "resume",
    "decide_pairing",
    "replay_pairing",
    "hold_round",
    "release_round",
]
RULING = {"decide_pairing": 2, "replay_pairing": 2, "hold_round": 1, "release_round": 3}
ANYTHING = dict.fromkeys(
    [*OUTSIDE, *WAITING, *PLAYING, "hello", "remove", "admin", "nonsense"], 2
) | dict.fromkeys(["list_matches", "get_record", "get_standings", "get_scoreboard"], 1)
ANYTHING |= dict.fromkeys(["go", "readmit", "open", "give_time"], 2)
ANYTHING["get_reclaim_code"] = 2
ANYTHING |= {"steer": 1, "become_host": 1}
UNDOING = {"remove": "readmit", "hold_round": "release_round"}


class Actor:
    def __init__(self, luck, company, competitive):
        self.luck = luck
        self.company = company
        """All the actors, who tell each other their names and their rooms' codes."""
        self.competitive = competitive
        """Whether tournaments come into their head."""
        self.line = self.tournament = None
        self.token = self.code = self.room = self.state = self.host_code = None
        self.is_host = False
        self.name = luck.choice(NAMES)
        self.bot = luck.random() < 0.25
        self.is_guest = luck.random() < 0.4
        """Whether they ask for screens."""
        self.keeps_name = False
        """Whether they are one person throughout, whose codes go to nobody else."""
        self.sent = [{"type": "list"}]

    def hear(self, message):
        match message:
            case messages.Welcome():
                self.token, self.name = message.token, message.name
                self.room = self.state = None
            case messages.Room():
                self.room = message
            case messages.State() if message.view is not None:  # not a big screen's board
                self.state = message
            case messages.Tournament():
                self.tournament = message if message.phase != "finished" else None
            case messages.ReclaimCode():
                self._pass_on(message.code, message.name)
            case messages.Report(code=str(code)):
                self._pass_on(code, message.done.partition("'s code")[0])
            case messages.Report(host_code=str(code)):
                for actor in self.company:
                    if message.done.startswith(f"{actor.name}'s "):
                        actor.host_code = code
            case messages.Error(code="bad_code"):
                self.code = None
            case messages.Left():
                self.room = self.state = None
            case messages.Error(code="bad_token" | "moved") if not self.keeps_name:
                self.token = None
            case messages.Error(code="name_taken" | "bad_name" | "is_that_you"):
                if not self.keeps_name:
                    self.name = self.luck.choice(NAMES)

    def _pass_on(self, code, name):
        owners = [actor for actor in self.company if actor.keeps_name and actor.name == name]
        others = [actor for actor in self.company if not actor.keeps_name]
        self.luck.choice(owners or others).code = code

    @property
    def on_turn(self):
        return bool(self.state and self.state.legal)

    def next_command(self):
        if (undo := UNDOING.get(self.sent[-1]["type"])) and self._one_in(3):
            self.sent.append(self.sent[-1] | {"type": undo})
            return self.sent[-1]
        inclinations = ANYTHING if self.luck.random() < 0.15 else self._inclinations()
        if self.competitive and self.luck.random() < 0.04:
            inclinations = dict.fromkeys(ABOUT_TOURNAMENTS, 1)
        (kind,) = self.luck.choices(list(inclinations), list(inclinations.values()))
        if kind == "again":
            return self.luck.choice(self.sent[-3:])
        self.sent.append({"type": kind, **self._fields(kind)})
        return self.sent[-1]

    def hello(self):
        return {"type": "hello", **self._fields("hello")}

    def legal_move(self):
        state = self.state
        action = self.luck.choice(state.legal)
        return {"type": "act", "match": state.match, "turn": state.turn, "action": action}

    def _inclinations(self):
        if not self.line.welcomed:
            return {"hello": 1}
        if self.host_code:
            return {"become_host": 1}
        if self.is_host and self._one_in(6):
            return {"steer": 1}
        if self.competitive and self.tournament is None and not self.on_turn and self._one_in(2):
            return {"enter_tournament" if self._tournaments("entering") else "create_tournament": 1}
        if self.tournament and self.tournament.phase == "entering" and self._one_in(2):
            return ORGANISING
        if self.tournament and self.tournament.organiser == self.name and self._one_in(6):
            return RULING
        if self.room is None:
            return OUTSIDE
        if all(seat.level or seat.name != self.name for seat in self.room.seats):
            return WATCHING
        if self.room.phase == "waiting":
            return WAITING
        if self.room.game == "herd":
            return TYPING
        return ON_TURN if self.on_turn else PLAYING

    def _fields(self, kind):
        pick, state = self.luck.choice, self.state
        match = state.match if state else self.luck.randrange(6)
        screens = {"screens": {"receipts": True}} if self.is_guest else {}
        match kind:
            case "hello" if self.code and self._one_in(2):
                return {"name": self.name, "code": self.code}
            case "hello":
                return {"name": self.name, "token": self.token, "bot": self.bot} | screens
            case "create":
                return self._terms() | {"unlisted": self._one_in(5), "practice": self._one_in(5)}
            case "quick_match":
                return self._terms() | {"gather": pick([True, False])}
            case "change_game":
                return self._terms() | {"split": self._one_in(2)}
            case "become_host":
                code, self.host_code, self.is_host = self.host_code, None, bool(self.host_code)
                return {"code": code or "a guess"}
            case "steer":
                order = pick([*get_args(SteeringOrder), "resume", "unban", "everyone"])
                subject = pick(list(OPTIONS)) if order == "everyone" else self._name()
                return {"order": order, "subject": subject}
            case "open":
                screen = pick(
                    [None, "lobby", "tournament", "club", "replay", "podium", *["big"] * 5]
                )
                where = {"topic": pick(get_args(ClubTopic)), "number": self.luck.randrange(6)}
                return {"screen": screen, "boards": 2, "step": self.luck.randrange(9), **where}
            case "join" | "queue" | "watch" | "go":
                return {"room": self._code()}
            case "ready" if self.room and not self._one_in(4):
                return {"commitment": self.room.commitment, "entropy": self.luck.randbytes(32)}
            case "act" if state and self.room and self.room.game == "herd" and not self._one_in(4):
                return {"match": match, "turn": state.turn, "action": pick(ANSWERS)}
            case "strike":
                return {"number": pick(["1", "1", "1", "2", "9", "x"])}
            case "act" if self.on_turn and not self._one_in(10):
                return self.legal_move()
            case "act":
                return {"match": match, "turn": state.turn if state else 0, "action": pick(ACTIONS)}
            case "resign" | "get_record":
                return {"match": match}
            case "create_tournament":
                return self._tournament_terms()
            case _ if kind in ABOUT_TOURNAMENTS and (self.tournament or "_" in kind):
                more = {
                    "get_tournament": {"follow": True, "round": pick([None, None, 0, 1, 2])},
                    "remove_entrant": {"name": self._entrant()},
                    "decide_pairing": {"name": self._entrant(), "draw": self._one_in(3)},
                    "replay_pairing": {"name": self._entrant()},
                }
                return {"tournament": self._tournament()} | more.get(kind, {})
            case "list" | "get_scoreboard":
                return {"follow": self._one_in(2)}
            case "chat":
                return {"text": pick(["hello", "\x1b[2J", ""])}
            case "remove" | "readmit":
                return {"name": self._name()}
            case "admin":
                likelier = ["unlock", "resume", "close", "void", *["kick", "unban", "host"] * 2]
                order = pick([*get_args(Order), *likelier, "everyone"])
                finished = self.luck.randint(1, max(match, 1))
                subjects = {"close": self._code(), "void": finished, "cancel": self._tournament()}
                pairing = f"{self._tournament()} {self._entrant()}"
                subjects |= dict.fromkeys(["award", "draw", "replay"], pairing)
                subjects["strike"] = f"{self._code()} 1"
                subjects["release"] = self._tournament()
                subjects |= {"everyone": pick(list(OPTIONS)), "matches": "", "forget": "Nobody"}
                subject = str(subjects.get(order, self._name()))
                key = "a guess" if self._one_in(8) else ADMIN_KEY
                return {"key": key, "order": order, "subject": subject}
        return {}

    def _terms(self):
        pick = self.luck.choice
        game = pick(list(OPTIONS))
        return {
            "game": game,
            "options": pick(OPTIONS[game]),
            "seats": None if game == "hearts" else pick([None, None, 1, 2, 2, 2, 3, 3]),
            "bots": pick([2, 2, 3] if game == "hearts" else [0, 0, 0, 1, 1, 2]),
            "level": pick(LEVELS),
            "turn_seconds": pick([None, None, 0, 0.5, 10]),
        }

    def _tournament_terms(self):
        pick, terms = self.luck.choice, self._terms()
        format = pick(get_args(Format))
        rounds = pick([None, 1, 3]) if format == "swiss" else None
        shared = {name: terms[name] for name in ("game", "options", "turn_seconds")}
        return shared | {"format": format, "best_of": pick([None, None, 2, 3]), "rounds": rounds}

    def _tournaments(self, *phases):
        known = [actor.tournament for actor in self.company if actor.tournament]
        return [each.tournament for each in known if each.phase in phases]

    def _tournament(self):
        if self.tournament and not self._one_in(10):
            return self.tournament.tournament
        return self.luck.choice(self._tournaments("entering") or [1, 2, 3])

    def _entrant(self):
        rows = self.tournament.standings if self.tournament else ()
        return self.luck.choice([*(row.name for row in rows), self._name()])

    def _code(self):
        codes = [actor.room.room.lower() for actor in self.company if actor.room]
        return self.luck.choice(codes) if codes and not self._one_in(20) else "NONE"

    def _name(self):
        return self.luck.choice([*(actor.name for actor in self.company), "Manny", "Nobody"])

    def _one_in(self, times):
        return self.luck.randrange(times) == 0
