"""Tonight's scoreboard and the podium, in whatever space there is."""

from collections.abc import Sequence
from textwrap import wrap

from textual.content import Content

from gamenight_client import evening_sentences
from gamenight_client.tui.drawing.columns import centred, flowed, name_of
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, spread
from gamenight_protocol.messages import Scoreboard, ScoreboardRow
from gamenight_protocol.wording import counted

FEWEST_COLUMNS = 24
COLUMNS_FOR_RECORDS = 34
COLUMNS_FOR_BARS = 52
NAME_AND_RECORD_COLUMNS = 42
MOST_STEP_COLUMNS = 28
MOST_STEP_ROWS = 5
_MEDALS = {1: "$warning", 2: "$primary", 3: "$error"}


def scoreboard(board: Scoreboard | None, columns: int, rows: int, me: str = "") -> list[Content]:
    """Until a match has counted, the last evening's podium."""
    if board is None or not board.rows:
        if board and board.podium:
            return [
                fit("The last evening", columns, MUTED),
                *podium(board.podium, columns, rows - 1),
            ]
        advice = wrap(evening_sentences.NO_POINTS, max(columns, 1))
        return [Content.styled(line, MUTED) for line in advice[:rows]]
    most = max(row.points for row in board.rows) or 1
    own = next((n for n, row in enumerate(board.rows) if row.name == me), None)
    return flowed(
        board.rows,
        lambda row, width: _row(row, width, most, me),
        (columns, rows),
        FEWEST_COLUMNS,
        heading=_heading,
        keep=own,
        more=board.more,
    )


def _heading(columns: int) -> Content:
    figures = "  W  D  L" * (columns >= COLUMNS_FOR_RECORDS) + "  Pts"
    return spread("", Content.styled(figures, MUTED), _text_columns(columns))


def _text_columns(columns: int) -> int:
    return NAME_AND_RECORD_COLUMNS if columns >= COLUMNS_FOR_BARS else columns


def _row(row: ScoreboardRow, columns: int, most: int, me: str) -> Content:
    record = f"{row.wins:>3}{row.draws:>3}{row.losses:>3}" * (columns >= COLUMNS_FOR_RECORDS)
    colour = _MEDALS.get(row.place, MUTED)
    name = Content.assemble((f"{row.place:>2} ", colour), name_of(row.name, me))
    figures = Content.assemble((record, MUTED), (f"{row.points:>5}", "bold"))
    text = spread(name, figures, _text_columns(columns))
    bar = "▇" * ((columns - text.cell_length - 1) * row.points // most)
    return Content.assemble(text, " ", (bar, colour)) if bar else text


def podium(leaders: Sequence[ScoreboardRow], columns: int, rows: int) -> list[Content]:
    """Three steps, with the winner's in the middle. Where they do not fit, a list."""
    steps = {place: [row for row in leaders if row.place == place] for place in (2, 1, 3)}
    steps = {place: standing for place, standing in steps.items() if standing}
    width = min(columns // max(len(steps), 1), MOST_STEP_COLUMNS)
    rise = min(
        [MOST_STEP_ROWS, *((rows - len(on) - 1) // (4 - place) for place, on in steps.items())]
    )
    if rise < 1 or width < 10:
        return [_row(row, min(columns, FEWEST_COLUMNS + 8), 1, "") for row in leaders[:rows]]
    towers = [_step(place, on, width, rise * (4 - place)) for place, on in steps.items()]
    height = max(map(len, towers), default=0)
    towers = [[fit(BLANK, width)] * (height - len(tower)) + tower for tower in towers]
    return [centred(Content().join(line), columns) for line in zip(*towers, strict=True)]


def _step(place: int, standing: Sequence[ScoreboardRow], width: int, height: int) -> list[Content]:
    colour, inside = _MEDALS[place], width - 2
    names = [centred(name_of(row.name).stylize("bold"), width) for row in standing]
    points = centred(Content.styled(counted(standing[0].points, "point"), MUTED), width)
    top = Content.styled(str(place).center(inside), f"bold reverse {colour}")
    block = [top, *[Content.styled("█" * inside, colour)] * (height - 1)]
    return [*names, points, *(centred(line, width) for line in block)]
