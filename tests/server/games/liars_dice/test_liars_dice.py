import pytest
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.terms import LEVELS
from gamenight_server.games import BotTurn
from gamenight_server.games.liars_dice import Action, LiarsDice
from gamenight_server.games.liars_dice.spec import CALL
from tests.support.party_play import scene_of, states_of_a_match
from tests.support.rules import example, legal, play, seed, start

DICE = LiarsDice()


def bid(count, face):
    return Action("bid", count, face)


def holding(*cups):
    return replace(start(DICE, len(cups)), cups=cups)


def bot_move(state, level, luck=0):
    view = DICE.view(state, state.turn)
    options, actions = DICE.spec.options(), DICE.legal_actions(view)
    return DICE.choose_for_bot(BotTurn(options, state.turn, view, actions, seed(luck), level=level))


def test_a_bid_must_be_higher_than_the_last_and_only_a_bid_can_be_called():
    state = holding((1,), (2,))
    assert legal(DICE, state) == [bid(count, face) for count in (1, 2) for face in range(1, 7)]
    higher = [bid(1, 6), *(bid(2, face) for face in range(1, 7))]
    assert legal(DICE, play(DICE, state, bid(1, 5))) == [CALL, *higher]
    assert legal(DICE, play(DICE, state, bid(2, 6))) == [CALL]


def test_whoever_was_wrong_loses_a_die_and_opens_the_next_round():
    state = holding((3, 3), (1, 3), (5, 6))
    for count, loser, dice_left in ((3, 1, (2, 1, 2)), (4, 0, (1, 2, 2))):
        after = DICE.time_up(play(DICE, state, bid(count, 3), CALL))
        view = DICE.view(after, None)
        assert (DICE.to_act(after), view.dice_left) == ((loser,), dice_left)
        assert (view.round, view.bids, view.your_dice) == (2, (), ())
        shown = view.last_showdown
        assert (shown.cups, shown.caller, shown.found, shown.loser) == (state.cups, 1, 3, loser)


def test_a_seat_without_dice_is_skipped_and_the_last_with_any_wins():
    state = DICE.time_up(play(DICE, holding((1,), (2,), (3, 4)), bid(1, 1), CALL))
    assert DICE.to_act(state) == (2,)
    state = play(DICE, replace(state, cups=((1,), (), (3, 4))), bid(1, 3), CALL)
    assert DICE.to_act(state) == ()
    assert DICE.result(state) == (["loss", "loss", "win"], (0, 0, 2))
    assert DICE.result(state).places == [2, 3, 1]


def test_leaving_voids_the_round_and_costs_nobody_else_a_die():
    view = DICE.view(DICE.withdraw(play(DICE, start(DICE, 3), bid(15, 6)), 2), 0)
    assert (view.bids, view.dice_left) == ((), (5, 5, 0))


def test_a_time_out_makes_the_move_that_is_likeliest_to_be_right():
    state = holding((1, 2, 3), (5, 5, 5))
    for last, move in ((bid(2, 4), bid(2, 5)), (bid(4, 4), CALL), (bid(6, 6), CALL)):
        assert DICE.move_on_timeout(DICE.view(play(DICE, state, last), 1)) == move


def test_the_cups_stay_lifted_before_the_next_round():
    state = play(DICE, holding((3, 3), (1, 3)), bid(2, 3), CALL)
    assert (DICE.to_act(state), DICE.deadline(state).seconds) == ((), 6)
    prompt, *cups = scene_of(DICE, state, 2, None).table
    assert prompt.caption.endswith("2 threes")
    assert prompt.text.startswith("That makes 3 threes, so Player 1")
    assert [[die.face for die in cup.nodes[0].dice] for cup in cups] == [[3, 3], [1, 3]]


def test_twin_matches_that_differ_only_in_what_is_hidden_send_the_same_bytes():
    differed = 0
    for step, state in enumerate(states_of_a_match(DICE, start(DICE, 3, dice=3), 3, 0)):
        for viewer in (None, step % 3):
            twin = DICE.redeal(state, viewer, seed(step))
            differed += twin.cups != state.cups
            one, other = (
                encode((DICE.view(each, viewer), scene_of(DICE, each, 3, viewer)))
                for each in (state, twin)
            )
            assert one == other
    assert differed > 20


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_opens_near_the_likely_count_and_has_no_choice_after_the_highest_bid(level):
    state = start(DICE, 6)
    assert {bot_move(state, level, luck).count for luck in range(8)} <= {4, 5, 6, 7}
    assert bot_move(play(DICE, state, bid(30, 6)), level) == CALL


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_bot_calls_a_wild_bid_and_not_one_that_its_own_cup_makes_true(level):
    state = holding((1, 2, 3, 4, 5), (2, 2, 3, 5, 6))
    assert bot_move(play(DICE, state, bid(6, 4)), level) == CALL
    assert bot_move(play(DICE, state, bid(1, 2)), level) != CALL


def test_the_example_plays_as_the_released_one_did_so_that_its_matches_still_replay():
    old, new = example("searched_dice"), example("liars_dice")
    for number in range(5):
        before, now = start(old, 3, number), start(new, 3, number)
        while to_act := old.to_act(before):
            assert new.to_act(now) == to_act
            assert encode(new.view(now, 1)) == encode(old.view(before, 1))
            moves = legal(old, before)
            assert encode(legal(new, now)) == encode(moves)
            place = seed(number).below(min(len(moves), 4), before.round, len(before.bids))
            before, now = play(old, before, moves[place]), play(new, now, legal(new, now)[place])
        assert encode([*new.result(now)]) == encode([*old.result(before)])
        assert new.deadline(now) is None
        assert not new.result(now).places
