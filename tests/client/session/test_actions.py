"""What both front ends do, tried without either."""

import asyncio

import pytest

from gamenight_client import Address, Reconnecting, Refused
from gamenight_client.session.actions import Quit
from gamenight_client.session.launch import Launch
from gamenight_client.session.signing_in import sign_in
from gamenight_protocol.commands import Open, Submit
from tests.support.prompts import Answers


async def resign(actions):
    await actions.take(actions.offer("resign"), ask=False)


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


async def test_a_name_that_a_program_uses_is_told(sit_down, connect):
    await connect("Ann", bot=True)
    await sit_down(answers := Answers())
    assert answers.heard == ["That name is in use, so you are Ann 2."]


async def test_nothing_is_dealt_until_the_rules_are_accepted_once(sit_down):
    ann = await sit_down(answers := Answers(), game="blackjack", solo=True)
    assert (ann.model.state, ann.model.room.consent) == (None, True)
    await ann.accept_rules()
    await resign(ann)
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
            await resign(before)
    ann = await sit_down(answers := Answers(), **flags)
    assert not ann.model.playing
    await ann.get_ready()
    assert (ann.model.playing, "rules of blackjack" in answers.heard) == (accepted, not accepted)


async def test_coming_back_to_a_waiting_room_of_the_game_asked_for_gets_ready(
    server, sit_down, tmp_path
):
    launch = Launch(address=Address.parse(server.address), name="Ann", home=tmp_path)
    async with sign_in(launch, Answers()) as before:
        await before.send(Submit("create", {"game": "connect4"}))
        assert before.offer("ready")
    ann = await sit_down(game="connect4", home=tmp_path)
    assert (ann.model.room.room, ann.offer("ready")) == (before.model.room.room, None)


async def test_an_offer_that_is_taken_twice_at_once_is_sent_once(sit_down):
    ann = await sit_down(game="simple21")
    await asyncio.gather(ann.take(bot := ann.offer("bot")), ann.take(bot))
    assert len(ann.model.room.seats) == 2


async def test_the_options_in_the_flags_belong_to_the_game_that_they_name(sit_down):
    ann = await sit_down(game="2048", solo=True, options=["size=5"])
    assert ann.model.room.variant == "size=5"
    await ann.take(ann.offer("leave"))
    await ann.send(Open("form", values={"game": "connect4"}))
    assert "size" not in [field.name for field in ann.model.sheet.fields]


@pytest.mark.parametrize("way_out", ["resign", "new", "leave", "quit"])
async def test_a_match_is_not_given_up_without_a_yes(sit_down, way_out):
    ann = await sit_down(answers := Answers(agrees=False), game="2048", solo=True)
    state = ann.model.state
    await (ann.quit() if way_out == "quit" else ann.take(ann.offer(way_out)))
    assert (len(answers.heard), ann.model.state) == (1, state)


async def test_leaving_between_matches_asks_nothing(sit_down):
    ann = await sit_down(answers := Answers(agrees=False), game="connect4")
    await ann.take(ann.offer("leave"))
    assert (answers.heard, ann.model.room) == ([], None)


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
