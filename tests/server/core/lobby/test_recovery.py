import pytest

from gamenight_protocol import messages
from gamenight_protocol.records import Move
from tests.support.offline_server import OfflineServer
from tests.support.wire import seat_and_start


@pytest.mark.parametrize("pastime", ["create", "watch"])
async def test_a_match_outranks_what_its_player_did_while_its_game_was_gone(server, wire, pastime):
    games = server.settings.games
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "connect4")

    await server.restart(games=[game for game in games if game.name != "connect4"])
    idle, cy = await wire("Ann", token=ann.token), await wire("Cy")
    await cy.do("create", game="2048")
    await idle.do(pastime, **{"game": "2048"} if pastime == "create" else {"room": cy.room["room"]})

    await server.restart(games=games)
    back = await wire("Ann", token=ann.token)
    assert back.room["room"] == ann.room["room"]
    assert back.state == ann.state


@pytest.mark.parametrize(
    ("moves", "complaint"),
    [
        ([Move(1, {"column": 0})], "move 1 is impossible. It is made out of turn"),
        ([Move(n % 2, {"column": 0}) for n in range(7)], "move 7 is impossible"),
    ],
)
def test_a_stored_move_that_was_never_legal_calls_off_its_match_alone(moves, complaint, caplog):
    server, codes = OfflineServer(), []
    for name in ("Ann", "Bob"):
        line = server.enter(name)
        assert line.ask("create", game="connect4", bots=1) == line.ask("ready") == "ok"
        codes.append(line.last(messages.Room).room)
    for number, move in enumerate(moves, start=1):
        server.hub.world.journal.log.add_move(1, number, move)
    server.hub.flush()
    server.crash()
    assert [server.hub.lobby.rooms[code].phase for code in codes] == ["waiting", "playing"]
    assert "Match 1 of connect4 is called off" in caplog.text
    assert complaint in caplog.text
