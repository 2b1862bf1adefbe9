"""A server's standings, laid out as tables."""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from gamenight.tables import table
from gamenight_client import Client
from gamenight_protocol.messages import BestScore, Scoreboard, ScoreboardRow, Standing, Standings
from gamenight_protocol.text import printable
from gamenight_server.core.world.namesakes import distinct_names

Page = TypeVar("Page", Standings, Scoreboard)
Row = TypeVar("Row", Standing, BestScore, ScoreboardRow)


async def fetch(client: Client, *, tonight: bool) -> tuple[Standings | Scoreboard, str]:
    """Return everyone's results as one message, and the same as text."""
    async with client:
        if tonight:
            scoreboard = await _whole_scoreboard(client)
            return scoreboard, tonight_in_words(scoreboard)
        standings = await _whole_standings(client)
    return standings, in_words(standings, {game.name: game.title for game in client.welcome.games})


async def _whole_scoreboard(client: Client) -> Scoreboard:
    if not (leaders := await client.scoreboard()).more:
        return leaders
    pages = await _all_pages(lambda number: client.scoreboard(page=number))
    return Scoreboard(
        _joined((row for page in pages for row in page.rows), lambda _: ()),
        _joined((row for page in pages for row in page.podium), lambda _: ()),
    )


async def _whole_standings(client: Client) -> Standings:
    if not (leaders := await client.standings()).more:
        return leaders
    pages = await _all_pages(client.standings)
    by_game = sorted((row for page in pages for row in page.standings), key=lambda row: row.game)
    scores = (best for page in pages for best in page.best_scores)
    return Standings(
        _joined(by_game, lambda row: row.game),
        _joined(scores, lambda best: (best.game, best.variant)),
    )


async def _all_pages(ask: Callable[[int], Awaitable[Page]]) -> list[Page]:
    pages = [await ask(1)]
    while pages[-1].more:
        pages.append(await ask(len(pages) + 1))
    return pages


def _joined(rows: Iterable[Row], table_of: Callable[[Row], Hashable]) -> list[Row]:
    """Numbers the namesakes, and drops a row that a new result has pushed onto a second page."""
    unique = {(row.player or 0, table_of(row)): row for row in rows}
    names = distinct_names((player, row.name) for (player, _), row in unique.items())
    return [replace(row, name=names[player], player=None) for (player, _), row in unique.items()]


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
