import pytest

from gamenight_client.connection.address import Address
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.games import blackjack, connect4, game2048, simple21
from gamenight_tools.load.workload import RunPlan, Target, Workload, plan_rooms

GAMES = {game.SPEC.name: game.SPEC.info for game in (simple21, blackjack, connect4, game2048)}


def rooms(game, **asked):
    games = list(GAMES.values()) if game == "all" else [GAMES[game]]
    return plan_rooms(Workload(game=game, seconds=1, **asked), games)


@pytest.mark.parametrize("game", [*GAMES, "all"])
@pytest.mark.parametrize("bots", [0, 1])
def test_any_number_of_clients_is_seated_in_rooms_that_can_start(game, bots):
    for clients in range(1, 20):
        planned = rooms(game, clients=clients, bots=bots, spectators=7)
        assert sum(room.clients for room in planned) == clients
        assert sum(room.spectators for room in planned) == 7
        for room in planned:
            assert GAMES[room.game].min_seats <= room.seats <= GAMES[room.game].max_seats
            assert room.seats - room.clients >= bots


def test_all_games_take_the_seats_and_options_that_they_can():
    planned = rooms("all", clients=25, players=8, options=["size=5"])
    assert [(room.game, room.seats, room.options) for room in planned] == [
        ("simple21", 8, {}),
        ("blackjack", 7, {}),
        ("connect4", 2, {}),
        ("2048", 8, {"size": 5}),
    ]


@pytest.mark.parametrize(
    ("game", "asked", "advice"),
    [
        ("connect4", {"players": 3}, "--players must be 2"),
        ("connect4", {"bots": 2}, "--bots can be at most 1"),
        ("simple21", {"players": 3, "bots": 3}, "--bots can be at most 2"),
        ("all", {"options": ["colour=red"]}, "no option 'colour'"),
    ],
)
def test_an_impossible_room_is_refused_with_what_is_allowed(game, asked, advice):
    with pytest.raises(GamenightError, match=advice):
        rooms(game, clients=4, **asked)


@pytest.mark.parametrize(("rate", "turn_seconds"), [(None, None), (50, None), (1, 0)])
def test_the_turn_timer_is_off_only_where_the_pace_would_run_it_out(rate, turn_seconds):
    workload = Workload(game="connect4", clients=100, seconds=1, rate=rate)
    plan = RunPlan(workload, Target(Address("127.0.0.1")), rooms("connect4", clients=100))
    assert plan.turn_seconds == turn_seconds
