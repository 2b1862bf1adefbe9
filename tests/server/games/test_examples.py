from msgspec.structs import replace

from tests.support.rules import example, legal, play, start

TIC_TAC_TOE, DICE = example("tictactoe"), example("liars_dice")
CALL = DICE.spec.action("call")


def marked(*squares):
    return play(TIC_TAC_TOE, start(TIC_TAC_TOE, 2), *map(TIC_TAC_TOE.spec.action, squares))


def bid(count, face):
    return DICE.spec.action("bid", count, face)


def holding(*cups):
    return replace(start(DICE, len(cups)), cups=cups)


def test_tic_tac_toe_has_its_well_known_numbers_of_positions():
    positions, newest = 0, [marked()]
    while newest:
        positions += len(newest)
        after = [
            play(TIC_TAC_TOE, board, mark)
            for board in newest
            if TIC_TAC_TOE.to_act(board)
            for mark in legal(TIC_TAC_TOE, board)
        ]
        newest = list({board.squares: board for board in after}.values())
    assert positions == 5478


def test_three_in_a_row_wins_and_a_full_board_without_is_a_draw():
    assert TIC_TAC_TOE.result(marked(0, 2, 1, 4, 8, 6)).outcomes == ["loss", "win"]
    assert TIC_TAC_TOE.result(marked(0, 1, 2, 4, 3, 5, 7, 6, 8)).outcomes == ["draw", "draw"]


def test_a_bid_must_be_higher_than_the_last_and_only_a_bid_can_be_called():
    state = holding((1,), (2,))
    assert legal(DICE, state) == [bid(count, face) for count in (1, 2) for face in range(1, 7)]
    higher = [bid(1, 6), *(bid(2, face) for face in range(1, 7))]
    assert legal(DICE, play(DICE, state, bid(1, 5))) == [CALL, *higher]
    assert legal(DICE, play(DICE, state, bid(2, 6))) == [CALL]


def test_whoever_was_wrong_loses_a_die_and_opens_the_next_round():
    state = holding((3, 3), (1, 3), (5, 6))
    for count, loser, dice_left in ((3, 1, (2, 1, 2)), (4, 0, (1, 2, 2))):
        after = play(DICE, state, bid(count, 3), CALL)
        view = DICE.view(after, None)
        assert (DICE.to_act(after), view.dice_left) == ((loser,), dice_left)
        assert (view.round, view.bids, view.your_dice) == (2, (), ())
        shown = view.last_showdown
        assert (shown.cups, shown.caller, shown.found, shown.loser) == (state.cups, 1, 3, loser)


def test_a_seat_without_dice_is_skipped_and_the_last_with_any_wins():
    state = play(DICE, holding((1,), (2,), (3, 4)), bid(1, 1), CALL)
    assert DICE.to_act(state) == (2,)
    state = play(DICE, replace(state, cups=((1,), (), (3, 4))), bid(1, 3), CALL)
    assert DICE.to_act(state) == ()
    assert DICE.result(state) == (["loss", "loss", "win"], [0, 0, 2])


def test_leaving_voids_the_round_and_costs_nobody_else_a_die():
    view = DICE.view(DICE.withdraw(play(DICE, start(DICE, 3), bid(15, 6)), 2), 0)
    assert (view.bids, view.dice_left) == ((), (5, 5, 0))
