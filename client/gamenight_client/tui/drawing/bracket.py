"""A knock-out's bracket, from the earliest round that there is room for."""

from dataclasses import dataclass

from textual.content import Content

from gamenight_client.tui.drawing.columns import name_of
from gamenight_client.tui.drawing.layout import MUTED, fit
from gamenight_protocol.messages import Pairing, Tournament

FEWEST_ROUND_COLUMNS = 11
MOST_ROUND_COLUMNS = 32
MOST_PITCH_ROWS = 4


@dataclass(frozen=True)
class _Slot:
    name: str | None
    """None while it is not known who comes here, and if nobody does."""
    pairing: Pairing | None
    settled: bool
    """Whether its round has been paired."""


def bracket(tournament: Tournament, columns: int, rows: int, me: str = "") -> list[Content]:
    """Nothing if not even the current round fits."""
    rounds = _slots(tournament)
    for first in range(len(tournament.rounds)):
        shown = rounds[first:]
        width = min(columns // len(shown), MOST_ROUND_COLUMNS)
        pitch = min((rows - 1) // (len(shown[0]) - 1) // 2 * 2, MOST_PITCH_ROWS)
        if pitch >= 2 and width >= FEWEST_ROUND_COLUMNS:
            height = pitch * (len(shown[0]) - 1) + 1
            drawn = [
                _column(slots, pitch << n, (pitch << n) // 2 - pitch // 2, (width, height), me)
                for n, slots in enumerate(shown)
            ]
            return [Content().join(line) for line in zip(*drawn, strict=True)]
    return []


def _slots(tournament: Tournament) -> list[list[_Slot]]:
    """Each round's, from top to bottom, and then the champion's."""
    if not tournament.rounds:
        return []
    names = [name for each in tournament.rounds[0] for name in (*each.players, None)[:2]]
    rounds: list[list[_Slot]] = []
    while names:
        pairings = tournament.rounds[len(rounds)] if len(rounds) < len(tournament.rounds) else ()
        of: dict[str | None, Pairing] = {name: each for each in pairings for name in each.players}
        rounds.append([_Slot(name, of.get(name), bool(pairings)) for name in names])
        met = (
            of.get(one) or of.get(other)
            for one, other in zip(names[::2], names[1::2], strict=False)
        )
        names = [pairing.winner if pairing else None for pairing in met]
    return rounds


def _column(
    slots: list[_Slot], pitch: int, top: int, size: tuple[int, int], me: str
) -> list[Content]:
    width, height = size
    lines = [Content(" " * width)] * height
    if len(slots) == 1:
        champion = slots[0].name
        crown = Content.assemble(" ★ ", name_of(champion, me)) if champion else Content("─ ?")
        lines[top] = fit(crown, width, "bold $text-accent" if champion else MUTED)
        return lines
    for number, slot in enumerate(slots):
        row, upper = top + number * pitch, number % 2 == 0
        label = _label(slot, width - 1, me)
        rule = "─" * (width - 1 - label.cell_length) + ("┐" if upper else "┘")
        lines[row] = Content.assemble(label, (rule, MUTED))
        for below in range(1, pitch) if upper else ():
            joint = "├" if below == pitch // 2 else "│"
            lines[row + below] = Content.styled(joint.rjust(width), MUTED)
    return lines


def _label(slot: _Slot, columns: int, me: str) -> Content:
    if slot.name is None:
        return Content.styled(" bye " * slot.settled, MUTED)
    pairing, score, style = slot.pairing, "", ""
    if pairing and slot.name in pairing.forfeited:
        score = " ✗"
    elif pairing and (any(pairing.wins) or pairing.draws):
        score = f" {pairing.wins[pairing.players.index(slot.name)]}"
    if pairing and pairing.decided:
        style = "bold" if pairing.winner == slot.name else MUTED
    live = " ●" * bool(pairing and pairing.room and not pairing.decided)
    name = name_of(slot.name, me).truncate(columns - len(score + live) - 2, ellipsis=True)
    return Content.assemble(" ", name, score, (live, "$text-success"), " ").stylize_before(style)
