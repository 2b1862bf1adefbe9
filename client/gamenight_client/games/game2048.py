"""2048 in words and pictures."""

import re
from typing import Any

from rich.text import Text

from gamenight_client.games.presenter import IllegalMove, Move, Presenter, player, players_with
from gamenight_protocol.games.game2048 import GOAL, SPEC, Board, Slide, View
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.wording import counted, folded, listed, meanings

KEYS = {"up": ("w", "up"), "left": ("a", "left"), "down": ("s", "down"), "right": ("d", "right")}

_TILE_COLOURS = {
    2: "#eee4da",
    4: "#ede0c8",
    8: "#f2b179",
    16: "#f59563",
    32: "#f67c5f",
    64: "#f65e3b",
    128: "#edcf72",
    256: "#edcc61",
    512: "#edc850",
    1024: "#edc53f",
    2048: "#edc22e",
}
# A line-mode terminal hands over an arrow key as its escape sequence.
_ARROWS = {"up": "a", "down": "b", "right": "c", "left": "d"}
_ONE_MOVE = re.compile(r"up|down|left|right|[wasd]|\x1b[\[o][a-d]")
_ENDINGS = {
    "stuck": "has no move left",
    "out_of_moves": "has reached the move limit",
    "withdrew": "has withdrawn",
}


def tile_colours(tile: int) -> tuple[str, str]:
    """The ink and the background of a tile."""
    return ("#3c3a32", _TILE_COLOURS[tile]) if tile in _TILE_COLOURS else ("#f9f6f2", "#3c3a32")


class Game2048(Presenter):
    rapid = True

    def status(self, state: State) -> list[str]:
        view = SPEC.read_view(state.view)
        lines = [_standing(state, view, seat) for seat in range(len(view.scores))]
        return [*lines, "The board is full, but a merge is left."] if view.must_merge else lines

    def moves(self, state: State) -> list[Move]:
        named = [(action, action["move"]) for action in state.legal]
        return [Move(each, way.capitalize(), (way, KEYS[way][0]), KEYS[way]) for each, way in named]

    def question(self, state: State) -> str:
        return "Up, left, down or right (w, a, s, d)?"

    def how_to_move(self, state: State) -> str:
        return "Type up, left, down or right, or w, a, s or d. A line may hold several, as in wasd."

    def parse(self, state: State, typed: str) -> Any:
        words = {
            way: (way, keys[0], f"\x1b[{_ARROWS[way]}", f"\x1bo{_ARROWS[way]}")
            for way, keys in KEYS.items()
        }
        found = meanings(typed, words)
        if len(found) != 1:
            raise self._not_a_move(state, typed)
        action = {"move": found[0]}
        if action not in state.legal:
            raise IllegalMove(f"Nothing can slide {found[0]}.")
        return action

    def split(self, typed: str) -> list[str]:
        moves = _ONE_MOVE.findall(folded(typed))
        return moves if moves and "".join(moves) == folded(typed).replace(" ", "") else [typed]

    def own_outcome(self, state: State) -> str:
        return super().own_outcome(state) if len(state.players) > 1 else ""

    def picture(self, state: State, *, unicode: bool = True, width: int = 80) -> Text:
        view = SPEC.read_view(state.view)
        board = view.board
        if board is None and view.boards:
            board = view.boards[view.scores.index(max(view.scores))]
        return _draw(board, unicode) if board else Text()

    def _events(self, before: State | None, after: State) -> list[str]:
        if before is None:
            return []
        earlier, view = SPEC.read_view(before.view), SPEC.read_view(after.view)
        # At a shared keyboard the board also changes by becoming the next player's.
        slid = before.seat == after.seat and view.board != earlier.board
        lines = [_slid(view.last)] if view.last and slid else []
        for seat, ending in enumerate(view.finished):
            name = player(after, seat)
            if earlier.highest[seat] < GOAL <= view.highest[seat]:
                play_on = "" if ending else " Play on for a higher score."
                cheer = f"Congratulations, you have made {GOAL}!{play_on}"
                lines.append(cheer if seat == after.seat else f"{name} has made {GOAL}!")
            if ending not in (None, "withdrew", earlier.finished[seat]):
                lines.append(f"{name} {_ENDINGS[ending]}.")
        return lines

    def _headline(self, state: State, result: Result) -> str:
        best = max(result.scores)
        if len(state.players) == 1:
            ending = _ENDINGS[SPEC.read_view(state.view).finished[0] or "withdrew"]
            how = f"wins, having made {GOAL}" if result.outcomes[0] == "win" else ending
            return f"Game over: {player(state, 0)} {how}, with {counted(best, 'point')}."
        if winners := players_with(state, result, "win"):
            return f"{winners[0]} wins with the highest score, {best}."
        level = listed(players_with(state, result, "draw"))
        return f"It is a draw: {level} share the highest score, {best}."

    def _summary(self, state: State, result: Result) -> list[str]:
        highest = SPEC.read_view(state.view).highest
        return [
            f"{player(state, seat)}: score {score}, highest tile {highest[seat]}."
            for seat, score in sorted(enumerate(result.scores), key=lambda each: -each[1])
        ]


def _standing(state: State, view: View, seat: Seat) -> str:
    facts = [f"score {view.scores[seat]}", f"highest tile {view.highest[seat]}"]
    if view.finished[seat]:
        facts.append("finished")
    elif view.moves_left:
        facts.append(f"{counted(view.moves_left[seat], 'move')} left")
    return f"{player(state, seat)}: {', '.join(facts)}."


def _slid(slide: Slide) -> str:
    gain = f", for {slide.gained} points" if slide.gained else ""
    place = f"row {slide.row + 1}, column {slide.column + 1}"
    return f"{slide.move.capitalize()}{gain}. A {slide.tile} appears in {place}."


def _draw(board: Board, unicode: bool) -> Text:
    width = max(4, len(str(max(map(max, board))))) + 2
    corners, across, side, empty = ("┌┐└┘", "─", "│", "·") if unicode else ("++++", "-", "|", ".")
    edge = across * (width * len(board))

    def tile(value: int) -> Text:
        style = "bold {} on {}".format(*tile_colours(value)) if value else "dim"
        return Text(f"{value or empty:>{width - 1}} ", style)

    rows = [Text.assemble(side, *map(tile, row), side) for row in board]
    top, bottom = corners[0] + edge + corners[1], corners[2] + edge + corners[3]
    return Text("\n").join([Text(top), *rows, Text(bottom)])
