"""A tournament's entrants, table and pairings, in whatever space there is."""

from collections.abc import Mapping
from functools import partial

from textual.content import Content

from gamenight_client import evening_sentences
from gamenight_client.tui.drawing.bracket import bracket
from gamenight_client.tui.drawing.columns import GAP, flowed, name_of, side_by_side
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, spread
from gamenight_protocol.messages import Entrant, Pairing, Tournament, TournamentSummary
from gamenight_protocol.text import printable

FEWEST_COLUMNS = 26
MOST_COLUMNS = 56
COLUMNS_FOR_TIE_BREAKS = 38
_TIE_BREAKS = {"swiss": "  Buch    SB", "round_robin": "   H2H    SB"}


def tournament(shown: Tournament, columns: int, rows: int, me: str = "") -> list[Content]:
    """The bracket if it fits, or else the round's pairings, with the table if points decide."""
    if shown.format == "knockout" and (drawn := bracket(shown, columns, rows, me)):
        return drawn
    if shown.phase != "playing" or not shown.rounds:
        return table(shown, columns, rows, me)
    if shown.format == "knockout":
        return pairings(shown, columns, rows, me)
    half = (columns - len(GAP)) // 2
    if half >= FEWEST_COLUMNS:
        blocks = [table(shown, half, rows, me), pairings(shown, half, rows, me)]
        return side_by_side(blocks, [half, half])
    upper = table(shown, columns, rows, me)
    spare = rows - len(upper) - 1
    return [*upper, BLANK, *pairings(shown, columns, spare, me)] if spare > 1 else upper


def overview(shown: Tournament, columns: int, rows: int, me: str = "") -> list[Content]:
    """The bracket, or else the table."""
    drawn = bracket(shown, columns, rows, me) if shown.format == "knockout" else []
    return drawn or table(shown, columns, rows, me)


def table(shown: Tournament, columns: int, rows: int, me: str = "") -> list[Content]:
    """Before the start, who has entered."""
    entrants, space = shown.standings, (columns, rows)
    if not entrants:
        return [fit("Nobody has entered yet.", columns, MUTED)]
    own = next((n for n, each in enumerate(entrants) if each.name == me), None)
    if not shown.rounds:
        return flowed(entrants, partial(_entry, me), space, FEWEST_COLUMNS, keep=own)
    heading = partial(_heading, _TIE_BREAKS.get(shown.format, ""))
    return flowed(entrants, partial(_row, me), space, FEWEST_COLUMNS, heading=heading, keep=own)


def _entry(me: str, entrant: Entrant, columns: int) -> Content:
    name = Content.assemble((f"{entrant.seed:>3} ", MUTED), name_of(entrant.name, me))
    return Content.assemble(name, (f"  {entrant.level} bot" if entrant.level else "", MUTED))


def _heading(tie_breaks: str, columns: int) -> Content:
    figures = "Pts" + tie_breaks * (columns >= COLUMNS_FOR_TIE_BREAKS)
    return spread("", Content.styled(figures, MUTED), min(columns, MOST_COLUMNS))


def _row(me: str, entrant: Entrant, columns: int) -> Content:
    breaks = "".join(f"{value:>6}" for value in entrant.tie_breaks)
    name = Content.assemble(
        (f"{entrant.place:>3} ", MUTED), name_of(entrant.name, me), ("  out" * entrant.out, MUTED)
    )
    figures = Content.assemble(
        (str(entrant.points), "bold"), (breaks * (columns >= COLUMNS_FOR_TIE_BREAKS), MUTED)
    )
    return spread(name, figures, min(columns, MOST_COLUMNS))


def pairings(shown: Tournament, columns: int, rows: int, me: str = "") -> list[Content]:
    """The current round's, with those that are still to be decided first."""
    name = evening_sentences.round_name(shown, len(shown.rounds)).capitalize()
    return flowed(
        sorted(shown.rounds[-1], key=lambda pairing: pairing.decided),
        lambda pairing, width: pairing_line(pairing, min(width, MOST_COLUMNS), me),
        (columns, rows),
        FEWEST_COLUMNS,
        heading=lambda _: Content.styled(name, MUTED),
    )


def pairing_line(pairing: Pairing, columns: int, me: str = "") -> Content:
    if len(pairing.players) == 1:
        return spread(name_of(pairing.players[0], me), Content.styled("bye", MUTED), columns)
    score = "-".join(map(str, pairing.wins))
    if pairing.forfeited:
        score = "-".join("✗" if name in pairing.forfeited else "✓" for name in pairing.players)
    elif not any(pairing.wins) and pairing.decided:
        score = "draw" if pairing.draws else "void"
    if pairing.decided:
        note = Content(score)
    else:
        note = Content.styled(f"● {score}", "$text-success") if pairing.room else Content("waits")
    names = [
        name_of(name, me).stylize("bold" * (name == pairing.winner)) for name in pairing.players
    ]
    space = columns - note.cell_length - 4
    each = max(space // 2, space - min(name.cell_length for name in names), 1)
    names = [name.truncate(each, ellipsis=True) for name in names]
    return spread(Content.styled(" v ", MUTED).join(names), note, columns)


def listing_line(summary: TournamentSummary, titles: Mapping[str, str], columns: int) -> Content:
    name = Content.assemble(
        (f"★ {summary.tournament:<2} ", "bold $text-accent"),
        evening_sentences.title(summary, titles),
        (f" {printable(summary.organiser)}", MUTED),
    )
    stage = Content(evening_sentences.stage(summary)).truncate(columns // 2, ellipsis=True)
    return spread(name, stage, columns)
