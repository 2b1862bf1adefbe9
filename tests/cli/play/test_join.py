"""`gamenight join`, in real processes."""

import asyncio
import shutil
import socket
import sys
from asyncio.subprocess import PIPE

import pytest

from gamenight_protocol.certificates import fingerprint_of
from gamenight_protocol.errors import GamenightError
from tests.support.computers import printed_by


async def join(*arguments, script=""):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "gamenight", "join", *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    output, errors = await process.communicate(script.encode())
    return process.returncode, output.decode(errors="replace"), errors.decode()


async def test_the_same_command_twice_seats_two_players_at_one_table(start_server, tmp_path):
    server = await start_server(password="pw")
    flags = [server.address, "--game", "simple21", "--players", "2", "--password", "pw"]
    ends = await asyncio.gather(*(join(*flags, script="Ann\npass\n") for _ in range(2)))
    for code, output, errors in ends:
        assert (code, errors) == (0, "")
        assert "Ann passes." in output
        assert "Ann 2 passes." in output
    assert list((tmp_path / "home" / "receipts").iterdir())


async def test_a_dead_address_is_reported_before_the_name_is_asked():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
    code, output, errors = await join(f"127.0.0.1:{port}")
    assert (code, output) == (1, "")
    assert "gamenight host" in errors
    assert "Traceback" not in errors


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
async def test_a_password_is_not_shown_and_what_follows_is(start_server):
    import pexpect

    server = await start_server(password="sesame")

    def at_a_terminal():
        command = ["-m", "gamenight", "join", server.address, "--plain", "--name", "Ann"]
        with pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60) as child:
            child.expect_exact("It does not show.")
            child.sendline("sesame")
            child.expect_exact("Games:")
            return child.before, child.getecho()

    shown, echoes = await asyncio.to_thread(at_a_terminal)
    assert "sesame" not in shown
    assert echoes


@pytest.fixture
async def reinstalled(start_server):
    """A server with a password, at an address where this computer has met another."""
    server = await start_server(password="sesame")
    await printed_by("standings", server.address, "--password", "sesame")
    await server.stop()
    shutil.rmtree(server.settings.data)
    await server.start()
    return server


async def test_a_pipe_cannot_accept_a_certificate_but_is_told_the_command_that_does(reinstalled):
    flags = [reinstalled.address, "--name", "Ann", "--password", "sesame"]
    code, _, errors = await join(*flags, script="yes\n")
    assert code == 1
    with pytest.raises(GamenightError, match="and not 0000-"):
        await printed_by("trust", reinstalled.address, "0" * 32)
    await printed_by(*errors.splitlines()[-1].split()[1:])
    assert "No standings" in await printed_by("standings", flags[0], *flags[3:])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
@pytest.mark.parametrize(("answer", "outcome"), [("", "Stopped."), ("yes", "Games:")])
async def test_a_person_is_asked_about_a_changed_certificate(reinstalled, answer, outcome):
    import pexpect

    def at_a_terminal():
        command = ["-m", "gamenight", "join", reinstalled.address, "--plain", "--name", "Ann"]
        with pexpect.spawn(sys.executable, [*command, "--password=sesame"], timeout=60) as child:
            child.expect_exact(fingerprint_of(reinstalled.server.certificate))
            child.expect_exact("Type yes")
            child.sendline(answer)
            child.expect_exact(outcome)

    await asyncio.to_thread(at_a_terminal)
