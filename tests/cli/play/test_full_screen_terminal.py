"""The real command on a pseudo-terminal: however it ends, the terminal is left as it was."""

import os
import re
import signal
import sys

import pytest

termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")
pexpect = pytest.importorskip("pexpect")

SWITCHES = {"1049": "l", "25": "h", "1000": "l", "2004": "l"}  # screen, cursor, mouse, paste
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|4[0-8]|9[0-7]|10[0-7])[;m]")


@pytest.fixture
def play():
    children = []

    def play(flags=("--seed", "1"), until="Take or pass", **variables):
        unset = ("NO_COLOR", "COLUMNS", "LINES")
        environment = {name: value for name, value in os.environ.items() if name not in unset}
        child = pexpect.spawn(
            sys.executable,
            ["-m", "gamenight", "play", "simple21", "--name", "Ann", *flags],
            env=environment | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | variables,
            encoding="utf-8",
            codec_errors="replace",
            timeout=30,
        )
        children.append(child)
        child.expect(until)
        return child, child.before

    yield play
    for child in children:
        child.close(force=True)


def ending_of(child):
    child.expect(pexpect.EOF)
    modes = termios.tcgetattr(child.child_fd)[3]
    child.wait()
    assert modes & termios.ECHO
    assert modes & termios.ICANON
    assert "Traceback" not in child.before
    return child.before


def assert_switched_back(output):
    last = dict(re.findall(r"\x1b\[\?(\d+)([hl])", output))
    assert {switch: last[switch] for switch in SWITCHES} == SWITCHES


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal(play, name):
    child, drawn = play()
    assert COLOUR.search(drawn)
    child.kill(signal.Signals[name])
    assert_switched_back(drawn + ending_of(child))
    assert child.exitstatus == 128 + signal.Signals[name]


def test_no_color_draws_without_any_and_ctrl_c_quits(play):
    child, drawn = play(NO_COLOR="1")
    child.sendintr()
    output = drawn + ending_of(child)
    assert_switched_back(output)
    assert not COLOUR.search(output)
    assert child.exitstatus == 0


def test_closing_the_terminal_ends_the_process(play):
    child, _ = play()
    child.ptyproc.fileobj.close()
    assert child.wait() == 128 + signal.SIGHUP


@pytest.mark.parametrize("variables", [{"TERM": "dumb"}, {"PYTHONIOENCODING": "cp1252"}])
def test_a_terminal_that_cannot_show_the_full_screen_gets_lines(play, variables):
    child, told = play(**variables)
    child.sendintr()
    assert "\x1b[?1049h" not in told + ending_of(child)


def test_damaged_files_are_named_on_the_screen_and_after_it(play, tmp_path):
    child, _ = play(flags=())
    child.sendintr()
    ending_of(child)
    files = [*tmp_path.glob("home/identities/*.json"), *tmp_path.glob("home/solo/1/*.json")]
    assert len(files) == 2  # one is read before the screen opens, and one after
    for file in files:
        file.write_text("{")
    child, drawn = play(flags=(), until="A saved file is damaged")
    assert "\x1b[?1049h" in drawn
    child.expect("player's|token")
    child.sendintr()
    left_on_the_terminal = ending_of(child).rpartition("\x1b[?1049l")[2]
    assert all(left_on_the_terminal.count(f"{file}.damaged-1") == 1 for file in files)
