"""Packs as people save them, and which games they are offered to."""

from dataclasses import replace
from pathlib import Path

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_server.core.world.game import Game
from gamenight_server.games import Illegal, PackFormat
from gamenight_server.packs import add_packs, with_standard_pack
from gamenight_server.plugins import load_games
from tests.support.records import run_command
from tests.support.rules import REPOSITORY, example, example_with

HERD = example("herd")


class Asking(type(HERD)):
    spec = replace(HERD.spec, name="asking")
    pack_format = PackFormat(
        standard=Path("unused"), columns=("question", "answer", "wrong1"), optional=("wrong1",)
    )

    def check_item(self, item):
        if item[1] == item[2]:
            raise Illegal("The answer is also wrong.")


GAMES = [with_standard_pack(Game(HERD)), Game(Asking())]
CLEAN = 'question,answer,wrong1\n"Red, or blue?",Café,No\nWhy?,So,\n'
QUESTIONS = [("Red, or blue?", "Café", "No"), ("Why?", "So", "")]
PROMPTS = [("Red, or blue?",), ('Say "café"',), ("Why?",)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="mine.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        games = add_packs(GAMES, [tmp_path / name], print)
        return {game.name: game.packs["mine"] for game in games if "mine" in game.packs}

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "question;answer;wrong1\nRed, or blue?;Café;No\nWhy?;So",
        "question\tanswer\twrong1\nRed, or blue?\tCafé\tNo\nWhy?\tSo\t\t\n",
        "sep=|\nquestion|answer|wrong1\nRed, or blue?|Café|No\nWhy?|So|",
        f'Our "best quiz,,\nQuestion,,\n,,\n\n{CLEAN},,\n\n',
        'Wrong 1,Notes, ANSWER ,Question\nNo,x,Café,"Red,\r\nor blue?"\n,,So,Why?\n,a note,,',
        f"{CLEAN}WHY?,so,\n{CLEAN}",
        CLEAN.replace("Why", " W\x1b\u202ehy"),
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == read(content, "mine.txt") == {"asking": QUESTIONS}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.txt", '\ufeff# A title\r\nRed, or blue?\r\n\r\n Say "café" \r\nWhy?\r\nwhy?'),
        ("mine.csv", '"Red, or blue?",\n,\n"Say ""café""",\nWhy?,\n'),
        ("mine.csv", 'sep=;\nRed, or blue?\n"Say ""café"""\nWhy?\n'),
    ],
)
def test_a_list_reads_the_same_from_an_editor_and_a_spreadsheet(read, name, content):
    assert read(content, name) == {"herd": PROMPTS}


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (CLEAN.encode("cp1252"), "mine.csv", "Line 2: It is not UTF-8 text. Save it as"),
        (CLEAN.encode("utf-16"), "mine.txt", "Line 1: It is not UTF-8"),
        ("Why?".encode("utf-16-le"), "mine.txt", "Line 1: It is not UTF-8"),
        (b"PK\3\4", "mine.XLSX", "A .xlsx file is not plain text"),
        (CLEAN.replace("answer", "anser"), "mine.csv", "Line 1: The header has no column `answer`"),
        (
            CLEAN.replace("wrong1", "Answer"),
            "mine.csv",
            "Line 1: The header has the column `answer` twice",
        ),
        (CLEAN.partition("\n")[2], "mine.csv", "no header that names the columns"),
        (CLEAN.replace('"', ""), "mine.csv", "Line 2: It has more cells than the header"),
        (f'{CLEAN}"Who?,Me\nWhat?,It', "mine.csv", "Line 4: A text that begins with a double"),
        (f'{CLEAN}"Two\nlines",a\nWho?,,Me', "mine.csv", "Line 6: The column `answer` is empty"),
        (f"{CLEAN}Who?,Me,Me", "mine.csv", "Line 4: The answer is also wrong."),
        (f"a\n{'b' * 201}", "mine.txt", "Line 2: It has 201 characters, and the limit is 200"),
        ("\n".join(map(str, range(6000))), "mine.txt", "Line 5001: A pack can have 5,000 items"),
        ("x" * 2**22 + "x", "mine.txt", "over 4 MiB, the limit for a pack"),
        ("\n", "mine.txt", "It has 0 different items"),
        ("Why?", "Standard.txt", "already has a pack called Standard"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_pack_that_suits_no_game_fails_with_the_line_and_the_cause(read, content, name, cause):
    with pytest.raises(GamenightError) as failure:
        read(content, name)
    assert cause in str(failure.value)


def test_check_says_which_games_a_pack_is_for(tmp_path):
    (file := tmp_path / "office.txt").write_text("Name a desk.\nName a chair.\n")
    code, said = run_command("check", file, "--plugin", REPOSITORY / "examples" / "herd.py")
    assert code == 0
    assert "herd (2 items)" in said
    assert "Last:  Name a chair." in said
    assert "cannot be read" in run_command("check", tmp_path / "absent.csv")[1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('pack: str = "standard"', "", "its options need `pack: str"),
        ("def add_items", "def add", "needs the method `add_items`"),
        ("herd.txt", "gone.txt", "gone.txt cannot be used. It cannot be read"),
    ],
)
def test_a_plug_in_is_told_what_its_pack_format_lacks(tmp_path, old, new, cause):
    with pytest.raises(GamenightError, match=cause):
        load_games([example_with(tmp_path, "herd", old, new)])
