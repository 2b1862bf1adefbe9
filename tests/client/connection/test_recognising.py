"""Who gets to see a token."""

import hmac
import json
from contextlib import asynccontextmanager, closing
from hashlib import sha256
from itertools import count

import msgpack
import pytest
from websockets.asyncio.server import serve

from gamenight_client import Address, CannotConnect, Client, Reconnected
from gamenight_client.saved.identities import SavedKeyring
from gamenight_protocol.limits import REVISION
from tests.support.http import UPGRADE, fetch


@asynccontextmanager
async def pretender(port=0, server_id="0123456789abcdef", proof=None):
    """Welcomes anyone, and keeps what it is told."""
    numbers, hellos, challenges = count(), [], []

    def claim(_, request, response):
        challenges.extend(request.headers.get_all("Gamenight-Challenge"))
        for name, value in [("Gamenight-Server", server_id), ("Gamenight-Proof", proof)]:
            if value:
                response.headers[name] = value

    async def welcome(socket):
        async for data in socket:
            hellos.append(hello := msgpack.unpackb(data))
            token = hello.get("token") or f"pretended {next(numbers)}"
            fields = {"name": hello["name"], "token": token, "revision": REVISION, "room": None}
            await socket.send(msgpack.packb({"type": "welcome", "games": [], **fields}))
            await socket.send(msgpack.packb({"type": "ok", "id": 0}))

    options = {"subprotocols": ["gamenight.v1"], "process_response": claim}
    async with serve(welcome, "127.0.0.1", port, **options) as server:
        server.address = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        server.hellos, server.challenges = hellos, challenges
        yield server


@pytest.fixture
def join(tmp_path):
    @asynccontextmanager
    async def join(address, name="Ann", **options):
        with closing(SavedKeyring(tmp_path / "tokens", Address.parse(address).place, name)) as keys:
            async with Client(address, name=name, keyring=keys, **options) as client:
                yield client

    return join


@pytest.fixture
def token_at(join):
    async def token_at(address, name="Ann"):
        async with join(address, name) as client:
            return client.welcome.token

    return token_at


@pytest.fixture
def save_by_address(tmp_path):
    """Writes a token file as the releases did for a server that had no id."""

    def save(address, token, **more):
        address = address.removeprefix("ws://")
        digest = sha256(f"{address}\nann".encode()).hexdigest()[:32]
        file = tmp_path / "tokens" / f"{digest}.json"
        file.parent.mkdir(exist_ok=True)
        fields = {"format": 1, "server": address, "name": "Ann", "token": token}
        file.write_text(json.dumps(fields | more))
        return file

    return save


async def test_a_player_keeps_their_seat_under_another_spelling_and_on_another_port(server, join):
    async with join(server.address) as ann:
        room = await ann.create("connect4")
    async with join(f"localhost:{server.port}") as ann:
        assert (ann.name, ann.room.room) == ("Ann", room.room)
    await server.restart(port=0)
    async with join(server.address, " ANN") as ann:
        assert (ann.name, ann.room.room) == ("Ann", room.room)


async def test_a_second_terminal_is_a_second_player_under_any_spelling(server, join, token_at):
    async with join(server.address) as ann:
        async with join(f"localhost:{server.port}") as second:
            assert (second.name, ann.connected) == ("Ann 2", True)
        assert await token_at(server.address) == second.welcome.token != ann.welcome.token


async def test_two_servers_that_take_turns_at_one_address_each_know_their_own(
    server, token_at, tmp_path
):
    data, first = server.settings.data, await token_at(server.address)
    await server.restart(data=tmp_path / "other")
    assert await token_at(server.address) != first
    await server.restart(data=data)
    assert await token_at(server.address) == first


async def test_a_stranger_at_the_old_address_learns_nothing(server, token_at):
    token = await token_at(server.address)
    await server.stop()
    async with pretender(server.port) as stranger:
        await token_at(stranger.address)
    assert (stranger.hellos, stranger.challenges) == (
        [{"type": "hello", "id": 0, "name": "Ann"}],
        [],
    )
    await server.start()
    assert await token_at(server.address) == token


async def test_an_impostor_with_an_old_proof_neither_gets_the_token_nor_crowds_it_out(
    server, join, token_at, monkeypatch
):
    monkeypatch.setattr("gamenight_client.connection.link.FIRST_RETRY_SECONDS", 0)
    token = await token_at(server.address)
    challenge = f"{'00' * 16} {sha256(token.encode()).hexdigest()[:16]}"
    real = (await fetch(server.port, "/", UPGRADE | {"Gamenight-Challenge": challenge})).headers
    async with (
        pretender(0, real["Gamenight-Server"], real["Gamenight-Proof"]) as impostor,
        join(impostor.address) as ann,
    ):
        for _ in range(10):
            ann.drop()
            while not isinstance(await anext(ann), Reconnected):
                pass
    assert not any("token" in hello for hello in impostor.hellos)
    assert await token_at(server.address) == token


async def test_a_running_client_gives_nothing_to_whoever_takes_the_port(server, join):
    async with join(f"ws://{server.address}") as ann:
        await server.stop()
        async with pretender(server.port) as stranger:
            while not isinstance(event := await anext(ann), Reconnected):
                pass
    assert event.fresh_start
    assert "token" not in stranger.hellos[0]


async def test_a_program_that_names_the_server_gives_its_token_to_no_other(server, connect):
    ann = await connect("Ann")
    known = {"token": ann.welcome.token, "server_id": ann.server_id}
    async with pretender() as stranger, Client(stranger.address, name="Ann", **known):
        assert "token" not in stranger.hellos[0]
    assert (await connect("Ann", **known)).welcome.token == known["token"]


async def test_a_token_filed_by_address_moves_to_the_server_that_proves_it(
    server, wire, token_at, save_by_address
):
    token = (await wire("Ann")).token
    file = save_by_address(server.address, token)
    await server.stop()
    async with pretender(server.port) as stranger:
        assert await token_at(stranger.address) != token
    await server.start()
    assert await token_at(server.address) == token
    assert not file.exists()
    assert await token_at(f"localhost:{server.port}") == token


async def test_a_token_that_a_release_tied_to_an_id_is_mentioned_to_that_server_alone(
    server, connect, token_at, save_by_address
):
    ann = await connect("Ann")
    async with pretender() as stranger:
        save_by_address(stranger.address, ann.welcome.token, upgraded_to=ann.server_id)
        await token_at(stranger.address)
    assert stranger.challenges == []
    save_by_address(server.address, ann.welcome.token, upgraded_to=ann.server_id)
    assert await token_at(server.address) == ann.welcome.token


@pytest.mark.parametrize("claimed", [None, "../no id"])
async def test_a_server_without_an_id_is_too_old_and_is_told_nothing(
    token_at, save_by_address, claimed
):
    async with pretender(server_id=claimed) as old:
        save_by_address(old.address, "secret")
        with pytest.raises(CannotConnect, match=r"too old.*Ask the host to upgrade"):
            await token_at(old.address)
    assert old.hellos == old.challenges == []


async def test_a_code_moves_a_player_to_this_computer_for_good(server, connect, join, token_at):
    mine = await token_at(server.address, "Bob")
    zoe = await connect("Zoë")
    async with join(server.address, "Bob", code=(await zoe.reclaim_code()).code) as moved:
        moved.drop()
        while not isinstance(event := await anext(moved), Reconnected):
            pass
        assert (moved.name, event.fresh_start) == ("Zoë", False)
    assert await token_at(server.address, "Zoë") == moved.welcome.token != zoe.welcome.token
    assert await token_at(server.address, "Bob") == mine


async def test_the_proof_is_as_documented_and_only_for_a_known_token(server, wire):
    digest, nonce = sha256((await wire("Ann")).token.encode()).digest(), bytes(range(16))

    async def answer(*parts):
        challenge = {"Gamenight-Challenge": " ".join(part.hex() for part in parts)}
        return (await fetch(server.port, "/", UPGRADE | challenge)).headers

    headers = await answer(nonce, bytes(8), digest[:8])
    said = b"gamenight.proof" + bytes.fromhex(headers["Gamenight-Server"]) + nonce
    assert headers["Gamenight-Proof"] == hmac.digest(digest, said, "sha256").hex()
    for parts in [(nonce, bytes(8)), (nonce, digest[:1]), (nonce, *[digest[:8]] * 9), (b"",)]:
        assert "Gamenight-Proof" not in await answer(*parts)
