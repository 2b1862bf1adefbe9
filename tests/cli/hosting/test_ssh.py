"""`gamenight host` and its real helper process."""

import re
import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.support.computers import this_computer
from tests.support.ssh import OpenSsh

HOST = "127.0.0.1"


@pytest.fixture
def computer(tmp_path):
    with this_computer(tmp_path) as computer:
        yield computer


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


async def test_the_helper_starts_for_the_first_guest_comes_back_and_ends_with_the_host(
    computer, tmp_path
):
    host = computer.host("--data", tmp_path / "data")
    port, fingerprint = re.search(
        r"ssh -p (\d+) 127.0.0.1 .*(SHA256:[\w+/]+)", host.banner
    ).groups()
    assert (tmp_path / "data" / "keys" / "ssh_host_key").stat().st_mode & 0o077 == 0
    server = psutil.Process(host.pid)
    assert not server.children()
    with OpenSsh(tmp_path, port) as ssh:
        await ssh.run(HOST, typed="Ann\n", key=(key := ssh.key("ann")))
        met = subprocess.check_output(["ssh-keygen", "-lf", tmp_path / "known_hosts"], text=True)
        assert fingerprint in met
        (first,) = server.children()
        first.kill()
        ann = ssh.terminal(key=key)
        await ann.sees("Here: 1")
        assert "Ann" in ann.text
        (second,) = server.children()
        host.kill()
        assert "The host has stopped the server" in await ann.ended()
        await ann.until(lambda: has_ended(second))


async def test_with_no_ssh_nothing_is_offered_or_kept(computer, tmp_path):
    host = computer.host("--no-ssh", "--data", tmp_path / "data")
    assert "ssh -p" not in host.banner
    with OpenSsh(tmp_path, host.address.split(":")[1]) as ssh:
        assert (await ssh.run(HOST)).returncode == 255
    assert not list(tmp_path.glob("data/keys/ssh*"))


def test_the_servers_process_imports_nothing_that_only_the_helper_needs(computer):
    code = "import sys, gamenight.hosting.serving; print(*sys.modules)"
    loaded = set(computer.python("-c", code).communicate()[0].split())
    assert "gamenight_tools.ssh.gateway" in loaded
    assert not loaded & {"asyncssh", "textual", "cryptography"}
