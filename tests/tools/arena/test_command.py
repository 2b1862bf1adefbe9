import csv
import io
import json
import os
import re
import signal
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.reports.files import ReportFiles
from gamenight_tools.arena.run import Arena
from tests.support.classroom import FIRST, LAST, hand_in, notebook, stops_at, survivors, zipped
from tests.support.computers import this_computer

HOMEWORK = Path(__file__).parents[3] / "examples" / "homework"


def arena(*arguments):
    return CliRunner().invoke(app, ["arena", *map(str, arguments)], catch_exceptions=False)


def test_the_example_class_is_ranked_and_each_broken_file_explained(tmp_path):
    reports = [f"--{kind}={tmp_path / 'new' / kind}" for kind in ("json", "csv", "html")]
    result = arena(HOMEWORK, "--matches=9", "--seed=1", "--move-seconds=0.1", *reports)
    assert result.exit_code == 0
    for line in (
        r"Simple 21: 7 strategies, 10 matches a pair, --seed 1\nThat is one match more",
        r"\n +7 +Greta +0.0% .* 60 +60\n",
        r"Elif forfeited \d+ matches by an exception.\n  strategy.py, line 8: KeyError: 5",
        r"Farid K forfeited \d+ matches: 5 on time and \d+ after it was retired",
        r"Greta does not load.\n.*my_tables",
        r"These cannot be told apart.*\n.*Chloé",
    ):
        assert re.search(line, result.stdout)
    assert json.loads((tmp_path / "new" / "json").read_text())["files"]["Ada"] == "Ada/strategy.py"
    assert "I feel like" not in result.output
    assert all((tmp_path / "new" / kind).stat().st_size for kind in ("json", "csv", "html"))


def test_an_export_gives_each_student_one_row_and_a_page_that_names_no_classmate(tmp_path):
    ann = {"hw/strategy.py": stops_at(16), "hw/old/strategy.py": FIRST}
    work = {
        "Ann Lee_11_assignsubmission_file/hw3.zip": zipped(ann),
        "Bob Ray_12_assignsubmission_file/hw.ipynb": notebook("!pip install x", stops_at(12)),
        "Cy Ode_13_assignsubmission_file/a.py": stops_at(19, "assert state.seat, state.players"),
        "Di Fox_14_assignsubmission_onlinetext/onlinetext.html": "Sorry",
    }
    hand_in(tmp_path, {"class.zip": zipped(work)})
    reports = [f"--{kind}={tmp_path / kind}" for kind in ("csv", "feedback")]
    result = arena(tmp_path / "class.zip", "--house", "--matches=6", "--seed=987654", *reports)
    assert "Ann Lee: Took hw3.zip/hw/strategy.py, and not hw3.zip/hw/old/" in result.stdout
    sheet = csv.DictReader((tmp_path / "csv").read_text("utf-8-sig").splitlines())
    rows = {row["name"]: row for row in sheet if row["id"]}
    assert sorted(row["id"] for row in rows.values()) == ["11", "12", "13", "14"]
    assert "only onlinetext.html" in rows["Di Fox"]["problem"]
    assert (rows["Bob Ray"]["forfeits"], rows["Di Fox"]["against house hard"]) == ("0", "0.0")
    pages = {page.name: page.read_text("utf-8") for page in (tmp_path / "feedback").iterdir()}
    assert len(pages) == len(rows)
    for name, row in rows.items():
        page = pages[f"{name} ({row['id']}).html"]
        assert [other for other in rows if other in page] == [name]
        assert f"{float(row['score']):.1%}" in page
        assert f"{float(row['against house easy']):.1%}" in page
        assert ('data-move="0"' in page) == (name != "Di Fox")
        assert "987654" not in page
    assert "AssertionError" in pages["Cy Ode (13).html"]


def test_where_nothing_confines_a_strategy_that_is_said_and_its_damage_is_found(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Confinement, "strongest", lambda *_: Confinement())
    victim, marks = tmp_path / "ann.py", tmp_path / "marks.csv"
    hand_in(tmp_path, {"ann.py": LAST, "bob.py": stops_at(9, f"open({str(victim)!r}, 'w')")})
    reports = ReportFiles(json=tmp_path / "r.json", csv=marks, html=tmp_path / "r.html")
    with redirect_stdout(io.StringIO()) as said, pytest.raises(GamenightError, match="originals"):
        Arena(paths=[tmp_path], matches=2).run(reports)
    for text in said.getvalue().splitlines()[1], (tmp_path / "r.html").read_text("utf-8"):
        assert re.search("cannot fully confine.*delete any file.*use the network", text)
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["changed"], report["problems"]) == ([str(victim)], {})
    assert "use the network" in report["not_held"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["ann.py"], "add --house"),
        (["empty"], "no strategy there"),
        (["*.pyc"], "no file or folder"),
        ([".", "--feedback=ann.py"], "Cannot write"),
        ([".", "--csv=class.zip"], "no report is written over"),
        ([".", "--game=chess"], "Choose from: simple21"),
        ([".", "--game=2048", "--option=size=2"], "from 3 to 8"),
        (["--html", "ann.py", "."], "looks like a strategy"),
        ([".", "--json=x", "--csv=./x"], "a file each"),
        ([".", "--json=-", "--csv=/dev/stdout"], "a file each"),
        ([".", "--csv=bob.py/marks"], "Not a directory|No such file"),
        ([".", "--html=empty"], "Cannot write the report to empty"),
    ],
)
def test_what_cannot_work_is_refused_before_any_match(tmp_path, monkeypatch, arguments, advice):
    monkeypatch.chdir(hand_in(tmp_path, {"ann.py": FIRST, "bob.py": LAST, "empty/notes.txt": ""}))
    with pytest.raises(GamenightError, match=advice):
        arena(*arguments)
    assert (tmp_path / "ann.py").read_text() == FIRST


@pytest.mark.parametrize(
    ("flag", "first", "last"),
    [("--json", "{", "}"), ("--csv", "\ufeffrank", '""'), ("--html", "<!", "</html>")],
)
def test_a_dash_prints_the_report_and_nothing_else(tmp_path, flag, first, last):
    hand_in(tmp_path, {"ann.py": FIRST, "bob.py": LAST})
    with this_computer(tmp_path / "home") as computer:
        ran = computer.run("arena", ".", "--matches=2", flag, "-", cwd=tmp_path)
    assert (ran.returncode, "95% interval" in ran.stderr) == (0, True)
    assert ran.stdout.startswith(first)
    assert ran.stdout.rstrip().endswith(last)
    assert not (tmp_path / "-").exists()


def test_an_arena_that_fails_leaves_no_folder_for_its_report(tmp_path):
    hand_in(tmp_path, {"ann.py": "(", "bob.py": "("})
    with pytest.raises(GamenightError, match="No strategy loads"):
        arena(tmp_path, "--json", tmp_path / "new" / "ranking.json")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("flag", ["--matches=0", "--move-seconds=nan", "--workers=0"])
def test_a_senseless_number_is_refused(flag):
    assert arena(HOMEWORK, flag).exit_code == 2


@pytest.fixture
def stuck(tmp_path):
    """An arena in which a strategy has begun an endless loop in the second round."""
    loop = "while state.match > 10: open('stuck', 'w').close()"
    hand_in(tmp_path, {"ann.py": stops_at(16), "bob.py": stops_at(12, loop)})
    flags = ["--move-seconds=100", "--workers=1", f"--json={tmp_path / 'ranking.json'}"]
    (temporary := tmp_path / ".tmp").mkdir()
    env = os.environ | {"TMPDIR": str(temporary)}
    command = [sys.executable, "-m", "gamenight", "arena", tmp_path, *flags]
    with psutil.Popen(command, stdout=PIPE, env=env, text=True) as process:
        while (
            not any("stuck" in files for *_, files in os.walk(temporary)) and process.poll() is None
        ):
            time.sleep(0.02)
        yield process
        if process.poll() is None:
            process.kill()


def test_ctrl_c_ranks_what_is_done_and_leaves_no_process(stuck, tmp_path):
    family = stuck.children(recursive=True)
    stuck.send_signal(signal.SIGINT)
    assert "Stopped early. This ranking rests on the 10 matches" in stuck.communicate()[0]
    assert stuck.returncode == 130
    assert family
    assert survivors(family, seconds=0) == []
    report = json.loads((tmp_path / "ranking.json").read_text())
    assert not report["complete"]
    assert [row["forfeits"] for row in report["ranking"]] == [0, 0]


def test_even_killing_the_arena_leaves_no_process_and_no_copy(stuck, tmp_path):
    family = stuck.children(recursive=True)
    stuck.kill()
    assert family
    assert survivors(family) == []
    assert not any((tmp_path / ".tmp").iterdir())
