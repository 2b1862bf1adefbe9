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
    assert "Ann resigned." in told
    assert f"Room {room.room} has closed." in told
    assert "\x1b" not in told
