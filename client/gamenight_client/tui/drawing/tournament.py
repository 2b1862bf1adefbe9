"""A tournament's entrants, table and pairings, in whatever space there is."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from gamenight_client.tui.drawing.bracket import bracket
from gamenight_client.tui.drawing.columns import GAP, flowed, name_of, own_row, side_by_side
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, spread
from gamenight_client.tui.drawing.scoreboard import podium
from gamenight_protocol.screens import Pair, Rank, Round, TournamentScreen

FEWEST_COLUMNS = 30
MOST_COLUMNS = 56
COLUMNS_FOR_SCORE_AND_NOTE = 34
FEWEST_PODIUM_ROWS = 6


def tournament(shown: TournamentScreen, columns: int, rows: int) -> list[Content]:
    """The bracket if it fits, or else the round's pairings, with the table if points decide."""
    if drawn := bracket(shown, columns, rows):
        return drawn
    if shown.phase != "playing" or not shown.rounds:
        return table(shown, columns, rows)
    if shown.format == "knockout":
        return pairings(shown, columns, rows)
    half = (columns - len(GAP)) // 2
    if half >= FEWEST_COLUMNS:
        return side_by_side([table(shown, half, rows), pairings(shown, half, rows)], [half, half])
    upper = table(shown, columns, rows)
    spare = rows - len(upper) - 1
    return [*upper, BLANK, *pairings(shown, columns, spare)] if spare > 1 else upper


def overview(shown: TournamentScreen, columns: int, rows: int) -> list[Content]:
    """The bracket, or else the table. At the end the podium goes beneath, if there is room."""
    lines = bracket(shown, columns, rows) or table(shown, columns, rows)
    if shown.ceremony and (spare := rows - len(lines) - 1) >= FEWEST_PODIUM_ROWS:
        lines += [BLANK, *podium(shown.ceremony, columns, spare)]
    return lines


def table(shown: TournamentScreen, columns: int, rows: int) -> list[Content]:
    """Before the start, who has entered."""
    ranking = shown.ranking
    space, own = (columns, rows), own_row(ranking)
    if shown.rounds:
        heading = partial(_figures, "", "Pts", [column.short for column in ranking.columns])
        lines = flowed(ranking.rows, _row, space, FEWEST_COLUMNS, heading=heading, keep=own)
    else:
        lines = flowed(ranking.rows, _entry, space, FEWEST_COLUMNS, keep=own)
    legend = [f"{column.short}: {column.name}" for column in ranking.columns]
    notes = [fit(note, columns, MUTED) for note in (ranking.note, *legend) if note]
    return [*lines, *notes][:rows]


def _entry(entrant: Rank, columns: int) -> Content:
    return Content.assemble(
        (f"{entrant.place:>3} ", MUTED), name_of(entrant), (f"  {entrant.note}".rstrip(), MUTED)
    )


def _row(entrant: Rank, columns: int) -> Content:
    points = Content.styled(str(entrant.points), "bold $foreground")
    return _figures(_entry(entrant, columns), points, entrant.figures, columns)


def _figures(
    name: str | Content, points: str | Content, tie_breaks: Sequence[object], columns: int
) -> Content:
    breaks = "".join(f"{value:>5}" for value in tie_breaks) if columns >= FEWEST_COLUMNS else ""
    figures = Content.assemble(points, breaks).stylize_before(MUTED)
    return spread(name, figures, min(columns, MOST_COLUMNS))


def paired_rounds(shown: TournamentScreen) -> Sequence[Round]:
    """A bracket's rounds that are still to come are left out."""
    current = next((n for n, round in enumerate(shown.rounds) if round.current), len(shown.rounds))
    return shown.rounds[: current + 1]


def pairings(shown: TournamentScreen, columns: int, rows: int) -> list[Content]:
    """The newest round's, with those that are being played first."""
    round = paired_rounds(shown)[-1]
    return flowed(
        sorted((pair for pair in round.pairs if pair.rivals), key=lambda pair: not pair.live),
        lambda pair, width: pair_line(pair, min(width, MOST_COLUMNS)),
        (columns, rows),
        FEWEST_COLUMNS,
        heading=lambda _: Content.styled(round.name, MUTED),
    )


def pair_line(pair: Pair, columns: int) -> Content:
    """Where the score and its reason do not both fit, the reason stands."""
    score = "-".join(rival.score for rival in pair.rivals if rival.score)
    if any(rival.outcome == "forfeited" for rival in pair.rivals):
        score = "-".join("✗" if rival.outcome == "forfeited" else "✓" for rival in pair.rivals)
    if pair.live:
        end = Content.styled(f"● {score}", "$text-success")
    elif columns >= COLUMNS_FOR_SCORE_AND_NOTE:
        end = Content(f"{score} {pair.note}".strip())
    else:
        end = Content(pair.note or score)
    names = [name_of(each).stylize("bold" if each.outcome == "won" else "") for each in pair.rivals]
    space = columns - end.cell_length - 4
    longest = max(space // 2, space - min((name.cell_length for name in names), default=0), 1)
    names = [name.truncate(longest, ellipsis=True) for name in names]
    return spread(Content.styled(" v ", MUTED).join(names), end, columns)
