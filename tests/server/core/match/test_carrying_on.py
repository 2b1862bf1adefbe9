"""A table goes on without a slow or absent player: time-outs that move, and stand-ins."""

import pytest
from msgspec.msgpack import decode

from gamenight_protocol.messages import State
from gamenight_protocol.records import MatchRecord
from gamenight_server.core.world.game import Game
from gamenight_server.core.world.limits import ALLOWANCE_SECONDS
from gamenight_server.games.hearts import Hearts
from gamenight_server.games.hearts.spec import Action
from gamenight_server.games.replay import replay
from tests.support.guests import Guests

NAMES = ("Ann", "Bob", "Cy", "Dee")


def one_hand(names=NAMES, **settings):
    guests = Guests(*names, **settings)
    terms = {"game": "hearts", "options": {"limit": 1}, "bots": 4 - len(names)}
    assert guests.organiser.ask("create", **terms) == "ok"
    for name in names[1:]:
        assert guests[name].ask("go", room=guests.organiser.main.room) == "ok"
    guests.begin(*names)
    return guests


def let_bots_think(guests):
    while guests.server.thoughts:
        situation, answer = guests.server.thoughts.pop()
        answer(situation.legal[0] if situation.view.trick else Action(situation.view.hand[:-4:-1]))
    guests.wait(0)


def play_until_the_turn_of(guests, name):
    """The others move at once, and the pauses are sat out."""
    for _ in range(100):
        others = [each for each in guests if each is not guests[name] and each.last(State).legal]
        if others:
            others[0].move(others[0].last(State).legal[0])
        elif guests[name].last(State).legal or guests[name].last(State).result:
            return guests[name].last(State)
        else:
            let_bots_think(guests)
    raise AssertionError(f"{name} gets no turn.")


def record_of(guests):
    return decode(guests.server.hub.world.journal.results.encoded_record(1), type=MatchRecord)


def test_a_time_out_makes_a_move_and_each_in_a_row_halves_the_next_turn():
    guests = one_hand()
    assert guests["Ann"].banner.clock.text == "Move in time, or your cards are chosen for you."
    turns = []
    for _ in range(6):
        turns.append(round(play_until_the_turn_of(guests, "Ann").seconds_left))
        guests.wait(turns[-1] + 0.5)
    assert turns == pytest.approx([60, 30, 15, 7.5, 5, 5], abs=1)
    state = play_until_the_turn_of(guests, "Ann")
    assert (len(state.scene["table"][-1]["nodes"][0]["cards"]), list(state.withdrawn)) == (8, [])
    assert "You ran out of time, so a move was made for you." in guests["Ann"].told()
    guests["Ann"].move(state.legal[0])
    assert play_until_the_turn_of(guests, "Ann").seconds_left > 59


def test_a_sleeping_phone_spends_its_allowance_before_cards_are_played_for_it():
    guests = one_hand()
    play_until_the_turn_of(guests, "Ann")
    guests["Ann"].hang_up()
    for _ in range((ALLOWANCE_SECONDS + 50) // 10):
        guests.server.advance(10)
    assert list(guests["Bob"].last(State).to_act) == [0]
    guests.wait(11)
    assert "Ann ran out of time, and stays in." in guests["Bob"].told("news")


def test_a_time_out_that_gives_an_illegal_move_calls_the_match_off():
    class Careless(Hearts):
        def move_on_timeout(self, view):
            return Action(("XX",))

    guests = one_hand(games=[Game(Careless())])
    guests.wait(61)
    assert "code failed" in guests["Ann"].last(State).result.aborted


@pytest.mark.parametrize("command", [{"type": "resign", "match": 1}, {"type": "leave"}])
def test_a_house_bot_stands_in_through_a_restart_and_the_match_replays(command):
    guests = one_hand()
    leaver = guests.lines.pop("Dee")
    assert leaver.ask(**command) == "ok"
    news = [each["text"] for each in guests["Bob"].last(State).scene["news"]]
    assert "A house bot stands in for Dee." in news
    for _ in range(2):
        play_until_the_turn_of(guests, "Ann")
        guests["Ann"].move(guests["Ann"].last(State).legal[0])
    guests.server.crash()
    for name in guests.lines:
        guests.come_back(name)
    for _ in range(12):
        guests["Ann"].move(play_until_the_turn_of(guests, "Ann").legal[0])
    play_until_the_turn_of(guests, "Ann")
    result = guests["Ann"].last(State).result
    assert (result.outcomes[3], result.places[3]) == ("loss", 4)
    record = record_of(guests)
    assert sum(move.seat == 3 and move.is_action for move in record.moves) == 14
    *_, last = replay(Hearts(), record.setup, record.moves)
    assert list(last.scores) == list(result.scores)


def test_someone_who_has_resigned_is_neither_asked_nor_allowed_to_move():
    guests = one_hand(bot_pace=1)
    ann = guests["Ann"]
    action = ann.last(State).legal[0]
    assert ann.ask("resign", match=1) == "ok"
    assert (list(ann.last(State).legal), list(ann.last(State).to_act)) == ([], [1, 2, 3])
    assert ann.ask("act", match=1, turn=0, action=action) == "not_your_turn"


def test_once_only_house_bots_are_left_they_finish_without_pauses():
    guests = one_hand(NAMES[:1], bot_pace=1)
    assert guests["Ann"].ask("resign", match=1) == "ok"
    for _ in range(70):
        let_bots_think(guests)
    assert guests["Ann"].last(State).result.outcomes[0] == "loss"


def test_when_the_last_person_leaves_both_leavers_have_lost():
    guests = one_hand(NAMES[:2])
    for guest in guests:
        assert guest.ask("leave") == "ok"
    result = record_of(guests).result
    assert (result.aborted, list(result.outcomes[:2])) == (None, ["loss", "loss"])
