"""`gamenight standings`, with more players than one message lists."""

import json

import pytest

from gamenight_client import Client
from tests.support.computers import printed_by
from tests.support.crowd import add_crowd, guests
from tests.support.hosting import ADMIN_KEY


async def listed(server, *flags):
    return json.loads(await printed_by("standings", server.address, "--json", *flags))


def names(rows):
    return [row["name"] for row in rows]


async def test_all_120_players_are_listed_with_their_best_scores(server):
    add_crowd(server, guests(120))
    found = await listed(server)
    assert names(found["standings"]) == names(found["best_scores"]) == guests(120)
    assert found["best_scores"][-1] == {
        "name": "Guest 120",
        "game": "2048",
        "variant": "",
        "score": 1,
    }
    assert not found["more"]
    assert (await printed_by("standings", server.address)).count("Guest") == 240


async def test_tonight_lists_everyone_and_places_are_shared_across_pages(server):
    add_crowd(server, guests(600))
    for player in range(1, 301):
        server.hub.world.journal.evenings.add_points([(1000 + player, player, 1, "draw", 1)])
    rows = (await listed(server, "--tonight"))["rows"]
    assert names(rows) == guests(600)
    assert [row["place"] for row in rows] == [1] * 300 + [301] * 300
    assert (await printed_by("standings", server.address, "--tonight")).count("Guest") == 600


async def test_a_podium_that_300_share_is_listed_whole(server, wire):
    add_crowd(server, guests(300))
    await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
    assert names((await listed(server, "--tonight"))["podium"]) == guests(300)


async def test_namesakes_on_different_pages_get_their_numbers(server):
    add_crowd(server, ["Ann", *guests(298), "Ann"])
    found = await listed(server) | await listed(server, "--tonight")
    for rows in (found["standings"], found["best_scores"], found["rows"]):
        assert (rows[0]["name"], rows[-1]["name"]) == ("Ann #1", "Ann #300")


async def test_a_row_that_is_pushed_onto_the_next_page_is_listed_once(server, monkeypatch):
    add_crowd(server, guests(120))
    ask = Client.standings

    async def overtaken(client, page=None):
        answer = await ask(client, page)
        if page == 2:
            answer.standings.insert(0, (await ask(client, 1)).standings[-1])
        return answer

    monkeypatch.setattr(Client, "standings", overtaken)
    assert names((await listed(server))["standings"]) == guests(120)


@pytest.mark.parametrize(
    ("question", "answer", "field", "most"),
    [
        ("get_standings", "standings", "standings", 100),
        ("get_scoreboard", "scoreboard", "rows", 256),
    ],
)
async def test_a_message_says_exactly_when_there_are_more(
    server, wire, question, answer, field, most
):
    ann = await wire("Ann")

    async def ask(**fields):
        await ann.do(question, **fields)
        return len(ann.last(answer)[field]), ann.last(answer)["more"]

    add_crowd(server, guests(most))
    assert await ask() == (most, False)
    add_crowd(server, ["Latecomer"])
    assert await ask() == (most, True)
    assert "player" not in ann.last(answer)[field][0]
    assert [await ask(page=page) for page in (1, 2, 3)] == [(most, True), (1, False), (0, False)]
    assert await ann.ask(question, page=0) == "bad_message"
