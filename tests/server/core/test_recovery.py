import pytest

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
