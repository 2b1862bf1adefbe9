from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight_protocol.codec import encode
from gamenight_protocol.scenes.scene import Cell, Dice, Die, Grid, leaves, pieces
from gamenight_server.games.derived_scene import derived_scene
from gamenight_server.games.facts import Facts


def derived(view, legal=()):
    return derived_scene(view, Facts(seat=0, names=["Ann", "Bob", "Cy"], to_act=[0], legal=legal))


def test_a_board_is_drawn_as_one_and_its_moves_lie_on_it():
    move = {"row": 0, "column": 1}
    for board in (["X", ".", "O", "X"], [["X", None], ["O", "X"]], ["X.", "OX"]):
        assert derived({"board": board}, [move]).table == [
            Grid([[Cell("X"), Cell(action=move)], [Cell("O"), Cell("X")]])
        ]


def test_squares_may_count_from_one_and_zero_may_be_blank():
    scene = derived({"board": [1, 0, 0, 0]}, [{"cell": n} for n in (2, 3, 4)])
    assert pieces(scene.table[0]) == [Cell("1"), *(Cell(action={"cell": n}) for n in (2, 3, 4))]


def test_columns_become_a_grid_for_discs_and_directions_get_their_keys():
    grid = derived({"columns": [[0, 1], [], []]}, [{"column": 1}, {"column": 2}]).table[0]
    assert (grid.drop, [row[0].colour for row in grid.rows]) == (True, ["black", "red"])
    assert [cell.action for cell in grid.rows[1]] == [None, {"column": 1}, {"column": 2}]
    scene = derived({"board": [[2, 0], [4, 0]]}, [{"move": "right"}])
    assert [(each.keys[1], each.action) for each in scene.choices][2:] == [
        ("s", None),
        ("d", {"move": "right"}),
    ]


def test_a_list_that_happens_to_be_as_long_as_the_table_credits_nobody_wrongly():
    offers = [{"seat": 2, "count": 1}] * 3
    assert derived({"offers": offers}).status[0].startswith("Offers: (seat Cy, count 1), ")


def test_moves_that_do_not_name_blank_cells_are_kept_off_the_board():
    scene = derived({"board": ["X", ".", ".", "X"]}, [{"cell": n} for n in (2, 3, 4)])
    assert not any(cell.action for cell in pieces(scene.table[0]))
    assert [choice.fields for choice in scene.choices] == [{"cell": n} for n in (2, 3, 4)]


def test_seats_get_their_names_and_dice_their_faces():
    scene = derived({"bidder": 2, "your_dice": [1, 6, 6], "dice_left": [3, 5, 4], "bid": None})
    assert scene.status == ["Bidder: Cy", "Your dice: 1, 6, 6", "Dice left: Ann 3, Bob 5, Cy 4"]
    assert Dice([Die(1), Die(6), Die(6)]) in leaves(scene)


def test_ninety_bids_are_picked_field_by_field_and_a_truth_reads_as_a_word():
    bids = [{"count": count, "face": face} for count in range(1, 16) for face in range(1, 7)]
    call, *others = derived({}, [{"call_liar": True}, *bids]).choices
    assert (call.label, call.fields) == ("Call liar", {})
    assert [choice.fields for choice in others] == bids


WORDS = st.sampled_from(
    ["board", "columns", "up", "dice", "row", "column", "seat", "", " ", "_", "a b", "A", "a"]
)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats(0, 1) | WORDS | st.text(max_size=99),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200)
@given(DATA, st.lists(DATA.filter(lambda each: each is not None), max_size=8, unique_by=repr))
def test_any_view_and_any_moves_give_a_scene_that_offers_them_all(view, legal):
    scene = derived(view, legal)
    offers = [*scene.choices, *(piece for node in leaves(scene) for piece in pieces(node))]
    assert {encode(each.action) for each in offers} - {encode(None)} == set(map(encode, legal))
