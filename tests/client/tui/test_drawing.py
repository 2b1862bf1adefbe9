"""Every picture fits the space that it is given, and needs no colour to be read."""

import msgspec
import pytest
from textual.content import Content

from gamenight_client.tui.drawing import blackjack, cards, connect4, game2048, simple21
from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, Scene
from tests.support.screens import playing

WIDE = "李小龍😀" * 5
BOARD = (51, 19)  # what an 80x24 terminal leaves for it


async def states_of(connect, game, seats, **options):
    """A whole match, as seen by a player who never stops taking cards, and by a spectator."""
    players = [await connect(f"{WIDE}{seat}") for seat in range(seats)]
    onlooker, states = await connect("Onlooker"), []
    for player in players:
        room = await player.quick_match(game, seats=seats, options=options)
    await onlooker.watch(room.room)
    for player in players:
        await player.ready(entropy=False)
    while not any(player.state and player.state.result for player in players):
        await onlooker.list_rooms()
        states += filter(None, [players[0].state, onlooker.state])
        if mover := next((player for player in players if player.my_turn), None):
            await mover.act(mover.state.legal[0])
    for viewer in (players[0], onlooker):
        await viewer.list_rooms()
        states.append(viewer.state)
    return states


@pytest.mark.parametrize(
    ("drawing", "game", "seats", "options"),
    [
        (simple21, "simple21", 8, {}),
        (blackjack, "blackjack", 7, {}),
        (connect4, "connect4", 2, {}),
        *((game2048, "2048", 8, {"size": size, "move_limit": 1}) for size in (3, 5, 6, 8)),
    ],
)
async def test_a_full_table_with_wide_names_fits_80_by_24(connect, drawing, game, seats, options):
    states = await states_of(connect, game, seats, **options)
    for state in states[::5] + states[-2:]:
        for colour in (True, False):
            picture = drawing.draw(Scene(state, *BOARD, colour, cursor=0, best_score=0))
            assert 0 < len(picture.lines) <= BOARD[1]
            assert max(line.cell_length for line in picture.lines) <= BOARD[0]
            assert all(line.cell_length <= ASIDE_COLUMNS for line in picture.aside)


@pytest.mark.parametrize("count", range(1, 12))
def test_no_card_of_a_long_hand_is_lost(count):
    faces = [cards.Face(rank, "♠") for rank in "A23456789JQ"[:count]]
    hand = cards.Hand("Ann", faces, Content("total"))
    drawn = "".join(line.plain for line in cards.draw_hands([hand], Scene(None, *BOARD)))
    assert all(face.index in drawn for face in faces)


async def test_2048_tiles_have_their_colours_and_every_digit(connect):
    state = (await states_of(connect, "2048", 1, move_limit=1))[0]
    board = [[2, 64, 2048, 131072], *[[0] * 4] * 3]
    state = msgspec.structs.replace(state, view=state.view | {"board": board})
    line = next(line for line in game2048.draw(Scene(state, *BOARD)).lines if "64" in line.plain)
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
