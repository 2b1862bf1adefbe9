import pytest

from gamenight_protocol.messages import Ok, State
from gamenight_server.core.world.game import Game
from gamenight_server.games import Choice, Scene, Text
from gamenight_server.games.simple21 import Simple21
from tests.support.party import Party
from tests.support.wire import seat_and_start

PASS = {"move": "pass"}


def simple21_with(scene):
    return [Game(type("Altered", (Simple21,), {"scene": scene})())]


async def test_scenes_go_only_to_who_asks_and_begin_with_the_latest_state(friends):
    ann, bob, cy = friends
    await seat_and_start([ann, bob])
    await cy.do("watch", room=ann.room["room"])
    before = ann.state
    for viewer in (ann, cy):
        await viewer.do("show_scenes")
    assert ann.state == before | {"scene": ann.state["scene"]}
    assert [choice["action"] for choice in ann.state["scene"]["choices"]] == ann.state["legal"]
    await ann.move(PASS)
    assert (await cy.sync()).state["scene"]["news"] == [{"number": 1, "text": "Ann passes."}]
    assert "scene" not in (await bob.sync()).state


async def test_no_scene_is_made_unless_somebody_asks(start_server, wire):
    asked = []
    server = await start_server(games=simple21_with(lambda *arguments: asked.append(arguments)))
    ann = await wire("Ann", to=server)
    await seat_and_start([ann], bots=1)
    assert asked == []
    await ann.do("show_scenes")
    ((_, view, facts),) = asked
    assert (type(view), facts.history) == (Simple21.spec.view, [])


@pytest.mark.parametrize(
    "scene",
    [
        lambda *_: 1 / 0,
        lambda *_: "a table",
        lambda *_: Scene([Text(None)]),
        lambda *_: Scene(choices=[Choice({"move": "peek"}, "Peek")]),
    ],
)
async def test_a_scene_that_fails_is_logged_once_and_the_match_goes_on(
    scene, start_server, wire, caplog
):
    ann = await wire("Ann", to=await start_server(games=simple21_with(scene)))
    await ann.do("show_scenes")
    await seat_and_start([ann], bots=1)
    assert [choice["label"] for choice in ann.state["scene"]["choices"]] == ["Take", "Pass"]
    assert "gamenight check" in ann.state["scene"]["hint"]
    await ann.move(PASS)
    result = ann.state["result"] or (await ann.until("state", to_act=[]))["result"]
    assert "aborted" not in result
    assert caplog.text.count("The scene of simple21 failed in match 1") == 1


async def test_the_news_of_a_game_that_hides_nothing_outlasts_a_restart(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await ann.do("show_scenes")
    await seat_and_start([ann, bob], "connect4")
    await ann.move({"column": 2})
    await server.restart()
    back = await wire("Ann", token=ann.token)
    await back.do("show_scenes")
    assert back.state["scene"] == ann.state["scene"]
    assert "column 3, row 6" in back.state["scene"]["news"][0]["text"]


def test_each_of_several_moves_in_one_commit_has_its_own_scene_in_its_place():
    party = Party("Ann", "Bob", bot=True)
    party.sit_down("Ann", "Bob")
    party.begin("Ann", "Bob")
    ann, bob = party["Ann"], party["Bob"]
    ann.ask("show_scenes")
    ann.heard.clear()
    ann.say("act", match=1, turn=0, action={"column": 0}, id=7)
    bob.say("act", match=1, turn=0, action={"column": 1})
    bob.ask("resign", match=1)
    assert [type(each) for each in ann.heard[:3]] == [State, Ok, State]
    states = [each for each in ann.heard if type(each) is State]
    assert [len(each.scene["news"]) for each in states] == [1, 2, 2]
    assert ["headline" in each.scene for each in states] == [False, False, True]
    bottom_rows = [each.scene["table"][0]["rows"][-1][:3] for each in states[:2]]
    assert bottom_rows == [
        [{"colour": "red", "emphasis": "last"}, {}, {}],
        [{"colour": "red"}, {"colour": "black", "emphasis": "last"}, {"action": {"column": 2}}],
    ]


def test_a_plug_ins_scene_is_drawn_during_the_move_that_pays_for_it():
    drawn_for = []
    games = simple21_with(lambda rules, view, facts: drawn_for.append(facts.seat))
    party = Party("Ann", "Bob", bot=True, games=games)
    party.sit_down("Ann", "Bob", "simple21")
    party.begin("Ann", "Bob")
    party["Bob"].ask("show_scenes")
    party["Ann"].say("act", match=1, turn=0, action=PASS)
    assert drawn_for == [1, 1]
