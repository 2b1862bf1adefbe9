"""How keys and clicks make a scene's moves: by a button, a cursor, a form, or in words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase, digits
from typing import Any

from textual.content import Content

from gamenight_client.scenes import typed_moves
from gamenight_client.scenes.moves import Moves, Spot
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.refusals import UnfinishedMove
from gamenight_client.session.actions import Actions
from gamenight_client.tui.cursor import Cursor
from gamenight_client.tui.drawing.layout import Pointer
from gamenight_client.tui.keys import Key
from gamenight_client.tui.move_form import MoveForm
from gamenight_client.tui.picks import Picks, start_key
from gamenight_client.tui.rapid_keys import RapidKeys
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import DIRECTIONS, RESERVED_KEYS, Choice, Scene

MAX_TYPED_CHARACTERS = 24
HELP = "The keys for your moves are at the foot of the screen. They can be clicked too."

Ask = Callable[[str, Callable[[str], Any]], Any]


class Controls:
    """For one room. `ask` puts a question to the player, and calls back with the answer."""

    def __init__(self, actions: Actions, ask: Ask, redraw: Callable[[], None]) -> None:
        self._actions, self._model = actions, actions.model
        self._ask, self._redraw = ask, redraw
        self._position: Position | None = None
        self._moves = Moves(Scene())
        self._cursor = Cursor()
        self._form: MoveForm | None = None
        self._on_form = False
        self._button: int | None = None
        """The one that the arrows have chosen, for a keyboard without its letter."""
        self._typed = ""
        """The name of a cell or a card, so far. Enter must not play the cursor's in its place."""
        self._has_names = False
        """Whether this match's moves are typed so. They may be begun before the turn comes."""
        self._aiming = False
        """A list has no cursor until an arrow asks for one, so that a stray Enter picks nothing."""
        self._letters: set[str] = set()
        """Those that this match has used for moves. Out of turn they must do nothing else."""
        self._picks, self._rapid = Picks(), RapidKeys(actions)

    def keys(self, position: Position) -> list[Key]:
        moves, rapid = self._moves_of(position), position.scene.rapid
        if self._typed:
            return self._typing_keys()
        keys = [self._rapid.key(position.state.match, choice) for choice in moves.buttons if rapid]
        if self._model.may_move:
            keys += self._turn_keys(moves, rapid)
        elif moves.drop_columns:
            keys += self._cursor.column_keys(moves, self._drop)
        listed = bool(moves.spots or moves.forms or moves.drop_columns)
        keys.append(
            Key("slash", partial(self._ask_in_words, position), "type" if listed else "", "/")
        )
        first_letters = set(ascii_lowercase + digits).difference(RESERVED_KEYS)
        # On the player's turn, the c of c2 and the q of qs come before chat and quit.
        initials = first_letters.union(spot.name[:1] for spot in moves.spots)
        keys += [Key(k, partial(self._type, k)) for k in initials if self._has_names]
        return keys + [Key(letter, lambda: None) for letter in self._letters & first_letters]

    def hint(self, position: Position) -> str:
        moves, scene = self._moves_of(position), position.scene
        if self._typed:
            return f"Enter plays: {self._typed}_"
        if not self._picks and (scene.hint or not (position.state.legal or scene.question)):
            return scene.hint
        if self._form and self._on_form:
            choice = self._form.choice
            usual = f"Enter plays: {' '.join(map(str, [choice.label, *choice.fields.values()]))}."
        elif (spot := self._spot(moves)) and not moves.drop_columns:
            usual = self._picks.hint(moves, spot)
        else:
            return typed_moves.question(scene)
        return usual if self._picks else f"{scene.question} {usual}".strip()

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
        elsewhere = self._typed and self._named(self._typed) is None
        shown = not (self._on_form or elsewhere) and (self._aiming or not moves.numbered)
        pointer = self._picks.shown_on(self._cursor.pointer(moves, shown=shown), moves)
        return pointer if position.has_moves else Pointer()

    def form_lines(self, position: Position) -> Sequence[Content]:
        self._moves_of(position)
        return self._form.lines(focused=self._on_form) if self._form else ()

    def point_at(self, key: str) -> bool:
        return not self._typed and self._cursor.point_at(self._moves, key)

    def _moves_of(self, position: Position) -> Moves:
        if position is not self._position:
            self._position, self._button = position, None
            moves = self._narrow()
            if position.state.result:
                self._typed, self._has_names, self._letters = "", False, set()
            self._letters.update(key for choice in moves.buttons for key in choice.keys)
            # A word is not typed straight away, since its first letter may be a move's key.
            has_words = moves.numbered or (moves.grid is not None and moves.grid.look == "words")
            self._has_names |= bool(moves.spots) and not (moves.drop_columns or has_words)
            self._aiming &= moves.numbered
            if not (moves.spots or self._has_names):
                self._typed = ""
        return self._moves

    def _narrow(self) -> Moves:
        """Read the moves again, after a new state or a pick."""
        if self._position:
            self._moves = moves = self._picks.moves_in(self._position)
            # In a race, a rival's move must not undo what the player has filled in.
            if not (self._form and self._form.forms == moves.forms):
                self._form = MoveForm(moves.forms) if moves.forms else None
                self._on_form = bool(moves.forms) and not moves.spots
        return self._moves

    def _turn_keys(self, moves: Moves, rapid: bool) -> list[Key]:
        buttons = [] if rapid else moves.possible
        keys = [self._key(" ".join(choice.keys), choice) for choice in buttons if choice.keys]
        for number, each in enumerate(moves.spots):
            keys.append(
                Key(f"pick:{number} {each.piece.key}", partial(self._pick, each), once=True)
            )
        keys += self._picking_keys(moves)
        if self._form and self._on_form:
            # A digit belongs to the field, whichever button has asked for it.
            keys = self._form.keys(partial(self._play, self._form.choice.action)) + keys
        elif moves.drop_columns:
            keys += self._cursor.column_keys(moves, self._drop)
        elif moves.numbered:
            keys += self._list_keys(moves)
        elif spot := self._cursor.spot(moves):
            keys += self._cursor.spot_keys(moves, spot, partial(self._pick, spot))
        elif buttons:
            chosen = moves.default if self._button is None else buttons[self._button]
            keys = [self._key("enter", chosen), *keys] if chosen else keys
            keys += [Key("left", partial(self._choose, -1)), Key("right", partial(self._choose, 1))]
        if self._form and moves.spots:
            keys.append(Key("tab", self._swap_focus, "board" if self._on_form else "form", "Tab"))
        return keys

    def _picking_keys(self, moves: Moves) -> list[Key]:
        keys = [Key("escape backspace", self._unpick, "undo", spare=True)] if self._picks else []
        if moves.entry and (action := self._picks.action(moves)):
            keys.append(
                Key("enter", partial(self._play, action), moves.entry.label.lower(), once=True)
            )
        for spot in moves.next_cells([]) if self._picks.route else ():
            keys.append(Key(start_key(spot), partial(self._start_from, spot), once=True))
        return keys

    def _list_keys(self, moves: Moves) -> list[Key]:
        """A digit picks at once, unless it may be the first of two."""
        first, last = moves.spots[0], moves.spots[-1]
        if all(len(spot.name) == 1 for spot in moves.spots):
            keys = [Key(spot.name, partial(self._pick, spot), once=True) for spot in moves.spots]
        else:
            keys = [Key(digit, partial(self._type, digit)) for digit in digits]
        numbers = first.name if first is last else f"{first.name}-{last.name}"
        keys.append(Key("numbers", lambda: None, "pick", numbers))
        if spot := self._spot(moves):
            return keys + self._cursor.spot_keys(moves, spot, partial(self._pick, spot))
        usual = [replace(self._key("enter", moves.default), label="")] if moves.default else []
        down = Key("down right", partial(self._aim, first), "aim", "↑↓")
        return [*usual, *keys, down, Key("up left", partial(self._aim, last))]

    def _spot(self, moves: Moves) -> Spot | None:
        return self._cursor.spot(moves) if self._aiming or not moves.numbered else None

    def _aim(self, spot: Spot) -> None:
        self._aiming = True
        self._cursor.go(spot)

    def _key(self, names: str, choice: Choice) -> Key:
        return Key(names, partial(self._play, choice.action), choice.label.lower(), once=True)

    def _choose(self, step: int) -> None:
        place = min(step, 0) if self._button is None else self._button + step
        self._button = place % len(self._moves.possible)

    def _swap_focus(self) -> None:
        self._on_form = not self._on_form

    def _play(self, action: object) -> object:
        return self._position and self._actions.move(action, self._position.state)

    def _pick(self, spot: Spot) -> object:
        self._cursor.go(spot)
        action = self._picks.pick(self._moves, spot)
        self._narrow()
        return None if action is None else self._play(action)

    def _start_from(self, spot: Spot) -> None:
        self._cursor.go(spot)
        self._picks.start_from(spot.label)
        self._narrow()

    def _unpick(self) -> None:
        for name in self._picks.route[:1]:
            self._cursor.go(self._moves.cells[name])
        self._picks.clear()
        self._narrow()

    def _drop(self, column: int) -> object:
        self._cursor.aim(column)
        position, grid = self._position, self._moves.grid

        async def drop() -> None:
            if position and grid:
                await self._actions.move(typed_moves.drop_into(grid, column + 1), position.state)

        return drop() if self._model.may_move else None

    def _typing_keys(self) -> list[Key]:
        return [
            Key("enter", self._play_typed, "play", once=True),
            Key("escape left right up down", partial(self._retype, ""), "cancel"),
            Key("backspace", partial(self._retype, self._typed[:-1])),
            Key("space comma", partial(self._type, " ")),
            *(Key(key, partial(self._type, key)) for key in ascii_lowercase + digits),
        ]

    def _type(self, character: str) -> None:
        self._retype((self._typed + character)[:MAX_TYPED_CHARACTERS])

    def _retype(self, typed: str) -> None:
        self._typed = typed
        if spot := self._named(typed):
            self._cursor.go(spot)

    def _named(self, typed: str) -> Spot | None:
        return next((spot for spot in self._moves.spots if typed in spot.spellings), None)

    def _play_typed(self) -> object:
        typed, self._typed = self._typed, ""
        return self._play_in_words(typed)

    def _ask_in_words(self, position: Position) -> None:
        how = typed_moves.how_to_move(position.scene) if position.has_moves else "Type your move."
        self._ask(how, self._play_in_words)

    async def _play_in_words(self, typed: str) -> None:
        if (now := self._model.position) is None or not self._model.may_move:
            raise GamenightError("It is not your turn.")
        self._moves_of(now)
        text = typed_moves.tidied(typed)
        if self._picks.route and self._named(text):
            typed = text = f"{self._picks.route[0]} {text}"
        try:
            await self._actions.move(typed_moves.read_move(now.scene, typed), now.state)
        except UnfinishedMove:
            if not self._picks.take(self._moves, text):
                raise
            self._narrow()
            self._redraw()
