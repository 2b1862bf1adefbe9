"""A plug-in that shows one fixed scene, and takes any move from anyone at any time."""

from msgspec.structs import replace

from gamenight_protocol.scenes.scene import (
    Card,
    Cards,
    Cell,
    Choice,
    Form,
    Grid,
    Group,
    NumberInput,
    PickInput,
    Scene,
)
from gamenight_server import games

SUITS = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
HAND = ["2C", "7C", "10C", "KC", "4D", "9D", "JD", "3S", "QS", "AS", "5H", "10H", "AH"]
NAMES = ["Bob", "Cleo", "W" * 24, "Ann", "Esme", "Femi", "Gus", "Hana", "Ivo"]


class Options(games.BaseOptions, frozen=True):
    scene: str = "passing"


class Move(games.BaseAction, frozen=True):
    move: str = ""
    cards: tuple[str, ...] = ()
    to: int = 0


class State(games.BaseView, frozen=True):
    scene: str
    moves: int = 0
    over: bool = False


def cards(*names):
    return [Card(name[:-1], SUITS[name[-1]]) for name in names]


def holding(hand, **more):
    seats = [Group(name, [Cards(cards("8D"))], note="12 points") for name in NAMES[:3]]
    own = Group("Ann", [Cards([])], prominent=True, note="0 points")
    return Scene([*seats, own, Cards(hand, fan=True)], **more)


def passing(moves):
    hand = [replace(card, value=name) for card, name in zip(cards(*HAND), HAND, strict=True)]
    return holding(hand, form=Form("Pass left", [PickInput("cards", "Cards to pass", 3)]))


def playing(moves):
    left = HAND[moves:]
    return holding([replace(cards(name)[0], action=Move(cards=(name,))) for name in left])


def betting(moves):
    seats = [
        Group(
            name,
            [Cards(cards("AS", "10H") if name == "Ann" else [Card(), Card()])],
            active=name == "Ann",
            prominent=name == "Ann",
            note="19,980 chips",
            muted=name == "Gus",
        )
        for name in NAMES
    ]
    presets = {"Least": 40, "Half pot": 70, "Pot": 120, "All in": 20_000}
    amount = NumberInput("to", "Chips", 40 + moves, 20_000, presets)
    return Scene(
        [Cards(cards("KC", "10D", "4S", "QH", "7C"), "Pot 120"), *seats],
        choices=[Choice(Move("fold"), "Fold"), Choice(Move("call"), "Call 20")],
        form=Form("Raise to", [amount], action={"move": "raise"}),
    )


def splitting(moves):
    seats = [
        Group(name, [Cards(cards("9D", "8C"), "17, bet 100")], note="900 chips")
        for name in NAMES[4:]
    ]
    hands = [Cards(cards("8S", "3H", "2C"), "13, bet 100")] * 4
    own = Group("Ann", hands, prominent=True, note="600 chips")
    dealer = Group("Dealer", [Cards([*cards("KH"), Card()])])
    return Scene([dealer, *seats, own], choices=[Choice(Move("hit"), "Hit")], question="Hit?")


def promoting(moves):
    """From Black's side."""
    files, ranks = "hgfedcba", "12345678"
    men = {"e8": Cell("♚", "black"), "b2": Cell("♟", "black"), "a1": Cell("♜", "white")}
    rows = [[men.get(file + rank, Cell()) for file in files] for rank in ranks]
    steps = [("Move", {"from": "e8", "to": to}) for to in ("e7", "d8")]
    steps += [("Promote", {"from": "b2", "to": "a1", "into": it}) for it in ("queen", "knight")]
    choices = [Choice(Move(" ".join(it.values())), label, fields=it) for label, it in steps]
    board = Grid(rows, column_labels=list(files), row_labels=list(ranks), chequered=True)
    return Scene([board], choices=[*choices, Choice(Move("draw"), "Offer a draw")])


SCENES = {each.__name__: each for each in (passing, playing, betting, splitting, promoting)}


class Showcase(games.Rules[Options, State, Move, State]):
    spec = games.Spec(
        name="showcase",
        title="Showcase",
        summary="One scene.",
        rules="Any move will do.",
        min_seats=2,
        max_seats=2,
        options=Options,
        action=Move,
        view=State,
        hides_nothing=True,
    )

    def start(self, options, seats, seed, round):
        return State(options.scene)

    def to_act(self, state):
        return () if state.over else (0, 1)

    def view(self, state, viewer):
        return state

    def legal_actions(self, view):
        scene = SCENES[view.scene](view.moves)
        return [choice.action for choice in scene.choices] or [Move(cards=(HAND[view.moves],))]

    def open_move(self, view, action):
        return action

    def apply(self, state, seat, action):
        return replace(state, moves=state.moves + 1)

    def withdraw(self, state, seat):
        return replace(state, over=True)

    def result(self, state):
        return games.Verdict(["draw", "draw"], scores=[0, 0])

    def scene(self, view, facts):
        scene = SCENES[view.scene](view.moves)
        if facts.seat is None:
            table = [
                replace(n, prominent=False) if isinstance(n, Group) else n for n in scene.table
            ]
            return Scene(table)
        return scene
