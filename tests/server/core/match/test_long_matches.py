from itertools import count

from gamenight_protocol.messages import Record, State, Welcome
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.match import match
from gamenight_tools.replay.states import States
from tests.support.offline_server import OfflineServer

RULES = next(game.rules for game in BUILT_IN if game.name == "2048")


def play(server, moves):
    ann = server.enter("Ann")
    assert ann.ask("create", game="2048") == ann.ask("ready") == "ok"
    for _ in range(moves):
        state = ann.last(State)
        assert ann.ask("act", match=state.match, turn=state.turn, action=state.legal[0]) == "ok"
    assert ann.ask("resign", match=state.match) == "ok"
    return ann


def test_a_long_match_that_is_over_comes_back_without_being_played_again(monkeypatch):
    monkeypatch.setattr(match, "LONG_MATCH_MOVES", 5)
    ann = play(server := OfflineServer(), 8)
    monkeypatch.setattr(type(RULES), "apply", None)
    for _ in range(2):
        server.crash()
        back = server.enter("Ann", token=ann.last(Welcome).token)
        assert back.last(State) == ann.last(State)


def test_a_slow_replay_says_how_far_it_is(capsys):
    ann = play(OfflineServer(), 8)
    assert ann.ask("get_record", match=1) == "ok"
    assert States(RULES, ann.last(Record).record, count(step=0.25).__next__).last == 9
    assert capsys.readouterr().err == "Checked 3 of 9 moves.\nChecked 7 of 9 moves.\n"
