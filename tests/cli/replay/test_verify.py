"""Matches on a real server, which cheats by way of a go-between that alters its messages."""

import asyncio
import json
from contextlib import AsyncExitStack, closing, suppress

import msgpack
import pytest
from websockets.asyncio.client import connect as dial
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from gamenight.home import home
from gamenight_client import Client, State
from gamenight_client.saved import receipts
from gamenight_client.saved.identities import SavedKeyring
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.limits import SUBPROTOCOL
from gamenight_server.plugins import load_games
from tests.support.computers import printed_by
from tests.support.hosting import ADMIN_KEY
from tests.support.records import run_command
from tests.support.rules import REPOSITORY

FALSE_COMMITMENT = commitment_to(b"another secret")


async def gamenight(*arguments):
    return await asyncio.to_thread(run_command, *arguments)


def player(address, name="Ann", **options):
    client = Client(address, name=name, **options)
    receipts.keep_receipts(client, home() / "receipts")
    return client


async def play(client):
    await client.ready()
    return await play_on(client)


async def play_on(client):
    async for event in client:
        if isinstance(event, State) and event.result:
            return event
        if client.my_turn:
            await client.act(client.state.legal[0])
    raise AssertionError("the match did not end")


async def two_play(address, game="simple21", rounds=1, **options):
    async with player(address) as ann, player(address, "Bob") as bob:
        await bob.join((await ann.create(game, seats=2, options=options)).room)
        for _ in range(rounds):
            last, _ = await asyncio.gather(play(ann), play(bob))
    return last


@pytest.fixture
async def cheating(server):
    """Gives the address of `server`, behind a function that may alter each message."""
    async with AsyncExitStack() as stack:

        async def start(alter):
            async def relay(source, target):
                with suppress(ConnectionClosed):
                    async for data in source:
                        message = msgpack.unpackb(data)
                        alter(message)
                        await target.send(msgpack.packb(message))
                await target.close()

            async def go_between(near):
                url = f"ws://{server.address}"
                async with dial(url, subprotocols=[SUBPROTOCOL], proxy=None) as far:
                    await asyncio.gather(relay(near, far), relay(far, near))

            def give_id(connection, request, response):
                response.headers["Gamenight-Server"] = "0123456789abcdef"

            front = serve(
                go_between, "127.0.0.1", 0, subprotocols=[SUBPROTOCOL], process_response=give_id
            )
            listener = await stack.enter_async_context(front)
            return f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}"

        yield start


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("simple21", {}),
        ("blackjack", {"dealer_stands_on": 17}),
        ("connect4", {"first": "random"}),
        ("2048", {"move_limit": 15, "spawn": "hard"}),
    ],
)
async def test_an_honest_match_and_its_rematch_verify_for_both_players(server, game, options):
    last = await two_play(server.address, game, rounds=2, **options)
    for match, arguments in [(last.match, []), (last.match - 1, ["--match", last.match - 1])]:
        code, output = await gamenight("verify", *arguments)
        assert (code, output.split(",")[0]) == (0, f"Match {match}"), output
        assert "that Ann was shown" in output
        assert "that Bob was shown" in output
        assert "Verified" in output


async def test_receipts_go_with_their_server_rather_than_its_address(server, tmp_path):
    first = await two_play(server.address)
    data, old_port = server.settings.data, server.port
    await server.restart(data=tmp_path / "another")
    code, output = await gamenight("verify")
    assert (code, "is not the one that dealt" in output) == (1, True), output
    assert (await two_play(server.address, "connect4")).match == first.match
    await server.restart(data=data, port=0)
    code, output = await gamenight("verify", f"localhost:{server.port}", "--match", first.match)
    assert (code, "Simple 21" in output, "Verified" in output) == (0, True, True), output
    await two_play(server.address, "blackjack", rounds=2)
    await server.restart(port=old_port)
    assert "Blackjack" in (await gamenight("verify", server.address))[1]


def change_nothing(message):
    pass


def swap_the_secret():
    true_commitment = None

    def alter(message):
        nonlocal true_commitment
        if message["type"] == "room" and message["phase"] == "waiting" and not message["round"]:
            true_commitment, message["commitment"] = message["commitment"], FALSE_COMMITMENT
        if message["type"] == "ready":
            message["commitment"] = true_commitment

    return alter


def drop_the_entropy(message):
    if message["type"] == "ready":
        del message["entropy"], message["commitment"]


def deal_another_card(message):
    if message["type"] == "state" and message["turn"] == 0:
        hand = message["view"]["hand"]
        hand[0] = hand[0] % 10 + 1


def announce_another_result(message):
    if message["type"] == "state" and message["result"]:
        message["result"]["scores"][0] += 1


def announce_another_round(message):
    if message["type"] == "room":
        message["round"] += 1


@pytest.mark.parametrize(
    ("cheat", "code", "words"),
    [
        (change_nothing, 0, "Verified"),
        (swap_the_secret(), 1, "NOT VERIFIED: the secret is not the one"),
        (drop_the_entropy, 1, "sent was left out of the deal"),
        (deal_another_card, 1, "was shown `hand` as"),
        (announce_another_result, 1, "the result is not the one"),
        (announce_another_round, 1, "or the round are not those"),
    ],
    ids=["nothing", "secret", "entropy", "card", "result", "round"],
)
async def test_verify_catches_a_server_that_alters(cheating, tmp_path, cheat, code, words):
    address = await cheating(cheat)
    await two_play(address)
    await gamenight("replay", address, "--save", tmp_path / "match.json")
    for source in ([], [tmp_path / "match.json"]):
        found, output = await gamenight("verify", *source)
        assert (found, words in output) == (code, True), output


async def test_a_saved_record_verifies_after_an_editor_and_without_the_server(server, tmp_path):
    file, last = tmp_path / "match.json", await two_play(server.address)
    await gamenight("replay", server.address, "--match", last.match, "--save", file)
    await server.stop()
    file.write_bytes(file.read_text().replace("  ", "\t").replace("\n", "\r\n").encode("utf-8-sig"))
    assert "Verified" in (await gamenight("verify", file))[1]


async def test_a_receipt_outlasts_a_terminal_closed_before_and_during_the_match(server, connect):
    bob = await connect("Bob")
    room = await bob.create("simple21", seats=2)
    async with player(server.address) as ann:
        await ann.join(room.room)
        await ann.ready()
    await bob.ready()
    async with player(server.address, token=ann.welcome.token) as ann:
        await ann.list_rooms()
        assert ann.state.result is None
    for file in (home() / "receipts").iterdir():
        file.write_bytes(file.read_bytes() + b'\n{"type":"sight.v1","ma')
    async with player(server.address, token=ann.welcome.token) as ann:
        await asyncio.gather(play_on(ann), play_on(bob))
    (receipt,) = receipts.read_receipts(home() / "receipts")
    assert (receipt.sights[0].view["events"], bool(receipt.sights[-1].result)) == ([], True)
    assert "Verified" in (await gamenight("verify"))[1]


async def test_a_match_that_was_resigned_verifies(server, connect):
    bob = await connect("Bob")
    async with player(server.address) as ann:
        await ann.join((await bob.create("connect4")).room)
        await bob.ready()
        await ann.ready()
        await ann.resign()
    assert "Verified" in (await gamenight("verify"))[1]
    assert "Ann resigned." in (await gamenight("replay", "--match", ann.state.match))[1]


async def test_only_recent_receipts_and_so_many_views_are_kept(server, monkeypatch):
    monkeypatch.setattr(receipts, "MAX_RECEIPTS", 3)
    monkeypatch.setattr(receipts, "MAX_VIEWS_PER_RECEIPT", 2)
    async with player(server.address) as ann:
        await ann.create("2048", options={"move_limit": 10})
        for _ in range(5):
            await play(ann)
    assert [len(each.sights) for each in receipts.read_receipts(home() / "receipts")] == [3, 3, 3]
    assert "Verified" in (await gamenight("verify"))[1]


async def test_a_folder_that_cannot_be_written_costs_only_the_receipt(server):
    home().mkdir(parents=True, exist_ok=True)
    (home() / "receipts").write_text("in the way")
    assert (await two_play(server.address)).result
    code, output = await gamenight("verify")
    assert (code, "no receipt" in output) == (6, True)


async def test_replay_lists_matches_newest_first_and_in_pages(server):
    assert "has no finished matches" in (await gamenight("replay", server.address))[1]
    last = await two_play(server.address, "connect4", rounds=2)
    rows = (await gamenight("replay", server.address))[1].splitlines()[1:3]
    assert [int(row.split()[0]) for row in rows] == [last.match, last.match - 1]
    assert rows[1].endswith("connect4  Ann (win, 1), Bob (loss, 0)")
    older = (await gamenight("replay", server.address, "--before", last.match))[1]
    assert older.count("connect4") == 1
    assert "List older" not in older


async def test_a_running_match_is_not_replayed(server, connect):
    ann = await connect("Ann")
    await ann.create("blackjack")
    await ann.ready()
    code, output = await gamenight("replay", server.address, "--match", ann.state.match)
    assert (code, "dealer" in output) == (1, False)


async def test_a_receipt_of_large_views_stays_short_enough_to_be_read(server, monkeypatch):
    monkeypatch.setattr(receipts, "MAX_VIEWS_BYTES", 2000)
    await two_play(server.address, "2048", move_limit=50)
    for file in (home() / "receipts").iterdir():
        assert len(file.read_bytes().rpartition(b"\n")[0]) <= 2000
    assert "Verified" in (await gamenight("verify"))[1]


async def test_a_receipt_shows_that_a_plugin_was_edited_though_the_result_holds(
    start_server, tmp_path
):
    spoof, edited = REPOSITORY / "examples" / "spoof.py", tmp_path / "spoof.py"
    edited.write_text(spoof.read_text().replace("State(options.most_coins,", "State(9,"))
    server = await start_server(games=load_games([spoof]))
    replay = ["replay", "--match", (await two_play(server.address, "spoof")).match, "--plugin"]
    assert (await gamenight(*replay, spoof))[0] == 0
    code, output = await gamenight(*replay, edited)
    assert (code, "was shown `highest_possible` as 6" in output) == (1, True)


async def test_a_record_may_be_called_off_short_of_what_was_shown_but_not_of_a_result(
    server, tmp_path
):
    await two_play(server.address, "connect4")
    document = json.loads((await gamenight("replay", "--save", "-"))[1])
    del document["moves"][2:]
    document["result"]["aborted"] = "It was restored from a backup."
    (file := tmp_path / "match.json").write_text(json.dumps(document))
    code, output = await gamenight("verify", file)
    assert (code, "the result is not the one" in output) == (1, True)
    for receipt in (home() / "receipts").iterdir():
        receipt.write_bytes(receipt.read_bytes().rpartition(b"\n")[0])
    code, output = await gamenight("verify", file)
    assert (code, "as far as the record goes" in output) == (0, True)


async def test_a_member_verifies_and_replays_on_a_locked_server_while_playing(server, wire):
    with closing(SavedKeyring(home() / "identities", server.address, "Ann")) as keyring:
        async with player(server.address, keyring=keyring) as ann:
            await ann.create("2048", options={"move_limit": 2})
            await play(ann)
            await (await wire()).do("admin", key=ADMIN_KEY, order="lock")
            assert "Verified" in await printed_by("verify")
            assert "2048" in await printed_by("replay")
            await ann.leave()
