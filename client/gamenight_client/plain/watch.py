"""Spectating in lines of text, for pipes and screen readers."""

import sys
from contextlib import closing

from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Reconnected
from gamenight_client.plain import listings
from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.screen import Screen
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_protocol.commands import Open, Ping, Watch
from gamenight_protocol.screens import BigScreen


async def run(client: Client, room: str | None, screen: Screen | None = None) -> int:
    """Tell of one room until it closes, or without a code, of one table after another."""
    screen = screen or Screen(sys.stdout)
    async with Model(LocalPlayers([client])).connect() as model:
        with closing(Narrator(screen, model, onlooker=True)) as narrator:
            if room is None:
                screen.say(f"Join in: {model.join_line}", style="bold")
                await _tell_big_screen(model, narrator)
            else:
                await _tell_room(model, narrator, room)
    return 0


async def _tell_room(model: Model, narrator: Narrator, room: str) -> None:
    await model.client.send(Watch(room))
    async for news in model:
        narrator.tell(news)
        narrator.catch_up()
        if isinstance(news, Reconnected) or not (model.room or model.has_news):
            await model.client.send(Ping())  # Whatever is on its way arrives before the answer.
        if isinstance(news, Reconnected) and model.room is None:
            await model.client.send(Watch(room))
        elif not (model.room or model.has_news):
            return


async def _tell_big_screen(model: Model, narrator: Narrator) -> None:
    await model.client.send(Open("big", boards=1))
    async for news in model:
        narrator.tell(news)
        narrator.catch_up()
        if isinstance(big := model.main, BigScreen) and not model.has_news:
            if shown := big.tournament:
                narrator.say_if_new("tournament", f"{shown.title}: {listings.banner(shown.banner)}")
            narrator.say_if_new(
                "ceremony", *listings.ceremony(big.ceremony) if big.ceremony else ()
            )
            tonight = listings.ranking(big.tonight) if big.tonight.rows else ()
            narrator.say_if_new("tonight", *listings.section("Tonight:", tonight))
            narrator.say_if_new("pause", listings.banner(big.alert) if big.alert else "")
            if not big.boards:
                narrator.say_if_new("rooms", *listings.rooms(big.rooms))
                narrator.say_if_new("banner", "Waiting for a match to start.")
