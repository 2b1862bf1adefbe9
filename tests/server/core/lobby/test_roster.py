import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.hosting import ADMIN_KEY
from tests.support.wire import seat_and_start

PASS = {"move": "pass"}


async def test_hello_comes_first_and_once(wire):
    ann = await wire()
    assert await ann.ask("list") == "hello_first"
    await ann.do("hello", name="  Ann ")
    welcome = ann.last("welcome")
    assert (welcome["name"], welcome["revision"], welcome["room"]) == ("Ann", 4, None)
    assert len(bytes.fromhex(welcome["token"])) * 8 >= 128
    games = {game["name"] for game in welcome["games"]}
    assert games >= {"simple21", "blackjack", "connect4", "2048", "quiz"}
    assert await ann.ask("hello", name="Bob") == "not_allowed"


async def test_without_an_id_only_errors_are_answered(wire):
    ann = await wire("Ann")
    ann.heard.clear()
    await ann.send("leave")
    await ann.send("create", game="2048")
    await ann.sync()
    assert [message["type"] for message in ann.heard] == ["error", "room"]
    assert "id" not in ann.heard[0]


async def test_a_name_may_be_in_any_script_but_cannot_control_a_terminal(wire):
    stranger = await wire()
    for name in ("", "   ", "x" * 25, "\x1b[2J", "A\u202enn", "\u200b", "\u3164"):
        assert await stranger.ask("hello", name=name) == "bad_name"
    for name in ("x" * 24, "张伟", "👩‍👩‍👧", "[bold]", "مریم"):
        assert (await wire(name)).last("welcome")["name"] == name


async def test_a_name_is_taken_in_every_spelling(wire):
    await wire("Straße")
    stranger = await wire()
    for name in ("Straße", "STRASSE", " straße ", "Ｓｔｒａßｅ"):
        assert await stranger.ask("hello", name=name) == "name_taken"


async def test_a_name_is_in_use_while_seated_and_is_kept_afterwards(server, wire):
    ann, bob, cy = [await wire(name) for name in ("Ann", "Bob", "Cy")]
    await ann.do("create", game="simple21", bots=1)
    await bob.do("watch", room=ann.room["room"])
    await server.restart()
    assert await (await wire()).ask("hello", name="Ann") == "name_taken"
    for name in ("Bob", "Cy", "Manny"):
        await wire(name)
    assert (await wire("Cy", token=cy.token)).last("welcome")["name"] == "Cy"


async def test_a_seated_player_keeps_their_name_and_others_may_change_it(wire):
    ann = await wire("Ann")
    anna = await wire("Anna", token=ann.token)
    await wire("Ann")
    await anna.do("create", game="2048")
    assert (await wire("Annie", token=ann.token)).last("welcome")["name"] == "Anna"


async def test_nothing_public_claims_a_seat(wire):
    ann, bob, thief = await wire("Ann"), await wire("Bob"), await wire()
    await seat_and_start([ann, bob])
    code, match = ann.room["room"], ann.state["match"]
    assert await thief.ask("hello", name="Ann") == "name_taken"
    for token in ("Ann", code, "0", "1", "", ann.room["commitment"].hex()):
        assert await thief.ask("hello", name="Ann", token=token) == "bad_token"
    await thief.do("hello", name="Thief")
    assert await thief.ask("join", room=code) == "room_full"
    await thief.do("watch", room=code)
    assert await thief.ask("act", match=match, turn=0, action=PASS, seat=0) == "bad_message"
    assert await thief.ask("act", match=match, turn=0, action=PASS) == "not_playing"
    assert await thief.ask("resign", match=match) == "not_playing"
    assert await ann.move(PASS) == "ok"


@pytest.mark.parametrize("restart", [False, True])
async def test_whoever_was_away_at_the_end_is_shown_the_result(restart, server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob])
    await ann.move(PASS)
    await ann.socket.close()
    await bob.move(PASS)
    if restart:
        await server.restart()
    back = await wire("Ann", token=ann.token)
    assert [message["type"] for message in back.heard] == ["welcome", "room", "state", "ok"]
    assert back.last("welcome")["room"] == bob.room["room"]
    assert (back.state["seat"], back.state["result"]) == (0, bob.state["result"])


async def test_a_new_socket_takes_the_seat_from_a_half_open_one(server, wire):
    old, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([old, bob])
    old.socket.transport.pause_reading()
    new = await wire("Ann", token=old.token)
    await old.send("act", match=old.state["match"], turn=0, action={"move": "take"})
    old.socket.transport.resume_reading()
    await old.socket.wait_closed()
    assert old.socket.close_code == 4001
    await server.settle()
    rooms = [message for message in (await bob.sync()).heard if message["type"] == "room"]
    assert all(seat["connected"] for room in rooms for seat in room["seats"])
    assert await new.move(PASS) == "ok"
    assert len(new.state["view"]["hand"]) == 2


async def test_a_program_is_marked_and_is_forgotten_once_gone_and_unseated(server, wire):
    seated, idle = await wire("Seated", bot=True), await wire("Idle", bot=True)
    await seated.do("create", game="2048")
    assert seated.room["seats"][0]["bot"]
    for program in (seated, idle):
        await program.socket.close()
    await server.settle()
    assert await (await wire()).ask("hello", name="Idle", token=idle.token) == "bad_token"
    assert (await wire("Seated", token=seated.token)).room["room"] == seated.room["room"]


async def test_the_password_is_needed_with_or_without_a_token(start_server, wire):
    server = await start_server(password="sésame")
    ann, other = await wire("Ann", to=server, password="sésame"), await wire(to=server)
    for hello in ({}, {"password": "sesame"}, {"token": ann.token}):
        assert await other.ask("hello", name="Ann", **hello) == "bad_password"
    assert await ann.ask("list") == "ok"


async def test_a_mute_and_a_lock_outlast_a_restart_until_they_are_undone(server, wire):
    async def order(order, subject=""):
        await (await wire()).do("admin", key=ADMIN_KEY, order=order, subject=subject)

    ann, bob = await wire("Ann"), await wire("Bob")
    await order("mute", "ann")
    await order("kick", "bob")
    await order("lock")
    await bob.socket.wait_closed()
    assert bob.socket.close_code == 4002
    await server.restart()
    ann, newcomer = await wire("Ann", token=ann.token), await wire()
    assert await ann.ask("chat", text="hi") == "not_allowed"
    assert await newcomer.ask("hello", name="Cy") == "not_allowed"
    assert await newcomer.ask("hello", name="Bob", token=bob.token) == "not_allowed"
    await order("unmute", "Ann")
    await order("unlock")
    assert await ann.ask("chat", text="hi") == await newcomer.ask("hello", name="Cy") == "ok"


async def test_the_host_can_remove_a_spectator_who_is_away(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await ann.do("create", game="2048")
    await bob.do("watch", room=ann.room["room"])
    await bob.socket.close()
    await server.settle()
    assert await ann.ask("admin", key="", order="kick", subject="Bob") == "bad_password"
    await ann.do("admin", key=ADMIN_KEY, order="kick", subject="Bob")
    assert ann.room["spectators"] == 0


@pytest.mark.parametrize("scenes", [False, True])
async def test_whoever_is_kicked_from_a_room_gets_left_and_then_the_close(wire, scenes):
    ann, bob = await wire("Ann"), await wire("Bob")
    if scenes:
        await bob.do("show_scenes")
    await seat_and_start([ann, bob])
    bob.heard.clear()
    await ann.do("admin", key=ADMIN_KEY, order="kick", subject="Bob")
    with pytest.raises(ConnectionClosed, match="4002"):
        await bob.until("nothing")
    assert bob.heard == [{"type": "left", "room": ann.room["room"], "reason": "removed"}]
