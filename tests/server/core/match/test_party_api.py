"""Open moves, deadlines, private turns, places and packs, on a small game that has them all."""

from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol.messages import Error, State
from gamenight_protocol.records import MatchRecord
from gamenight_server.core.world.game import Game
from gamenight_server.games import (
    BaseAction,
    BaseOptions,
    BaseView,
    Deadline,
    Illegal,
    PackFormat,
    Rules,
    Spec,
    Verdict,
    typed_text,
)
from gamenight_server.games.replay import replay
from tests.support.guests import Guests


class Options(BaseOptions, frozen=True):
    pack: str = "standard"


class Action(BaseAction, frozen=True):
    text: str


class View(BaseView, frozen=True):
    prompt: str
    own: str | None
    texts: tuple[str | None, ...]


class Table(Struct, frozen=True):
    texts: tuple[str | None, ...]
    scores: tuple[int, ...]
    prompts: tuple[str, ...] = ()
    phase: int = 0


class Echo(Rules):
    """Everyone types for 20 seconds, and the texts are shown for 5. The quickest wins."""

    spec = Spec(
        **dict.fromkeys(("name", "title", "summary", "rules"), "echo"),
        min_seats=2,
        max_seats=30,
        options=Options,
        action=Action,
        view=View,
        private_turns=True,
    )
    pack_format = PackFormat(standard=Path("unused"))

    def start(self, options, seats, seed, round):
        return Table((None,) * seats, (0,) * seats)

    def items_needed(self, options, seats):
        return 2

    def add_items(self, state, items):
        return replace(state, prompts=tuple(text for (text,) in items))

    def to_act(self, state):
        return tuple(s for s, text in enumerate(state.texts) if text is None and not state.phase)

    def legal_actions(self, view):
        return (Action("pass"),)

    def open_move(self, view, action):
        if view.texts:
            raise Illegal("It is too late to type.")
        return Action(typed_text(action.text, 10))

    def apply(self, state, seat, action):
        return replace(state, texts=(*state.texts[:seat], action.text, *state.texts[seat + 1 :]))

    def apply_timed(self, state, seat, action, seconds):
        scores = (*state.scores[:seat], 20 - round(seconds), *state.scores[seat + 1 :])
        return replace(self.apply(state, seat, action), scores=scores)

    def deadline(self, state):
        return Deadline(state.phase, (20, 5)[state.phase]) if state.phase < 2 else None

    def time_up(self, state):
        return replace(state, phase=state.phase + 1)

    def strike(self, state, seat):
        return self.apply(state, seat, Action("pass")) if state.texts[seat] else state

    def author(self, state, number):
        return number - 1 if state.phase else None

    def withdraw(self, state, seat):
        return state if state.texts[seat] else self.apply(state, seat, Action("pass"))

    def view(self, state, viewer):
        own = None if viewer is None else state.texts[viewer]
        return View(state.prompts[0], own, state.texts if state.phase else ())

    def result(self, state):
        return Verdict.by_score(state.scores)


ECHO = Game(Echo(), packs={"standard": [(f"prompt {number}",) for number in range(7)]})


@pytest.fixture
def guests():
    guests = Guests("Ann", "Bob", "Cy", games=[ECHO])
    for name in guests.lines:
        guests.come_back(name, receipts=True)
    guests.sit_down("Ann", "Bob", "Cy", game="echo")
    guests.begin("Ann", "Bob", "Cy")
    return guests


def pass_time(guests, seconds):
    guests.server.advance(seconds)
    guests.server.hub.flush()


def typing(guest, text):
    state = guest.last(State)
    return guest.ask("act", match=state.match, turn=state.turn, action={"text": text})


def test_a_match_of_typed_moves_and_deadlines_is_ranked_and_replays_through_a_crash(guests):
    guests["Ann"].move({"text": "  one\x1b "})
    pass_time(guests, 5)
    guests["Bob"].move({"text": "two"})
    guests.server.crash()
    ann = guests.come_back("Ann", receipts=True)
    pass_time(guests, 20.1)
    assert ann.last(State).view["texts"] == ["one", "two", None]
    assert (ann.last(State).result, ann.banner.clock.seconds_left) == (None, 5)
    pass_time(guests, 5.1)
    result = ann.last(State).result
    assert (list(result.scores), list(result.places)) == ([20, 15, 0], [1, 2, 3])
    encoded = guests.server.hub.world.journal.results.encoded_record(1)
    record = decode(encoded, type=MatchRecord)
    assert list(replay(Echo(), record.setup, record.moves))[-1].scores == (20, 15, 0)


def test_the_rules_word_the_refusal_of_an_open_move_and_take_one_out_of_turn(guests):
    ann = guests["Ann"]
    assert typing(ann, "x" * 11) == "illegal_action"
    assert ann.last(Error).message == "That has 11 characters, and the limit is 10."
    assert typing(ann, "first") == typing(ann, "second") == "ok"
    assert (ann.last(State).view["own"], list(ann.last(State).legal)) == ("second", [])


def test_a_move_that_comes_late_does_not_land_in_the_next_phase(guests):
    ann, state = guests["Ann"], guests["Ann"].last(State)
    pass_time(guests, 20.1)
    assert ann.ask("act", match=state.match, turn=state.turn, action={"text": "a"}) == "stale_turn"


def test_with_private_turns_nobody_hears_that_another_has_moved_or_gone_away(guests):
    screen, bob = guests.big_screen(), guests["Bob"]
    before = screen.bytes, bob.last(State)
    guests["Ann"].move({"text": "one"})
    guests["Cy"].ask("ping", hidden=True)
    pass_time(guests, 1)
    assert screen.bytes == before[0]
    assert bob.last(State) is before[1]
    assert (list(bob.last(State).to_act), list(screen.last(State).to_act)) == ([1], [])


def test_a_deadline_waits_for_nobody_but_stands_still_in_a_pause_and_an_empty_room(guests):
    guests["Cy"].hang_up()
    pass_time(guests, 5)
    guests.order("pause")
    pass_time(guests, 100)
    guests.order("resume")
    assert guests["Ann"].banner.clock.seconds_left == 15
    for name in ("Ann", "Bob"):
        guests[name].hang_up()
    pass_time(guests, 100)
    assert guests.come_back("Ann").banner.clock.seconds_left == 15


def test_what_a_muted_guest_has_typed_is_never_shown(guests):
    guests["Ann"].move({"text": "rude"})
    guests.order("mute", "Ann")
    assert typing(guests["Ann"], "ruder") == "not_allowed"
    pass_time(guests, 20.1)
    assert guests["Bob"].last(State).view["texts"] == ["pass", None, None]


def test_the_owner_and_the_host_can_strike_an_answer(guests):
    for name in ("Bob", "Cy"):
        guests[name].move({"text": "rude"})
    pass_time(guests, 20.1)
    guests["Ann"].take("strike", number="2")
    assert guests.order("strike", f"{guests['Ann'].main.room} 3") == "That answer is struck out."
    assert guests["Ann"].last(State).view["texts"] == [None, "pass", "pass"]
    assert guests["Bob"].ask("strike", number="1") == "not_allowed"


def test_no_item_comes_twice_while_others_remain_even_through_a_restart(guests):
    drawn = []
    for _ in range(7):
        (room,) = guests.server.hub.lobby.rooms.values()
        drawn += [text for (text,) in room.rounds.running.match.setup.items]
        pass_time(guests, 20.1)
        pass_time(guests, 5.1)
        guests.server.crash()
        guests.begin(*[name for name in guests.lines if guests.come_back(name)])
    assert len(set(drawn[:7])) == 7
    assert all(first != second for first, second in zip(drawn[::2], drawn[1::2], strict=True))
