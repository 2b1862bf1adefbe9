"""2048 on the table: your own board; for those who watch a race, its scores and then its boards."""

from collections.abc import Sequence
from functools import cache

from gamenight_protocol.games.game2048 import GOAL, SPEC, Action, Board, Direction, Slide, View
from gamenight_protocol.wording import counted, listed
from gamenight_server.games import Cell, Choice, Facts, Figure, Grid, Group, News, Scene, Seat, Text
from gamenight_server.games.scenes import pre_encoded

_KEYS: dict[Direction, str] = {"up": "w", "left": "a", "down": "s", "right": "d"}
_MUST_MERGE = "The board is full, but a merge is left."
_CHEER = f"Congratulations, you have made {GOAL}!"
_NOTES = {"stuck": "no move left", "out_of_moves": "finished", "withdrew": "withdrew"}
_ENDINGS = {"stuck": "has no move left", "out_of_moves": "has reached the move limit"}


def scene(view: View, facts: Facts[Action]) -> Scene:
    seats = range(len(view.scores))
    ranking = sorted(seats, key=lambda seat: -view.scores[seat])
    status = [_standing(view, facts, seat) for seat in seats]
    return Scene(
        _table(view, facts, ranking),
        _scores(view, facts, ranking) if view.board or view.boards else (),
        status=[*status, _MUST_MERGE] if view.must_merge else status,
        news=_news(view, facts),
        choices=_choices(*facts.legal) if facts.legal else (),
        question="Up, left, down or right (w, a, s, d)?",
        hint=_hint(view, facts),
        rapid=True,
        score=None if facts.seat is None else view.scores[facts.seat],
        headline=_headline(view, facts) if facts.outcomes else "",
        summary=[
            f"{facts.names[seat]}: score {view.scores[seat]}, highest tile {view.highest[seat]}."
            for seat in (ranking if facts.outcomes else ())
        ],
    )


def _table(
    view: View, facts: Facts[Action], ranking: list[Seat]
) -> list[Grid | Group | Figure | Text]:
    if view.board:
        return [_grid(view.board, view.last)]
    if view.boards:
        return [
            Group(f"{facts.names[seat]}: {view.scores[seat]}", [_grid(view.boards[seat])])
            for seat in ranking
        ]
    # Racers have the same luck, so one board would show a rival the tiles that are to come.
    bars = [_bar(view, facts, seat) for seat in ranking]
    return [Text("The boards stay hidden until the race is over.", "muted"), Text(""), *bars]


def _grid(board: Board, last: Slide | None = None) -> Grid:
    rows = [list(map(_tile, row)) for row in board]
    if last:
        rows[last.row][last.column] = Cell(str(last.tile), rank=last.tile // 2, emphasis="last")
    return Grid(rows, "tiles", slid=last.move if last else None)


@cache
def _tile(number: int) -> Cell:
    return pre_encoded(Cell(str(number), rank=number.bit_length() - 1) if number else Cell())


def _bar(view: View, facts: Facts[Action], seat: Seat) -> Figure:
    left = f"{counted(view.moves_left[seat], 'move')} left" if view.moves_left else ""
    note = f"tile {view.highest[seat]}, {_NOTES.get(view.finished[seat] or '', left)}"
    score = view.scores[seat]
    return Figure(facts.names[seat], score, note, share=score / max(*view.scores, 1))


def _scores(view: View, facts: Facts[Action], ranking: list[Seat]) -> list[Figure]:
    alone, figures = len(ranking) == 1, []
    own = 0 if alone else facts.seat
    if alone:
        figures += [Figure("Score", view.scores[0]), Figure("Highest tile", view.highest[0])]
    if own is not None and view.moves_left:
        figures.append(Figure("Moves left", view.moves_left[own]))
    if alone:
        return figures
    figures.append(Figure("", "score", "tile", "muted"))
    for seat in ranking:
        name = facts.names[seat]
        if view.finished[seat] and not facts.outcomes:
            name += " (done)"
        figures.append(
            Figure(
                name, view.scores[seat], str(view.highest[seat]), "accent" if seat == own else None
            )
        )
    return figures


@cache
def _choices(*legal: Action) -> Sequence[Choice]:
    return [_choice(way, can_slide=Action(way) in legal) for way in _KEYS]


def _choice(way: Direction, *, can_slide: bool) -> Choice:
    action, refusal = (Action(way), "") if can_slide else (None, f"Nothing can slide {way}.")
    names = way, _KEYS[way]
    return Choice(action, way.capitalize(), names, names, refusal=refusal)


def _hint(view: View, facts: Facts[Action]) -> str:
    if facts.seat is None:
        return ""
    if view.finished[facts.seat]:
        return "You have no move left." if view.finished[facts.seat] == "stuck" else ""
    if view.must_merge:
        return _MUST_MERGE
    if view.highest[facts.seat] >= GOAL:
        return f"{_CHEER} Play on for a higher score."
    return "Slide with the arrows, W A S D or a swipe."


def _standing(view: View, facts: Facts[Action], seat: Seat) -> str:
    parts = [f"score {view.scores[seat]}", f"highest tile {view.highest[seat]}"]
    if view.finished[seat]:
        parts.append("finished")
    elif view.moves_left:
        parts.append(f"{counted(view.moves_left[seat], 'move')} left")
    return f"{facts.names[seat]}: {', '.join(parts)}."


def _news(view: View, facts: Facts[Action]) -> list[News]:
    """A race has no one order of events, so each seat's are numbered apart from the others'."""
    news = []

    def tell(seat: Seat, event: int, text: str, *, minor: bool = False) -> None:
        news.append(News(event * SPEC.max_seats + seat, text, minor))

    if (last := view.last) and facts.seat is not None:
        gain = f", for {last.gained} points" if last.gained else ""
        new = f"A {last.tile} appears in row {last.row + 1}, column {last.column + 1}."
        tell(facts.seat, 2 + facts.turn, f"{last.move.capitalize()}{gain}. {new}", minor=True)
    for seat, (name, ending) in enumerate(zip(facts.names, view.finished, strict=True)):
        if view.highest[seat] >= GOAL:
            cheer = _CHEER if ending else f"{_CHEER} Play on for a higher score."
            tell(seat, 0, cheer if seat == facts.seat else f"{name} has made {GOAL}!")
        if ending and ending != "withdrew":
            tell(seat, 1, f"{name} {_ENDINGS[ending]}.")
    return news


def _headline(view: View, facts: Facts[Action]) -> str:
    best = max(facts.scores)
    if len(facts.names) == 1:
        how = facts.withdrawn.get(0) or _ENDINGS[view.finished[0] or "stuck"]
        how = f"wins, having made {GOAL}" if facts.outcomes[0] == "win" else how
        return f"Game over: {facts.names[0]} {how}, with {counted(best, 'point')}."
    finishes = zip(facts.outcomes, facts.scores, strict=True)
    top = next((score for outcome, score in finishes if outcome != "loss"), None)
    if top is None:
        return "Nobody wins: everyone has given up."
    score = f"the highest score{'' if top == best else ' of those who played on'}, {top}"
    if winners := facts.named("win"):
        return f"{winners[0]} wins with {score}."
    return f"It is a draw: {listed(facts.named('draw'))} share {score}."
