"""The rules of Clues."""

import pytest
from msgspec.structs import replace

from gamenight_protocol.messages import State
from gamenight_server.games import BotTurn, Illegal
from gamenight_server.games.clues import Clues
from gamenight_server.games.clues.spec import DEFER, STOP, Action, Options
from gamenight_server.games.steps import deal
from gamenight_server.packs import standard_items
from tests.support import party_play as play

RULES = Clues()
PACK = standard_items(RULES)
RED, BLUE, NEUTRAL, TRAP = 0, 9, 17, 24


def dealt(seats):
    return deal(RULES, Options(), seats, play.seed_of(seats), 0, PACK[:25])


def teams(seats=6):
    """Even seats are red, and seats 0 and 1 are the captains."""
    owners = ("red",) * 9 + ("blue",) * 8 + ("neutral",) * 7 + ("trap",)
    sides = (("red", "blue") * seats)[:seats]
    return replace(dealt(seats), owners=owners, teams=sides, captains=(0, 1))


def move(state, seat, action):
    return RULES.apply(state, seat, RULES.open_move(RULES.view(state, seat), action))


def clued(number=1, clue="hint"):
    return move(RULES.time_up(teams()), 0, Action("clue", clue=clue, number=number))


def guessed(state, *words):
    for word in words:
        state = move(move(state, 2, Action("point", word)), 4, Action("guess", word))
    return state


def test_the_pack_has_600_different_short_words():
    assert len(set(PACK)) == len(PACK) >= 600
    assert all(word.isalpha() and len(word) <= 12 for (word,) in PACK)


def test_only_captains_see_the_owners_and_only_once_the_teams_are_settled():
    assert not any(RULES.view(teams(), 0).owners)
    seen = [any(RULES.view(clued(), viewer).owners) for viewer in (0, 1, 2, None)]
    assert seen == [True, True, False, False]
    with pytest.raises(Illegal, match="settled"):
        move(clued(), 2, Action("captain"))


@pytest.mark.parametrize("seats", [4, 5, 7])
def test_every_swap_leaves_even_teams_with_a_captain_each(seats):
    for seat in range(seats):
        for swap in RULES.view(teams(seats), seat).swaps():
            state = move(teams(seats), seat, swap)
            assert abs(len(state.members("red")) - len(state.members("blue"))) == seats % 2
            assert [state.teams[captain] for captain in state.captains] == ["red", "blue"]
            assert (state.teams, state.captains) != (teams(seats).teams, (0, 1))


@pytest.mark.parametrize("clue", ["Apple", "apples", "ápple!", "red-apple", "two words", "", "?"])
def test_a_clue_is_one_word_that_is_not_on_the_board(clue):
    with pytest.raises(Illegal):
        clued(clue=clue)


def test_a_team_guesses_up_to_one_more_than_the_number_and_a_wrong_guess_ends_the_turn():
    turns = [guessed(clued(), *words).team for words in ([RED], [RED, 1], [BLUE], [NEUTRAL])]
    assert turns == ["red", "blue", "blue", "blue"]


def test_the_trap_loses_and_the_last_word_wins():
    assert list(RULES.result(guessed(clued(), TRAP)).outcomes) == ["loss", "win"] * 3
    won = guessed(clued(9), *range(9))
    assert list(RULES.result_without(won, [4]).places) == [1, 2, 1, 2, 2, 2]


@pytest.mark.parametrize(
    ("seat", "action"),
    [(0, Action("point", 0)), (3, Action("point", 0)), (2, Action("guess", 0)), (2, STOP)],
)
def test_only_the_guessers_point_and_a_guess_needs_a_pointer(seat, action):
    with pytest.raises(Illegal):
        move(clued(), seat, action)


def test_a_bot_leaves_the_guess_to_a_person():
    view = RULES.view(clued(), 2)
    turn = BotTurn(Options(), 2, view, RULES.legal_actions(view), play.seed_of(0), level="hard")
    assert RULES.choose_for_bot(turn) == DEFER
    state = RULES.apply(clued(), 2, DEFER)
    assert RULES.to_act(guessed(state, RED)) == (4,)
    assert RULES.to_act(RULES.withdraw(state, 4)) == (2,)


def test_a_bot_captain_has_a_clue_even_if_the_words_begin_alike():
    alike = replace(RULES.time_up(teams()), words=tuple(f"water{n}" for n in range(25)))
    assert RULES.legal_actions(RULES.view(alike, 0))[0].clue == "starts-w"


def test_a_captain_who_leaves_is_replaced_and_a_team_of_one_loses():
    state = RULES.withdraw(RULES.time_up(teams()), 0)
    assert RULES.to_act(state) == (2,)
    assert not any(RULES.view(state, 0).owners)
    assert RULES.withdraw(state, 4).winner == "blue"


def test_a_match_that_nobody_plays_is_drawn():
    state = teams()
    for _ in range(5):
        state = RULES.time_up(state)
    assert (RULES.deadline(state), set(RULES.result(state).outcomes)) == (None, {"draw"})


@pytest.mark.parametrize("seats", [4, 7, 20])
@pytest.mark.parametrize(("bots", "leaving"), [(False, 0), (True, 0), (False, 0.2)])
def test_matches_end_with_sound_scenes_and_no_leak(seats, bots, leaving):
    states = play.states_of_a_match(RULES, dealt(seats), seats, seats, bots=bots, leaving=leaving)
    play.check_scenes_and_secrets(RULES, states, seats)


@pytest.mark.parametrize("seats", [4, 20])
def test_a_match_is_played_through_a_crash(seats):
    result = play.result_through_a_crash(play.seated("clues", seats), crash_at_step=seats + 1)
    assert (result.aborted, sum(result.teams)) == (None, seats // 2)


def test_a_muted_captains_clue_is_struck_out():
    guests = play.seated("clues", 4)
    guests.wait(45)
    name = next(name for name in guests.lines if guests[name].last(State).legal)
    guests[name].move({"move": "clue", "clue": "rudeness", "number": 2})
    assert all("RUDENESS" in repr(guest.last(State)) for guest in guests)
    guests.order("mute", name)
    assert not any("RUDENESS" in repr(guest.last(State)).upper() for guest in guests)
