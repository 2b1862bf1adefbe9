from collections import Counter
from hashlib import sha256

import pytest
from msgspec.structs import replace

from gamenight_protocol.fairness import Seed
from gamenight_server.core.world.game import Game
from gamenight_server.games.simple21.rules import Simple21, draw
from tests.support.wire import seat_and_start

PASS = {"move": "pass"}
CHI_SQUARED_LIMIT = 27.9  # with nine degrees of freedom, one fair sample in 1,000 exceeds this


async def test_the_deal_follows_from_the_committed_secret_and_the_entropies(wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await ann.do("create", game="simple21", seats=2)
    await bob.do("join", room=ann.room["room"])
    commitment, entropy = bob.room["commitment"], b"b" * 32
    await bob.do("ready", commitment=commitment, entropy=entropy)
    await bob.do("ready", commitment=commitment, entropy=b"x" * 32)
    await ann.do("ready")
    assert ann.room["commitment"] == commitment
    await ann.move(PASS)
    await bob.move(PASS)
    result = bob.state["result"]
    assert sha256(result["secret"]).digest() == commitment != bob.room["commitment"]
    assert result["entropies"] == [bytes(32), entropy]
    seed = Seed(sha256(b"gamenight.v1" + result["secret"] + bytes(32) + entropy).digest())
    hands = [[draw(seed, seat, card) for card in range(2)] for seat in range(2)]
    assert bob.state["view"]["hands"] == hands


async def test_entropy_needs_the_next_matchs_commitment(wire):
    ann = await wire("Ann")
    await ann.do("create", game="blackjack")
    commitment = ann.room["commitment"]
    assert await ann.ask("ready", entropy=bytes(32)) == "bad_message"
    assert await ann.ask("ready", commitment=commitment, entropy=bytes(31)) == "bad_message"
    assert await ann.ask("ready", commitment=bytes(32), entropy=bytes(32)) == "stale_turn"
    await ann.do("ready", commitment=commitment, entropy=b"a" * 32)
    await ann.do("resign", match=ann.state["match"])
    assert await ann.ask("ready", commitment=commitment, entropy=b"a" * 32) == "stale_turn"
    await ann.do("ready")
    await ann.do("resign", match=ann.state["match"])
    assert ann.state["result"]["entropies"] == [bytes(32)]


async def test_a_commitment_is_kept_across_a_restart(server, wire):
    ann = await wire("Ann")
    await ann.do("create", game="blackjack")
    await server.restart()
    assert (await wire("Ann", token=ann.token)).room["commitment"] == ann.room["commitment"]


async def test_matches_of_one_instant_and_rematches_each_have_their_own_secret(wire):
    wires = [await wire("Ann"), await wire("Bob")]
    secrets = []
    for player in wires:
        await player.do("create", game="blackjack")
    for _ in range(3):
        for player in wires:  # the server's clock stands still
            await player.do("ready")
            await player.do("resign", match=player.state["match"])
            secrets.append(player.state["result"]["secret"])
    assert len(set(secrets)) == 6


async def test_a_ten_is_four_times_as_likely_as_any_other_card(start_server, wire):
    ann = await wire("Ann", to=await start_server(seed=1))
    await ann.do("create", game="simple21", bots=7, level="easy", practice=True)
    hidden, face_up = Counter(), Counter()
    for _ in range(80):
        await ann.do("ready")
        await ann.send("resign", match=ann.state["match"])
        for first, *others in (await ann.until("state", to_act=[]))["view"]["hands"]:
            hidden[first] += 1
            face_up.update(others)
    for cards in (hidden, face_up):
        due = {card: cards.total() * (4 if card == 10 else 1) / 13 for card in range(1, 11)}
        assert cards.keys() == due.keys()
        assert sum((cards[card] - due[card]) ** 2 / due[card] for card in due) < CHI_SQUARED_LIMIT


@pytest.mark.parametrize(
    ("totals", "outcomes"),
    [
        ((18, 20, 19), "loss win loss"),
        ((21, 20, 12), "win loss loss"),
        ((22, 12, 30), "loss win loss"),
        ((17, 17, 18), "loss loss win"),
        ((20, 13, 20), "draw loss draw"),
        ((21, 21, 21), "draw draw draw"),
        ((19, 19, 22), "draw draw loss"),
        ((23, 23, 14), "loss loss win"),
        ((22, 25, 22), "loss loss loss"),
    ],
)
async def test_the_one_closest_to_21_without_going_over_wins(totals, outcomes, start_server, wire):
    class Stacked(Simple21):
        def start(self, *deal):
            face_up = tuple((total // 2 - 5, total - total // 2 - 5) for total in totals)
            return replace(super().start(*deal), hidden=(10, 10, 10), face_up=face_up)

    server = await start_server(games=[Game(Stacked())], data=None)
    wires = [await wire(name, to=server) for name in ("Ann", "Bob", "Cy")]
    await seat_and_start(wires)
    for player in wires:
        assert await player.move(PASS) == "ok"
    for player in wires:
        result = (await player.sync()).state["result"]
        assert (result["scores"], result["outcomes"]) == (list(totals), outcomes.split())
