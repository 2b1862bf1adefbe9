"""The rounds of a tournament that is too large for one message."""

import asyncio

import pytest

from gamenight_client import Client
from gamenight_protocol.codec import encode
from gamenight_protocol.limits import MAX_ENTRANTS
from gamenight_protocol.messages import Tournament
from gamenight_server.core.evening import abridging
from gamenight_server.core.evening.director import Director
from gamenight_server.core.world.journal import StoredEntrant
from gamenight_server.net.writer import MAX_UNSENT_BYTES
from tests.support.party import Party


@pytest.fixture
def party(monkeypatch):
    """A round robin of six, whose message has space for one past round."""
    monkeypatch.setattr(abridging, "MAX_PAST_ROUNDS_BYTES", 300)
    party = Party("Ann", "Bob", "Cy", "Dee", "Eve", "Flo")
    party.start("round_robin")
    return party


def sizes(party, **fields):
    assert party.tell("Ann", "get_tournament", **fields) == "ok"
    return [len(round) for round in party["Ann"].heard[-2].rounds]


def test_the_oldest_rounds_make_way_for_the_one_that_is_asked_for(party):
    for _ in range(3):
        party.play_round()
    assert sizes(party) == [0, 0, 3, 3]
    assert sizes(party, round=1) == [3, 0, 0, 3]
    party.crash()
    assert sizes(party, round=2) == [0, 3, 0, 3]
    party.play_out()
    assert sizes(party) == [0, 0, 0, 3, 3]
    assert sizes(party, round=1) == [3, 0, 0, 0, 3]
    assert party.places()[0] == (1, "Ann", 10)


@pytest.mark.parametrize("round", [-1, 0, 2])
def test_a_round_that_has_not_been_paired_is_refused(party, round):
    assert party.tell("Ann", "get_tournament", round=round) == "no_such_round"
    assert f"no round {round}. It has paired 1 round," in party["Ann"].heard[-1].message


def test_an_archive_that_lost_rounds_is_served_and_says_which_are_gone(party, monkeypatch):
    describe = Director.describe
    with monkeypatch.context() as older:
        older.setattr(Director, "describe", lambda self: abridging.abridged(describe(self)))
        party.play_out()
    assert sizes(party) == sizes(party, round=4) == [0, 0, 0, 3, 3]
    assert party.tell("Ann", "get_tournament", round=1) == "no_such_round"
    assert "did not keep round 1" in party["Ann"].heard[-1].message


def test_a_follower_who_asks_for_a_round_still_hears_of_a_change_in_the_same_flush(party):
    party["Bob"].say("get_tournament", tournament=party.id)
    party["Bob"].say("get_tournament", tournament=party.id, round=1)
    party.tell("Ann", "pause")
    party.wait()
    assert party["Bob"].last(Tournament).paused


async def test_every_round_of_the_largest_round_robin_can_be_fetched(server, wire):
    organiser, id = await wire("Organiser"), 1
    await organiser.do("create_tournament", game="connect4", format="round_robin")
    # Entrants who have left forfeit at once, which spares the test 32,640 matches.
    server.hub.evening.tournaments.open[id].stored.entrants.extend(
        StoredEntrant(1000 + n, f"{n:03} {'李' * 20}", left=True) for n in range(MAX_ENTRANTS)
    )
    await organiser.do("start_tournament", tournament=id)
    await organiser.socket.close()

    async def check(*numbers):
        async with Client(server.address, name="Visitor", bot=True) as visitor:
            answers = await asyncio.gather(*(visitor.tournament(id, round=n) for n in numbers))
        for number, answer in zip(numbers, answers, strict=True):
            assert len(answer.rounds[number - 1]) == MAX_ENTRANTS // 2
            assert len(encode(answer)) < MAX_UNSENT_BYTES
        return answers[0]

    while len(server.hub.evening.tournaments.open[id].tournament.rounds) < 100:
        await server.advance(0)
    assert (await check(1, 2, 50)).phase == "playing"
    await server.restart()
    assert (await check(1, 2, 50)).phase == "playing"
    while server.hub.evening.tournaments.open:
        await server.advance(0)
    await server.restart()
    assert (await check(1, 2, 128, 255)).phase == "finished"
