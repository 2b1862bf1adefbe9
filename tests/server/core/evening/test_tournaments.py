from dataclasses import replace

import pytest

from gamenight_protocol.messages import Left, Rooms, State, Tournament
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.world.game import Game
from gamenight_server.games.connect4 import Connect4
from tests.support.party import Party


@pytest.fixture
def party():
    return Party("Ann", "Bob", "Cy", "Dee")


@pytest.fixture
def pair():
    return Party("Ann", "Bob")


def test_a_knock_out_gives_byes_and_crowns_whoever_is_left():
    party = Party(*"ABCDE")
    party.start("knockout")
    assert party.pairs() == [["A"], ["D", "E"], ["B"], ["C"]]
    party.play_out()
    assert party.places() == [(1, "A", 4), (2, "B", 2), (3, "D", 2), (3, "C", 0), (5, "E", 0)]
    assert party["E"].last(Tournament).winners == ["A"]
    for line in party.lines.values():
        line.hang_up()
    party.wait(1)
    assert not party.server.leftovers()


def test_seeds_follow_tonights_scoreboard_and_then_the_order_of_entry(party):
    party.friendly("Cy", "Ann")
    party.start("knockout")
    assert party.pairs() == [["Cy", "Dee"], ["Ann", "Bob"]]


def test_a_round_robin_parts_equals_by_their_own_pairing(party):
    beats = {("Bob", "Ann"), ("Ann", "Cy"), ("Ann", "Dee"), ("Bob", "Cy"), ("Dee", "Bob")}
    party.start("round_robin")
    party.play_out(lambda pair: next((a for a, b in beats if {a, b} == {*pair}), "Cy"))
    assert party.places() == [(1, "Bob", 4), (2, "Ann", 4), (3, "Cy", 2), (4, "Dee", 2)]


def test_an_odd_swiss_gives_each_a_bye_worth_a_win_and_repeats_no_pair():
    party = Party(*"ABCDE", bot=True)
    party.start("swiss", rounds=5)
    assert party.pairs()[-1] == ["E"]
    party.play_out()
    pairs = [frozenset(each.players) for round in party.tournament.rounds for each in round]
    assert len(set(pairs)) == 15
    assert [points for *_, points in party.places()] == [10, 8, 6, 4, 2]
    assert party.tournament.standings[1].tie_breaks == [10 + 6 + 4 + 2 + 8, 2 * (6 + 4 + 2 + 8)]


def test_the_best_of_three_alternates_the_first_move_and_stops_at_two_wins(pair):
    pair.start("knockout", best_of=3)
    starters = []
    for _ in range(2):
        state = pair.begin("Ann", "Bob")
        starters.append(state.players[state.to_act[0]])
        pair["Ann"].ask("resign", match=state.match)
    assert starters == ["Ann", "Bob"]
    assert (pair.tournament.rounds[0][0].wins, pair.tournament.winners) == ([0, 2], ["Bob"])


def test_a_tied_knock_out_gets_three_more_matches_and_then_the_higher_seed_wins(pair):
    pair.start("knockout", entrants=["Bob", "Ann"])
    for _ in range(4):
        assert pair.tournament.phase == "playing"
        pair.draw("Ann", "Bob")
    assert pair.tournament.winners == ["Bob"]


def test_the_first_tie_break_match_to_be_won_decides(pair):
    pair.start("knockout")
    pair.draw("Ann", "Bob")
    pair.beat("Bob", "Ann")
    assert pair.tournament.winners == ["Bob"]


def test_elsewhere_a_draw_is_a_point_each(pair):
    pair.start("round_robin")
    pair.draw("Ann", "Bob")
    assert pair.places() == [(1, "Ann", 1), (1, "Bob", 1)]
    assert pair.tournament.rounds[0][0].winner is None


def move(player, wanted):
    state = player.last(State)
    action = {"move": wanted} if {"move": wanted} in state.legal else state.legal[0]
    assert player.ask("act", match=state.match, turn=state.turn, action=action) == "ok"


def test_in_blackjack_the_better_outcome_wins_and_equal_ones_draw(pair):
    pair.start("round_robin", game="blackjack", best_of=25)
    seen = []
    while pair.tournament.phase == "playing":
        pair.begin("Ann", "Bob")
        while not (state := pair["Ann"].last(State)).result:
            move(pair["Ann"] if state.legal else pair["Bob"], "stand")
        outcomes = dict(zip(state.players, state.result.outcomes, strict=True))
        seen.append([["loss", "draw", "win"].index(outcomes[name]) for name in pair.pairs()[0]])
    (pairing,) = pair.tournament.rounds[0]
    assert [2, 2] in seen
    assert pairing.draws == sum(one == other for one, other in seen)
    assert pairing.wins == [sum(a > b for a, b in seen), sum(a < b for a, b in seen)]


@pytest.mark.parametrize("game", ["blackjack", "simple21"])
def test_whoever_resigns_loses_even_if_the_rival_then_goes_over(pair, game):
    pair.start("round_robin", game=game)
    state = pair.begin("Ann", "Bob")
    loser, winner = ("Ann", "Bob") if state.legal else ("Bob", "Ann")
    pair[loser].ask("resign", match=state.match)
    while not pair[winner].last(State).result:
        move(pair[winner], "hit" if game == "blackjack" else "take")
    assert pair.tournament.winners == [winner]


def test_house_bots_play_each_other_with_nobody_at_the_table(pair):
    pair.start("knockout", entrants=[], bots=3, game="simple21")
    for _ in range(200):
        while pair.server.thoughts:
            situation, answer = pair.server.thoughts.pop()
            answer(situation.legal[-1])
        pair.wait(1)
    assert pair["Ann"].last(Tournament).winners[0] in ("Manny", "Moe", "Jack")


def test_a_house_bot_gives_up_its_name_to_a_person():
    party = Party("Ann", "manny")
    party.create("swiss")
    party.tell("Ann", "add_entrant", level="hard")
    party.tell("manny", "enter_tournament")
    entrants = [(each.name, each.level) for each in party.tournament.standings]
    assert entrants == [("Moe", "hard"), ("manny", None)]


def test_a_result_stays_on_the_table_until_both_have_seen_enough(party):
    party.start("round_robin")
    for names in party.pairs():
        party.beat(*names)
    party.wait(2)
    assert len(party.tournament.rounds) == 1
    for line in party.lines.values():
        assert line.ask("ready") == "ok"
    assert len(party.tournament.rounds) == 2
    assert party["Ann"].last(Left).reason == "closed"
    assert not any(seat.ready for seat in party.room_of("Ann").seats)


def test_whoever_is_out_can_watch_any_table_but_not_disturb_it(party):
    party.start("knockout")
    party.beat("Ann", "Dee")
    table = party.room_of("Bob").room
    assert party["Dee"].ask("watch", room=table) == "ok"
    assert party["Dee"].ask("join", room=table) == "not_allowed"
    assert party["Bob"].ask("remove", name="Cy") == party["Bob"].ask("add_bot") == "not_allowed"
    assert party["Bob"].ask("watch", room=party.room_of("Ann").room) == "already_in_room"
    match = party.beat("Bob", "Cy")
    assert party["Dee"].last(State).match == match


def test_the_lobby_lists_it_and_anyone_can_follow_it(party):
    party.create("swiss")
    party.tell("Dee", "get_tournament", follow=True)
    party.tell("Bob", "enter_tournament")
    assert [each.name for each in party["Dee"].last(Tournament).standings] == ["Bob"]
    party.tell("Cy", "enter_tournament")
    party.tell("Ann", "start_tournament")
    party.play_out()
    party["Dee"].ask("list")
    (listed,) = party["Dee"].last(Rooms).tournaments
    assert (listed.phase, listed.entrants, listed.winners) == ("finished", 2, ["Bob"])
    party.order("new-evening")
    party["Dee"].ask("list")
    assert not party["Dee"].last(Rooms).tournaments


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"game": "chess"}, "unknown_game"),
        ({"game": "trio"}, "bad_options"),
        ({"format": "ladder"}, "bad_message"),
        ({"options": {"first": "green"}}, "bad_options"),
        ({"best_of": 0}, "bad_options"),
        ({"best_of": 26}, "bad_options"),
        ({"rounds": 0}, "bad_options"),
        ({"rounds": 3, "format": "knockout"}, "bad_options"),
        ({"turn_seconds": float("nan")}, "bad_options"),
    ],
)
def test_bad_terms_create_nothing(terms, code):
    class Trio(Connect4):
        spec = replace(Connect4.spec, name="trio", min_seats=3, max_seats=3)

    ann = Party("Ann", games=[*BUILT_IN, Game(Trio())])["Ann"]
    assert ann.ask("create_tournament", **{"game": "connect4", "format": "swiss"} | terms) == code
    assert ann.ask("get_tournament", tournament=1) == "no_such_tournament"


def test_only_the_organiser_starts_it_once_and_with_two_entrants(party):
    party.create("knockout")
    party.tell("Bob", "enter_tournament")
    party.tell("Bob", "enter_tournament")
    assert party.tell("Ann", "start_tournament") == "not_allowed"
    party.tell("Cy", "enter_tournament")
    before = party.tournament
    for command in ("start_tournament", "cancel_tournament", "add_entrant", "leave_tournament"):
        assert party.tell("Dee", command) == "not_allowed"
    assert party.tournament == before
    assert party.tell("Ann", "start_tournament") == "ok"
    before = party.tournament
    for command in ("start_tournament", "add_entrant", "enter_tournament"):
        assert party.tell("Ann", command) == "not_allowed"
    assert party.tell("Ann", "remove_entrant", name="Bob") == "not_allowed"
    assert party.tournament == before


def test_the_field_is_limited_to_256(pair):
    pair.create("swiss")
    for _ in range(256):
        pair["Ann"].say("add_entrant", tournament=pair.id)
    assert pair.tell("Bob", "enter_tournament") == "room_full"
    assert pair.tell("Ann", "remove_entrant", name="manny") == "ok"
    assert pair.tell("Bob", "enter_tournament") == "ok"


def test_cancelling_clears_the_tables_and_crowns_nobody(pair):
    pair.start("knockout")
    pair.begin("Ann", "Bob")
    assert pair.order("cancel", pair.id) == f"Tournament {pair.id} is cancelled."
    told = pair["Bob"].last(Tournament)
    assert (told.phase, told.cancelled, told.winners) == ("finished", True, [])
    assert pair.room_of("Bob") is None
    assert not pair.scoreboard().rows
