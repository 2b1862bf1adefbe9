"""Seats, open rooms and tournaments, a line each."""

from textual.content import Content

from gamenight_client.tui.drawing.layout import MUTED, spread
from gamenight_protocol.screens import Person, RoomRow, RoomScreen, TournamentRow

QUEUE_ROWS = 3
SEAT_ROWS = 9


def seats(room: RoomScreen, columns: int) -> list[Content]:
    """In a crowd, the first few and the guest's own."""
    shown = list(room.seats)
    if len(shown) > SEAT_ROWS:
        own = [person for person in shown[SEAT_ROWS - 1 :] if person.own]
        shown = shown[: SEAT_ROWS - 1 - len(own)] + own
    lines = [_seat(person, columns) for person in shown]
    if more := len(room.seats) - len(shown) + room.more_seats:
        lines.append(Content.styled(f"and {more} more", MUTED))
    if room.empty_seats > 1 and len(lines) + room.empty_seats > SEAT_ROWS:
        lines.append(Content.styled(f"· {room.empty_seats} empty seats", MUTED))
    else:
        lines += [Content.styled("· empty seat", MUTED)] * room.empty_seats
    return lines + queue(room, columns)


def queue(room: RoomScreen, columns: int) -> list[Content]:
    """Names only, and in few lines, since it stands beside a match."""
    if not room.queue:
        return []
    names = ", ".join(f"{each.name} (away)" if each.away else each.name for each in room.queue)
    lines = Content.assemble(("Queue: ", MUTED), names).wrap(columns)
    if len(lines) > QUEUE_ROWS:
        lines[QUEUE_ROWS - 1 :] = [Content.styled(f"… {len(room.queue)} in all", MUTED)]
    return lines


def _seat(person: Person, columns: int) -> Content:
    note = person.brief or ("ready" if person.ready else "")
    if not note and person.ready is False and person.wins is None:
        note = "not ready"
    wins = "" if person.wins is None else f" {person.wins:>2}★"
    name = Content.assemble(("✓ ", "$text-success") if person.ready else "· ", person.name)
    return spread(name, Content.assemble((note, MUTED), (wins, "$text-accent")), columns)


def room_line(room: RoomRow, columns: int, *, names: bool = True) -> Content:
    code, game = Content.styled(room.room, "bold $text-accent"), f"{room.title} {room.terms}"
    if not names:
        return spread(Content.assemble(code, " ", game), room.brief, columns)
    people = Content.styled(", ".join(room.players), MUTED)
    return spread(Content.assemble(code, f" {game:<10} ", people), room.brief, columns)


def tournament_line(row: TournamentRow, columns: int) -> Content:
    number = (f"★ {row.tournament:<2} ", "bold $text-accent")
    name = Content.assemble(number, row.title, (f" {row.organiser}", MUTED))
    return spread(name, Content(row.status).truncate(columns * 2 // 5, ellipsis=True), columns)


def heading(title: str) -> Content:
    return Content.styled(title, "bold $text-primary")
