import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.discovery import find_strategies
from gamenight_tools.arena.entrants import entrants_of
from tests.support.classroom import FIRST, hand_in

HELPER = "def total(hand): return sum(hand)"
HELPED = f"import helper\n{FIRST}"


def entered(*paths, house=False):
    entrants = entrants_of(find_strategies(paths).strategies, house=house)
    return [entrant.name for entrant in entrants]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"bob.py": FIRST, "Ann.PY": FIRST, "notes.txt": ""}, ["Ann", "bob"]),
        ({"Zoë M/bot.py": FIRST, "Ann/bot.py": FIRST, "x/cy.py": FIRST}, ["Ann", "cy", "Zoë M"]),
        ({"ann/Bot.py": FIRST, "bob/bot.py": FIRST}, ["ann", "bob"]),
        ({"ann/src/bot.py": FIRST, "bob/src/bot.py": FIRST}, ["ann", "bob"]),
        (
            {"a/ann/bot.py": FIRST, "a/bob/bot.py": FIRST, "b/cy/bot.py": FIRST},
            ["ann", "bob", "cy"],
        ),
        (
            dict.fromkeys(["ann/v1.py", "ann/v2.py", "bob/v1.py", "bob/v2.py"], FIRST),
            ["ann/v1", "ann/v2", "bob/v1", "bob/v2"],
        ),
        ({"ann.py": HELPED, "helper.py": HELPER}, ["ann"]),
        ({"ann.py": "import os, helper as h\ndef choose(state", "helper.py": HELPER}, ["ann"]),
        ({"ann.py": FIRST, "bob.py": "from ann import choose"}, ["ann", "bob"]),
        ({"ann.py": FIRST, "empty.py": "", "lone.py": HELPER}, ["ann", "empty", "lone"]),
        ({"ann.py": f"import random\n{FIRST}", "random.py": HELPER}, ["ann", "random"]),
        ({"x/ann.py": "from brain import choose", "x/brain.py": FIRST}, ["ann"]),
        ({"x/ann.py": FIRST, "x/try.py": "from ann import choose\nchoose(1)"}, ["ann"]),
        ({"x/ann.py": HELPER, "x/test_ann.py": "import ann", "x/__init__.py": ""}, ["ann"]),
        ({"x/ann.py": f"from lib.a import b\n{FIRST}", "x/lib/a.py": FIRST}, ["ann"]),
        ({"x/ann.py": FIRST, "x/old/sums.py": HELPER}, ["ann"]),
        ({"x/ann.py": b"\xef\xbb\xbfimport helper\r\n", "x/helper.py": HELPER}, ["ann"]),
        ({"x/ann.py": HELPED.encode("utf-16"), "x/helper.py": HELPER}, ["ann", "helper"]),
        (
            dict.fromkeys(
                ["ann.py", "._ann.py", "__MACOSX/a.py", "__pycache__/b.py", ".git/c.py"], FIRST
            )
            | {"env/pyvenv.cfg": "", "env/d.py": FIRST},
            ["ann"],
        ),
    ],
)
def test_strategies_are_told_from_the_rest_and_named(tmp_path, files, names):
    assert entered(hand_in(tmp_path, files)) == names


def test_what_may_have_been_meant_as_an_entry_is_listed_as_left_out(tmp_path):
    files = {"ann/bot.py": HELPED, "ann/helper.py": HELPER, "ann/spare.py": HELPER}
    hand_in(
        tmp_path, files | {"bob/bot.docx": "", "bob/img/a.png": "", "cy.ipynb": "", "README.md": ""}
    )
    left_out = find_strategies([tmp_path]).left_out
    assert left_out == [tmp_path / name for name in ("ann/spare.py", "bob", "cy.ipynb")]


def test_a_shells_star_gives_the_same_class_as_its_folder(tmp_path):
    files = {"ann/bot.py": FIRST, "ann/spare.py": HELPER, "bob/bot.py": FIRST, "cy.py": HELPED}
    hand_in(tmp_path, files | {"helper.py": HELPER, "__MACOSX/x.py": "", "README.md": ""})
    assert entered(*tmp_path.iterdir()) == entered(tmp_path) == ["ann", "bob", "cy"]


def test_a_file_that_is_reached_twice_enters_once(tmp_path):
    hand_in(tmp_path, {"ann.py": FIRST})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert entered(tmp_path, tmp_path / "ann.py", tmp_path) == ["ann"]


def test_no_two_names_look_alike_and_none_controls_a_terminal(tmp_path):
    hand_in(tmp_path, dict.fromkeys(["House Easy.py", "a\x1b[2Jb.py"], FIRST))
    names = ["a[2Jb", "house easy", "House Easy 2", "house hard", "house normal"]
    assert entered(tmp_path, house=True) == names


def test_a_path_that_is_not_there_is_named(tmp_path):
    with pytest.raises(GamenightError, match=r"no file or folder .*clas\."):
        find_strategies([tmp_path / "clas"])


def test_a_folder_that_is_plainly_no_class_is_refused(tmp_path):
    hand_in(tmp_path, {f"{number}.py": "" for number in range(3001)})
    with pytest.raises(GamenightError, match="more than 3,000"):
        find_strategies([tmp_path])
