"""Getting a name and a seat back with a code, in both terminal clients."""

import asyncio
import re
from subprocess import PIPE

import pytest

from gamenight_client import Disconnected
from gamenight_client.tui.drawing import lists
from gamenight_protocol.screens import Column, Table
from tests.support.computers import finish, this_computer
from tests.support.screens import playing

CODE = re.compile(r"--code (\w{4}-\w{4})")


async def test_the_full_screen_shows_a_code_and_takes_one_without_asking_a_name(server, connect):
    async with playing(server) as ann:
        await ann.sees("Connect 4")
        room = await ann.app.model.client.create("connect4")
        await ann.sees("Room code")
        await ann.press("ctrl+o")
        await ann.until(lambda: CODE.search(ann.text))
        code = CODE.search(ann.text)[1]
    phone = await connect("Phone", code=code)
    assert (phone.name, phone.room.room) == ("Ann", room.room)
    async with playing(server, name=None, code=(await phone.reclaim_code()).code) as laptop:
        await laptop.sees(room.room, "You are Ann")
    with pytest.raises(Disconnected, match="somewhere else"):
        async for _ in phone:
            pass


async def test_the_line_client_takes_a_code_and_gives_the_next(server, connect, tmp_path):
    code = (await (await connect("Zoë")).reclaim_code()).code.lower()
    with this_computer(tmp_path) as new:
        join = new.python("-m", "gamenight", "join", server.address, "--code", code, stdin=PIPE)
        join.stdin.write("device\n")
        said = (await asyncio.to_thread(finish, join)).stdout
    assert "You are Zoë" in said
    assert (await connect("Phone", code=CODE.search(said)[1])).name == "Zoë"


def test_a_narrow_list_shortens_the_names_of_namesakes_and_keeps_their_numbers():
    rows = [[f"Bartholomew the Bold #{id}", "1", "0", "0"] for id in (3, 17)]
    columns = [Column(letter, letter) for letter in "WDL"]
    _, *lines = lists.standings([Table("Connect 4", columns, rows)], columns=20)
    assert [line.plain for line in lines] == ["Bartholo… #3 1  0  0", "Barthol… #17 1  0  0"]
