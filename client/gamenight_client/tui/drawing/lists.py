"""Seats, open rooms and standings, a line each."""

from collections.abc import Mapping
from itertools import groupby
from textwrap import wrap

from textual.content import Content

from gamenight_client.sentences import MORE_STANDINGS, describe_bot
from gamenight_client.tui.drawing.layout import MUTED, fit, spread
from gamenight_protocol.messages import Room, RoomSummary, SeatInfo, Standings
from gamenight_protocol.text import printable

QUEUE_ROWS = 3


def seats(room: Room, columns: int) -> list[Content]:
    lines = [_seat(room, seat, columns) for seat in room.seats]
    lines += [Content.styled("· empty seat", MUTED)] * (room.min_seats - len(room.seats))
    return lines + queue(room, columns)


def queue(room: Room, columns: int) -> list[Content]:
    """Names only, and in few lines, since it stands beside a match."""
    if not room.queue:
        return []
    names = ", ".join(
        printable(each.name) + " (away)" * (not each.connected) for each in room.queue
    )
    lines = Content.assemble(("Queue: ", MUTED), names).wrap(columns)
    if len(lines) > QUEUE_ROWS:
        lines[QUEUE_ROWS - 1 :] = [Content.styled(f"… {len(room.queue)} in all", MUTED)]
    return lines


def _seat(room: Room, seat: SeatInfo, columns: int) -> Content:
    waiting = room.phase == "waiting"
    ready = waiting and (seat.ready or seat.level is not None)
    notes = {
        describe_bot(room, seat): seat.level,
        "away": not seat.connected,
        "ready": ready,
        "program": seat.bot,
        "not ready": waiting and not room.round,
    }
    note = next((note for note, holds in notes.items() if holds), "")
    wins = f" {seat.wins:>2}★" if room.round else ""
    name = Content.assemble(("✓ ", "$text-success") if ready else "· ", printable(seat.name))
    return spread(name, Content.assemble((note, MUTED), (wins, "$text-accent")), columns)


def room_line(room: RoomSummary, title: str, columns: int, *, names: bool = True) -> Content:
    code = Content.styled(printable(room.room), "bold $text-accent")
    open_seats = room.free_seats + room.bots
    note = f"{open_seats} free" if open_seats else "full"
    note = "playing" if room.phase == "playing" else note
    note = "paused" if room.paused else note
    note += f", queue of {room.queue}" * bool(room.queue and names)
    game = printable(f"{title} {room.variant}").ljust(10 if names else 0)
    people = Content.styled(printable(", ".join(room.players)), MUTED)
    return spread(Content(" ").join([code, game, people] if names else [code, game]), note, columns)


def standings(table: Standings, titles: Mapping[str, str], columns: int) -> list[Content]:
    if not (table.standings or table.best_scores):
        return [Content.styled("No results yet.", MUTED)]
    lines: list[Content] = []
    records = sorted(table.standings, key=lambda row: (row.game, -row.wins, -row.draws, row.losses))
    for game, rows in groupby(records, lambda row: row.game):
        lines.append(_heading(titles.get(game, game), "W  D  L", columns))
        lines += [
            spread(printable(row.name), f"{row.wins} {row.draws:>2} {row.losses:>2}", columns)
            for row in rows
        ]
    scores = sorted(table.best_scores, key=lambda best: (best.game, best.variant, -best.score))
    for (game, variant), bests in groupby(scores, lambda best: (best.game, best.variant)):
        lines.append(_heading(f"{titles.get(game, game)} {variant}", "best", columns))
        lines += [spread(printable(best.name), str(best.score), columns) for best in bests]
    if table.more:
        lines += [Content.styled(line, MUTED) for line in wrap(MORE_STANDINGS, max(columns, 1))]
    return lines


def _heading(title: str, figures: str, columns: int) -> Content:
    name = Content.styled(printable(title), "bold $text-primary")
    return fit(spread(name, Content.styled(figures, MUTED), columns), columns)
