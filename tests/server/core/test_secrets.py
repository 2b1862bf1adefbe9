"""Twin matches differ only in what is hidden, so whoever may not see it must hear the same."""

import asyncio
import logging
from dataclasses import dataclass

import msgpack
import pytest
from msgspec.structs import replace

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games import blackjack
from gamenight_server.core.world.game import Game
from gamenight_server.games.blackjack.hands import DECK
from gamenight_server.games.blackjack.rules import Blackjack, deal
from gamenight_server.games.game2048 import Game2048
from gamenight_server.games.simple21 import Simple21
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import seat_and_start

SHARED = Seed(b"what both twins show")
PASSWORD = "open sesame"
BIG_SCREEN = {"type": "open", "screen": "big", "boards": 1}
FIRST_NOTICE_NUMBER = 10**12
EMPTY = (0, 0, 0, 0)


@dataclass
class Twin:
    number: int


class Simple21Twin(Twin, Simple21):
    """After her first card Ann shows 12 to 20, so that she is over in one twin alone."""

    moves = ((0, "take"), (1, "take"), (0, "pass"))

    def start(self, options, seats, seed, round):
        state = super().start(options, seats, SHARED, round)
        return replace(state, hidden=((1, 10)[self.number], 5), face_up=((10,), (2,)))


class BlackjackTwin(Twin, Blackjack):
    """The dealer's hidden card differs, and so does the deck below the two that get drawn."""

    moves = ((0, "hit"), (0, "stand"), (1, "hit"))

    def start(self, options, seats, seed, round):
        top = ["2S", "3S", "4S", "5S", "KS", ("AS", "6S")[self.number], "7S", "8S"]
        rest = seed.shuffled([card for card in DECK if card not in top])
        return deal(top + rest, seats, options)


class RaceTwin(Twin, Game2048):
    """Ann's boards differ, but score alike."""

    moves = ((0, "left"), (1, "left"), (0, "left"), (1, "right"))

    def start(self, options, seats, seed, round):
        state = super().start(options, seats, SHARED, round)
        boards = [((8, 8, 16, 0), EMPTY, EMPTY, EMPTY), (EMPTY, EMPTY, (0, 8, 8, 16), EMPTY)]
        ann, bob = (
            replace(state.players[0], board=boards[n], highest=16) for n in (self.number, 0)
        )
        return replace(state, players=(ann, bob))


class ShowsTheHands(Simple21Twin):
    def view(self, state, viewer):
        return replace(super().view(state, viewer), hands=state.hands())


class SkipsWhoeverIsOver(Simple21Twin):
    moves = ((0, "take"), (1, "take"))

    def apply(self, state, seat, action):
        state = super().apply(state, seat, action)
        return self.withdraw(state, seat) if sum(state.hand(seat)) > 21 else state


class CountsTheHiddenCard(BlackjackTwin):
    def view(self, state, viewer):
        natural = state.unseen[0][0] == "A"
        return replace(super().view(state, viewer), dealer_total=blackjack.TARGET * natural)


class ShowsSpectatorsABoard(RaceTwin):
    def view(self, state, viewer):
        return super().view(state, viewer or 0)


class Onlookers:
    """Everyone but Ann, and all that they are told: a rival, spectators, the lobby, the host."""

    def __init__(self, server, wire):
        self.server, self._wire = server, wire
        self.wires, self.pages = [], []

    async def enter(self, name, **hello):
        self.wires.append(await self._wire(name, to=self.server, password=PASSWORD, **hello))
        return self.wires[-1]

    async def pry(self, wire, code, match):
        for action in ({"move": "peek"}, {"move": "aces", "high": 9}, None):
            assert await wire.ask("act", match=match, turn=0, action=action) != "ok"
        assert await wire.ask("get_record", match=match) == "no_such_match"
        assert await wire.ask("ready") != "ok"
        assert await wire.ask("watch", room=code) == "already_in_room"
        for command in ("list", "list_matches", "get_standings"):
            await wire.do(command)
        for order in ("status", "rooms", "players"):
            await wire.do("admin", key=ADMIN_KEY, order=order)
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        writer.write(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")
        self.pages.append((await reader.read()).decode())
        writer.close()


@pytest.fixture
def overhear(start_server, wire, caplog):
    """Plays a twin. Gives all that others learn before its end, and the last view."""

    async def overhear(rules):
        caplog.clear()
        caplog.set_level(logging.DEBUG, "gamenight")
        server = await start_server(games=[Game(rules)], password=PASSWORD)
        others = Onlookers(server, wire)
        ann = await wire("Ann", to=server, password=PASSWORD)
        bob, cy = await others.enter("Bob"), await others.enter("Cy")
        await seat_and_start([ann, bob], rules.spec.name)
        code, match, commitment = ann.room["room"], ann.state["match"], ann.room["commitment"]
        await cy.do("watch", room=code)
        await (eve := await others.enter("Eve", screens={})).do("watch", room=code)
        for seat, move in rules.moves:
            assert await (ann, bob)[seat].move({"move": move}) == "ok"
            await others.pry(bob, code, match)
            await others.pry(cy, code, match)
        await (await others.enter("Dee")).do("watch", room=code)
        await (await others.enter("Fay", screens={"opened": BIG_SCREEN})).do("ping")
        await eve.do("ping")
        await others.enter("Bob", token=bob.token)
        await server.restart()
        ann = await wire("Ann", to=server, password=PASSWORD, token=ann.token)
        bob = await others.enter("Bob", token=bob.token)
        await others.pry(await others.enter("Cy", token=cy.token), code, match)
        await others.pry(bob, code, match)
        bob = await others.enter("Bob", token=bob.token, screens={"receipts": True})
        assert bob.state["result"] is None
        heard = [list(wire.heard) for wire in others.wires]
        log = [record.getMessage() for record in caplog.records if record.name == "gamenight"]

        for player in (ann, bob):
            await player.ask("resign", match=match)
        result = bob.state["result"]
        seed = Seed.of_match(result["secret"], result["entropies"])
        tokens = [wire.token for wire in (ann, *others.wires)]
        outside = "\n".join([*log, *others.pages]).encode()
        for token in (*tokens, PASSWORD, ADMIN_KEY):
            assert token.encode() not in outside
        told = msgpack.packb(heard) + outside
        for secret in (result["secret"], seed.key, ann.token.encode()):
            assert not any(form in told for form in forms_of(secret))

        counts = [line for page in others.pages for line in page.splitlines() if is_count(line)]
        assert log
        assert counts
        return masked([heard, log, counts], [code, commitment, *tokens]), bob.state["view"]

    return overhear


def forms_of(secret):
    return secret, secret.hex().encode(), repr(secret).encode()


def is_count(metric):
    return metric.startswith("gamenight_") and "_seconds" not in metric


def masked(value, ids):
    if isinstance(value, list):
        return [masked(item, ids) for item in value]
    if isinstance(value, dict):
        return {key: masked(item, ids) for key, item in value.items()}
    if value in ids or (type(value) is int and value > FIRST_NOTICE_NUMBER):
        return "an id"
    return value.replace(ids[0], "the room") if isinstance(value, str) else value


@pytest.mark.parametrize("twin", [Simple21Twin, BlackjackTwin, RaceTwin])
async def test_twin_matches_look_the_same_until_they_end(twin, overhear):
    (one, its_end), (other, the_others_end) = await overhear(twin(0)), await overhear(twin(1))
    assert one == other
    assert its_end != the_others_end


@pytest.mark.parametrize(
    "leaky", [ShowsTheHands, SkipsWhoeverIsOver, CountsTheHiddenCard, ShowsSpectatorsABoard]
)
async def test_the_twins_of_a_leaky_game_can_be_told_apart(leaky, overhear):
    (one, _), (other, _) = await overhear(leaky(0)), await overhear(leaky(1))
    assert one != other


async def test_the_journal_holds_no_token(server, wire):
    ann = await wire("Ann")
    await seat_and_start([ann], bots=1)
    await server.stop()
    files = [path for path in server.settings.data.rglob("*") if path.is_file()]
    stored = b"".join(file.read_bytes() for file in files)
    assert b"Ann" in stored
    assert ann.token.encode() not in stored
    assert bytes.fromhex(ann.token) not in stored


async def test_the_record_of_an_unlisted_room_does_not_give_its_code_away(wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann], "blackjack", unlisted=True)
    await ann.do("resign", match=ann.state["match"])
    await bob.do("list_matches")
    await bob.do("get_record", match=ann.state["match"])
    assert msgpack.packb(ann.room["room"]) not in msgpack.packb(bob.heard)
