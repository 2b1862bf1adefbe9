"""A backup that a release made during play, just before its server was killed."""

import pytest

from gamenight_server.core.match.restoring import SECRETS_SHOWN
from tests.releases.comparing import assert_holds, assert_same_answers
from tests.releases.conftest import since_format_2
from tests.support.computers import printed_by

pytestmark = since_format_2


@pytest.fixture
async def data(release, tmp_path):
    backup = release.unpack("backup", tmp_path) / "night.backup"
    await printed_by("restore", backup, "--data", tmp_path / "restored")
    return tmp_path / "restored"


async def test_every_player_is_known_by_their_token(release, people):
    for name, last in release.killed["people"].items():
        assert people[name].token == last["token"]
    assert await people["Muted"].ask("chat", text="Hello?") == "not_allowed"


async def test_records_standings_scoreboard_and_tournaments_are_all_there(release, people):
    ann = people["Ann"]
    (_, listed), *others = release.killed["history"]
    await ann.do("list_matches")
    # A match that was running may have gained a record, by being called off.
    today = {each["match"]: each for each in ann.last("matches")["matches"]}
    assert_holds(today, {each["match"]: each for each in listed["matches"]}, "matches")
    await assert_same_answers(ann, others)


async def test_a_match_that_hid_anything_is_called_off_and_stays_as_a_record(
    release, people, restarted
):
    called_off = set()
    for name, last in release.killed["people"].items():
        if last["state"] and not last["state"]["result"]:
            game, result = last["room"]["game"], (await people[name].sync()).state["result"]
            hides_nothing = restarted.hub.world.games[game].rules.spec.hides_nothing
            assert result is None if hides_nothing else result["aborted"] == SECRETS_SHOWN
            if result:
                called_off.add(game)
                await people[name].do("get_record", match=last["state"]["match"])
                assert people[name].last("record")["record"]["result"] == result
    assert called_off >= {"simple21", "blackjack", "2048"}


async def test_the_running_connect_4_match_goes_on(release, people):
    ann, rival = await people["Ann"].sync(), people["Zoë 李"]
    assert_holds(ann.state, release.killed["people"]["Ann"]["state"], "state")
    assert await ann.move({"column": 6}) == "ok"
    assert await rival.move({"column": 6}) == "ok"
    assert rival.state["view"]["columns"][6] == [ann.state["seat"], rival.state["seat"]]
