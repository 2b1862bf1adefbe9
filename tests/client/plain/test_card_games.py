"""Hands, bets and a chessboard in the line client."""

from gamenight_server.plugins import load_games
from tests.support.rules import REPOSITORY


async def test_a_pick_is_shown_and_the_rest_of_the_pass_is_asked_for(terminal):
    ann = terminal(name="Ann", game="hearts", solo=True, seeded=True)
    first, *rest = (await ann.sees(r"as in (\w+) (\w+) (\w+)")).groups()
    ann.type(first)
    await ann.answers(r"Picked: the \w+ of \w+\. Which 2 more", " ".join(rest))
    await ann.sees("You pass the")


async def test_a_command_needs_no_slash_beside_a_bet(terminal):
    ann = terminal("rules\nbet\n250\n", name="Ann", game="casino-blackjack", solo=True)
    await ann.sees("(?s)> rules.*Chips, 10 to 1000.*Ann bets 250")


async def test_a_move_that_had_to_be_completed_is_made_only_if_agreed(terminal, start_server):
    server = await start_server(
        games=load_games([REPOSITORY / "examples" / "chess_game.py"]), data=None
    )
    script = "Bob\ne2 e4\nh7h6\ne4\nno\ne4\n\n"
    ann = terminal(script, to=server, name="Ann", game="chess", solo=True, people=2)
    await ann.sees(r"(?s)Do you mean e4 e5\?.*No move was made.*Do you mean.*Ann plays e5")
