import pytest

from gamenight_protocol import messages
from tests.support.offline_server import OfflineServer


def pick(line, game, **fields):
    assert line.ask("quick_match", game=game, **fields) == line.ask("ready") == "ok"


def wait(server, seconds):
    server.advance(seconds)
    server.hub.flush()


def tables(lines):
    return sorted(map(len, {tuple(line.last(messages.State).players) for line in lines}))


@pytest.mark.parametrize(
    ("game", "sizes"),
    [("simple21", [8]), ("2048", [8]), ("blackjack", [1, 7]), ("connect4", [2, 2, 2, 2])],
)
def test_eight_who_pick_a_game_seconds_apart_share_as_few_tables_as_can_be(game, sizes):
    server = OfflineServer()
    people = [server.enter(f"Friend {number}") for number in range(8)]
    for line in people:
        pick(line, game, gather=True)
        wait(server, 4)
    wait(server, 1.1)
    assert tables(people) == sizes


def test_a_full_table_starts_at_once():
    server = OfflineServer()
    ann, bob, _ = map(server.enter, ("Ann", "Bob", "Cy"))
    pick(ann, "connect4", gather=True)
    assert ann.last(messages.Room).gathering_seconds_left == 5
    pick(bob, "connect4", gather=True)
    assert tables([ann, bob]) == [2]


def test_a_match_is_held_only_for_whoever_asks_to_gather():
    server = OfflineServer()
    ann, _ = server.enter("Ann"), server.enter("Bob")
    ann.ask("list", follow=True)
    pick(ann, "2048")
    assert tables([ann]) == [1]


def test_nobody_waits_when_alone_on_the_server():
    server = OfflineServer()
    ann, _ = server.enter("Ann"), server.enter("Projector", bot=True)
    pick(ann, "2048", gather=True)
    assert tables([ann]) == [1]


@pytest.mark.parametrize("says_so", [True, False])
def test_programs_start_at_once_whoever_else_is_here(says_so):
    server = OfflineServer()
    server.enter("Ann")
    programs = [server.enter(name, bot=says_so) for name in ("One", "Two")]
    for program in programs:
        pick(program, "simple21")
    assert tables(programs) == [2]


def test_a_program_does_not_wait_while_people_gather():
    server = OfflineServer()
    ann, _, program = server.enter("Ann"), server.enter("Bob"), server.enter("Robo", bot=True)
    pick(ann, "2048", gather=True)
    pick(program, "2048")
    assert tables([program]) == [1]
