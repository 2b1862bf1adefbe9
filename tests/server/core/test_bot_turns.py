"""A plug-in's house bots at a real table."""

import pickle

import pytest

from gamenight_client import Room, State
from gamenight_protocol.fairness import Seed
from gamenight_server.plugins import load_games
from tests.support.offline_server import OfflineServer
from tests.support.rules import example_file, example_with


def table_with_a_bot(file):
    games = load_games([file])
    server = OfflineServer(games=games, bot_pace=0)
    ann = server.enter("Ann")
    assert ann.ask("create", game=games[-1].name, bots=1, level="easy") == "ok"
    assert ann.ask("ready") == "ok"
    state = ann.last(State)
    assert ann.ask("act", match=state.match, turn=state.turn, action=state.legal[0]) == "ok"
    return server, ann


def test_a_search_is_handed_neither_the_true_dice_nor_the_seed():
    server, ann = table_with_a_bot(example_file("searched_dice"))
    ((situation, _),) = server.thoughts
    assert situation.guess.cups[1] == situation.view.your_dice
    assert list(situation.guess.cups[0]) != ann.last(State).view["your_dice"]
    ann.ask("resign", match=ann.last(State).match)
    result = ann.last(State).result
    handed = pickle.dumps(situation)
    assert situation.guess.seed.key in handed
    assert result.secret not in handed
    assert Seed.of_match(result.secret, result.entropies).key not in handed


@pytest.mark.parametrize(("method", "shown"), [("redeal", "hard"), ("unused", "random")])
async def test_a_bot_is_shown_as_random_only_where_it_is(
    tmp_path, start_server, connect, method, shown
):
    file = example_with(tmp_path, "spoof", "def redeal", f"def {method}")
    ann = await connect("Ann", to=await start_server(games=load_games([file]), data=None))
    room = await ann.create("spoof", bots=1, level="hard")
    random = [game.name for game in ann.welcome.games if game.random_bots]
    assert random == ["quiz", "quips"] + ["spoof"] * (shown == "random")
    assert room.seats[1].level == "hard"
    assert room.random_bots == (shown == "random")


@pytest.mark.parametrize(
    ("change", "words"),
    [(")", "left the match's seed"), (", seed=1 / 0)", "ZeroDiv"), (", seed=None)", "in roll")],
    ids=["keeps the seed", "raises on the loop", "raises in the search"],
)
async def test_when_the_search_fails_everyone_is_told_and_the_match_goes_on(
    tmp_path, start_server, connect, caplog, change, words
):
    file = example_with(tmp_path, "searched_dice", ", seed=seed)", change)
    ann = await connect("Ann", to=await start_server(games=load_games([file]), data=None))
    await ann.create("liars-dice", bots=1, level="hard")
    await ann.ready()
    shown = []
    async for event in ann:
        if isinstance(event, Room):
            shown.append(event.random_bots)
        elif isinstance(event, State) and event.result:
            break
        elif isinstance(event, State) and event.legal and event is ann.state:
            await ann.act(event.legal[0])
    assert not event.result.aborted
    assert (shown[0], shown[-2], shown[-1]) == (False, True, False)
    assert caplog.text.count("now move at random") == 1
    assert words in caplog.text


async def test_a_games_own_strategy_that_cheats_ends_the_match(
    tmp_path, start_server, connect, caplog
):
    own = "def choose_for_bot(self, turn): return Action(99)\n    def redeal"
    file = example_with(tmp_path, "spoof", "def redeal", own)
    ann = await connect("Ann", to=await start_server(games=load_games([file]), data=None))
    await ann.create("spoof", bots=1)
    await ann.ready()
    await ann.act({"guess": 0})
    async for event in ann:
        if isinstance(event, State) and event.result:
            break
    assert event.result.aborted
    assert "illegal action" in caplog.text
