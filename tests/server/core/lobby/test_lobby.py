from gamenight_protocol import messages
from gamenight_server.core.world.limits import MAX_LISTED
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflineServer
from tests.support.wire import seat_and_start


async def test_the_same_quick_match_at_once_puts_everyone_at_one_table(friends):
    for friend in friends:
        await friend.send("quick_match", game="simple21", seats=3)
    assert len({(await friend.sync()).room["room"] for friend in friends}) == 1


async def test_quick_match_passes_over_rooms_that_are_not_what_was_asked_for(server, wire):
    wanted = {"game": "2048", "seats": 2, "options": {"size": 5}}
    unsuitable = [{"seats": 3}, {"options": {}}, {"unlisted": True}, {"practice": True}]
    unsuitable += [{"game": "connect4", "options": {}}, {"bots": 1}, {}]
    owners = [await wire(f"Owner {number}") for number in range(len(unsuitable))]
    for owner, terms in zip(owners, unsuitable, strict=True):
        await owner.do("create", **wanted | terms)
    *_, playing, away = owners
    await playing.do("ready")
    await away.socket.close()
    await server.settle()
    ann, bob, cy = [await wire(name) for name in ("Ann", "Bob", "Cy")]
    for player in (ann, bob, cy):
        await player.do("quick_match", **wanted)
    assert [player.room["owner"] for player in (ann, bob, cy)] == ["Ann", "Ann", "Cy"]


async def test_the_list_shows_all_rooms_but_the_unlisted(friends):
    ann, bob, cy = friends
    await ann.do("create", game="simple21", seats=4, bots=1)
    await bob.do("create", game="connect4", unlisted=True)
    await cy.do("list")
    (listed,) = cy.last("rooms")["rooms"]
    expected = {"room": ann.room["room"], "game": "simple21", "phase": "waiting", "free_seats": 2}
    assert listed.items() >= (expected | {"players": ["Ann", "Manny"]}).items()
    assert await cy.ask("join", room=bob.room["room"]) == "ok"


def test_the_list_is_bounded_and_prefers_rooms_with_space():
    server = OfflineServer()
    for number in range(MAX_LISTED + 5):
        server.enter(f"Player {number}").ask("create", game="2048", seats=1)
    ann = server.enter("Ann")
    ann.ask("create", game="connect4")
    ann.ask("list")
    listing = ann.last(messages.Rooms)
    assert len(listing.rooms) == len(listing.people) == MAX_LISTED
    assert listing.rooms[0].players == ["Ann"]


def test_a_follower_hears_of_changes_at_most_once_a_second():
    server = OfflineServer()
    ann = server.enter("Ann")

    def listings_during(seconds, newcomers):
        ann.heard.clear()
        for _ in range(seconds * 10):
            if newcomers:
                server.enter(f"At {server.now:.1f}").ask("create", game="2048")
            server.advance(0.1)
            server.hub.flush()
        return len(ann.heard)

    ann.ask("list", follow=True)
    assert listings_during(4, newcomers=True) in (3, 4)
    assert listings_during(2, newcomers=False) == 1
    assert len(ann.last(messages.Rooms).rooms) == 40
    assert listings_during(2, newcomers=False) == 0
    ann.ask("list")
    assert listings_during(2, newcomers=True) == 0


async def test_the_limit_on_rooms_is_named_in_its_refusal(start_server, wire):
    server = await start_server(max_rooms=1)
    ann, bob = await wire("Ann", to=server), await wire("Bob", to=server)
    await ann.do("create", game="2048")
    assert await bob.ask("create", game="2048") == "server_full"
    assert "limit of 1 rooms" in bob.last("error")["message"]
    await ann.do("leave")
    assert await bob.ask("create", game="2048") == "ok"


async def test_chat_goes_to_the_room_or_else_to_those_who_follow_the_lobby(friends, wire):
    ann, bob, cy = friends
    follower = await wire("Dee")
    await ann.do("create", game="2048")
    await bob.do("watch", room=ann.room["room"])
    await follower.send("list", follow=True)
    await follower.until("rooms")
    await ann.do("chat", text="[bold]\x1b[2J in\nhere")
    await cy.do("chat", text="out here")
    assert await cy.ask("chat", text="x" * 501) == await cy.ask("chat", text=" ") == "bad_message"
    for listener, lines in [
        (ann, [("Ann", "[bold][2J in here")]),
        (bob, [("Ann", "[bold][2J in here")]),
        (cy, []),
        (follower, [("Cy", "out here")]),
    ]:
        heard = (await listener.sync()).heard
        assert [(each["name"], each["text"]) for each in heard if each["type"] == "chat"] == lines


async def standings(wire):
    await wire.do("get_standings")
    rows = wire.last("standings")["standings"]
    return [(row["name"], row["wins"], row["draws"], row["losses"]) for row in rows]


async def test_standings_belong_to_the_token_and_outlast_a_restart(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "connect4")
    await bob.do("leave")
    assert (await ann.sync()).room["seats"][0]["wins"] == 1
    await server.restart()
    await wire("Robert", token=bob.token)
    assert await standings(await wire("Bob")) == [("Ann", 1, 0, 0), ("Robert", 0, 0, 1)]


async def test_matches_against_programs_and_house_bots_have_no_standings(wire):
    ann, program, bob = await wire("Ann"), await wire("Program", bot=True), await wire("Bob")
    await seat_and_start([ann, program], "connect4")
    await seat_and_start([bob], "connect4", bots=1)
    for loser in (program, bob):
        await loser.do("resign", match=loser.state["match"])
    assert await standings(ann) == []
    await ann.do("list_matches")
    assert [match["match"] for match in ann.last("matches")["matches"]] == [2, 1]


async def test_nobody_wins_standings_by_a_closing(friends):
    ann, bob, host = friends
    await seat_and_start([ann, bob], "connect4")
    await host.do("admin", key=ADMIN_KEY, order="close", subject=ann.room["room"])
    assert await standings(host) == []


async def test_the_best_score_is_kept_for_each_variant(wire):
    ann = await wire("Ann")
    await seat_and_start([ann], "2048", options={"size": 3})
    while ann.state["legal"]:
        await ann.move(ann.state["legal"][0])
    (score,) = ann.state["result"]["scores"]
    await ann.do("ready")
    await ann.do("resign", match=ann.state["match"])
    best = (await wire("Ann", token=ann.token)).last("welcome")["best_scores"]
    assert best == [{"name": "Ann", "game": "2048", "variant": "size=3", "score": score}]


async def test_a_practice_match_outlasts_a_restart_but_leaves_nothing_behind(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "connect4", practice=True)
    await ann.move({"column": 3})
    await server.restart()
    bob = await wire("Bob", token=bob.token)
    assert bob.state["view"] == ann.state["view"]
    await bob.do("resign", match=bob.state["match"])
    await bob.do("list_matches")
    assert bob.last("matches")["matches"] == await standings(bob) == []
