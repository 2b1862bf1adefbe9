"""Encryption by default, and whom a client believes."""

import asyncio
import shutil
import ssl
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import msgpack
import pytest
import trustme

from gamenight_client import CannotConnect, Client, Disconnected, Reconnected
from gamenight_client.connection import dialling, discovery
from gamenight_client.connection.trust import ChangedCertificate
from gamenight_client.saved.certificates import SavedCertificates
from gamenight_client.saved.identities import SavedKeyring
from gamenight_protocol.certificates import fingerprint_of
from gamenight_server.net.certificate import own_certificate
from tests.support.http import fetch
from tests.support.relay import relaying

PASSWORD = "open sesame"


@pytest.fixture(autouse=True)
def _reconnect_at_once(monkeypatch):
    monkeypatch.setattr("gamenight_client.connection.link.FIRST_RETRY_SECONDS", 0)


@pytest.fixture
async def relay(server):
    async with relaying(server) as relay:
        yield relay


@pytest.fixture
def join(tmp_path):
    """Connects as a new run of a command does, which knows only what the files say."""

    @asynccontextmanager
    async def join(address, attended=False, **options):
        known = SavedCertificates(tmp_path / "certificates", attended=attended)
        with closing(SavedKeyring(tmp_path / "tokens", address, "Ann")) as keyring:
            options |= {"keyring": keyring, "certificate": known}
            async with Client(address, name="Ann", **options) as ann:
                yield ann

    return join


@pytest.fixture
def token_at(join):
    async def token_at(address, **options):
        async with join(address, **options) as ann:
            return ann.welcome.token

    return token_at


@pytest.fixture
def accept(tmp_path, token_at):
    async def accept(address, **options):
        with pytest.raises(ChangedCertificate) as changed:
            await token_at(address, **options)
        SavedCertificates(tmp_path / "certificates").accept(changed.value.presented)
        return str(changed.value)

    return accept


async def replace_certificate(server):
    shutil.rmtree(server.settings.data / "keys")
    await server.restart()


async def reconnection_of(client):
    while not isinstance(event := await anext(client), Reconnected):
        pass
    return event


@pytest.mark.parametrize(("scheme", "readable"), [("", False), ("ws://", True)])
async def test_no_card_token_or_password_crosses_in_the_clear_unless_ws_is_typed(
    server, relay, scheme, readable
):
    await server.restart(password=PASSWORD)
    async with Client(scheme + relay.address, name="Ann", password=PASSWORD) as ann:
        await ann.create("simple21", bots=1)
        await ann.ready()
        while not ann.state:
            await anext(ann)
        cards = msgpack.packb(ann.state.view)
        relay.cut()
        assert not (await reconnection_of(ann)).fresh_start
        secrets, heard = (cards, ann.welcome.token.encode(), PASSWORD.encode()), relay.heard
    assert [secret in heard for secret in secrets] == [readable] * 3


async def test_the_same_server_is_known_after_a_restart_and_at_a_new_address(server, token_at):
    options = {"attended": True, "password": PASSWORD}
    token = await token_at(server.address, **options)
    await server.restart()
    assert await token_at(server.address, **options) == token
    await server.restart(port=0)
    assert await token_at(server.address, **options) == token


async def test_a_token_from_before_tls_still_works(server, token_at):
    assert await token_at(f"ws://{server.address}") == await token_at(server.address)


async def test_a_changed_certificate_is_refused_at_any_address_until_it_is_accepted(
    server, token_at, accept
):
    token = await token_at(server.address)
    await replace_certificate(server)
    advice = await accept(f"localhost:{server.port}")
    fingerprint = fingerprint_of(server.server.certificate)
    assert advice.endswith(f"gamenight trust localhost:{server.port} {fingerprint}")
    assert await token_at(server.address) == token


@pytest.mark.parametrize("why", [{"password": PASSWORD}, {"code": "ABCD"}, {"attended": True}])
async def test_someone_in_the_middle_gains_nothing_by_claiming_a_new_id(
    server, relay, token_at, why
):
    await token_at(relay.address)
    real = server.hub.lobby.roster.server_id.encode()
    relay.tls, relay.rewrite = own_certificate(None), lambda data: data.replace(real, b"f" * 16)
    await token_at(relay.address)  # A script with no secret joins, which must not vouch for it.
    relay.from_clients.clear()
    relay.from_server.clear()
    with pytest.raises(ChangedCertificate, match="not the one that was there before"):
        await token_at(relay.address, **why)
    assert b"hello" not in relay.heard


async def test_a_proof_that_is_relayed_at_first_meeting_wins_no_token_and_no_place(
    server, relay, token_at
):
    token = await token_at(f"ws://{server.address}")
    relay.tls = own_certificate(None)
    with pytest.raises(CannotConnect, match="passes the traffic on"):
        await token_at(relay.address, password=PASSWORD)
    with pytest.raises(CannotConnect, match="passes the traffic on"):
        await Client(relay.address, name="Ann", token=token).__aenter__()
    assert b"Gamenight-Proof" in relay.heard
    assert b"hello" not in relay.heard
    assert await token_at(server.address) == token


async def test_a_script_with_no_secret_joins_next_weeks_host_and_tells_it_no_token(
    server, relay, token_at, tmp_path, caplog
):
    token = await token_at(relay.address)
    await server.restart(data=tmp_path / "next week")
    assert await token_at(relay.address) != token
    assert f"trust {relay.address} {fingerprint_of(server.server.certificate)}" in caplog.text
    relay.tls = own_certificate(None)  # Only now can the relay read what is said.
    real = server.hub.lobby.roster.server_id.encode()
    relay.rewrite = lambda data: data.replace(real, b"f" * 16)
    await token_at(relay.address)
    assert b"hello" in relay.heard
    assert token.encode() not in relay.heard


async def test_two_servers_may_take_turns_at_one_address_once_each_is_accepted(
    server, token_at, accept, tmp_path
):
    data, first = server.settings.data, await token_at(server.address, password=PASSWORD)
    await server.restart(data=tmp_path / "other")
    await accept(server.address, password=PASSWORD)
    assert await token_at(server.address, password=PASSWORD) != first
    await server.restart(data=data)
    assert await token_at(server.address, password=PASSWORD) == first


async def test_an_authority_may_vouch_for_a_changed_certificate_even_on_a_proxy(
    relay, token_at, monkeypatch
):
    token = await token_at(relay.address)
    authority, relay.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(relay.tls)
    with pytest.raises(CannotConnect):
        await token_at(relay.address)
    authority.configure_trust(system := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    monkeypatch.setattr(dialling, "trusting", lambda _: system)
    assert await token_at(relay.address, attended=True) == token


async def test_a_hosts_own_certificate_is_remembered_like_any_other(server, token_at):
    await server.restart(tls=own_certificate(None))
    assert await token_at(server.address) == await token_at(server.address)


async def test_with_a_hosts_own_certificate_other_computers_must_use_tls(server, monkeypatch):
    await server.restart(tls=own_certificate(None))
    assert (await fetch(server.port, "/healthz")).status == 200
    monkeypatch.setattr("gamenight_server.server.is_from_this_computer", lambda *_: False)
    with pytest.raises(CannotConnect, match="insists on TLS"):
        await Client(f"ws://{server.address}", name="Ann").__aenter__()


def test_an_announcement_cannot_turn_encryption_off():
    record = SimpleNamespace(decoded_properties={"join": "ws://den:9"})
    assert [address.url for address in discovery._addresses(record)] == ["wss://den:9"]


async def test_a_client_with_no_files_stops_if_the_certificate_changes_in_mid_match(
    server, connect
):
    ann = await connect("Ann")
    await replace_certificate(server)
    with pytest.raises(Disconnected, match="has changed"):
        await reconnection_of(ann)
    assert not server.hub.lobby.roster.people


async def test_a_program_may_say_which_certificate_it_expects(server, connect):
    fingerprint = (await connect("Ann")).certificate
    assert (await connect("Bob", certificate=fingerprint.upper())).connected
    await replace_certificate(server)
    with pytest.raises(CannotConnect, match=f"and not {fingerprint}") as refusal:
        await connect("Cy", certificate=fingerprint)
    assert refusal.value.obstacle == "certificate"


async def test_a_server_without_tls_is_not_joined_in_plain_text(server, relay):
    await server.restart(makes_certificate=False)
    with pytest.raises(CannotConnect, match=f"not with TLS.*ws://{relay.address}"):
        await asyncio.wait_for(Client(relay.address, name="Ann").__aenter__(), 5)
    assert b"GET" not in relay.from_clients
