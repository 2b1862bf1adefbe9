"""Tonight's scoreboard and the podium, in whatever space there is."""

from collections.abc import Sequence
from functools import partial
from textwrap import wrap

from textual.content import Content

from gamenight_client.tui.drawing.columns import centred, flowed, name_of, own_row
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, spread
from gamenight_protocol.screens import Ceremony, Rank, Ranking
from gamenight_protocol.wording import counted

FEWEST_COLUMNS = 24
FEWEST_NAME_COLUMNS = 16
COLUMNS_FOR_RECORDS = 34
COLUMNS_FOR_BARS = 52
NAME_AND_RECORD_COLUMNS = 42
MOST_STEP_COLUMNS = 28
MOST_STEP_ROWS = 5
_MEDALS = {1: "$warning", 2: "$primary", 3: "$error"}


def scoreboard(
    ranking: Ranking, columns: int, rows: int, last_evening: Ceremony | None = None
) -> list[Content]:
    """Until a match has counted, the last evening's podium."""
    if last_evening and not ranking.rows:
        return [fit("The last evening", columns, MUTED), *podium(last_evening, columns, rows - 1)]
    if not ranking.rows:
        return [Content.styled(line, MUTED) for line in wrap(ranking.note, max(columns, 1))[:rows]]
    most = max(row.points for row in ranking.rows) or 1
    return flowed(
        ranking.rows,
        partial(_row, most),
        (columns, rows),
        FEWEST_COLUMNS,
        heading=partial(_heading, ranking),
        keep=own_row(ranking),
        more=bool(ranking.note),
    )


def _heading(ranking: Ranking, columns: int) -> Content:
    figures = _record([column.short for column in ranking.columns], columns) + "  Pts"
    return spread("", Content.styled(figures, MUTED), _text_columns(columns))


def _record(figures: Sequence[object], columns: int) -> str:
    return "".join(f"{each:>3}" for each in figures) if columns >= COLUMNS_FOR_RECORDS else ""


def _text_columns(columns: int) -> int:
    return NAME_AND_RECORD_COLUMNS if columns >= COLUMNS_FOR_BARS else columns


def _row(most: int, row: Rank, columns: int) -> Content:
    record = _record(row.figures, columns)
    colour = _MEDALS.get(row.place, MUTED)
    name = Content.assemble((f"{row.place:>2} ", colour), name_of(row))
    figures = Content.assemble((record, MUTED), (f"{row.points:>5}", "bold"))
    text = spread(name, figures, _text_columns(columns))
    bar = "▇" * ((columns - text.cell_length - 1) * row.points // most)
    return Content.assemble(text, " ", (bar, colour)) if bar else text


def podium(ceremony: Ceremony, columns: int, rows: int) -> list[Content]:
    """Three steps, with the winner's in the middle. Where they do not fit, a list."""
    leaders = ceremony.rows
    note = [centred(Content.styled(ceremony.note, MUTED), columns)] if ceremony.note else []
    steps = {place: [row for row in leaders if row.place == place] for place in (2, 1, 3)}
    steps = {place: standing for place, standing in steps.items() if standing}
    width = min(columns // max(len(steps), 1), MOST_STEP_COLUMNS)
    rise = min(
        [
            MOST_STEP_ROWS,
            *((rows - len(note) - len(on) - 1) // (4 - place) for place, on in steps.items()),
        ]
    )
    if rise < 1 or width < 10:
        line = partial(_listed, ceremony)
        return flowed(leaders, line, (columns, rows), FEWEST_NAME_COLUMNS, more=bool(note))
    towers = [_step(ceremony, on, width, rise * (4 - place)) for place, on in steps.items()]
    height = max(map(len, towers), default=0)
    towers = [[fit(BLANK, width)] * (height - len(tower)) + tower for tower in towers]
    return [centred(Content().join(line), columns) for line in zip(*towers, strict=True)] + note


def _listed(ceremony: Ceremony, row: Rank, columns: int) -> Content:
    name = Content.assemble((f"{row.place:>2} ", _MEDALS.get(row.place, MUTED)), name_of(row))
    return spread(name, str(row.points) if ceremony.scored else "", min(columns, MOST_STEP_COLUMNS))


def _step(ceremony: Ceremony, standing: Sequence[Rank], width: int, height: int) -> list[Content]:
    place, inside = standing[0].place, width - 2
    colour, lines = _MEDALS[place], [name_of(row).stylize("bold") for row in standing]
    if ceremony.scored:
        lines.append(Content.styled(counted(standing[0].points, "point"), MUTED))
    top = Content.styled(str(place).center(inside), f"bold reverse {colour}")
    block = [top, *[Content.styled("█" * inside, colour)] * (height - 1)]
    return [centred(line, width) for line in lines + block]
