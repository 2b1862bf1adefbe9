import asyncio
import socket
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import asyncssh
import pytest

from gamenight_client import Client
from gamenight_client.connection.errors import CannotConnect
from gamenight_tools.ssh import connection, service, terminal
from gamenight_tools.ssh.gateway import MAX_WAITING, MAX_WAITING_PER_ADDRESS

HOST = "127.0.0.1"


def dial(ssh, **options):
    """A client that can be made to do what OpenSSH's will not."""
    key = asyncssh.generate_private_key("ssh-ed25519")
    alone = {"config": None, "known_hosts": None, "agent_path": None, "x509_trusted_certs": None}
    return asyncssh.connect(HOST, ssh.port, username="plain", client_keys=[key], **alone, **options)


async def test_there_are_no_commands_files_or_forwarding(ssh, tmp_path):
    made, own_server = tmp_path / "made", f"{HOST}:{ssh.port}"
    for program, *arguments, told in [
        ("ssh", HOST, f"touch {made}", "runs no commands"),
        ("scp", "-O", __file__, f"{HOST}:{made}", "copies no files"),
        ("sftp", HOST, "subsystem request failed"),
        ("ssh", "-W", own_server, HOST, "forwarding failed"),
        ("ssh", "-oExitOnForwardFailure=yes", f"-R0:{own_server}", HOST, "forwarding failed"),
        ("ssh", "-oExitOnForwardFailure=yes", f"-R{made}:{own_server}", HOST, "forwarding failed"),
    ]:
        refused = await ssh.run(*arguments, program=program)
        assert refused.returncode != 0
        assert told in refused.stdout
    assert not made.exists()


async def test_neither_an_agent_nor_a_display_is_forwarded(ssh, monkeypatch):
    monkeypatch.setenv("DISPLAY", str(ssh.folder / "display:0"))
    told = await ssh.run("-Y", "-oXAuthLocation=none", HOST, typed="Ann\n")
    assert "X11 forwarding request failed" in told.stdout
    # OpenSSH's client asks for no answer about the agent.
    async with dial(ssh) as guest:
        channel, _ = await guest.create_session(asyncssh.SSHClientSession)
        assert not await channel._make_request(b"auth-agent-req@openssh.com")


async def test_an_address_that_starts_too_often_waits_and_others_do_not(monkeypatch):
    async def sleep(seconds):
        waits.append(seconds)

    places, waits, clock = service._Places(10, 2, per_second=4), [], [0.0]
    monkeypatch.setattr(service, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(service, "asyncio", SimpleNamespace(sleep=sleep))
    for clock[0], address in [*[(0, "eager")] * 4, (0, "other"), (1, "eager")]:
        async with places.one_for(address):
            pass
    assert waits == [0, 0, 0.25, 0.5, 0, 0]


async def test_one_address_cannot_fill_the_line_for_the_helper(ssh):
    with ExitStack() as stack:
        *eager, other = (stack.enter_context(socket.socket()) for _ in range(MAX_WAITING + 1))
        for each in eager:
            ssh.gateway.take(each, "eager")
        ssh.gateway.take(other, "other")
        assert sum(each.fileno() >= 0 for each in eager) == MAX_WAITING_PER_ADDRESS
        assert other.fileno() >= 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
async def test_the_server_sees_a_guests_own_address_and_nobody_can_claim_it(ssh, caplog):
    caplog.set_level("INFO", "gamenight")
    await ssh.run("-b", "127.0.0.7", HOST, typed="Ann\n")
    assert "Ann joined from 127.0.0.7" in caplog.text
    setup = ssh.gateway._setup
    ticket = setup.ticket("127.0.0.7")
    for path in ("/", ticket.replace(b"127.0.0.7".hex(), b"127.0.0.8".hex())):
        with pytest.raises(CannotConnect):
            await Client(f"ws://{HOST}:{setup.door_port}{path}", name="Eve").__aenter__()
    async with Client(f"ws://{HOST}:{ssh.port}{ticket}", name="Eve"):
        assert "Eve joined from 127.0.0.1" in caplog.text


async def test_sessions_are_limited_for_a_connection_and_for_an_address(ssh, monkeypatch):
    monkeypatch.setattr(service, "MAX_SESSIONS_PER_ADDRESS", 1)
    async with dial(ssh) as first:
        session = await first.create_process()
        await session.stdout.readuntil("your name")
        with pytest.raises(asyncssh.ChannelOpenError):
            await first.create_process()
        assert "too many SSH sessions" in (await ssh.run(HOST)).stdout
        session.stdin.write_eof()
        await session.wait()
    assert "your name" in (await ssh.run(HOST, typed="Ann\n")).stdout


async def test_a_connection_that_starts_no_session_is_closed(ssh, monkeypatch):
    monkeypatch.setattr(connection, "HANDSHAKE_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection(HOST, ssh.port)
    writer.write(b"SSH-2.0-slow\r\n")
    assert (await reader.read()).startswith(b"SSH-2.0-gamenight")
    writer.close()


async def test_a_guest_who_gives_no_name_is_sent_away(ssh, monkeypatch):
    monkeypatch.setattr(service, "SIGN_IN_SECONDS", 0.05)
    assert "did not sign in" in await ssh.terminal("plain").ended()


async def test_a_guest_who_reads_nothing_is_dropped(ssh, monkeypatch):
    monkeypatch.setattr(terminal, "MAX_UNSEEN_BYTES", 2000)
    async with dial(ssh) as guest:
        channel, _ = await guest.create_session(asyncssh.SSHClientSession, window=1024)
        channel.pause_reading()
        channel.write("Ann\n" + "games\n" * 10)
        await guest.wait_closed()
        assert channel.get_exit_status() is None


async def test_input_is_not_taken_faster_than_it_is_used(ssh):
    async with dial(ssh) as guest:
        session = await guest.create_process()
        session.stdin.write("Ann\n" + "who\n" * 250_000)
        for _ in range(5):
            await session.stdout.readuntil("Here: Ann.")
        assert session.channel.get_write_buffer_size() > 900_000
        guest.abort()
