"""The data folder that a release's server left at `kill -9`."""

import pytest

from tests.releases.comparing import assert_holds, assert_same_shape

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
