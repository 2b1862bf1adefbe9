"""Hold'em and casino Blackjack through the server."""

from random import Random

import pytest
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import State
from gamenight_server.core.world.game import Game
from gamenight_server.games.casino_blackjack import CasinoBlackjack
from gamenight_server.games.holdem import Holdem
from tests.support import party_play as play
from tests.support.guests import Guests
from tests.support.party import Party

CALL, FOLD, STAND = ({"move": move} for move in ("call", "fold", "stand"))
BET = {"move": "bet", "chips": 55}


class HoldemTwin(Holdem):
    """All that seat 1 cannot see of the first hand differs, but for the flop."""

    moves = ((0, CALL), (1, CALL), (1, CALL), (0, {"move": "raise", "to": 77}), (1, FOLD))

    def __init__(self, number):
        self.number = number

    def start(self, options, seats, seed, round):
        state = super().start(options, seats, seed, round)
        hole, later = [(("AS", "AH"), ("AD", "AC")), (("2S", "7H"), ("KD", "QC"))][self.number]
        hand = replace(state.hand, holes=(hole, ("9S", "9H")), to_come=("3C", "4D", "8S", *later))
        return replace(state, hand=hand)


class BlackjackTwin(CasinoBlackjack):
    """The dealer's hidden card differs."""

    moves = ((0, BET), (1, BET), (0, STAND))

    def __init__(self, number):
        self.number = number

    def apply(self, state, seat, action):
        state = super().apply(state, seat, action)
        return replace(state, dealer=state.dealer and (state.dealer[0], ("2S", "9H")[self.number]))


def heard_by_all_but_seat_0(rules):
    guests = play.seated(rules.spec.name, 2, games=[Game(rules)])
    seats, screen = list(guests), guests.big_screen()
    for seat, move in rules.moves:
        seats[seat].move(move)
        guests.wait()
    assert seats[1].last(State).scene["news"]
    return encode([seats[1].heard, screen.heard])


@pytest.mark.parametrize("twin", [HoldemTwin, BlackjackTwin])
def test_twin_matches_send_the_same_bytes(twin):
    assert heard_by_all_but_seat_0(twin(0)) == heard_by_all_but_seat_0(twin(1))


def test_the_twins_of_a_leaky_game_can_be_told_apart():
    class Leaky(HoldemTwin):
        def view(self, state, viewer):
            return replace(super().view(state, viewer), shown=state.hand.holes)

    assert heard_by_all_but_seat_0(Leaky(0)) != heard_by_all_but_seat_0(Leaky(1))


@pytest.mark.parametrize("game", ["holdem", "casino-blackjack"])
def test_a_whole_match_survives_a_crash(game):
    guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob", "Cy", game=game, hands=3)
    guests.begin("Ann", "Bob", "Cy")
    assert play.result_through_a_crash(guests, crash_at_step=2).aborted is None


def programs(names, game, **terms):
    """Unlike guests, they are sent the view as well as the scene."""
    party = Party(*names)
    assert party.organiser.ask("create", game=game, seats=len(names), **terms) == "ok"
    for name in names[1:]:
        assert party[name].ask("join", room=party.room_of(names[0]).room) == "ok"
    for name in names:
        assert party[name].ask("show_scenes") == "ok"
    party.begin(*names)
    return party


@pytest.mark.parametrize(
    ("game", "stacks"), [("holdem", [990, 1010]), ("casino-blackjack", [990, 990])]
)
def test_a_time_out_risks_the_least_and_the_player_stays_in(game, stacks):
    party = programs(["Ann", "Bob"], game, turn_seconds=20)
    party.wait(20)
    state = party.organiser.last(State)
    assert (state.view["stacks"], list(state.withdrawn), state.result) == (stacks, [], None)


def test_a_state_of_holdem_stays_under_8_kb_at_a_full_table_with_the_most_chips():
    names = [str(seat).ljust(24, "字") for seat in range(9)]
    party, random = programs(names, "holdem", options={"chips": 10**9, "hands": 3}), Random(1)
    lines = party.lines.values()
    while not party.organiser.last(State).result:
        if not (mover := next((line for line in lines if line.last(State).legal), None)):
            party.wait(7)
            continue
        state = mover.last(State)
        least, action = state.view["price"]["raises"].get("Least", 10**9), {"move": "call"}
        if state.view["number"] == 2:
            action = state.legal[-1]
        elif least < 10**8 and random.random() < 0.1:
            action = {"move": "raise", "to": least + 10**7}
        assert mover.ask("act", match=state.match, turn=state.turn, action=action) == "ok"
    states = [each for line in lines for each in line.heard if isinstance(each, State)]
    assert states[-1].result.aborted is None
    # All that a longer match adds is in the 36 counts of `habits` and in the numbers of the news.
    assert 4000 < max(len(encode(each)) for each in states) < 8000 - 36 * 2 - 30 * 4
