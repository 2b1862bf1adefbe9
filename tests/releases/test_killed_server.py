"""The data folder that a release's server left at `kill -9`."""

import pytest

from tests.releases.comparing import assert_holds, assert_same_answers
from tests.releases.conftest import since_format_2
from tests.support.hosting import ADMIN_KEY


async def play_to_the_end(people):
    shown = [person for person in people.values() if (await person.sync()).state]
    playing = [person for person in shown if not person.state["result"]]
    assert playing
    while unfinished := [person for person in playing if not person.state["result"]]:
        for person in unfinished:
            if legal := (await person.sync()).state["legal"]:
                assert await person.move(legal[0]) == "ok"
    return playing


async def test_everyone_gets_back_the_room_and_state_that_they_were_last_sent(release, people):
    for name, last in release.killed["people"].items():
        person = await people[name].sync()
        now = {"token": person.token, "room": person.room, "state": person.state}
        assert_holds(now, last, name)
        if person.state and person.state["legal"] and not person.room["paused"]:
            assert person.state["seconds_left"] == (person.room["turn_seconds"] or None)


async def test_records_standings_scoreboard_and_tournaments_are_as_they_were(release, people):
    await assert_same_answers(people["Ann"], release.killed["history"])


async def test_a_muted_player_stays_muted(people):
    assert await people["Muted"].ask("chat", text="Hello?") == "not_allowed"
    assert await people["Waiting"].ask("chat", text="Hello?") == "ok"


async def test_every_match_can_be_played_to_its_end(people):
    for person in await play_to_the_end(people):
        assert not person.state["result"].get("aborted")
        assert not person.state["withdrawn"]


@pytest.mark.parametrize("release", ["0383f46"], indirect=True)
async def test_a_match_of_format_1_cannot_be_voided_but_a_new_one_can(people, restarted, wire):
    host, ann = await wire(to=restarted), people["Ann"]
    await ann.do("list_matches")
    old = {each["match"] for each in ann.last("matches")["matches"]}
    await ann.do("get_standings")
    before = ann.last("standings")
    await play_to_the_end(people)
    await ann.do("list_matches")
    for match in [each["match"] for each in ann.last("matches")["matches"]]:
        answer = await host.ask("admin", key=ADMIN_KEY, order="void", subject=str(match))
        assert answer == ("not_allowed" if match in old else "ok")
    await ann.do("get_standings")
    assert ann.last("standings") == before


@since_format_2
async def test_voiding_every_stored_match_leaves_no_points_or_scores(people, restarted, wire):
    host, ann = await wire(to=restarted), people["Ann"]
    await ann.do("list_matches")
    matches = ann.last("matches")["matches"]
    assert sum(each["voided"] for each in matches) == 1
    for each in matches:
        answer = await host.ask("admin", key=ADMIN_KEY, order="void", subject=str(each["match"]))
        assert answer == ("not_allowed" if each["voided"] else "ok")
    await ann.do("get_standings")
    await ann.do("get_scoreboard")
    assert ann.last("standings")["standings"] == ann.last("standings")["best_scores"] == []
    assert ann.last("scoreboard")["rows"] == ann.last("scoreboard")["podium"] == []


@since_format_2
async def test_the_earlier_evening_is_the_last_podium_once_tonight_is_void(
    release, people, restarted, wire
):
    host, ann = await wire(to=restarted), people["Ann"]
    await ann.do("list_matches")
    for each in ann.last("matches")["matches"]:
        if each["game"] == "connect4":
            await host.ask("admin", key=ADMIN_KEY, order="void", subject=str(each["match"]))
    await ann.do("get_scoreboard")
    assert_holds(ann.last("scoreboard")["podium"], release.killed["earlier_podium"], "podium")


@since_format_2
async def test_the_running_tournament_is_won_by_the_winner_of_its_final(people):
    winner, loser = people["Entrant 2"], await people["Entrant 1"].sync()
    await loser.do("resign", match=loser.state["match"])
    await winner.do("get_tournament", tournament=loser.room["tournament"])
    assert winner.last("tournament")["winners"] == ["Entrant 2"]


@since_format_2
async def test_the_paused_match_goes_on_with_the_time_that_was_left(people):
    player = people["Paused 2"]
    await player.do("resume")
    assert not player.room["paused"]
    assert 30 < player.state["seconds_left"] < 60


@since_format_2
async def test_the_queue_gets_a_seat_when_the_match_ends(people):
    ann = await people["Ann"].sync()
    await ann.do("resign", match=ann.state["match"])
    assert "Queueing" in [seat["name"] for seat in ann.room["seats"]]


@since_format_2
async def test_a_removed_player_is_still_kept_out(release, people):
    code = release.killed["people"]["Waiting"]["room"]["room"]
    assert await people["Removed"].ask("join", room=code) == "not_allowed"


@since_format_2
async def test_a_reclaim_code_still_works(release, restarted, wire):
    issued = release.killed["reclaim_code"]
    returned = await wire("Somebody", code=issued["code"], to=restarted)
    assert returned.last("welcome")["name"] == issued["name"]
