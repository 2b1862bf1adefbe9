"""`gamenight watch` on the full screen."""

from gamenight_client.tui.room_watcher import RESULT_SECONDS, RoomWatcher
from tests.support.hosting import ADMIN_KEY
from tests.support.screens import Clock, at, projector, spectator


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
        await wall.sees("Connect 4: [/ v Bob", first, "[/ to play")
        await table(connect, "simple21", "Cleo", "Dev")
        await ann.resign()
        await server.advance(2)
        await wall.sees("Bob (black) wins", "1 Bob")
        await ann.leave()
        await bob.leave()
        await server.advance(2)
        await wall.sees("Bob (black) wins")
        await server.advance(RESULT_SECONDS)
        await wall.sees("Cleo to play", "face up")
        assert "total" not in wall.text


async def test_one_connection_shows_as_many_tables_as_the_window_holds(server, connect):
    for pair in ("AB", "CD", "EF"):
        await table(connect, "connect4", *pair)
    connections = server.hub.connections
    async with projector(server, ONE_TABLE) as wall:
        await wall.sees("A to play", "A must move in time", "60 s")
        assert wall.text.count("Connect 4: ") == 1
        await wall.pilot.resize_terminal(160, 45)
        await wall.until(lambda: wall.text.count("Connect 4: ") == 3)
        assert server.hub.connections == connections + 1


async def test_the_tables_come_back_after_the_podium(server, connect, wire):
    _, ann, _ = await table(connect, "connect4", "Ann", "Bob")
    await ann.resign()
    for pair in ("CD", "EF"):
        await table(connect, "connect4", *pair)
    await (await wire()).do("admin", key=ADMIN_KEY, order="pause")
    await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
    async with projector(server, (160, 45)) as wall:
        await wall.sees("Bob wins the evening")
        await server.advance(61)
        await wall.sees("C v D", "E v F")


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
        await wall.sees("The host has paused all games.")
        await players[0].cancel_tournament(id)
        await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
        await server.advance(2)
        await wall.sees("The evening's winners", "wins the evening")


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
        await server.advance(1)
        await wall.sees("Ann: ", "Bob: ", "Cleo: ", "highest score")


async def test_one_room_is_watched_through_a_restart_until_it_closes(server, connect):
    room, ann, bob = await table(connect, "connect4", "Ann", "Bob")
    async with at(RoomWatcher(spectator(server), room.lower(), Clock())) as wall:
        await server.restart()
        await wall.until(lambda: not wall.app.model.client.connected)
        await wall.until(
            lambda: ann.connected and bob.connected and wall.app.model.client.connected
        )
        await wall.until(lambda: ann.room and ann.room.spectators)
        await bob.chat("[b]good luck")
        await ann.act({"column": 2})
        await wall.sees("[●]")
        wall.app.clear_notifications()  # The word of the reconnection lies over the chat.
        await wall.sees("[●]", "Bob: [b]good luck")
        await ann.leave()
        await bob.leave()
        await wall.until(lambda: wall.app.model.room is None)
        wall.app.clock.now += RESULT_SECONDS
        await wall.until(lambda: wall.app.return_code == 0)
    assert wall.app.return_value == f"Room {room} has closed."
