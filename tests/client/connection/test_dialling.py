import asyncio
import socket
import ssl
from pathlib import Path

import pytest
import trustme
from websockets.asyncio.server import serve

from gamenight_client import CannotConnect, Client, GamenightError, Refused
from gamenight_client.connection import dialling


async def obstacle_at(address, **options):
    with pytest.raises(CannotConnect) as failure:
        await Client(address, name="Ann", **options).__aenter__()
    return failure.value.obstacle


@pytest.fixture
def port():
    """A port of ours on which nothing listens yet."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder


def address_of(bound):
    return f"127.0.0.1:{bound.getsockname()[1]}"


def resolve_to(monkeypatch, *hosts):
    async def getaddrinfo(host, port, **_):
        if not hosts:
            raise socket.gaierror
        return [socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0] for host in hosts]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", getaddrinfo)


async def test_an_unknown_name_is_told_apart(monkeypatch):
    resolve_to(monkeypatch)
    assert await obstacle_at("den") == "unknown_host"


async def test_a_closed_port_is_told_apart(port):
    assert await obstacle_at(address_of(port)) == "refused"


async def test_silence_is_told_apart(port, monkeypatch):
    port.listen()
    monkeypatch.setattr(dialling, "CONNECT_SECONDS", 0.01)
    assert await obstacle_at(address_of(port)) == "timeout"


@pytest.mark.parametrize(
    ("answer", "obstacle"),
    [
        (b"SSH-2.0-OpenSSH\r\n", "not_gamenight"),
        (b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "not_gamenight"),
        (
            b"HTTP/1.1 400 No\r\nGamenight-Protocol: gamenight.v2\r\nContent-Length: 0\r\n\r\n",
            "version",
        ),
    ],
)
async def test_other_servers_are_told_apart(port, answer, obstacle):
    async def reply(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(answer)
        writer.close()

    address = address_of(port)
    async with await asyncio.start_server(reply, sock=port):
        assert await obstacle_at(f"ws://{address}") == obstacle


@pytest.mark.parametrize(
    ("subprotocols", "obstacle"), [(None, "not_gamenight"), (["gamenight.v2"], "version")]
)
async def test_other_websocket_servers_are_told_apart(port, subprotocols, obstacle):
    address = address_of(port)
    async with serve(lambda peer: peer.wait_closed(), sock=port, subprotocols=subprotocols):
        assert await obstacle_at(f"ws://{address}") == obstacle


async def test_a_wrong_password_gets_advice(start_server, connect):
    server = await start_server(password="sésame")
    with pytest.raises(Refused, match=r"wrong.*--password"):
        await connect("Ann", to=server, password="barley")
    assert (await connect("Ann", to=server, password="sésame")).name == "Ann"


async def test_proxies_are_ignored_and_ipv4_is_tried_after_ipv6(server, port, monkeypatch):
    for variable in ("http_proxy", "https_proxy", "ws_proxy", "all_proxy"):
        monkeypatch.setenv(variable, f"http://{address_of(port)}")
    resolve_to(monkeypatch, "::1", "127.0.0.1")
    async with Client(f"localhost:{server.port}", name="Ann") as ann:
        assert ann.connected


async def test_a_self_signed_server_needs_its_certificate(start_server, server, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    secure = await start_server(tls=tls)
    async with Client(f"wss://{secure.address}", name="Ann", tls_ca=tmp_path / "ca.pem") as ann:
        assert (await ann.create("simple21")).owner == "Ann"
    assert await obstacle_at(f"wss://{secure.address}") == "tls"
    with pytest.raises(CannotConnect, match=r"'localhost'\. Join by a name"):
        await Client(
            f"wss://localhost:{secure.port}", name="Ann", tls_ca=tmp_path / "ca.pem"
        ).__aenter__()
    assert await obstacle_at(f"wss://{server.address}") == "tls"


@pytest.mark.parametrize("proof", [{"tls_ca": Path("ca.pem")}, {"certificate": "0" * 32}])
async def test_a_certificate_is_never_ignored_in_silence(server, proof):
    with pytest.raises(GamenightError, match=f"(wss://| as ){server.address}"):
        await Client(f"ws://{server.address}", name="Ann", **proof).__aenter__()
