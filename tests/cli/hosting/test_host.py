import json
import signal
import sys

import pytest
import trustme

from gamenight.hosting import health
from gamenight_client import Address, Client, Refused
from tests.support.computers import finish, printed_by, this_computer
from tests.support.wire import Wire, seat_and_start

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")

AS_ON_WINDOWS = """
import asyncio, os, signal, sys, types, typer.core
typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
del asyncio.SelectorEventLoop.add_signal_handler, signal.SIGHUP
sys.modules.update(resource=None, fcntl=None, uvloop=None)
from gamenight.app import main
main()
"""

LOOPING = """
from dataclasses import replace
from gamenight_server.games.simple21 import Simple21
class Looping(Simple21):
    spec = replace(Simple21.spec, name="looping")
    def apply(self, state, seat, action):
        print("in the loop", flush=True)
        while True: pass
"""


@pytest.fixture
def computer(tmp_path):
    with this_computer(tmp_path) as computer:
        yield computer


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
async def test_a_signal_stops_the_server_cleanly_while_someone_plays(computer, name):
    server = computer.host()
    async with Client(server.address, name="[bold]Zoë") as zoe:
        assert zoe.welcome.addresses == [server.address]
        await zoe.create("connect4")
        server.send_signal(getattr(signal, name))
        done = finish(server)
    assert done.returncode == 0
    assert "[bold]Zoë" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (computer.home / "server" / "admin.json").exists()


@posix_only
async def test_it_serves_and_stops_without_what_windows_lacks(computer):
    server = computer.host(start=["-c", AS_ON_WINDOWS], env={"PYTHONIOENCODING": "ascii"})
    async with Client(server.address, name="李") as li:
        await li.create("connect4")
    server.send_signal(signal.SIGINT)
    done = finish(server)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


@posix_only
async def test_on_windows_arguments_are_taken_as_typed(computer):
    typed = ["--allow-origin", "*", "--password", "pa$$word$GAMENIGHT_HOME"]
    server = computer.host(*typed, start=["-c", AS_ON_WINDOWS])
    anyone = await Wire.open(server.address, origin="https://elsewhere.example")
    await anyone.do("hello", name="Ann", password=typed[-1])
    await anyone.socket.close()


@posix_only
async def test_ctrl_c_stops_the_server_while_a_plug_in_loops(computer):
    (plugin := computer.home / "looping.py").write_text(LOOPING)
    server = computer.host("--plugin", plugin)
    ann = await Wire.open(server.address)
    await ann.do("hello", name="Ann")
    await seat_and_start([ann], "looping", bots=1)
    await ann.send("act", match=1, turn=0, action={"move": "pass"})
    assert server.stdout.readline() == "in the loop\n"
    server.send_signal(signal.SIGINT)
    assert (await ann.until("state"))["result"]["aborted"]
    await ann.socket.wait_closed()
    done = finish(server)
    assert (done.returncode, ann.socket.close_code) == (0, 1012)
    assert 'looping.py", line' in done.stderr


async def test_a_second_server_is_refused_in_a_sentence_and_disturbs_nothing(computer):
    port = Address.parse(computer.host().address).port
    elsewhere = computer.home / "elsewhere"
    for clash, cause in [([port, "--data", elsewhere], port), ([0], computer.home / "server")]:
        done = computer.run("host", "--bind", "127.0.0.1", "--port", *clash)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert str(cause) in done.stderr
    assert "Up for" in await printed_by("admin", "status", "--data", computer.home / "server")


async def test_variables_stand_in_for_flags(computer):
    server = computer.host(env={"GAMENIGHT_PASSWORD": "sesame", "GAMENIGHT_MAX_ROOMS": "1"})
    assert "sesame" not in server.banner
    async with (
        Client(server.address, name="Ann", password="sesame") as ann,
        Client(server.address, name="Bob", password="sesame") as bob,
    ):
        await ann.create("connect4")
        with pytest.raises(Refused) as refusal:
            await bob.create("connect4")
    assert refusal.value.code == "server_full"
    with pytest.raises(Refused, match="password"):
        await printed_by("standings", server.address)


async def test_with_tls_players_admin_and_health_check_all_get_through(computer, monkeypatch):
    authority, both, trusted = trustme.CA(), computer.home / "both.pem", computer.home / "ca.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(both)
    authority.cert_pem.write_to_path(trusted)
    server = computer.host("--tls-cert", both, "--advertise", "localhost")
    assert server.address.startswith("wss://localhost:")
    assert "No standings" in await printed_by("standings", server.address, "--tls-ca", trusted)
    rooms = await printed_by("admin", "rooms", "--json", "--data", computer.home / "server")
    assert json.loads(rooms) == {"rooms": []}

    monkeypatch.setenv("GAMENIGHT_PORT", str(Address.parse(server.address).port))
    health.main()
    server.terminate()
    finish(server)
    with pytest.raises(SystemExit, match="No answer"):
        health.main()


@posix_only
def test_the_host_is_told_when_the_file_limit_caps_the_connections(computer):
    few_files = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))"
    server = computer.host(start=["-c", f"{few_files}; from gamenight.app import main; main()"])
    server.terminate()
    assert "only 20 connections" in finish(server).stderr
