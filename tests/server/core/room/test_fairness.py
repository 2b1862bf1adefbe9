"""Resigning, quick matches and the queue are fair to everyone."""

from collections import Counter

import pytest

from gamenight_protocol.messages import State
from tests.support.guests import Guests
from tests.support.offline_server import OfflineServer


@pytest.mark.parametrize("way_out", ["resign", "leave"])
@pytest.mark.parametrize("game", ["simple21", "blackjack", "2048"])
def test_whoever_resigns_or_leaves_loses_and_the_others_are_ranked_without_them(game, way_out):
    outcomes = Counter()
    for seed in range(15):
        ann, bob = guests = Guests("Ann", "Bob", seed=seed)
        guests.sit_down("Ann", "Bob", game=game, **{"move_limit": 1} if game == "2048" else {})
        guests.begin("Ann", "Bob")
        ann.take(way_out)
        while not (state := bob.last(State)).result:
            bob.move(state.legal[-1])
        outcomes[tuple(state.result.outcomes)] += 1
    assert {first for first, _ in outcomes} == {"loss"}
    assert game == "blackjack" or outcomes == {("loss", "win"): 15}


def test_resigning_after_ones_play_is_over_changes_nothing():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob", game="simple21")
    guests.begin("Ann", "Bob")
    ann.move({"move": "pass"})
    ann.take("leave")
    while not bob.last(State).result:
        bob.move({"move": "take"})
    assert bob.last(State).result.outcomes == ["win", "loss"]


@pytest.mark.parametrize("odd", [{"size": 8}, {"timer": 5}])
def test_a_quick_match_has_the_usual_settings(odd):
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", game="2048", **odd)
    bob.submit("quick_match", game="2048")
    assert bob.main.room != ann.main.room


def test_whoever_comes_just_after_their_friends_joins_them_for_the_next_match():
    ann, bob, cy = guests = Guests("Ann", "Bob", "Cy")
    for guest in (ann, bob):
        guest.submit("quick_match", game="simple21")
        guest.take("ready")
    guests.wait(7)
    cy.submit("quick_match", game="simple21")
    assert (cy.main.room, cy.main.running, cy.main.role) == (ann.main.room, True, "seated")


def test_four_who_rotate_all_meet_and_share_the_first_move():
    guests = Guests("Ann", "Bob", "Cy", "Dee")
    guests.sit_down("Ann", "Bob", "Cy", "Dee")
    pairs, starts, played = set(), Counter(), Counter()
    for _ in range(12):
        names = [seat.name for seat in guests["Ann"].main.seats]
        state = guests.begin(*names)
        first = state.players[state.to_act[0]]
        guests[first].take("resign")
        pairs.add(frozenset(names))
        starts[first] += 1
        played.update(names)
        assert max(played.values()) - min(played[name] for name in guests.lines) <= 1
    assert len(pairs) == 6
    assert max(starts.values()) - min(starts[name] for name in guests.lines) <= 2


def test_someone_who_followed_an_invitation_can_just_watch():
    *_, cy = guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob", "Cy")
    cy.take("watch")
    guests.beat("Ann", "Bob")
    assert cy.main.role == "watching"


def test_no_code_is_offensive():
    world = OfflineServer().hub.world
    codes = {world.random_code(4) for _ in range(50_000)}
    assert len(codes) > 35_000
    assert not [code for code in codes if "KKK" in code or "FCK" in code or "CNT" in code]
