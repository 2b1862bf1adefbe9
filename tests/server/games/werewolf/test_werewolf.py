"""Werewolf's rules, and that nothing gives a role away."""

import pytest
from msgspec.structs import replace

from gamenight_protocol.messages import State
from gamenight_server.core.world.game import Game
from gamenight_server.games import Illegal
from gamenight_server.games.werewolf import Werewolf
from gamenight_server.games.werewolf.rules import cast
from gamenight_server.games.werewolf.spec import Action, Options
from tests.support import party_play as play

RULES = Werewolf()
ROLES = ("wolf", "wolf", "seer", "doctor", "villager", "villager", "villager", "villager")


def deal(seats=8, number=0):
    return RULES.start(Options(), seats, play.seed_of(number), 0)


def night():
    return RULES.time_up(replace(deal(), roles=ROLES))


def after(state, move, targets):
    for seat, target in targets.items():
        state = RULES.apply(state, seat, Action(move, target))
    return state


def dawn(picks):
    return RULES.time_up(after(night(), "pick", picks))


def day():
    return RULES.time_up(dawn({0: 7}))


@pytest.mark.parametrize(("seats", "wolves", "doctors"), [(5, 1, 0), (7, 2, 1), (24, 6, 1)])
def test_about_a_quarter_are_wolves(seats, wolves, doctors):
    assert [cast(seats).count(role) for role in ("wolf", "doctor", "seer")] == [wolves, doctors, 1]


def test_the_wolves_kill_unless_the_doctor_guards_and_the_seer_learns_at_dawn():
    assert RULES.view(dawn({0: 4, 1: 4, 3: 5}), None).roles[4] == "villager"
    assert all(dawn({0: 4, 3: 4}).alive)
    assert RULES.view(after(night(), "pick", {2: 0}), 2).visions == ()
    assert RULES.view(dawn({0: 4, 2: 0}), 2).visions == ((0, True),)


def test_wolves_who_are_away_or_pick_each_other_still_kill_a_villager():
    for picks in ({}, {0: 1, 1: 0}):
        assert ROLES[dawn(picks).victim] != "wolf"


def test_a_vote_can_be_changed_and_a_tie_puts_nobody_out():
    tied = after(day(), "vote", {2: 0, 3: 1})
    assert RULES.time_up(tied).victim is None
    change = RULES.open_move(RULES.view(tied, 3), Action("vote", 0))
    assert RULES.time_up(RULES.apply(tied, 3, change)).victim == 0
    assert RULES.time_up(after(day(), "vote", {2: 0, 3: None, 4: None})).victim is None


def test_the_last_vote_shortens_the_day_and_never_lengthens_it():
    state = after(day(), "vote", dict.fromkeys(range(1, 7), 0))
    assert RULES.deadline(RULES.apply_timed(state, 0, Action("vote", 1), 10)).seconds == 8
    assert RULES.deadline(RULES.apply_timed(state, 0, Action("vote", 1), 179)).seconds == 180


@pytest.mark.parametrize(("seat", "target"), [(7, 0), (0, 7), (0, 0), (0, -1), (0, 99)])
def test_only_the_living_vote_and_only_for_another_who_lives(seat, target):
    with pytest.raises(Illegal):
        RULES.open_move(RULES.view(day(), seat), Action("vote", target))


def test_the_dead_know_no_more_than_a_spectator():
    state = RULES.time_up(RULES.time_up(after(day(), "vote", {2: 0})))
    state = after(state, "pick", {1: 2})
    assert RULES.view(state, 0) == replace(RULES.view(state, None), seat=0, role="wolf")


def test_a_leavers_role_waits_for_the_dawn_and_they_lose():
    state = RULES.withdraw(RULES.withdraw(night(), 0), 1)
    assert RULES.deadline(state) == RULES.deadline(night())
    assert not any(RULES.view(state, None).roles)
    verdict = RULES.result_without(RULES.time_up(state), [0, 1, 2])
    assert list(verdict.outcomes) == ["loss"] * 3 + ["win"] * 5


def test_every_role_has_a_scene_of_one_shape_by_night_and_a_covered_secret_by_day():
    def shape(seat):
        scene = play.scene_of(RULES, night(), 8, seat)
        prompt, secret, players = scene.table
        picks = sum(bool(each.action) for each in players.answers)
        return prompt, secret.colour, picks, scene.banner, scene.choices, scene.aside

    assert all(shape(seat) == shape(0) for seat in range(8))
    assert play.scene_of(RULES, day(), 8, 0).table[1].text == "Your secret is covered."


def test_a_match_that_nobody_plays_is_drawn():
    state = deal(24)
    for _ in range(8):
        state = RULES.time_up(state)
    assert (RULES.deadline(state), set(RULES.result(state).outcomes)) == (None, {"draw"})


@pytest.mark.parametrize("seats", [5, 7, 24])
@pytest.mark.parametrize(("bots", "leaving"), [(False, 0), (True, 0), (False, 0.1)])
def test_matches_end_with_sound_scenes_and_no_leak(seats, bots, leaving):
    states = play.states_of_a_match(RULES, deal(seats), seats, seats, bots=bots, leaving=leaving)
    play.check_scenes_and_secrets(RULES, states, seats)


@pytest.mark.parametrize("seats", [5, 24])
def test_a_match_is_played_through_a_crash(seats):
    result = play.result_through_a_crash(play.seated("werewolf", seats), crash_at_step=9)
    assert (result.aborted, set(result.places), set(result.teams)) == (None, {1, 2}, {0, 1})


def heard_by_the_innocent(roles, picks):
    """All that a villager and a big screen get in a night, in which seat 1 resigns."""

    class Stacked(Werewolf):
        def start(self, options, seats, seed, round):
            return replace(super().start(options, seats, seed, round), roles=roles)

    guests = play.seated("werewolf", 8, games=[Game(Stacked())])
    by_seat = sorted(guests, key=lambda guest: guest.last(State).seat)
    listeners, heard = (by_seat[7], guests.big_screen()), []
    guests.wait(12)
    for second in range(17):
        if second in picks:
            by_seat[picks[second]].move({"move": "pick", "target": 6})
        if second == 9:
            assert by_seat[1].ask("resign", match=1) == "ok"
        guests.wait(1)
        heard.append([(each.bytes, list(each.heard)) for each in listeners])
    assert by_seat[7].last(State).banner.title == "Night falls"
    return heard


def test_twin_nights_send_the_same_bytes_at_the_same_moments():
    other_roles = (*ROLES[5::-1], *ROLES[6:])
    twin = heard_by_the_innocent(other_roles, {2: 5, 3: 4, 4: 5})
    assert heard_by_the_innocent(ROLES, {1: 0, 5: 2, 6: 3, 12: 0}) == twin


def test_the_night_does_not_end_early_even_where_idle_phases_are_hurried():
    guests = play.seated("werewolf", 5, bot_pace=0.1)
    guests.wait(1)
    for guest in guests:
        guest.move(guest.last(State).legal[0])
    guests.order("pause")
    guests.order("resume")
    guests.wait(20)
    assert guests.organiser.last(State).banner.title == "Night falls"
