"""The data folder that a release's server left at `kill -9`."""

import pytest

from tests.releases.comparing import assert_holds, assert_same_shape
from tests.support.hosting import ADMIN_KEY

TIMERS = dict.fromkeys(["seconds_left", "ready_seconds_left"], assert_same_shape)


@pytest.fixture
async def people(release, restarted, wire):
    """Everyone, back by their token."""
    known = release.read("killed-server")["people"]
    return {name: await wire(name, token=known[name]["token"], to=restarted) for name in known}


async def test_everyone_gets_back_the_room_and_state_that_they_were_last_sent(release, people):
    for name, last in release.read("killed-server")["people"].items():
        person = await people[name].sync()
        now = {"token": person.token, "room": person.room, "state": person.state}
        assert_holds(now, last, name, TIMERS)
        if person.state and person.state["legal"]:
            assert person.state["seconds_left"] == (person.room["turn_seconds"] or None)


async def test_records_standings_and_best_scores_are_as_they_were(release, people):
    for question, answer in release.read("killed-server")["history"]:
        await people["Ann"].do(**question)
        assert_holds(people["Ann"].last(answer["type"]), answer, answer["type"])


async def test_a_muted_player_stays_muted(people):
    assert await people["Muted"].ask("chat", text="Hello?") == "not_allowed"
    assert await people["Waiting"].ask("chat", text="Hello?") == "ok"


async def test_every_match_can_be_played_to_its_end(people):
    playing = [person for person in people.values() if person.state]
    assert not all(person.state["result"] for person in playing)
    while unfinished := [person for person in playing if not person.state["result"]]:
        for person in unfinished:
            if legal := (await person.sync()).state["legal"]:
                assert await person.move(legal[0]) == "ok"
    for person in playing:
        assert not person.state["result"].get("aborted")
        assert not person.state["withdrawn"]


async def test_a_match_of_then_cannot_be_voided_but_one_that_ends_now_can(people, restarted, wire):
    host, ann = await wire(to=restarted), people["Ann"]
    await ann.do("list_matches")
    old = {each["match"] for each in ann.last("matches")["matches"]}
    await ann.do("get_standings")
    before = ann.last("standings")
    await test_every_match_can_be_played_to_its_end(people)
    await ann.do("list_matches")
    for match in [each["match"] for each in ann.last("matches")["matches"]]:
        answer = await host.ask("admin", key=ADMIN_KEY, order="void", subject=str(match))
        assert answer == ("not_allowed" if match in old else "ok")
    await ann.do("get_standings")
    assert ann.last("standings") == before
