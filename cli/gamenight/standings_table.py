"""A server's standings, laid out as tables."""

from collections.abc import Mapping

from gamenight.tables import table
from gamenight_client import Client
from gamenight_protocol.messages import Scoreboard, Standings
from gamenight_protocol.text import printable


async def fetch(client: Client, *, tonight: bool) -> tuple[Standings | Scoreboard, str]:
    """The server's answer, and the same in words."""
    async with client:
        if tonight:
            scoreboard = await client.scoreboard()
            return scoreboard, tonight_in_words(scoreboard)
        standings = await client.standings()
    return standings, in_words(standings, {game.name: game.title for game in client.welcome.games})


def tonight_in_words(scoreboard: Scoreboard) -> str:
    heading = (
        "Place",
        "Tonight" if scoreboard.rows else "Last evening",
        "Points",
        "Wins",
        "Draws",
        "Losses",
    )
    shown = scoreboard.rows or scoreboard.podium
    rows = [(row.place, row.name, row.points, row.wins, row.draws, row.losses) for row in shown]
    parts = [] if scoreboard.rows else ["No match between people has ended yet tonight."]
    return "\n\n".join([*parts, table([heading, *rows])] if rows else parts)


def in_words(standings: Standings, titles: Mapping[str, str]) -> str:
    tables: dict[tuple[str, ...], list[tuple[str | int, ...]]] = {}
    for row in sorted(standings.standings, key=lambda row: (-row.wins, -row.draws, row.losses)):
        heading = (titles.get(row.game, row.game), "Wins", "Draws", "Losses")
        tables.setdefault(heading, []).append((row.name, row.wins, row.draws, row.losses))
    for best in sorted(standings.best_scores, key=lambda best: -best.score):
        title = printable(f"{titles.get(best.game, best.game)} {best.variant}")
        tables.setdefault((title, "Best score"), []).append((best.name, best.score))
    if not tables:
        return "No standings yet: they count matches between people, and best scores."
    return "\n\n".join(table([heading, *tables[heading]]) for heading in sorted(tables))
