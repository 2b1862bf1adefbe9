"""Solo games wait in their folders."""

from contextlib import asynccontextmanager

import pytest

from gamenight.play import solo
from gamenight_client import Address
from gamenight_client.session.launch import Launch
from gamenight_client.session.signing_in import sign_in
from gamenight_protocol.errors import GamenightError
from gamenight_server.catalog import BUILT_IN
from tests.support.prompts import Answers


@pytest.fixture
def play(tmp_path):
    @asynccontextmanager
    async def play(game, name="Ann", **flags):
        launch = Launch(
            address=Address(""), solo=True, home=tmp_path, game=game, name=name, **flags
        )
        served = solo.served(launch, BUILT_IN, seed=None, bot_pace=0)
        async with served as launch, sign_in(launch, Answers()) as actions:
            actions.resumed = await actions.arrive()
            while not actions.model.my_turn:
                await anext(actions.model)
            yield actions

    return play


async def score_something(actions):
    while not (state := actions.model.state).view["scores"][0]:
        await actions.move(state.legal[state.turn % len(state.legal)], state)
    return actions.model.state.view


async def test_a_game_waits_while_others_are_played(play):
    async with play("2048") as actions:
        view = await score_something(actions)
    for game, flags in [
        ("connect4", {}),
        ("2048", {"options": ["size=5"]}),
        ("2048", {"name": "Bo"}),
    ]:
        async with play(game, **flags) as actions:
            assert actions.resumed is False
    async with play("2048", options=["size=4"]) as actions:
        assert (actions.resumed, actions.model.state.view) == (True, view)


async def test_a_saved_game_that_cannot_be_read_is_set_aside(play, tmp_path, caplog):
    async with play("2048") as actions:
        await score_something(actions)
    (tmp_path / "solo" / "1" / "journal.sqlite3").write_text("not a journal")
    for resumed in (False, True):
        async with play("2048") as actions:
            assert actions.resumed == resumed
    (kept,) = tmp_path.glob("solo/damaged-*")
    assert caplog.text.count(f"It is kept in {kept}") == 1


async def test_with_no_game_named_the_latest_is_taken_up(play):
    for game in ("2048", "Connect 4"):
        async with play(game):
            pass
    async with play(None) as actions:
        assert (actions.resumed, actions.model.client.room.game) == (True, "connect4")


async def test_two_at_one_keyboard_resume_with_the_right_one_to_move(play):
    async with play("connect4", people=2) as actions:
        await actions.move({"column": 3}, actions.model.state)
    async with play("connect4", people=2) as actions:
        state = actions.model.state
        assert (actions.resumed, state.players[state.seat]) == (True, "Player 2")


async def test_two_at_once_both_work_and_share_the_best_score(play):
    async with play("2048") as first, play("2048") as second:
        assert second.model.client.name == "Ann"
        best = (await score_something(second))["scores"][0]
        for actions in (first, second):
            await actions.take(actions.offer("resign"), ask=False)
    async with play("2048") as actions:
        assert (actions.resumed, actions.model.best_score) == (False, best)
    async with play("2048", options=["size=5"]) as actions:
        assert actions.model.best_score == 0


@pytest.mark.parametrize(
    ("game", "flags", "advice"),
    [
        ("chess", {}, "Choose simple21, blackjack, connect4, 2048, "),
        ("simple21", {"bots": 0}, "--bots from 1 to 7"),
        ("connect4", {"people": 3}, "--players from 1 to 2"),
        (None, {"options": ["size=5"]}, "Name the game"),
    ],
)
async def test_flags_that_cannot_work_are_refused(play, game, flags, advice):
    with pytest.raises(GamenightError, match=advice):
        async with play(game, **flags):
            pass
