"""Replays, recovery, tournaments, bots and the tools, on a game with deadlines and a pack."""

import json
import shutil

import pytest
from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_client.saved.record_file import save_record
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import State
from gamenight_protocol.records import MatchRecord
from gamenight_server import plugins
from gamenight_server.core.world.game import Game
from gamenight_server.games.rules import is_shipped
from gamenight_server.packs import with_standard_pack
from tests.support.classroom import FIRST, RANDOM, hand_in
from tests.support.party import Party
from tests.support.records import run_command
from tests.support.rules import REPOSITORY, example, example_with

FILE = REPOSITORY / "examples" / "herd.py"
PLUG_IN = with_standard_pack(Game(example("herd")))
SHIPPED = with_standard_pack(
    Game(type("Herd", (type(PLUG_IN.rules),), {"__module__": "gamenight_server.games.herd"})())
)


def under_way(game):
    party = Party("Ann", "Bob", games=[game])
    party.sit_down("Ann", "Bob", game="herd")
    state = party.begin("Ann", "Bob")
    for name in ("Ann", "Bob"):
        assert party[name].ask("act", match=state.match, turn=0, action={"answer": "Fig"}) == "ok"
    return party


def finished(game):
    party = under_way(game)
    party["Ann"].ask("strike", number="2")
    for _ in range(5):
        party.wait(21)
    return decode(party.server.hub.world.journal.results.encoded_record(1), type=MatchRecord)


def test_a_match_is_replayed_and_verified_without_its_pack(tmp_path):
    record, file = finished(PLUG_IN), tmp_path / "match.json"
    save_record(record, file)
    plugin = ["--plugin", shutil.copy(FILE, tmp_path)]
    code, said = run_command("replay", file, *plugin)
    assert code == 0
    for line in (
        "3 of 8: what Bob typed is struck out",
        "4 of 8: time is up",
        *record.setup.items[2],
    ):
        assert line in said
    code, said = run_command("verify", file, *plugin)
    assert (code, "are the server's word" in said) == (6, True)
    for altered in (
        replace(record, moves=record.moves[:3]),
        replace(record, result=replace(record.result, places=(2, 1))),
    ):
        file.unlink()
        save_record(altered, file)
        assert "NOT VERIFIED" in run_command("verify", file, *plugin)[1]


def test_a_plug_in_takes_a_shipped_games_place_but_not_its_matches(monkeypatch, tmp_path):
    setups = [finished(game).setup for game in (SHIPPED, PLUG_IN)]
    with pytest.raises(GamenightError, match="Upgrade it"):
        plugins.rules_for(setups[0], [FILE])
    monkeypatch.setattr(plugins, "BUILT_IN", (*plugins.BUILT_IN, SHIPPED))
    (offered,) = (game for game in plugins.load_games([FILE]) if game.name == "herd")
    assert not is_shipped(offered.rules)
    assert [is_shipped(plugins.rules_for(setup, [FILE])) for setup in setups] == [True, False]
    with pytest.raises(GamenightError, match="pass it as --plugin"):
        plugins.rules_for(setups[1], [])
    with pytest.raises(GamenightError, match="already a game named 'connect4'"):
        plugins.load_games([example_with(tmp_path, "herd", '"herd"', '"connect4"')])


@pytest.mark.parametrize(("own", "other"), [(SHIPPED, PLUG_IN), (PLUG_IN, SHIPPED)])
def test_a_room_waits_in_the_journal_while_another_game_has_its_games_name(own, other, caplog):
    server = under_way(own).server
    server._games["herd"] = other
    server.crash()
    assert not server.hub.lobby.rooms
    assert "another game has that name now" in caplog.text
    server._games["herd"] = own
    server.crash()
    assert [room.phase for room in server.hub.lobby.rooms.values()] == ["playing"]


def test_a_tournament_goes_on_by_deadlines():
    party = Party("Ann", "Bob", games=[PLUG_IN])
    party.start("round_robin", game="herd", best_of=1)
    party.begin("Ann", "Bob")
    for _ in range(7):
        party.wait(21)
    assert party["Ann"].last(State).result.aborted is None
    assert party.places() == [(1, "Ann", 1), (1, "Bob", 1)]


def test_a_bot_plays_with_house_bots_that_do_not_search(tmp_path):
    assert plugins.load_games([FILE])[-1].random_bots
    hand_in(tmp_path, {"a.py": FIRST})
    flags = ["--game", "herd", "--plugin", FILE, "--matches", 2]
    assert "2 matches" in run_command("bot", tmp_path / "a.py", *flags)[1]


def test_the_arena_lets_deadlines_pass_at_once(tmp_path):
    hand_in(tmp_path, {"a.py": FIRST, "b.py": RANDOM, "c.py": "def choose(state): 1 / 0"})
    flags = ["--game", "herd", "--plugin", FILE, "--matches", 2, "--move-seconds", 20]
    code, said = run_command("arena", tmp_path, *flags, "--html", tmp_path / "report.html")
    assert code == 0, said
    assert "time is up" in (tmp_path / "report.html").read_text("utf-8")


def test_the_load_tester_takes_no_deadline_for_a_doubled_move(tmp_path):
    flags = ["--game=herd", f"--plugin={FILE}", "--clients=6", "--players=3", "--seconds=0.5"]
    code, said = run_command("load", *flags, "--workers=1", "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert (code, report["errors"]) == (0, 0), said
    assert report["moves"] > 20
