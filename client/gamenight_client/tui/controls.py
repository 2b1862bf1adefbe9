"""How the keys make moves: one key a move, with a cursor or a queue where a game needs one."""

from collections import deque
from functools import partial

from gamenight_client.games import Move
from gamenight_client.games.game2048 import KEYS
from gamenight_client.session.actions import Actions
from gamenight_client.session.model import Model
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page
from gamenight_protocol.games import connect4, game2048
from gamenight_protocol.messages import State

MAX_QUEUED_KEYS = 1000


class Controls:
    help = "Press or click the keys at the foot of the screen."
    cursor: int | None = None

    def __init__(self, page: Page, model: Model, actions: Actions) -> None:
        self._page = page
        self._model = model
        self._actions = actions

    def keys(self, state: State) -> list[Key]:
        moves = self._moves(state)
        keys = [self._key(" ".join(move.keys), state, move, move.label.lower()) for move in moves]
        usual = [self._key("enter", state, m, m.label.lower()) for m in moves if m.default]
        return usual + keys

    def hint(self, state: State) -> str:
        # What the line client offers in brackets is on the Enter key here.
        return self._model.presenter.question(state).partition(" [")[0] if state.legal else ""

    def point_at(self, key: str) -> None:
        """The mouse is over something that presses this key."""

    def _moves(self, state: State) -> list[Move]:
        return self._model.presenter.moves(state) if self._model.my_turn else []

    def _key(self, names: str, state: State, move: Move, label: str = "") -> Key:
        return Key(names, partial(self._make, state, move), label, once=True)

    def _make(self, state: State, move: Move) -> None:
        self._page.attempt(self._actions.move(move.action, state))


class Columns(Controls):
    help = "Press 1 to 7, click a column, or aim with ← and → and press Enter."
    cursor: int = connect4.COLUMNS // 2

    def keys(self, state: State) -> list[Key]:
        drop = partial(self._drop, state)
        return [
            *(Key(str(n + 1), partial(drop, n), once=True) for n in range(connect4.COLUMNS)),
            Key("columns", lambda: None, "column", f"1-{connect4.COLUMNS}"),
            Key("left a", partial(self._aim, -1), "aim", "← →"),
            Key("right d", partial(self._aim, 1)),
            Key("enter space down", lambda: drop(self.cursor), "drop", once=True),
        ]

    def hint(self, state: State) -> str:
        return " ".join(self._model.presenter.status(state))

    def point_at(self, key: str) -> None:
        self.cursor = int(key) - 1

    def _aim(self, step: int) -> None:
        self.cursor = (self.cursor + step) % connect4.COLUMNS

    def _drop(self, state: State, column: int) -> None:
        self.cursor = column
        moves = {move.action["column"]: move for move in self._moves(state)}
        if column in moves:
            self._make(state, moves[column])
        elif moves:
            self._page.notify(f"Column {column + 1} is full. Choose another.")


class Slides(Controls):
    """Keys may come faster than answers, so they wait their turn."""

    help = "Slide with the arrow keys or W, A, S and D, or drag across the board."

    def __init__(self, page: Page, model: Model, actions: Actions) -> None:
        super().__init__(page, model, actions)
        self._queue: deque[tuple[int, str]] = deque()

    def keys(self, state: State) -> list[Key]:
        return [
            Key(f"{arrow} {letter}", partial(self._slide, state.match, way), letter.upper())
            for way, (letter, arrow) in KEYS.items()
        ]

    def hint(self, state: State) -> str:
        view = game2048.SPEC.read_view(state.view)
        if state.seat is not None and view.finished[state.seat] == "stuck":
            return "You have no move left."
        if view.must_merge:
            return "The board is full, but a merge is left."
        if state.seat is not None and view.highest[state.seat] >= game2048.GOAL:
            return f"Congratulations, you have made {game2048.GOAL}! Play on for a higher score."
        return "Slide with the arrows or W, A, S and D." if state.legal else ""

    def _slide(self, match: int, way: str) -> None:
        if len(self._queue) < MAX_QUEUED_KEYS:
            self._queue.append((match, way))
            if len(self._queue) == 1:
                self._page.attempt(self._play_queue())

    async def _play_queue(self) -> None:
        try:
            while self._queue:
                (match, way), state = self._queue[0], self._model.state
                if state and state.match == match and {"move": way} in state.legal:
                    await self._actions.move({"move": way}, state)
                self._queue.popleft()
        finally:
            self._queue.clear()


class Listed(Controls):
    """For a game that this client does not know, which may have more moves than there are keys."""

    help = "Press a move's number or click it. Or choose with ↑ and ↓, and press Enter."
    cursor: int = 0

    def keys(self, state: State) -> list[Key]:
        moves = self._moves(state)
        if not moves:
            return []
        self.cursor = min(self.cursor, len(moves) - 1)
        return [
            *(self._key(move.words[0], state, move) for move in moves),
            Key("numbers", lambda: None, "move", f"1-{min(len(moves), 9)}"),
            Key("up", partial(self._choose, -1, len(moves)), "previous"),
            Key("down", partial(self._choose, 1, len(moves)), "next"),
            self._key("enter", state, moves[self.cursor], "play"),
        ]

    def hint(self, state: State) -> str:
        moves = self._moves(state)
        return f"Enter plays: {moves[min(self.cursor, len(moves) - 1)].label}" if moves else ""

    def _choose(self, step: int, count: int) -> None:
        self.cursor = (self.cursor + step) % count


_CONTROLS = {"simple21": Controls, "blackjack": Controls, "connect4": Columns, "2048": Slides}


def controls_for(game: str) -> type[Controls]:
    return _CONTROLS.get(game, Listed)
