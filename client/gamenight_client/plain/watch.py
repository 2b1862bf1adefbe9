"""Spectating in lines of text, for pipes and screen readers."""

import asyncio
import sys
from contextlib import suppress

from gamenight_client import sentences
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Reconnected
from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.screen import Screen
from gamenight_client.session.auto_watch import AutoWatch, join_line
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import MatchChanged
from gamenight_protocol.messages import Left


async def run(client: Client, room: str | None) -> int:
    """Tell of one room until it closes, or without a code, of one table after another."""
    screen = Screen(sys.stdout)
    async with Model(LocalPlayers([client])).connect() as model:
        narrator = Narrator(screen, model, onlooker=True)
        if room is None:
            await _tell_tour(model, narrator, screen)
        else:
            await _tell_room(model, narrator, room)
    return 0


async def _tell_room(model: Model, narrator: Narrator, room: str) -> None:
    await model.client.watch(room)
    async for news in model:
        narrator.tell(news)
        if isinstance(news, Left) and news.reason != sentences.LOST:
            return
        if isinstance(news, Reconnected) and model.room is None:
            await model.client.watch(room)


async def _tell_tour(model: Model, narrator: Narrator, screen: Screen) -> None:
    client, titles = model.client, model.titles
    screen.say(f"Join in: {join_line(client)}", style="bold")
    listing = (await client.list_rooms()).rooms
    screen.say(*(sentences.describe_listing(room, titles) for room in listing))
    screen.say(*sentences.describe_standings(await client.standings(), titles))
    if all(room.phase != "playing" for room in listing):
        screen.say("Waiting for a match to start.")
    auto_watch = asyncio.create_task(AutoWatch(model).run())
    try:
        async for news in model:
            if not (isinstance(news, Left) and news.reason == "left"):
                narrator.tell(news)
            if isinstance(news, MatchChanged) and news.state.result:
                with suppress(Interrupted):
                    screen.say(*sentences.describe_standings(await client.standings(), titles))
    finally:
        auto_watch.cancel()
        await asyncio.gather(auto_watch, return_exceptions=True)
