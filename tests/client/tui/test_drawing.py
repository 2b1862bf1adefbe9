"""Every picture fits the space that it is given, and needs no colour to be read."""

import pytest

from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, Space
from gamenight_client.tui.drawing.scene import draw_scene
from gamenight_server.games import Card, Cards, Cell, Grid, Group, Scene
from tests.support.scenes import Table
from tests.support.screens import playing

WIDE = [f"{'李小龍😀' * 5}{seat}" for seat in range(8)]
BOARD = (51, 19)  # what an 80x24 terminal leaves for it


def text_of(scene, size=BOARD, colour=True):
    picture = draw_scene(scene, Space(*size, colour), best_score=0)
    assert 0 < len(picture.lines) <= size[1]
    assert max(line.cell_length for line in picture.lines) <= size[0]
    assert all(line.cell_length <= ASIDE_COLUMNS for line in picture.aside)
    return "\n".join(line.plain for line in picture.lines)


@pytest.mark.parametrize("colour", [True, False])
@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("simple21", 8, {}),
        ("blackjack", 7, {}),
        ("connect4", 2, {}),
        ("tictactoe", 2, {}),
        ("liars-dice", 6, {}),
        ("spoof", 6, {}),
        *(("2048", 8, {"size": size, "move_limit": 1}) for size in (3, 5, 6, 8)),
    ],
)
def test_a_full_table_with_wide_names_fits_80_by_24(game, seats, options, colour):
    table = Table(game, seats, names=WIDE, **options)
    while table.match.to_act:
        for viewer in (0, None) if len(table.match.moves) % 5 == 0 else ():
            assert text_of(table.seen_by(viewer).scene, colour=colour).strip()
        table.play(table.now.state.legal[0])
    assert text_of(table.seen_by(0).scene, colour=colour).strip()


@pytest.mark.parametrize(("size", "space"), [(4, BOARD), (8, (130, 40))])
def test_every_board_of_a_race_is_shown_at_its_end(size, space):
    table = Table("2048", 8, size=size, move_limit=1)
    while table.match.to_act:
        table.play(table.now.state.legal[0])
    drawn = text_of(table.seen_by(None).scene, space)
    assert all(f"{name}: " in drawn for name in table.match.setup.players)


@pytest.mark.parametrize("colour", [True, False])
@pytest.mark.parametrize(("look", "side", "boards"), [("discs", 8, 1), ("marks", 10, 2)])
def test_larger_boards_shrink_and_keep_every_piece_and_coordinate(look, side, boards, colour):
    rows = [[Cell(colour="red" if row == n else None) for n in range(side)] for row in range(side)]
    drawn = text_of(Scene([Group("Sea", [Grid(rows, look)])] * boards), colour=colour)
    assert drawn.count("●") == side * boards
    assert drawn.count("h") == drawn.count("8 ") == boards


@pytest.mark.parametrize("count", range(1, 27, 2))
def test_no_card_of_a_long_hand_is_lost(count):
    hand = [Card(rank, suit) for suit in ("spades", "clubs") for rank in "A23456789TJQK"][:count]
    drawn = text_of(Scene([Group("Ann", [Cards(hand)])]))
    assert all(card.rank + ("♠" if card.suit == "spades" else "♣") in drawn for card in hand)


def test_a_hand_of_thirteen_stays_cards_and_long_ranks_stay_whole():
    own = Group("Ann", [Cards([Card(rank, "clubs") for rank in "A23456789TJQK"])], prominent=True)
    drawn = text_of(Scene([own, *[Group("Bob", [Cards([Card()] * 13)])] * 3]), colour=False)
    assert (drawn.count("╭"), drawn.count("× 13")) == (13 + 3, 3)
    uno = [Card(rank, colour="green") for rank in ("Draw Two", "Draw Four")] * 2
    assert text_of(Scene([Cards(uno)])).count("Draw Four▲") >= 2


def test_2048_tiles_have_their_colours_and_every_digit():
    tiles = [Cell(str(2**rank), rank=rank) for rank in (1, 6, 11, 17)]
    lines = draw_scene(Scene([Grid([tiles], "tiles")]), Space(*BOARD)).lines
    line = next(line for line in lines if "64" in line.plain)
    paints = {line.plain[span.start : span.end].strip(): span.style[-6:] for span in line.spans}
    del paints[""]
    assert paints == {"2": "eee4da", "64": "f65e3b", "2048": "edc22e", "131072": "3c3a32"}


async def test_the_table_follows_the_size_of_the_terminal_and_the_theme_can_be_swapped(server):
    async with playing(server, game="simple21", solo=True, bots=7) as ann:
        await ann.sees("Your turn", "hidden")
        small = ann.text.count("░")
        await ann.pilot.resize_terminal(140, 50)
        await ann.until(lambda: ann.text.count("░") > small)
        await ann.pilot.resize_terminal(12, 5)
        await ann.pilot.pause(0.05)
        await ann.pilot.resize_terminal(80, 24)
        await ann.until(lambda: ann.text.count("░") == small and "Q quit" in ann.lines[-1])
        dark = ann.app.current_theme.dark
        await ann.press("ctrl+t")
        assert ann.app.current_theme.dark != dark
