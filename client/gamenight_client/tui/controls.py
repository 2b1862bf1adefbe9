"""How keys and clicks make a scene's moves: by a button, a cursor, a form, or in words."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.content import Content

from gamenight_client.scenes import typed_moves
from gamenight_client.scenes.moves import Moves, Spot
from gamenight_client.scenes.position import Position
from gamenight_client.session.actions import Actions
from gamenight_client.tui.drawing.layout import Pointer
from gamenight_client.tui.keys import Key
from gamenight_client.tui.move_form import MoveForm
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import DIRECTIONS, Choice, Scene

MAX_QUEUED_KEYS = 1000
HELP = "The keys for your moves are at the foot of the screen. They can be clicked too."


class Controls:
    """For one room. `ask` puts a question to the player, and calls back with the answer."""

    def __init__(self, actions: Actions, ask: Callable[[str, Callable[[str], Any]], Any]) -> None:
        self._actions, self._model = actions, actions.model
        self._ask = ask
        self._position: Position | None = None
        self._moves = Moves(Scene())
        self._form: MoveForm | None = None
        self._on_form = False
        self._button: int | None = None
        """The one that the arrows have chosen, for a keyboard without its letter."""
        self._place: tuple[int, int] | None = None
        """The row and the column that the cursor was last put on."""
        self._queue: deque[tuple[int, str]] = deque()

    def keys(self, position: Position) -> list[Key]:
        moves = self._moves_of(position)
        if position.scene.rapid and moves.buttons:
            return [self._rapid_key(position, choice) for choice in moves.buttons]
        if not (self._model.my_turn or moves.drop_columns):
            return []
        keys = [
            self._key(" ".join(choice.keys), choice) for choice in moves.possible if choice.keys
        ]
        keys += [self._pick(spot, spot.piece.key) for spot in moves.spots if spot.piece.key]
        if self._form and self._on_form:
            keys = [*keys, *self._form.keys(self._play_form)]
        elif moves.drop_columns:
            keys = [*keys, *self._column_keys(moves.drop_columns)]
        elif spot := self._spot():
            keys = [*keys, *self._cursor_keys(spot)]
        elif moves.possible:
            usual = [self._key("enter", chosen)] if (chosen := self._chosen()) else []
            arrows = [
                Key("left", partial(self._choose, -1)),
                Key("right", partial(self._choose, 1)),
            ]
            keys = [*usual, *keys, *arrows]
        if self._form and moves.spots:
            keys.append(Key("tab", self._swap_focus, "board" if self._on_form else "form", "Tab"))
        if moves.spots or moves.forms or moves.drop_columns or len(keys) < len(moves.possible):
            keys.append(Key("slash", partial(self._ask_in_words, position), "type", "/"))
        return keys + [self._pick(spot, f"pick:{n}") for n, spot in enumerate(moves.spots)]

    def hint(self, position: Position) -> str:
        moves, scene = self._moves_of(position), position.scene
        if scene.hint or not position.state.legal:
            return scene.hint
        if self._form and self._on_form:
            choice = self._form.choice
            usual = f"Enter plays: {' '.join(map(str, [choice.label, *choice.fields.values()]))}."
        elif (spot := self._spot()) and not moves.drop_columns:
            usual = f"Enter plays {spot.label}."
        else:
            return typed_moves.question(scene)
        return f"{scene.question} {usual}".strip()

    def help(self, position: Position | None) -> str:
        moves = self._moves_of(position) if position else self._moves
        if moves.drop_columns:
            return (
                f"Press 1 to {moves.drop_columns}, click a column, or aim with ← and → and press "
                "Enter. / takes a row and a column."
            )
        return f"{HELP} A drag across the board is an arrow key." if self.swipes else HELP

    @property
    def swipes(self) -> bool:
        return any(key in DIRECTIONS for choice in self._moves.buttons for key in choice.keys)

    def pointer(self, position: Position) -> Pointer:
        moves = self._moves_of(position)
        if not position.state.legal:
            return Pointer()
        piece = spot.piece if (spot := self._spot()) and not self._on_form else None
        if moves.drop_columns:
            return Pointer(piece=piece, column=self._column())
        return Pointer({id(each.piece): f"pick:{n}" for n, each in enumerate(moves.spots)}, piece)

    def form_lines(self, position: Position) -> Sequence[Content]:
        self._moves_of(position)
        return self._form.lines(focused=self._on_form) if self._form else ()

    def point_at(self, key: str) -> bool:
        """The mouse is over something that presses this key. Whether that moved the cursor."""
        before, number = self._place, key.removeprefix("pick:")
        if key.isdecimal() and self._moves.drop_columns:
            self._place = (0, int(key) - 1)
        elif key != number and int(number) < len(self._moves.spots):
            spot = self._moves.spots[int(number)]
            self._place = (spot.row, spot.column)
        return self._place != before

    def _moves_of(self, position: Position) -> Moves:
        if position is not self._position:
            self._position, self._moves = position, Moves(position.scene)
            self._button, forms = None, self._moves.forms
            # In a race, a rival's move must not undo what the player has filled in.
            if not (self._form and self._form.forms == forms):
                self._form = MoveForm(forms) if forms else None
                self._on_form = bool(forms) and not self._moves.spots
        return self._moves

    def _key(self, names: str, choice: Choice) -> Key:
        return Key(names, partial(self._play, choice.action), choice.label.lower(), once=True)

    def _chosen(self) -> Choice | None:
        return self._moves.default if self._button is None else self._moves.possible[self._button]

    def _choose(self, step: int) -> None:
        place = min(step, 0) if self._button is None else self._button + step
        self._button = place % len(self._moves.possible)

    def _pick(self, spot: Spot, name: str) -> Key:
        return Key(name, partial(self._play, spot.piece.action), once=True)

    def _play(self, action: object) -> object:
        position = self._position
        return self._actions.move(action, position.state) if position else None

    def _play_form(self) -> object:
        return self._form and self._play(self._form.choice.action)

    def _swap_focus(self) -> None:
        self._on_form = not self._on_form

    def _ask_in_words(self, position: Position) -> None:
        async def play(typed: str) -> None:
            if (now := self._model.position) is None or not self._model.my_turn:
                raise GamenightError("It is not your turn.")
            await self._actions.move(typed_moves.read_move(now.scene, typed), now.state)

        self._ask(typed_moves.how_to_move(position.scene), play)

    def _column(self) -> int:
        count = self._moves.drop_columns
        return self._place[1] % count if self._place and count else count // 2

    def _column_keys(self, count: int) -> list[Key]:
        return [
            *(Key(str(n + 1), partial(self._drop, n), once=True) for n in range(count)),
            Key("columns", lambda: None, "column", f"1-{min(count, 9)}"),
            Key("left a", partial(self._aim, -1), "aim", "← →"),
            Key("right d", partial(self._aim, 1)),
            Key("enter space down", lambda: self._drop(self._column()), "drop", once=True),
        ]

    def _aim(self, step: int) -> None:
        self._place = (0, self._column() + step)

    def _drop(self, column: int) -> object:
        self._place, position, grid = (0, column), self._position, self._moves.grid

        async def drop() -> None:
            if position and grid:
                await self._actions.move(typed_moves.drop_into(grid, column + 1), position.state)

        return drop() if self._model.my_turn else None

    def _spot(self) -> Spot | None:
        """Under the cursor, or else the nearest to where that was: at first, to the middle."""
        spots = self._moves.spots
        if not spots or self._moves.drop_columns:
            return next((spot for spot in spots if spot.column == self._column()), None)
        row, column = self._place or (spots[len(spots) // 2].row, spots[len(spots) // 2].column)
        return min(spots, key=lambda spot: abs(spot.row - row) + abs(spot.column - column))

    def _cursor_keys(self, spot: Spot) -> list[Key]:
        spots = self._moves.spots
        place, rows = spots.index(spot), sorted({each.row for each in spots})

        def in_row(step: int) -> Spot:
            row = rows[(rows.index(spot.row) + step) % len(rows)]
            there = (each for each in spots if each.row == row)
            return min(there, key=lambda each: abs(each.column - spot.column))

        def go(to: Spot) -> None:
            self._place = (to.row, to.column)

        return [
            Key("left", partial(go, spots[place - 1]), "aim", "←↑↓→" if rows[1:] else "← →"),
            Key("right", partial(go, spots[(place + 1) % len(spots)])),
            Key("up", partial(go, in_row(-1))),
            Key("down", partial(go, in_row(1))),
            Key("enter space", partial(self._play, spot.piece.action), "play", once=True),
        ]

    def _rapid_key(self, position: Position, choice: Choice) -> Key:
        """Keys may come faster than answers, so they wait their turn."""
        name = " ".join(choice.keys[1:]).upper() or choice.label.lower()
        enqueue = partial(self._enqueue, position.state.match, choice.label)
        return Key(" ".join(choice.keys) or choice.words[0], enqueue, name)

    def _enqueue(self, match: int, label: str) -> object:
        if len(self._queue) < MAX_QUEUED_KEYS:
            self._queue.append((match, label))
        return self._play_queue() if len(self._queue) == 1 else None

    async def _play_queue(self) -> None:
        try:
            while self._queue:
                (match, label), now = self._queue[0], self._model.position
                if now and now.state.match == match:
                    for choice in [c for c in Moves(now.scene).possible if c.label == label][:1]:
                        await self._actions.move(choice.action, now.state)
                self._queue.popleft()
        finally:
            self._queue.clear()
