"""Spectating in lines of text, for pipes and screen readers."""

import asyncio
import sys
from contextlib import suppress

from gamenight_client import rooms
from gamenight_client.client import Client
from gamenight_client.errors import Interrupted
from gamenight_client.events import Reconnected
from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.screen import Screen
from gamenight_client.tour import Tour, join_line
from gamenight_protocol.messages import Left, State


async def run(client: Client, room: str | None) -> int:
    """Tell of one room until it closes, or without a code, of one table after another."""
    screen = Screen(sys.stdout)
    narrator = Narrator(screen, client, onlooker=True)
    async with client:
        if room is None:
            await _tell_tour(client, narrator, screen)
        else:
            await _tell_room(client, narrator, room)
    return 0


async def _tell_room(client: Client, narrator: Narrator, room: str) -> None:
    await client.watch(room)
    async for event in client:
        narrator.tell(event)
        if isinstance(event, Left):
            return
        if isinstance(event, Reconnected) and client.room is None:
            await client.watch(room)


async def _tell_tour(client: Client, narrator: Narrator, screen: Screen) -> None:
    titles = {game.name: game.title for game in client.welcome.games}
    screen.say(f"Join in: {join_line(client)}", style="bold")
    listing = (await client.list_rooms()).rooms
    screen.say(*(rooms.describe_listing(room, titles.get(room.game, "")) for room in listing))
    screen.say(*rooms.describe_standings(await client.standings(), titles))
    if all(room.phase != "playing" for room in listing):
        screen.say("Waiting for a match to start.")
    tour = asyncio.create_task(Tour(client).run())
    try:
        async for event in client:
            if not (isinstance(event, Left) and event.reason == "left"):
                narrator.tell(event)
            if isinstance(event, State) and event.result:
                with suppress(Interrupted):
                    screen.say(*rooms.describe_standings(await client.standings(), titles))
    finally:
        tour.cancel()
        await asyncio.gather(tour, return_exceptions=True)
