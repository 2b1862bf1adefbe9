import json
import re
import signal
import sys
import time
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.discovery import find_strategies
from gamenight_tools.arena.reports.terminal import announce
from gamenight_tools.arena.run import Arena
from tests.support.classroom import FIRST, LAST, hand_in, stops_at, survivors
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


def test_a_name_that_does_not_say_whose_it_is_comes_with_its_file(tmp_path, capsys):
    files = ["Ann/bot.py", "Bob/bot.py", "Cy/bot (1).py", "Di/week 3/bot.py"]
    hand_in(tmp_path, dict.fromkeys(files, FIRST) | {"Ann/statistics.py": ""})
    found = find_strategies([tmp_path])
    announce(Arena(paths=[]).contest(found), found.left_out, 100)
    _, *names, left_out = capsys.readouterr().out.splitlines()
    assert names == ["bot (1) is Cy/bot (1).py.", "week 3 is Di/week 3/bot.py."]
    assert left_out.endswith("since Python has a `statistics` of its own.")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["ann.py"], "add --house"),
        (["empty"], "no strategy there"),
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
    [("--json", "{", "}"), ("--csv", "\ufeffrank", '.py"'), ("--html", "<!", "</html>")],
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
    command = [sys.executable, "-m", "gamenight", "arena", tmp_path, *flags]
    with psutil.Popen(command, stdout=PIPE, text=True) as process:
        while not (tmp_path / "stuck").exists() and process.poll() is None:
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


def test_even_killing_the_arena_leaves_no_process(stuck):
    family = stuck.children(recursive=True)
    stuck.kill()
    assert family
    assert survivors(family) == []
