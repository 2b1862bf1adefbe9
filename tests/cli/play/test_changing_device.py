"""Getting a name and a seat back with a code, in both terminal clients."""

import asyncio
import re
from subprocess import PIPE

import pytest
from websockets.exceptions import ConnectionClosed

from gamenight_client import Disconnected, Refused
from gamenight_client.connection import link
from gamenight_client.tui.drawing.layout import spread
from tests.support.computers import finish, this_computer
from tests.support.hosting import ADMIN_KEY
from tests.support.line_client import LineClient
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
    with pytest.raises(Disconnected, match="moved to another device"):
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
    lines = [spread(f"Bartholomew the Bold #{id}", "1  0  0", columns=20) for id in (3, 17)]
    assert [line.plain for line in lines] == ["Bartholo… #3 1  0  0", "Barthol… #17 1  0  0"]


async def admit(wire, name):
    await (await wire()).do("admin", key=ADMIN_KEY, order="admit", subject=name)


async def test_the_full_screen_waits_for_the_hosts_nod(server, connect, wire):
    await connect("Ann")
    async with playing(server) as laptop:
        await laptop.sees("Is that you?")
        await admit(wire, "Ann")
        await laptop.sees("You are Ann", "Connect 4")
        assert "Is that you?" not in laptop.text


async def test_the_line_client_asks_who_it_is_and_says_when_it_has_moved(
    server, connect, wire, tmp_path
):
    phone = await connect("Ann")
    laptop = LineClient.on(server, name="ann", home=tmp_path)
    await laptop.answers(r"Is that you\?", "3333-3333")
    await laptop.sees("That code is wrong")
    await laptop.answers(r"Is that you\?", (await phone.reclaim_code()).code)
    await laptop.answers("You are Ann", "device")
    code = (await laptop.sees(CODE))[1]
    await laptop.close()
    await connect("Phone", code=code)
    laptop = LineClient.on(server, name="Ann", home=tmp_path)
    await laptop.sees("You have moved to another device")
    await admit(wire, "Ann")
    await laptop.sees("You are Ann")
    await laptop.close()


async def test_a_namesake_picks_another_name_and_a_script_is_refused(server, connect):
    await connect("Ann")
    laptop = LineClient.on(server, name="Ann")
    await laptop.answers(r"Is that you\?", "no")
    await laptop.answers("What is your name", "Host")
    await laptop.answers("pass for the host", "Annie")
    await laptop.sees("Annie")
    await laptop.close()
    with pytest.raises(Refused, match="already a player called Ann"):
        await LineClient.on(server, script="", name="Ann").task


async def test_a_code_is_sent_again_if_its_welcome_is_lost(connect, monkeypatch):
    code = (await (await connect("Ann")).reclaim_code()).code

    async def lose_one_welcome(socket, receive=link._receive):
        await receive(socket)
        monkeypatch.setattr(link, "_receive", receive)
        raise ConnectionClosed(None, None)

    monkeypatch.setattr(link, "_receive", lose_one_welcome)
    assert (await connect("Phone", code=code)).name == "Ann"
