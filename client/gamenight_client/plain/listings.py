"""The parts of a screen, laid out as lines of text."""

from collections.abc import Iterable, Sequence

from gamenight_protocol import screens
from gamenight_protocol.wording import counted, listed, sentences

MOST_NAMED = 8


def sentence(title: str) -> str:
    return title if not title or title[-1] in ".!?" else f"{title}."


def banner(shown: screens.Banner) -> str:
    return sentences(sentence(shown.title), shown.detail)


def names(everyone: Sequence[str]) -> str:
    """A crowd is counted, and not read out."""
    if not everyone:
        return "a crowd"
    return listed(everyone) if len(everyone) <= MOST_NAMED else f"{len(everyone)} players"


def section(heading: str, lines: Iterable[str]) -> list[str]:
    """The lines, indented. Without any, the heading is left out too."""
    indented = [f"  {line}" for line in lines if line]
    return [heading, *indented] if indented else []


def _seated(players: Sequence[str]) -> str:
    """The first few names are enough to tell a friend's room by."""
    return listed([*players[:MOST_NAMED], "others"] if len(players) > MOST_NAMED else players)


def rooms(rows: Sequence[screens.RoomRow]) -> list[str]:
    lines = (
        f"{row.room}: {_noted(row.title, row.terms)}. {row.status}. {_seated(row.players)}."
        for row in rows
    )
    return section("Rooms:", lines)


def tournaments(rows: Sequence[screens.TournamentRow]) -> list[str]:
    lines = (f"{row.tournament}: {row.title}, by {row.organiser}. {row.status}." for row in rows)
    return section("Tournaments (type t help):", lines)


def room(shown: screens.RoomScreen) -> list[str]:
    watching = f"{counted(shown.watching, 'spectator')}." if shown.watching else ""
    queue = listed(person.name for person in shown.queue)
    seated = [
        *map(_person, shown.seats),
        *([f"{shown.more_seats} more"] if shown.more_seats else []),
    ]
    return [
        f"Room {shown.room}: {_noted(shown.title, shown.terms)}, {shown.timer}. {watching}",
        f"Seated: {listed(seated)}.",
        f"In the queue: {queue}." if shown.queue else "",
        sentence(shown.paused),
    ]


def tournament(shown: screens.TournamentScreen) -> list[str]:
    heading = f"Tournament {shown.tournament}: {shown.title}, {', '.join(shown.terms)}."
    lines = section(heading, ranking(shown.ranking, scored=shown.phase != "entering"))
    standing = banner(shown.banner)
    for round in shown.rounds:
        # The guest's own pairing is left to the banner, if that tells of it.
        pairs = (pair.text for pair in round.pairs if pair.text not in standing)
        lines += section(f"{round.name}:", pairs)
    return [*lines, standing]


def ranking(shown: screens.Ranking, *, scored: bool = True) -> list[str]:
    lines = []
    for row in shown.rows:
        points = f", {counted(row.points, 'point')}" if scored else ""
        details = f": {figures(shown.columns, row.figures)}" if shown.columns else ""
        lines.append(f"{row.place}. {_noted(row.name, row.note)}{points}{details}.")
    return [*lines, shown.note]


def ceremony(shown: screens.Ceremony) -> list[str]:
    rows = screens.Ranking(shown.rows, note=shown.note)
    return section(f"{shown.title}:", ranking(rows, scored=shown.scored))


def table(shown: screens.Table) -> list[str]:
    lines = []
    for row in shown.rows:
        # A row that is not opened by its own name has the word for it in front.
        is_named = not row.offer or row.offer.subject == row.label
        start = f"{row.place}. " if row.place else ""
        start += f"{row.offer.subject}: " if row.offer and not is_named else ""
        details = figures(shown.columns, row.figures)
        lines.append(f"{start}{_noted(row.label, row.note)}{details and f': {details}'}.")
    lines.append(shown.note)
    return (
        section(f"{shown.title}:", lines)
        if shown.title
        else [f"  {each}" for each in lines if each]
    )


def figures(columns: Sequence[screens.Column], values: Sequence[object]) -> str:
    pairs = zip(columns, values, strict=False)
    return ", ".join(f"{each.name} {value}" for each, value in pairs if value != "")


def _person(person: screens.Person) -> str:
    """The guest may be getting ready at this very moment, and is otherwise asked to."""
    readiness = {True: "ready", False: "" if person.own else "not ready", None: ""}[person.ready]
    return _noted(person.name, person.note, "" if person.bot else readiness)


def _noted(name: str, *notes: str) -> str:
    return f"{name} ({', '.join(filter(None, notes))})" if any(notes) else name
