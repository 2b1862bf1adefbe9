"""A knock-out's bracket, from the earliest round that there is room for."""

from collections.abc import Sequence

from textual.content import Content

from gamenight_client.tui.drawing.columns import name_of
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit
from gamenight_protocol.screens import Pair, Rival, TournamentScreen

FEWEST_ROUND_COLUMNS = 11
MOST_ROUND_COLUMNS = 32
MOST_PITCH_ROWS = 4


def bracket(tournament: TournamentScreen, columns: int, rows: int) -> list[Content]:
    """Nothing if it has none, or if not even the current round fits."""
    if not (tournament.bracket and tournament.rounds):
        return []
    rounds = [round.pairs for round in tournament.rounds]
    current = next((n for n, round in enumerate(tournament.rounds) if round.current), 0)
    for first in range(current + 1):
        shown, gaps = rounds[first:], 2 * len(rounds[first]) - 1
        width = min(columns // (len(shown) + 1), MOST_ROUND_COLUMNS)
        pitch = min((rows - 1) // gaps // 2 * 2, MOST_PITCH_ROWS)
        if pitch >= 2 and width >= FEWEST_ROUND_COLUMNS:
            size = (width, pitch * gaps + 1)
            drawn = [
                _column(pairs, pitch << n, (pitch << n) // 2 - pitch // 2, size)
                for n, pairs in enumerate(shown)
            ]
            drawn.append(_champion(shown[-1][0], size))
            return [Content().join(line) for line in zip(*drawn, strict=True)]
    return []


def _champion(final: Pair, size: tuple[int, int]) -> list[Content]:
    width, height = size
    lines = [Content(" " * width)] * height
    lines[height // 2] = fit("─ ?", width, MUTED)
    for rival in final.rivals:
        if rival.outcome == "won":
            lines[height // 2] = fit(" ★ " + name_of(rival), width, "bold $text-accent")
    return lines


def _column(pairs: Sequence[Pair], pitch: int, top: int, size: tuple[int, int]) -> list[Content]:
    width, height = size
    lines = [Content(" " * width)] * height
    for number, pair in enumerate(pairs):
        row = top + 2 * number * pitch
        for below in range(1, pitch):
            # The reason for a result, such as "on seeding", stands between the two names.
            joint = f"{pair.note if pair.rivals[1:] else ''}├" if below == pitch // 2 else "│"
            lines[row + below] = Content.styled(joint.rjust(width)[-width:], MUTED)
        for side, corner in enumerate("┐┘"):
            if side < len(pair.rivals):
                label = _label(pair, pair.rivals[side], width - 1)
            else:
                label = Content.styled(" bye ", MUTED)
            rule = "─" * (width - 1 - label.cell_length) + corner
            lines[row + side * pitch] = Content.assemble(label, (rule, MUTED))
    return lines


def _label(pair: Pair, rival: Rival, columns: int) -> Content:
    if not rival.name:
        return BLANK
    score = rival.score if any(each.score != "0" for each in pair.rivals) else ""
    if rival.outcome == "forfeited":
        score = "✗"
    end = Content.assemble(f" {score}".rstrip(), (" ●" if pair.live else "", "$text-success"), " ")
    name = name_of(rival).truncate(columns - end.cell_length - 1, ellipsis=True)
    style = {None: "", "won": "bold"}.get(rival.outcome, MUTED)
    return Content.assemble(" ", name, end).stylize_before(style)
