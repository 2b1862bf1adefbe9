import errno
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.entrants import entrants_of
from gamenight_tools.arena.submissions import originals, tree
from gamenight_tools.arena.submissions.discovery import find_submissions
from tests.support.classroom import FIRST, LAST, hand_in, notebook, zipped

HELPER = "def total(hand): return sum(hand)"
HELPED = f"import helper\n{FIRST}"


def entrants(*paths, house=False):
    found = entrants_of(find_submissions(paths).submissions, house=house)
    return {entrant.name: entrant for entrant in found}


def entered(*paths, house=False):
    return list(entrants(*paths, house=house))


@pytest.fixture(params=["folder", "zip", "zip of the folder"])
def a_class(request, tmp_path):
    """The same files must give the same class, however they come."""

    def read(files):
        if request.param == "folder":
            return entrants(hand_in(tmp_path, files))
        wrapper = "" if request.param == "zip" else "week 3/"
        archive = zipped({wrapper + name: content for name, content in files.items()})
        return entrants(hand_in(tmp_path, {"class.zip": archive}) / "class.zip")

    return read


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"bob.py": FIRST, "Ann.PY": FIRST, "notes.txt": ""}, ["Ann", "bob"]),
        ({"Zoe\u0308/a.py": FIRST, "Ann/src/b.py": FIRST, "Cy/c.pdf": ""}, ["Ann", "Cy", "Zoë"]),
        ({"ann/src/bot.py": FIRST, "bob/src/bot.py": FIRST}, ["ann", "bob"]),
        (dict.fromkeys(["a/ann/x.py", "a/bob/x.py", "b/cy/x.py"], FIRST), ["ann", "bob", "cy"]),
        (dict.fromkeys(["ann/v1.py", "ann/v2.py", "bob/v1.py"], FIRST), ["ann", "bob"]),
        (dict.fromkeys(["ann/src/x.py", "ann/old/x.py", "bob/hw3/x.py"], FIRST), ["ann", "bob"]),
        (dict.fromkeys(["ann/x_9_30_a.py", "ann/x_10_2_a.py", "bob/x.py"], FIRST), ["ann", "bob"]),
        ({"ann.py": HELPED, "helper.py": HELPER}, ["ann"]),
        ({"ann.py": "import os, helper as h\ndef choose(state", "helper.py": HELPER}, ["ann"]),
        ({"ann.py": FIRST, "bob.py": "from ann import choose"}, ["ann", "bob"]),
        ({"ann.py": FIRST, "empty.py": "", "lone.py": HELPER}, ["ann", "empty", "lone"]),
        ({"ann.py": f"import random\n{FIRST}", "random.py": HELPER}, ["ann", "random"]),
        ({"ann.py": f"from lib.a import b\n{FIRST}", "lib/a.py": HELPER}, ["ann"]),
        ({"ann.py": f"import bob.strategy\n{FIRST}", "bob/strategy.py": ""}, ["ann", "bob"]),
        ({"ann.py": b"\xef\xbb\xbfimport helper\r\n", "helper.py": HELPER}, ["ann"]),
        ({"ann.py": HELPED.encode("utf-16"), "helper.py": HELPER}, ["ann"]),
        ({"ann.zip": zipped({"a.py": FIRST}), "bob.ipynb": "", "cy.rar": ""}, ["ann", "bob", "cy"]),
        ({"hw_3_1_ann.py": FIRST, "hw_3_1_bob.py": FIRST}, ["hw_3_1_ann", "hw_3_1_bob"]),
        ({"ann.py": FIRST, "feedback/ann.html": "<title>ann · gamenight arena</title>"}, ["ann"]),
        (
            dict.fromkeys(["ann.py", "._ann.py", "__MACOSX/a.py", ".git/c.py", "env/d.py"], FIRST)
            | {"env/pyvenv.cfg": ""},
            ["ann"],
        ),
    ],
)
def test_each_student_enters_once_under_their_own_name(a_class, files, names):
    assert list(a_class(files)) == names


@pytest.mark.parametrize(
    ("files", "taken", "is_a_choice"),
    [
        ({"a.py": "from brain import choose", "brain.py": FIRST}, "a.py", False),
        ({"z.py": FIRST, "try.py": "from z import choose\nchoose(1)"}, "z.py", False),
        ({"z.py": HELPER, "test_z.py": "import z", "__init__.py": ""}, "z.py", False),
        ({"z.py": f"from lib.a import b\n{FIRST}", "lib/a.py": FIRST}, "z.py", False),
        ({"strategy.py.txt": FIRST, "a.py": HELPER}, "strategy.py.txt", False),
        ({"a.py": FIRST, "src/strategy.py": FIRST}, "src/strategy.py", True),
        ({"old/strategy.py": FIRST, "strategy_draft.py": FIRST, "z.py": FIRST}, "z.py", True),
        ({"v9.py": FIRST, "v10.py": FIRST}, "v10.py", True),
        ({"strategy.py": FIRST, "strategy (1).py": FIRST}, "strategy (1).py", True),
        ({"hw.ipynb": notebook(FIRST), "hw.py": FIRST}, "hw.py", True),
        ({"a.zip": zipped({"b.zip": zipped({"c.py": FIRST})})}, "a.zip/b.zip/c.py", False),
    ],
)
def test_one_file_is_taken_and_a_choice_is_told(tmp_path, files, taken, is_a_choice):
    hand_in(tmp_path / "ann", files)
    ann = entrants(hand_in(tmp_path, {"bob.py": FIRST}))["ann"]
    assert (ann.source.main, ann.file) == (taken, f"ann/{taken}")
    assert [note.partition(",")[0] for note in ann.notes] == [f"Took {taken}"] * is_a_choice


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_names_are_read_with_folders_or_without(a_class, joint):
    files = {
        f"Ann Lee_11_assignsubmission_file{joint}my_bot.py": HELPED,
        f"Ann Lee_11_assignsubmission_file{joint}helper.py": HELPER,
        f"Ann Lee_11_assignsubmission_onlinetext{joint}onlinetext.html": "",
        f"Bo Wu_12_assignsubmission_file{joint}a.py": FIRST,
        f"Bo Wu_13_assignsubmission_file{joint}a.py": LAST,
    }
    found = a_class(files)
    ids = {name: entrant.id for name, entrant in found.items()}
    assert ids == {"Ann Lee": "11", "Bo Wu (12)": "12", "Bo Wu (13)": "13"}
    assert found["Ann Lee"].source.files.keys() == {"my_bot.py", "helper.py", "onlinetext.html"}


def test_canvas_names_are_read_and_a_renumbered_helper_gets_its_name_back(a_class):
    found = a_class(
        {
            "leeann_LATE_11_901_strategy-1.py": HELPED,
            "leeann_LATE_11_902_helper-1.py": HELPER,
            "wuzoë_12_903_hw_3_1_final.py": FIRST,
            "foxdi_13_link.html": "",
            "LATE_anon_x7Kq2_904_a.py": FIRST,
        }
    )
    ids = {name: entrant.id for name, entrant in found.items()}
    assert ids == {"leeann": "11", "wuzoë": "12", "foxdi": "13", "anon_x7Kq2": "anon_x7Kq2"}
    assert found["leeann"].source.files["helper.py"] == HELPER.encode()
    assert found["wuzoë"].source.main == "hw_3_1_final.py"
    assert "only link.html" in found["foxdi"].load_failure.message


@pytest.mark.parametrize("name", ["शर्माराम", "สมศักดิ์"])
def test_a_canvas_name_may_have_combining_marks(a_class, name):
    files = [f"{name}_11_901_a.py", f"{name}_11_902_draft.py", "wubo_12_903_a.py"]
    found = a_class(dict.fromkeys(files, FIRST))
    assert {each.name: each.id for each in found.values()} == {name: "11", "wubo": "12"}


def test_the_latest_copy_of_a_helper_is_taken_and_told_but_data_is_kept(a_class):
    files = {"strategy.py": HELPED, "helper.py": "old", "helper (1).py": "new"}
    files |= {"table.csv": "first", "table-1.csv": "second"}
    ann = a_class({f"ann/{name}": text for name, text in files.items()} | {"bob.py": FIRST})["ann"]
    assert (ann.source.files["helper.py"], ann.source.files["table.csv"]) == (b"new", b"first")
    assert ann.notes == ["Took helper (1).py, and not helper.py."]


def test_a_loose_file_gets_what_it_names_but_no_rival_and_no_report(a_class):
    names = "import helper, bob; 'table.txt', 'r.json', 'bob.py', 'cy', 'all.zip'"
    files = {"ann.py": f"{names}\n{FIRST}", "helper.py": "import deep", "deep.py": ""}
    files |= {"bob.py": FIRST, "cy/a.py": FIRST, "table.txt": "", "marks.txt": ""}
    ann = a_class(files | {"r.json": '{"seed": 1, "matches_a_pair": 2}', "all.zip": zipped(files)})
    assert ann["ann"].source.files.keys() == {"ann.py", "helper.py", "deep.py", "table.txt"}


def test_a_notebook_keeps_its_python_and_loses_ipythons_commands(tmp_path):
    cells = "%pip install x\nif 1:\n  !ls", "%%bash\nls -l", "len?", "%%time\nrest = (7\n % 4)"
    cells += "files = !ls", "%time rest += 1", "rest = %time rest * 2"
    ann = entrants(hand_in(tmp_path, {"ann.ipynb": notebook(*cells)}))["ann"].source
    exec(ann.files[ann.main], names := {})
    assert names["rest"] == 8


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.py": FIRST})


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: {f"{n}/": "" for n in range(3000)}, "over 1,000 files and folders"),
        (lambda: {"d/" * 2000 + "a.py": FIRST}, "nested over 16 deep"),
        (lambda: {"a.zip": nested(4)}, "archives nested over 4 deep"),
        (lambda: {"a.zip": zipped({"a.py": bytes(65 * 2**20)})}, "over 64 MiB"),
        (lambda: {"a.zip": zipped({"a.py": FIRST})[:-9]}, "a.zip cannot be read: it is damaged"),
        (lambda: {"a.ipynb": "<html>"}, "not a Jupyter notebook"),
        (lambda: {"../../a.py": FIRST, "..\\b.py": FIRST}, "No file was handed in"),
    ],
)
def test_what_cannot_be_read_costs_only_its_author(tmp_path, work, cause):
    files = {f"ann/{name}": content for name, content in work().items()}
    outside = {"../cy.py": FIRST, "/di.py": FIRST}
    hand_in(tmp_path, {"class.zip": zipped(files | outside | {"bob/a.py": FIRST})})
    ann, bob = entrants(tmp_path / "class.zip").values()
    assert cause in ann.load_failure.message
    assert bob.source.main == "a.py"


def test_a_locked_folder_or_a_link_costs_only_its_author(tmp_path, monkeypatch):
    def iterdir(folder, real=Path.iterdir):
        if folder.name == "ann":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(folder)

    hand_in(tmp_path, {"ann/a.py": FIRST, "bob/a.py": FIRST, "cy/notes.txt": ""})
    (tmp_path / "cy" / "a.py").symlink_to(tmp_path / "bob" / "a.py")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert [str(entrant.load_failure) for entrant in entrants(tmp_path).values()] == [
        "ann cannot be read: Permission denied.",
        "None",
        "a.py cannot be read: it is a link.",
    ]


@pytest.mark.parametrize(
    ("module", "limit", "told"),
    [(tree, "MAX_ARCHIVE_ENTRIES", "limit for an archive"), (originals, "MAX_CLASS_MIB", "Split")],
)
def test_a_class_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit, told):
    monkeypatch.setattr(module, limit, 1)
    hand_in(tmp_path, {"class.zip": zipped({"a.py": bytes(2**20), "b.py": FIRST})})
    with pytest.raises(GamenightError, match=told):
        entrants(tmp_path / "class.zip")


def test_the_entries_of_students_archives_do_not_count_as_the_classs(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "MAX_ARCHIVE_ENTRIES", 10)
    with ZipFile(tmp_path / "class.zip", "w", ZIP_STORED) as archive:
        archive.writestr("ann.zip", zipped({f"{n}.py": FIRST for n in range(11)}))
        archive.writestr("bob.py", FIRST)
    found = entrants(tmp_path / "class.zip")
    assert "over 10 files" in found["ann"].load_failure.message
    assert not found["bob"].load_failure


def test_a_star_gives_the_same_class_as_its_folder_whoever_expands_it(tmp_path):
    files = {"ann/bot.py": FIRST, "ann/spare.py": HELPER, "bob/bot.py": FIRST, "cy.py": HELPED}
    hw = hand_in(
        tmp_path / "hw [1]", files | {"helper.py": HELPER, "__MACOSX/x.py": "", "a.md": ""}
    )
    assert entered(*hw.iterdir()) == entered(hw / "*") == entered(hw) == ["ann", "bob", "cy"]
    assert entered(hw / "*" / "bot.py") == ["ann", "bob"]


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
        find_submissions([tmp_path / "clas"])


def test_a_folder_that_is_plainly_no_class_is_refused(tmp_path):
    hand_in(tmp_path, {f"{number}.py": "" for number in range(3001)})
    with pytest.raises(GamenightError, match="more than 3,000"):
        find_submissions([tmp_path])
