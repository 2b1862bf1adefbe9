"""Where bots can only move at random, no client names or offers a level."""

import pytest

from gamenight_server.plugins import load_games
from tests.support.line_client import LineClient
from tests.support.rules import example_with
from tests.support.screens import playing


@pytest.fixture
async def server(start_server, tmp_path):
    file = example_with(tmp_path, "spoof", "def redeal", "def unused")
    return await start_server(games=load_games([file])[::-1], data=None)


async def test_the_line_client_asks_for_no_level(server):
    client = LineClient.on(server, "Ann\ncreate\nspoof\n\n\n1\n\nwho\n")
    text = await client.finished()
    await client.close()
    assert "(random bot)" in text
    assert "Bots' level" not in text


async def test_the_full_screen_client_offers_no_level(server):
    async with playing(server) as ann:
        await ann.sees("Spoof")
        await ann.press("n")
        await ann.sees("A new room")
        assert "level" not in ann.text
        await ann.press("down", "down", "right", "enter")
        await ann.sees("random bot")
