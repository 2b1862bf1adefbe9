"""A program plays one game, so it stops when its room changes to another."""

import asyncio

import pytest

from gamenight_client import GamenightError, State
from gamenight_client.bots.autoplay import play_matches


@pytest.fixture
async def table(connect):
    ann, bot = await connect("Ann"), await connect("Bot", bot=True)
    await bot.join((await ann.create("connect4")).room)
    return ann, bot


async def playing(ann, bot):
    """The bot's matches, and a task that awaits the first, once the bot is ready for it."""
    matches = play_matches(bot, lambda state: state.legal[0], lambda line: None)
    first = asyncio.ensure_future(anext(matches))
    while not any(seat.ready for seat in ann.room.seats):
        await anext(ann)
    return matches, first


async def test_a_bot_stops_at_another_game_without_getting_ready_for_it(table):
    ann, bot = table
    _, first = await playing(ann, bot)
    await ann.change_game("2048")
    with pytest.raises(GamenightError, match=f"Room {ann.room.room} has changed to another game"):
        await first
    await ann.list_rooms()
    assert not any(seat.ready for seat in ann.room.seats)


async def test_a_bot_learns_of_a_change_that_came_while_it_was_away(table):
    ann, bot = table
    _, first = await playing(ann, bot)
    bot.drop()
    await ann.change_game("2048")
    with pytest.raises(GamenightError, match="another game"):
        await first


async def test_a_bot_that_reads_late_still_does_not_get_ready_for_another_game(table):
    ann, bot = table
    matches, first = await playing(ann, bot)
    await ann.ready()
    await ann.resign()
    await first
    await ann.chat("Something else?")
    await ann.change_game("2048")
    await bot.list_rooms()
    with pytest.raises(GamenightError, match="another game"):
        await anext(matches)
    await ann.list_rooms()
    assert not any(seat.ready for seat in ann.room.seats)


async def test_a_bot_plays_on_when_only_the_settings_change(table):
    ann, bot = table
    _, first = await playing(ann, bot)
    await ann.change_game("connect4", turn_seconds=10)
    await ann.ready()
    while not isinstance(await anext(ann), State):
        pass
    await ann.resign()
    assert list((await first).result.outcomes) == ["loss", "win"]
