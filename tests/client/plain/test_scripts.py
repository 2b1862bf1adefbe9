"""Piped lines answer prompts in order."""

import re
from pathlib import Path

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_server.plugins import load_games

EXAMPLE_GAME = Path(__file__).parents[3] / "examples" / "spoof.py"


async def test_three_scripts_wait_for_their_table_and_their_turns(terminal):
    names = ["Ann", "Bob", "Cy"]
    clients = [terminal(f"{name}\npass\nyes\npass\n", game="simple21", seats=3) for name in names]
    for client in clients:
        text = await client.finished()
        assert [text.count(f"{name} passes.") for name in names] == [2, 2, 2]
        assert "Wins after 2 matches" in text
        assert "resigned" not in text


async def test_at_the_end_of_input_the_player_withdraws_and_sees_the_result(terminal, connect):
    text = await terminal("Ann\n", game="connect4", bots=1).finished()
    assert "Ann resigned." in text
    assert "You lose. Manny (black) wins, because Ann resigned." in text
    assert not (await (await connect("Bob")).list_rooms()).rooms


async def test_nonsense_and_a_stray_ready_are_followed_by_the_same_question(terminal):
    text = await terminal("Ann\nready\nbanana\n\n  PaSS \n", game="simple21", solo=True).finished()
    assert text.count("Take or pass?") == 4
    assert "'banana' is not a move. Type take or pass." in text
    assert "resigned" not in text


async def test_a_bad_name_is_asked_for_again(terminal):
    text = await terminal(f"\x1b[2J\n{'x' * 25}\nAnn\nwho\n").finished()
    assert text.count("What is your name?") == 3
    assert "Here: Ann." in text
    assert "\x1b" not in text


async def test_declining_blackjacks_rules_deals_no_card(terminal):
    text = await terminal("Ann\n\nno\n", game="blackjack", solo=True).finished()
    assert "The rules of Blackjack" in text
    assert text.count("Do you accept these rules?") == 2
    assert "Dealer" not in text


async def test_the_rules_are_accepted_once_for_all_rematches(terminal):
    script = "Ann\nyes\nresign\nyes\n"
    text = await terminal(script, game="blackjack").finished()
    assert text.count("Do you accept") == 1
    assert text.count("Blackjack, with Ann.") == 2


async def test_two_people_play_connect_4_at_one_keyboard(terminal):
    script = "Ann\nBob\n1\n2\n3 1\n5 1\n2\n1\n2\n1\nyes\n"
    text = await terminal(script, game="connect4", solo=True, people=2).finished()
    assert "A chip in column 1 would land in row 5, not row 3." in text
    first, rematch = text.split("Ann (red) wins with 4 chips in column 1.")
    assert re.findall(r"(\w+), your turn", first)[:3] == ["Ann", "Bob", "Ann"]
    assert re.findall(r"(\w+), your turn", rematch) == ["Bob"]


async def test_a_line_of_2048_keys_is_played_in_order(terminal, start_server):
    async def boards(moves):
        seeded = await start_server(seed=7)
        client = terminal(f"Ann\n{moves}\n", to=seeded, game="2048", solo=True, seeded=True)
        return re.findall(r"^(?:Up|Down|Left|Right)[,.].*", await client.finished(), re.M)

    at_once = await boards("wasdwasd")
    assert len(at_once) >= 6
    assert at_once == await boards("\n".join(["up", "LEFT", "s", "r"] * 2))


async def test_enter_starts_a_new_2048_after_asking(terminal):
    text = await terminal("Ann\n\nno\n\nyes\n", game="2048", solo=True).finished()
    assert text.count("Start again?") == 2
    assert text.count("2048, with Ann.") == 2


async def test_creating_a_room_asks_for_each_setting(terminal):
    script = "Ann\ncreate\n2048\n99\n5\nhard\n\n2\n1\neasy\n30\n"
    text = await terminal(script).finished()
    assert "Size must be a whole number from 3 to 8" in text
    assert "2048 (size 5, spawn hard), 30 seconds a turn." in text
    assert "Manny (easy bot)" in text


async def test_bots_come_and_go_on_command(terminal):
    script = "Ann\ncreate simple21 timer=0\nbot hard\nadd bot\nremove bot\nwho\nready\npass\n"
    text = await terminal(script).finished()
    assert "Manny (hard bot)" in text
    assert "Moe is removed." in text
    assert "Simple 21, with Ann and Manny." in text


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("join XXXX", "XXXX"),
        ("play chess", "'chess' is not a game here"),
        ("play 2048 size=2", "from 3 to 8"),
        ("play 2048 colour=red", "There are: size"),
        ("create 2048 bots=" + "9" * 30, "takes a whole number"),
        ("play 2048 level=silly", "easy, normal or hard"),
        ("resign", "no game or command here"),
        ("st", "No standings yet"),
        ("w", "Do you mean watch or who?"),
        ("rules con", "Option first: "),
        ("say " + "x" * 600, "1 to 500 characters"),
    ],
)
async def test_the_lobby_answers_and_goes_on(terminal, line, answer):
    text = await terminal(f"Ann\n{line}\nwho\n").finished()
    assert answer in text.split(line[:20], 1)[1]
    assert "Here: Ann." in text


async def test_a_room_that_does_not_exist_is_an_error(terminal):
    with pytest.raises(GamenightError, match="XXXX"):
        await terminal("", name="Ann", room="XXXX").task


async def test_a_plug_in_is_played_by_its_scene(terminal, start_server):
    host = await start_server(games=load_games([EXAMPLE_GAME]))
    text = await terminal("Ann\n99\nguess\n1\n", to=host, game="spoof", solo=True).finished()
    assert "The guess must be 0 to 6, not 99." in text
    assert re.search(r"(?s)Which guess, 0 to 6\?.*Ann guesses 1.*coins in all", text)


async def test_the_questions_about_a_new_room_can_be_explained_and_left(terminal):
    text = await terminal("Ann\ncreate\n2048\nHelp\ncancel\nlist\ncreate\nquit\nwho\n").finished()
    assert re.search(r"(?s)cancel to go back.*Size: .*Cancelled.*No room is open", text)
    assert text.endswith("> quit\nGoodbye.\n")


async def test_a_table_of_your_own_is_asked_for_bots_that_fit(terminal):
    text = await terminal("Ann\ncreate\nsimple21\n0\n8\n1\n\n", solo=True).finished()
    assert re.search(r"(?s)at least 1 bot.*1 to 7.*Simple 21, with Ann and Manny", text)


async def test_a_loss_is_not_also_told_by_name(terminal, start_server):
    seeded = await start_server(seed=5)
    flags = {"game": "blackjack", "solo": True, "seeded": True}
    text = await terminal("Ann\nyes\nstand\n", to=seeded, **flags).finished()
    assert "You lose. The dealer's 21 beats 9." in text
