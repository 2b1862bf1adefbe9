import pytest

from tests.support.wire import seat_and_start

TAKE, PASS = {"move": "take"}, {"move": "pass"}


@pytest.fixture
async def ann_and_bob(wire):
    wires = [await wire("Ann"), await wire("Bob")]
    await seat_and_start(wires)
    return wires


async def test_a_match_is_played_to_its_result_and_the_rematch_rotates(ann_and_bob):
    ann, bob = ann_and_bob
    first = ann.state["match"]
    assert await ann.move(PASS) == await bob.move(PASS) == "ok"
    assert [message["type"] for message in bob.heard[-3:]] == ["room", "state", "ok"]
    assert bob.room["phase"] == "waiting"
    assert bob.state["result"]["scores"] == [sum(hand) for hand in bob.state["view"]["hands"]]
    await ann.do("ready")
    await bob.do("ready")
    assert (bob.state["match"], bob.state["to_act"]) == (first + 1, [1])


async def test_a_move_out_of_turn_is_refused_and_nobody_hears_of_it(ann_and_bob):
    ann, bob = ann_and_bob
    heard = len(ann.heard)
    assert await bob.move(TAKE) == "not_your_turn"
    assert len((await ann.sync()).heard) == heard


async def test_a_pass_is_final(wire):
    ann, bob, cy = wires = [await wire(name) for name in ("Ann", "Bob", "Cy")]
    await seat_and_start(wires)
    await ann.move(PASS)
    await bob.move(TAKE)  # two face-up cards cannot reach 21
    await cy.move(PASS)
    assert cy.state["to_act"] == [1]
    assert await ann.move(TAKE) == "not_your_turn"


async def test_a_move_sent_twice_counts_once(ann_and_bob):
    ann, bob = ann_and_bob
    act = {"match": ann.state["match"], "turn": 0, "action": TAKE}
    await ann.do("act", **act)
    await bob.move(PASS)
    assert await ann.ask("act", **act) == "stale_turn"
    assert len(ann.state["view"]["hand"]) == 3


async def test_an_act_is_checked_in_the_documented_order(wire):
    ann, bob, cy = [await wire(name) for name in ("Ann", "Bob", "Cy")]
    await seat_and_start([ann, bob], "connect4")
    match = ann.state["match"]
    assert await cy.ask("act", match=0, turn=9, action=1) == "not_playing"
    assert await bob.ask("act", match=match + 1, turn=0, action=1) == "stale_turn"
    assert await bob.ask("act", match=match, turn=9, action=1) == "stale_turn"
    assert await bob.move(1) == "not_your_turn"
    for misshapen in (1, {"column": True}, {"column": 1.0}, {"column": 1, "row": 2}, None):
        assert await ann.move(misshapen) == "bad_message"
    assert await ann.move({"column": 7}) == "illegal_action"
    assert await ann.move({"column": 6}) == "ok"


async def test_running_out_of_time_withdraws_the_seat(server, ann_and_bob):
    ann, bob = ann_and_bob
    assert ann.state["seconds_left"] == bob.state["seconds_left"] == 60
    await server.advance(59)
    assert (await bob.sync()).state["to_act"] == [0]
    await server.advance(1)
    state = (await bob.sync()).state
    assert state["withdrawn"] == [{"seat": 0, "reason": "timeout"}]
    assert (state["to_act"], state["seconds_left"]) == ([1], 60)


async def test_someone_alone_is_not_hurried_even_if_another_client_waits(server, wire):
    ann = await wire("Ann")
    await seat_and_start([ann], bots=1)
    await server.advance(300)
    assert (await ann.sync()).state["seconds_left"] is None
    bob = await wire("Bob")
    await bob.do("join", room=ann.room["room"])
    assert (await ann.sync()).state["seconds_left"] is None
    assert (bob.state["seat"], bob.state["view"]["hand"]) == (None, [])


async def test_house_bots_pause_except_in_practice_rooms(start_server, wire):
    server = await start_server(bot_pace=1)
    ann, bob = await wire("Ann", to=server), await wire("Bob", to=server)
    await seat_and_start([ann], bots=1)
    await seat_and_start([bob], bots=1, practice=True)
    await ann.move(PASS)
    await bob.move(PASS)
    await bob.until("state", to_act=[])
    assert len((await ann.sync()).state["view"]["events"]) == 1
    await server.advance(1.1)
    assert len((await ann.sync()).state["view"]["events"]) > 1


async def test_resigning_withdraws_once_and_keeps_the_seat(ann_and_bob):
    _, bob = ann_and_bob
    for _ in range(2):
        await bob.do("resign", match=bob.state["match"])
    assert bob.state["withdrawn"] == [{"seat": 1, "reason": "resigned"}]
    assert [seat["name"] for seat in bob.room["seats"]] == ["Ann", "Bob"]


async def test_after_a_random_start_rematches_alternate(wire):
    wires = ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start(wires, "connect4", options={"first": "random"})
    starters = []
    for _ in range(12):
        starters += bob.state["to_act"]
        await ann.do("resign", match=bob.state["match"])
        await ann.do("ready")
        await bob.do("ready")
    assert starters in ([0, 1] * 6, [1, 0] * 6)
