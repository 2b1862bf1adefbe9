"""A server's standings, laid out as tables."""

from collections.abc import Mapping

from gamenight.tables import table
from gamenight_client import Client
from gamenight_protocol.messages import Standings
from gamenight_protocol.text import printable


async def fetch(client: Client) -> tuple[Standings, dict[str, str]]:
    """The standings, and the titles of the games by name."""
    async with client:
        return await client.standings(), {game.name: game.title for game in client.welcome.games}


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
