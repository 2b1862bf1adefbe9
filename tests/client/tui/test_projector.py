"""`gamenight watch`, on the full screen and in lines."""

import asyncio

from gamenight_client import Client
from gamenight_client.plain import watch
from gamenight_client.session.auto_watch import IDLE_SECONDS, RESULT_SECONDS
from gamenight_client.tui.projector import Projector
from gamenight_client.tui.room_watcher import RoomWatcher
from tests.support.hosting import ADMIN_KEY
from tests.support.screens import Clock, at


def spectator(server):
    return Client(server.address, name="Spectator", bot=True, scenes=True)


def projector(server, size=(80, 24)):
    return at(Projector(lambda: spectator(server), Clock()), size)


async def table(connect, game, *names):
    players = [await connect(name) for name in names]
    room = await players[0].create(game)
    await players[1].join(room.room)
    for player in players:
        await player.ready()
    return room.room, *players


ONE_TABLE = (80, 20)


async def test_a_small_screen_sees_one_match_to_its_result_and_then_finds_another(server, connect):
    async with projector(server, ONE_TABLE) as wall:
        await wall.sees(f"gamenight join {server.address}", "G A M E")
        first, ann, bob = await table(connect, "connect4", "[/", "Bob")
        await server.advance(2)
        await wall.sees("Connect 4: [/ v Bob", first, "Waiting for [/.")
        await table(connect, "simple21", "Cleo", "Dev")
        await ann.resign()
        await server.advance(2)
        await wall.sees("Bob (black) wins", "1 Bob")
        await ann.leave()
        await bob.leave()
        await server.advance(2)
        await wall.until(lambda: wall.app.tables.shown[0].auto_watch.model.room is None)
        assert "Bob (black) wins" in wall.text
        wall.app.clock.now += RESULT_SECONDS
        await wall.sees("Waiting for Cleo.", "face up")
        assert "total" not in wall.text


async def test_the_projector_leaves_a_table_where_nobody_moves(server, connect):
    _, ann, _ = await table(connect, "connect4", "Ann", "Bob")
    async with projector(server, ONE_TABLE) as wall:
        await wall.sees("Waiting for Ann.")
        await table(connect, "simple21", "Cleo", "Dev")
        await server.advance(2)
        wall.app.clock.now += IDLE_SECONDS - 1
        await ann.act({"column": 0})
        await wall.sees("Waiting for Bob.")
        wall.app.clock.now += IDLE_SECONDS
        await wall.sees("Waiting for Cleo.")


async def test_a_large_screen_shows_a_bracket_with_its_live_tables_and_then_the_podium(
    server, connect, wire
):
    players = [await connect(name) for name in ("Ann", "Bob", "Cleo", "Dev")]
    id = (await players[0].create_tournament("connect4", "knockout")).tournament
    for player in players:
        await player.enter_tournament(id)
    await players[0].start_tournament(id)
    await server.advance(1)
    for player in players:
        await player.list_rooms()
        await player.ready()
    async with projector(server, (160, 44)) as wall:
        await wall.sees("Connect 4 knock-out", "The semi-finals")
        await wall.until(lambda: wall.text.count("Connect 4: ") == 2)
        await players[0].resign()
        await (await wire()).do("admin", key=ADMIN_KEY, order="pause")
        await wall.sees("PAUSED by the host")
        await players[0].cancel_tournament(id)
        await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
        await server.advance(2)
        await wall.sees("The podium", "wins the evening")


async def test_a_race_is_shown_by_its_scores_and_at_its_end_by_all_its_boards(server, connect):
    racers = [await connect(name) for name in ("Ann", "Bob", "Cleo")]
    for racer in racers:
        await racer.quick_match("2048", seats=3, options={"move_limit": 1})
    for racer in racers:
        await racer.ready()
    async with projector(server) as wall:
        await wall.sees("boards stay hidden", "1 move left")
        for racer in racers:
            await racer.list_rooms()
            await racer.act(racer.state.legal[0])
        await wall.sees("Ann: ", "Bob: ", "Cleo: ", "highest score")


async def test_one_room_is_watched_through_a_restart_until_it_closes(server, connect):
    room, ann, bob = await table(connect, "connect4", "Ann", "Bob")
    async with at(RoomWatcher(spectator(server), room.lower(), Clock())) as wall:
        await server.restart()
        await wall.until(lambda: not wall.app.model.client.connected)
        await wall.until(
            lambda: ann.connected and bob.connected and wall.app.model.client.connected
        )
        await wall.until(lambda: wall.app.model.client.room)
        await bob.chat("[b]good luck")
        await ann.act({"column": 2})
        await wall.sees("[●]", "Bob: [b]good luck")
        await ann.leave()
        await bob.leave()
        await wall.until(lambda: wall.app.model.room is None)
        wall.app.clock.now += RESULT_SECONDS
        await wall.until(lambda: wall.app.return_code == 0)
    assert wall.app.return_value == f"Room {room} has closed."


async def test_a_room_is_told_in_lines(server, connect, capsys):
    room, ann, bob = await table(connect, "connect4", "Ann", "Bob")
    telling = asyncio.create_task(watch.run(spectator(server), room))
    while not ann.room.spectators:
        await asyncio.sleep(0.01)
    await ann.act({"column": 2})
    await bob.leave()
    await ann.leave()
    assert await telling == 0
    told = capsys.readouterr().out
    assert "Ann (red) drops a chip in column 3" in told
    assert "Ann (red) wins" in told
    assert "Type" not in told


async def test_the_evening_is_told_in_lines(server, connect, capsys):
    room, ann, _ = await table(connect, "connect4", "Ann", "Bob")
    telling = asyncio.create_task(watch.run(spectator(server), None))
    while not ann.room.spectators:
        await asyncio.sleep(0.01)
    await ann.resign()
    told = ""
    while "Bob has 1 win" not in told:
        await asyncio.sleep(0.01)
        told += capsys.readouterr().out
    telling.cancel()
    await asyncio.gather(telling, return_exceptions=True)
    assert f"gamenight join {server.address}" in told
    assert f"{room}: Connect 4, playing" in told
