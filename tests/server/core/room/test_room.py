import pytest

from gamenight_protocol import messages
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflineServer
from tests.support.wire import seat_and_start

PASS = {"move": "pass"}


async def gather(wires, game="simple21", **terms):
    owner, *guests = wires
    await owner.do("create", game=game, **terms)
    for guest in guests:
        await guest.do("join", room=owner.room["room"])


async def seated(wire):
    return [seat["name"] for seat in (await wire.sync()).room["seats"]]


async def test_a_room_is_joined_by_its_code_in_any_case_until_it_is_full(friends):
    ann, bob, cy = friends
    assert await ann.ask("create", game="chess") == "unknown_game"
    await ann.do("create", game="connect4")
    code = ann.room["room"]
    assert len(code) == 4
    assert not set(code) & set("0O1IL")
    assert await bob.ask("join", room="0000") == "no_such_room"
    await bob.do("join", room=code.lower())
    assert await cy.ask("join", room=code) == "room_full"
    assert (await seated(ann), ann.room["owner"]) == (["Ann", "Bob"], "Ann")


async def test_a_player_is_in_one_room_at_most(friends):
    ann, bob, cy = friends
    await gather([ann])
    await gather([bob])
    for command in ("create", "quick_match"):
        assert await ann.ask(command, game="2048") == "already_in_room"
    for command in ("join", "watch"):
        assert await ann.ask(command, room=bob.room["room"]) == "already_in_room"
    for command in ("leave", "ready", "add_bot"):
        assert await cy.ask(command) == "not_in_room"


async def test_a_newcomer_takes_a_free_seat_and_else_a_house_bots(friends):
    ann, bob, cy = friends
    await gather([ann, bob], seats=4, bots=2)
    assert await seated(ann) == ["Ann", "Manny", "Moe", "Bob"]
    await cy.do("watch", room=ann.room["room"])
    assert await cy.ask("ready") == "not_allowed"
    await cy.do("join", room=ann.room["room"])
    assert (await seated(ann), ann.room["spectators"]) == (["Ann", "Manny", "Bob", "Cy"], 0)


async def test_a_house_bot_gives_up_its_name_to_a_player(wire):
    ann, manny = await wire("Ann"), await wire("manny")
    await gather([ann, manny], bots=1)
    assert await seated(ann) == ["Ann", "Moe", "manny"]


async def test_whoever_joins_during_a_match_watches_it_and_plays_the_next(friends):
    ann, bob, cy = friends
    await gather([ann, bob])
    await ann.do("ready")
    await bob.do("ready")
    await cy.do("join", room=ann.room["room"])
    assert (cy.state["players"], cy.state["seat"], cy.state["legal"]) == (["Ann", "Bob"], None, [])
    assert await cy.ask("ready") == await ann.ask("ready") == "not_allowed"
    await ann.move(PASS)
    await bob.move(PASS)
    assert not any(seat["ready"] for seat in bob.room["seats"])
    for friend in friends:
        await friend.do("ready")
    assert (cy.state["players"], cy.state["seat"]) == (["Ann", "Bob", "Cy"], 2)


async def test_a_match_waits_until_the_room_is_filled_and_all_are_ready(server, friends):
    ann, bob, cy = friends
    await gather([ann, bob], seats=3)
    await ann.do("ready")
    await server.advance(90)
    await bob.do("ready")
    assert (bob.room["phase"], bob.room["ready_seconds_left"]) == ("waiting", None)
    await cy.do("join", room=ann.room["room"])
    assert (cy.room["phase"], cy.room["ready_seconds_left"]) == ("waiting", 60)
    await cy.do("ready")
    assert (cy.room["phase"], cy.room["ready_seconds_left"]) == ("playing", None)


def test_a_match_waits_until_one_of_the_ready_is_connected():
    server = OfflineServer()
    ann, bob = server.enter("Ann"), server.enter("Bob")
    ann.ask("create", game="simple21", bots=1)
    bob.ask("join", room=ann.last(messages.Room).room)
    ann.ask("ready")
    ann.hang_up()
    server.advance(61)
    server.hub.flush()
    assert bob.last(messages.Room).phase == "waiting"
    assert server.enter("Ann", token=ann.last(messages.Welcome).token).last(messages.State)


async def test_whoever_is_not_ready_in_a_minute_becomes_a_spectator_the_owner_too(server, friends):
    ann, bob, cy = friends
    await gather(friends)
    await bob.do("ready")
    await server.advance(30)
    await bob.do("ready")
    await cy.do("ready")
    assert cy.room["ready_seconds_left"] == pytest.approx(30, abs=0.2)
    await server.advance(29)
    assert await seated(ann) == ["Ann", "Bob", "Cy"]
    await server.advance(1)
    assert (await seated(ann), ann.room["owner"]) == (["Bob", "Cy"], "Bob")
    assert (ann.state["players"], ann.state["seat"]) == (["Bob", "Cy"], None)


async def test_the_limit_on_spectators_holds_for_the_unready_too(start_server, wire):
    server = await start_server(max_spectators=1)
    ann, bob, cy, dee = [await wire(name, to=server) for name in ("Ann", "Bob", "Cy", "Dee")]
    await gather([ann, bob])
    await cy.do("watch", room=ann.room["room"])
    assert await dee.ask("watch", room=ann.room["room"]) == "room_full"
    assert "limit of 1 spectators" in dee.last("error")["message"]
    await ann.do("ready")
    await server.advance(60)
    assert (await bob.sync()).last("left")["reason"] == "removed"
    await cy.socket.close()
    await server.settle()
    await dee.do("watch", room=ann.room["room"])
    assert dee.room["spectators"] == 1


async def test_only_the_owner_adds_bots_and_removes_anyone(friends):
    ann, bob, _ = friends
    await gather([ann, bob], seats=3)
    assert await bob.ask("add_bot") == await bob.ask("remove", name="Ann") == "not_allowed"
    await ann.do("add_bot", level="hard")
    assert ann.room["seats"][-1]["level"] == "hard"
    assert await ann.ask("add_bot") == "room_full"
    assert await ann.ask("remove", name="Ann") == "not_allowed"
    assert await ann.ask("remove", name="Cy") == "no_such_player"
    await ann.do("remove", name="manny")
    await ann.do("remove", name="BOB")
    assert (await bob.until("left"))["reason"] == "removed"
    assert await seated(ann) == ["Ann"]


async def test_ownership_passes_on_when_the_owner_leaves_or_stays_away(server, friends):
    ann, bob, cy = friends
    await gather(friends)
    await ann.do("leave")
    assert (await cy.sync()).room["owner"] == "Bob"
    await bob.socket.close()
    await server.advance(59)
    assert ((await cy.sync()).room["owner"], cy.room["seats"][0]["connected"]) == ("Bob", False)
    await server.advance(1)
    assert (await cy.sync()).room["owner"] == "Cy"


async def test_leaving_withdraws_and_disconnecting_does_not(server, friends):
    ann, bob, cy = friends
    await seat_and_start(friends)
    await ann.socket.close()
    await server.settle()
    await bob.do("leave")
    assert bob.last("left") == {"type": "left", "room": cy.room["room"], "reason": "left"}
    assert await seated(cy) == ["Ann", "Cy"]
    assert (cy.state["withdrawn"], cy.state["to_act"]) == ([{"seat": 1, "reason": "left"}], [0])


async def test_a_room_closes_when_its_last_seated_client_leaves(friends):
    ann, bob, _ = friends
    await gather([ann], bots=1)
    await bob.do("watch", room=ann.room["room"])
    await ann.do("leave")
    assert (await bob.until("left"))["reason"] == "closed"
    assert await bob.ask("join", room=ann.room["room"]) == "no_such_room"


async def test_a_room_that_the_host_closes_ends_its_match_first(friends):
    ann, bob, host = friends
    await seat_and_start([ann, bob])
    await host.do("admin", key=ADMIN_KEY, order="close", subject=ann.room["room"])
    assert (await ann.until("left"))["reason"] == "closed"
    assert ann.state["result"]


def test_many_changes_in_one_flush_send_one_room_message():
    server = OfflineServer()
    ann, *guests = map(server.enter, ["Ann", "Bob", "Cy", "Dee"])
    ann.ask("create", game="simple21")
    code = ann.last(messages.Room).room
    ann.heard.clear()
    for guest in guests:
        guest.say("join", room=code)
        guest.say("ready")
    server.hub.flush()
    (room,) = ann.heard
    assert [seat.ready for seat in room.seats] == [False, True, True, True]
