"""What both front ends do, tried without either."""

import asyncio

import pytest

from gamenight_client import Address, GamenightError, Reconnecting, Refused
from gamenight_client.session.actions import Quit, RoomSettings, sign_in
from gamenight_client.session.launch import Launch
from tests.support.prompts import Answers


async def test_names_and_the_password_are_asked_for_until_they_will_do(sit_down, start_server):
    answers = Answers(names=["x" * 25, " Ann ", ""], passwords=["cat", "owl"])
    ann = await sit_down(answers, await start_server(password="owl"), name=None, people=2)
    assert [client.name for client in ann.model.players.clients] == ["Ann", "Player 2"]
    first, problem, *rest = answers.heard
    assert (first, rest) == ("name 1", ["name 2", "password", "password again"])
    assert "24" in problem


async def test_with_nobody_to_ask_a_missing_password_is_an_error(sit_down, start_server):
    with pytest.raises(Refused, match="--password"):
        await sit_down(to=await start_server(password="owl"))


async def test_a_name_in_use_is_told(sit_down, connect):
    await connect("Ann")
    await sit_down(answers := Answers())
    assert answers.heard == ["That name is in use, so you are Ann 2."]


async def test_nothing_is_dealt_until_the_rules_are_accepted_once(sit_down):
    ann = await sit_down(answers := Answers(), game="blackjack", solo=True)
    assert (ann.model.state, ann.model.seat.ready) == (None, False)
    await ann.accept_rules()
    await ann.resign(ask=False)
    await ann.get_ready()
    assert (ann.model.playing, answers.heard) == (True, ["rules of blackjack"])


@pytest.mark.parametrize("accepted", [True, False])
async def test_whoever_comes_back_is_asked_for_consent_only_if_they_never_gave_it(
    server, sit_down, tmp_path, accepted
):
    flags = {"name": "Ann", "game": "blackjack", "home": tmp_path}
    async with sign_in(Launch(address=Address.parse(server.address), **flags), Answers()) as before:
        await before.arrive()
        if accepted:
            await before.accept_rules()
            await before.resign()
    ann = await sit_down(answers := Answers(), **flags)
    assert not ann.model.playing
    await ann.get_ready()
    assert (ann.model.playing, "rules of blackjack" in answers.heard) == (accepted, not accepted)


async def test_coming_back_to_a_waiting_room_of_the_game_asked_for_gets_ready(
    server, sit_down, tmp_path
):
    launch = Launch(address=Address.parse(server.address), name="Ann", home=tmp_path)
    async with sign_in(launch, Answers()) as before:
        await before.create(RoomSettings("connect4", "easy"))
        assert not before.model.seat.ready
    ann = await sit_down(game="connect4", home=tmp_path)
    assert (ann.model.room.room, ann.model.seat.ready) == (before.model.room.room, True)


async def test_a_second_wish_on_the_way_to_a_room_is_dropped(sit_down):
    ann = await sit_down()
    await asyncio.gather(*(ann.quick_match(RoomSettings(g, "easy")) for g in ("connect4", "2048")))
    assert ann.model.room.game == "connect4"


async def test_the_options_in_the_flags_belong_to_the_game_that_they_name(sit_down):
    ann = await sit_down(game="2048", solo=True, options=["size=5"])
    tables = [ann.usual_table(ann.model.client.game(game)) for game in ("2048", "connect4")]
    assert [(table.options, table.bots) for table in tables] == [({"size": 5}, 0), ({}, 1)]


@pytest.mark.parametrize("way_out", ["resign", "restart", "leave", "quit"])
async def test_a_match_is_not_given_up_without_a_yes(sit_down, way_out):
    ann = await sit_down(answers := Answers(agrees=False), game="2048", solo=True)
    state = ann.model.state
    await getattr(ann, way_out)()
    assert (answers.heard, ann.model.state) == ([way_out], state)


async def test_leaving_between_matches_asks_nothing(sit_down):
    ann = await sit_down(answers := Answers(agrees=False), game="connect4")
    await ann.leave()
    assert (answers.heard, ann.model.room) == ([], None)


async def test_only_someone_who_plays_alone_may_start_again(sit_down):
    ann = await sit_down(game="connect4", bots=1)
    with pytest.raises(GamenightError, match="Others are playing"):
        await ann.restart()
    assert ann.model.playing


@pytest.mark.parametrize(
    ("solo", "stored", "at_once", "farewell"),
    [
        (False, True, False, ""),
        (False, True, True, "Your seat is kept"),
        (True, True, False, "Your game is saved"),
        (True, True, True, "Your game is saved"),
        (True, False, True, ""),
    ],
)
async def test_quitting_says_so_whenever_it_keeps_the_match(
    sit_down, tmp_path, solo, stored, at_once, farewell
):
    ann = await sit_down(game="2048", solo=solo, home=tmp_path if stored else None)
    with pytest.raises(Quit) as ending:
        await ann.quit(at_once=at_once)
    assert (str(ending.value).partition(".")[0], ann.model.playing) == (farewell, bool(farewell))


@pytest.mark.parametrize(
    ("game", "farewell"),
    [("2048", "^The server could not be told"), ("connect4", "^Your seat is kept"), (None, "^$")],
)
async def test_quitting_without_a_connection_says_what_is_left(sit_down, server, game, farewell):
    ann = await sit_down(game=game)
    await server.stop()
    while not isinstance(await anext(ann.model), Reconnecting):
        pass
    with pytest.raises(Quit, match=farewell):
        await ann.quit()
