"""`gamenight play`, and how commands end, in real processes."""

import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "gamenight"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and terminals")


def gamenight(*arguments, script="", encoding="utf-8"):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run(
        [*COMMAND, *arguments],
        input=script,
        capture_output=True,
        encoding=encoding,
        env=environment,
    )


def test_a_piped_game_is_played_to_the_end_and_a_seed_repeats_it(tmp_path):
    first = gamenight("play", "simple21", "--plain", "--seed", "5", script="Ann\npass\n")
    assert (first.returncode, first.stderr) == (0, "")
    assert "Simple 21, with Ann, Manny, Moe and Jack." in first.stdout
    assert all(f"{name} has " in first.stdout for name in ("Ann", "Manny", "Moe", "Jack"))
    assert gamenight("--seed", "5", script="Ann\npass\n").stdout == first.stdout
    assert not (tmp_path / "home").exists()


def test_cp1252_output_is_drawn_in_ascii():
    done = gamenight("play", "blackjack", "--name", "李 Zoë", script="yes\n", encoding="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "+---+" in done.stdout
    assert "with ? Zoë." in done.stdout


def test_a_bad_flag_is_a_sentence_and_exit_code_1():
    done = gamenight("play", "2048", "--option", "size=9")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Size must be a whole number from 3 to 8, not 9.\n"


def test_the_version_is_printed():
    assert gamenight("--version").stdout.startswith("gamenight 0.")


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_at_a_prompt_ends_it_without_a_traceback(name):
    def listen():  # whatever the test run itself ignores
        signal.signal(signal.Signals[name], signal.SIG_DFL)

    with subprocess.Popen([*COMMAND, "--name", "Ann"], preexec_fn=listen, **PIPES) as process:
        next(line for line in process.stdout if b"Take or pass?" in line)
        process.send_signal(signal.Signals[name])
        assert process.wait() == 128 + signal.Signals[name]
        assert process.stderr.read() == b""


def test_a_closed_pipe_ends_it_without_a_traceback():
    with subprocess.Popen([*COMMAND, "--name", "Ann"], **PIPES) as process:
        next(line for line in process.stdout if b"Take or pass?" in line)
        process.stdout.close()
        process.stdin.write(b"pass\n")
        process.stdin.flush()
        assert process.wait() == 1
        assert process.stderr.read() == b""


@posix_only
def test_a_dumb_terminal_gets_the_line_client():
    import pexpect

    environment = os.environ | {"TERM": "dumb"}
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "play", "2048"], env=environment, timeout=60)
    child.expect_exact("What is your name?")
    child.sendline("Ann")
    child.expect_exact("Your turn")
    assert b"\x1b" not in child.before
    child.sendeof()
    child.expect_exact("Your game is saved")
    child.expect(pexpect.EOF)
    assert child.wait() == 0
