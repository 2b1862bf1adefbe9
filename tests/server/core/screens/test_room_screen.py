"""What a guest in a room is shown, told and offered."""

from typing import get_args

import pytest

from gamenight_protocol.commands import Act, PlayerCommand
from gamenight_protocol.messages import Error, Screens, State
from gamenight_server.core.commands.dispatch import HANDLERS
from tests.support.guests import Guests


def offered(guest):
    return {offer.name for offer in guest.main.offers}


def test_every_command_but_a_move_has_a_handler():
    assert {*HANDLERS, Act} == {*get_args(PlayerCommand)}


def test_too_many_wrong_codes_take_no_offer_away():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    before = offered(bob), bob.main.refusals
    assert [bob.ask("go", room="NONE") for _ in range(12)][-1] == "rate_limited"
    ann.ask("ready")
    assert (offered(bob), bob.main.refusals) == before


def test_only_the_owner_is_offered_what_only_an_owner_may_do_and_the_others_are_told_why():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob", game="simple21")
    assert offered(ann) == {"ready", "pause", "leave", "watch", "change", "bot"}
    assert offered(bob) == {"ready", "pause", "leave", "watch"}
    assert bob.main.refusals["change"] == "Only the room's owner, Ann, can do that."
    assert [bool(each.offers) for each in (*ann.main.seats, *bob.main.seats)] == [0, 1, 0, 0]


def test_nobody_is_told_that_they_wait_for_themselves():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    ann.take("ready")
    assert ann.banner.title == "Waiting for Bob to be ready."
    assert ann.banner.clock.text == "Bob must be ready in time, or make way."
    assert (bob.banner.title, bob.banner.clock.own) == ("Ready to play?", True)
    assert bob.banner.clock.text == "Get ready in time, or you lose your seat."
    assert bob.told("turn", urgent=True) == ["The others are waiting for you to get ready."]


def test_whoever_is_slow_to_get_ready_is_told_that_they_now_watch():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    ann.take("ready")
    guests.wait(61)
    assert bob.told() == ["You were not ready in time, so you are now watching."]
    assert (bob.main.role, bob.offer("join").label) == ("watching", "Take a seat")


def test_a_seat_from_the_queue_is_announced_in_place_of_the_last_result():
    ann, bob, cy = guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob", "Cy")
    assert cy.main.note == "You are first in the queue for a seat."
    guests.beat("Bob", "Ann")
    assert cy.told(urgent=True) == ["You have a seat for the next match."]
    assert (cy.banner.title, cy.banner.clock.own) == ("Ready to play?", True)
    assert ann.told()[-1] == "It is your turn to sit out. You are in the queue for a seat."
    assert (bob.banner.title, bob.banner.detail) == ("You win!", "Because Ann resigned.")


def test_running_out_of_time_in_simple_21_is_told_as_that():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob", game="simple21")
    guests.begin("Ann", "Bob")
    assert ann.banner.clock.text == "Move in time, or you pass."
    assert bob.banner.clock.text == "Ann must move in time, or get no more turns."
    guests.wait(61)
    news = [each["text"] for each in bob.last(State).scene["news"]]
    assert news == ["Ann ran out of time, and takes no more cards."]
    assert ann.told() == ["You ran out of time, so you pass."]
    assert "resign" not in offered(ann)


def test_a_game_with_no_words_for_a_timeout_says_that_the_player_was_withdrawn():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    guests.wait(61)
    assert "You ran out of time, and were withdrawn from Connect 4." in ann.told()


def test_a_pause_does_not_hide_a_result():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    ann.take("pause")
    assert (bob.banner.title, bob.banner.clock.seconds_left) == ("Paused", 300)
    bob.take("resign")
    assert (ann.banner.title, ann.main.paused) == ("You win!", "Paused by Ann")


def test_the_hosts_pause_stops_every_clock_and_offers_no_resume():
    ann, bob, cy = guests = Guests("Ann", "Bob", "Cy")
    for guest in (ann, bob):
        guest.submit("quick_match", game="simple21")
        guest.take("ready")
    guests.wait(1.6)
    guests.order("pause")
    guests.wait(100)
    assert (ann.banner.title, ann.banner.clock, ann.main.running) == ("Paused", None, False)
    assert not {"pause", "resume"} & offered(ann)
    assert cy.main.alert.title == "The host has paused all games."
    guests.order("resume")
    assert ann.banner.clock.seconds_left == 3


def test_a_removal_asks_first_and_can_be_undone():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob", game="simple21", bots=1)
    assert ann.offer("remove", "Manny").confirm is None
    assert ann.offer("remove", "Bob").confirm.title == "Remove Bob?"
    ann.take("remove", "Bob")
    code = ann.main.room
    assert bob.offer("join", code) is None
    ann.take("readmit", "Bob")
    assert bob.told() == [
        f"You were removed from room {code}.",
        f"Ann has let you back into room {code}.",
    ]
    bob.take("join", code)
    assert bob.main.role == "seated"


@pytest.mark.parametrize(
    "typed", ["{}", " {} ", "http://192.168.1.20:2121/#{}", "gamenight join a --room {}"]
)
def test_a_link_serves_as_a_code(typed):
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann")
    bob.take("join", "", room=typed.format(ann.main.room.lower()))
    assert bob.main.room == ann.main.room


def test_a_dead_link_costs_no_seat_and_a_live_one_no_match():
    ann, _, cy = guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob")
    guests.sit_down("Cy")
    assert (ann.ask("go", room="#XXXX"), ann.main.role) == ("no_such_room", "seated")
    guests.begin("Ann", "Bob")
    assert (ann.ask("go", room=cy.main.room), ann.main.playing) == ("not_allowed", True)


def test_a_change_of_one_setting_keeps_the_others():
    (ann,) = guests = Guests("Ann")
    guests.sit_down("Ann", game="2048", players=4, size=5, bots=1, level="hard")
    ann.take("bot", "easy")
    ann.take("change")
    shown = {field.name: field.value for field in ann.sheet.fields}
    ann.take("submit", values=shown | {"timer": "30"})
    assert (ann.sheet, ann.main.timer, ann.main.terms) == (None, "30 seconds a turn", "size 5")
    assert [each.brief for each in ann.main.seats] == ["", "hard bot", "easy bot"]
    assert ann.main.empty_seats == 1


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        ({"bots": "many"}, "The setting bots takes a whole number, not 'many'."),
        ({"bots": "1.5"}, "The setting bots takes a whole number, not '1.5'."),
        ({"level": "cruel"}, "The setting level must be easy, normal or hard, not 'cruel'."),
        ({"colour": "red"}, "There is no setting 'colour' here."),
        ({"size": "99"}, "Size must be a whole number from 3 to 8"),
    ],
)
def test_a_form_names_what_is_wrong(values, problem):
    (ann,) = Guests("Ann")
    assert ann.ask("submit", form="create", values={"game": "2048", **values}) == "bad_options"
    assert ann.last(Error).message.startswith(problem)


def test_chat_is_kept_for_whoever_returns_and_stays_where_it_was_said():
    ann, bob = guests = Guests("Ann", "Bob")
    ann.ask("chat", text="in the lobby")
    guests.sit_down("Ann")
    ann.ask("chat", text="in the room")
    assert bob.told("chat") == ["in the lobby"]
    assert [line.text for line in guests.come_back("Ann").chat] == ["in the room"]
    guests["Ann"].take("leave")
    assert [(line.speaker, line.text) for line in guests["Ann"].chat] == [("Ann", "in the lobby")]


def test_a_phone_hears_on_waking_what_its_sleeping_socket_swallowed():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    seen = bob.last(Screens).viewing.seen
    ann.take("ready")
    guests.order("announce", "Pizza!")
    guests.wait(61)
    missed = ["Pizza!", "You were not ready in time, so you are now watching."]
    assert guests.come_back("Bob", seen=seen).told() == missed
    assert guests.come_back("Bob").told() == []


def test_a_seated_guest_is_sent_nothing_of_other_tables_and_no_screen_for_a_move():
    ann, bob, *_ = guests = Guests("Ann", "Bob", "Cy", "Dee")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    before = ann.bytes
    guests.sit_down("Cy", "Dee")
    guests.beat("Cy", "Dee")
    guests.wait(5)
    assert ann.bytes == before
    bob.heard.clear()
    ann.move({"column": 0})
    assert [type(each).__name__ for each in bob.heard] == ["State", "Notice"]
    assert bob.last(State).view is None


def test_a_crowd_is_sent_a_short_list_once_a_second_and_its_match_at_once():
    names = [f"Guest {number}" for number in range(40)]
    guests = Guests(*names)
    guests.sit_down(*names, game="simple21")
    guests.wait(1)
    last, owner = guests[names[-1]], guests[names[0]]
    assert ([each.name for each in last.main.queue][-2:], last.main.more_seats) == (
        [names[37], names[39]],
        1,
    )
    assert owner.offer("remove", "").field.name == "name"
    owner.take("ready")
    last.heard.clear()
    for name in names[1:7]:
        guests[name].take("ready")
    assert last.heard == []
    guests[names[7]].take("ready")
    assert last.main.match == last.last(State).match


def test_the_lobby_suggests_what_seats_everyone_and_says_how_long_each_takes():
    ann, *_ = guests = Guests("Ann", "Bob", "Cy")
    guests.wait(1)
    assert ann.main.suggested_for == "For the 3 of you"
    assert {"simple21", "connect4", "hearts", "clues"} & set(ann.main.suggested) == {
        "simple21",
        "hearts",
    }
    assert ann.main.games[0].length == "about 2 minutes"


def test_every_turn_that_was_waited_for_rings():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    for column in range(3):
        ann.move({"column": column})
        bob.move({"column": column})
    assert bob.told("turn", urgent=True).count("Your turn.") == 3


@pytest.mark.parametrize("pauser", ["Bob", "the host"])
def test_the_end_of_a_pause_rings_for_whoever_is_to_move(pauser):
    ann, bob = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    give = bob.take if pauser == "Bob" else guests.order
    give("pause")
    for guest in guests:
        guest.heard.clear()
    give("resume")
    assert (ann.told("turn", urgent=True), bob.told("turn")) == (["Your turn."], [])


def test_a_table_that_lacks_players_counts_nothing_down():
    ann, bob = Guests("Ann", "Bob")
    ann.take("play")
    assert (ann.banner.title, ann.banner.clock) == ("Waiting for 1 more player.", None)
    bob.take("play")
    assert ann.banner.clock.text == "Until then, others can land at this table."
