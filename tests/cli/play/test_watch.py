"""`gamenight watch` into a pipe."""

import asyncio
import sys
from asyncio.subprocess import PIPE


async def test_a_pipe_gets_the_match_in_lines_and_ends_with_the_room(server, connect):
    ann = await connect("Ann")
    room = await ann.create("simple21", bots=1)
    await ann.ready()
    command = ["-m", "gamenight", "watch", server.address, "--room", room.room]
    watcher = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=PIPE)
    await watcher.stdout.readline()
    await ann.resign()
    await ann.leave()
    told = (await watcher.communicate())[0].decode()
    assert watcher.returncode == 0
    assert "Ann resigned" in told
    assert f"Room {room.room} has closed." in told
    assert "\x1b" not in told


async def test_without_a_code_a_pipe_gets_what_the_big_screen_features(server, connect):
    ann, bob = await connect("Ann"), await connect("Bob")
    await bob.join(code := (await ann.create("connect4")).room)
    command = ["-m", "gamenight", "watch", server.address]
    watcher = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=PIPE)

    async def told(text):
        async with asyncio.timeout(60):
            await watcher.stdout.readuntil(text.encode())

    try:
        await told("Waiting for a match to start.")
        await ann.ready()
        await bob.ready()
        await server.advance(1)
        await told(f"Connect 4 in room {code}, with Ann and Bob.")
        await bob.resign()
        await server.advance(1)
        await told("because Bob resigned.")
        await told("1. Ann, 300 points")
    finally:
        watcher.terminate()
        await watcher.wait()
