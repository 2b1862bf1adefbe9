from tests.support.rules import example, legal, play, start

TIC_TAC_TOE = example("tictactoe")


def marked(*squares):
    return play(TIC_TAC_TOE, start(TIC_TAC_TOE, 2), *map(TIC_TAC_TOE.spec.action, squares))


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
