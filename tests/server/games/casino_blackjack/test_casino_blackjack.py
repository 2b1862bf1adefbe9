from collections import Counter

import pytest
from msgspec.structs import replace

from gamenight_server.games import BotTurn, Facts, Illegal
from gamenight_server.games.casino_blackjack import CasinoBlackjack
from gamenight_server.games.casino_blackjack.rules import SHOE
from gamenight_server.games.casino_blackjack.spec import DOUBLE, HIT, SPLIT, STAND, Action, Options
from tests.support.party_play import seed_of

RULES = CasinoBlackjack()


class TopOfTheShoe:
    def below(self, bound, *labels):
        return 0


def dealt(ranks, bets=(100,), **options):
    """Two cards go to each seat, then two to the dealer, and the rest are drawn in order."""
    state = RULES.start(Options(**options), len(bets), TopOfTheShoe(), 0)
    state = replace(state, shoe=tuple(rank + "S" for rank in ranks.replace(" ", "")))
    for seat, chips in enumerate(bets):
        state = RULES.apply(state, seat, Action("bet", chips))
    return state


def legal(state):
    return RULES.legal_actions(RULES.view(state, RULES.to_act(state)[0]))


def play(state, *actions):
    for action in actions:
        assert action in legal(state)
        state = RULES.apply(state, *RULES.to_act(state), action)
    while state.phase == "dealer":
        state = RULES.time_up(state)
    return state


@pytest.mark.parametrize(
    ("ranks", "actions", "gain"),
    [
        pytest.param("AK 97", [], 150, id="a natural pays 3 to 2"),
        pytest.param("AK TA", [], 0, id="two naturals push"),
        pytest.param("65 TA", [], -100, id="the dealer peeks"),
        pytest.param("T8 A6", [STAND], 100, id="the dealer stands on soft 17"),
        pytest.param("T8 A5 T2", [STAND], 0, id="the dealer's ace falls back to 1"),
        pytest.param("T6 T6 T", [HIT], -100, id="a bust ends the hand"),
        pytest.param("T6 T6 5 5", [HIT], 0, id="21 stands by itself"),
        pytest.param("T2 T6 T", [STAND], 100, id="the dealer busts"),
        pytest.param("23 T7 2", [DOUBLE], -200, id="a double gets one card"),
        pytest.param("AA T9 KA", [SPLIT], 0, id="split aces get one card, and no natural"),
        pytest.param("88 T7 3T 9", [SPLIT, DOUBLE, STAND], 300, id="a double after a split"),
        pytest.param("KT T7 5A 6", [SPLIT, HIT], 200, id="one split hand is 21 at once"),
    ],
)
def test_a_hand_pays_by_the_house_rules(ranks, actions, gain):
    state = play(dealt(ranks), *actions)
    assert (state.phase, state.stacks) == ("paid", (1000 + gain,))
    facts = Facts(seat=0, names=["Ann"], to_act=(), legal=(), options=state.options)
    told = RULES.scene(RULES.view(state, 0), facts).news[-1].text
    outcome = f"wins {gain}" if gain > 0 else f"loses {-gain}" if gain else "breaks even"
    assert told == f"Ann {outcome}."


def test_a_pair_splits_into_four_hands_at_most():
    assert SPLIT not in legal(play(dealt("88 T7 88 88 88"), SPLIT, SPLIT, SPLIT))


def test_a_double_or_a_split_needs_two_cards_and_the_chips():
    assert legal(dealt("88 T7", [501])) == legal(play(dealt("22 T7 2"), HIT)) == (HIT, STAND)


def test_the_dealers_cards_come_one_at_a_time():
    state, shown = RULES.apply(dealt("TT 23 45 6"), 0, STAND), []
    while state.phase != "bet":
        shown.append((len(RULES.view(state, None).dealer), RULES.deadline(state).seconds))
        state = RULES.time_up(state)
    assert shown == [(2, 2), (3, 2), (4, 2), (5, 5)]


def test_no_card_is_dealt_twice_from_the_six_decks():
    state = RULES.start(Options(), 7, seed_of(1), 0)
    while seats := RULES.to_act(state):
        state = RULES.apply(state, seats[0], legal(state)[0])
    held = [card for (hand,) in state.hands for card in hand.cards]
    assert Counter([*held, *state.dealer, *state.shoe]) == dict.fromkeys(SHOE, 6)


@pytest.mark.parametrize("action", [Action("bet", 9), Action("bet", 1001), Action("bet"), HIT])
def test_a_wrong_bet_is_refused_with_the_limits(action):
    with pytest.raises(Illegal, match="Bet from 10 to 1,000 chips"):
        RULES.open_move(RULES.view(RULES.start(Options(), 1, seed_of(1), 0), 0), action)


def test_whoever_cannot_pay_the_least_bet_is_out_and_the_others_play_on():
    state = RULES.time_up(play(dealt("T7 TT T9", [995, 10]), STAND, STAND))
    assert (state.stacks, RULES.to_act(state)) == ((5, 1010), (1,))


@pytest.mark.parametrize(("ranks", "outcome"), [("TT", "win"), ("T9", "draw"), ("T8", "loss")])
def test_alone_one_wins_by_ending_ahead(ranks, outcome):
    state = RULES.time_up(play(dealt(ranks + "T9", hands=1), STAND))
    assert RULES.result(state).outcomes == [outcome]


def test_whoever_leaves_before_their_play_is_over_loses_with_any_chips():
    state = play(dealt("T7 T6 TT T9", [100, 200, 100], hands=1), STAND, STAND)
    assert RULES.withdraw(state, 0) == state
    verdict = RULES.result(RULES.time_up(RULES.withdraw(state, 2)))
    assert tuple(verdict) == (["win", "loss", "loss"], (900, 800, 1100))


def test_the_last_one_left_wins_at_once_and_unsettled_bets_go_back():
    state = RULES.withdraw(play(dealt("88 TT T9 23", [100, 100]), SPLIT), 1)
    assert (RULES.to_act(state), RULES.deadline(state)) == ((), None)
    assert tuple(RULES.result(state)) == (["win", "loss"], (1000, 1000))
    assert RULES.view(state, 0).dealer == ()


BASIC_STRATEGY = {
    "53": "HHHHHHHHHH",
    "54": "HDDDDHHHHH",
    "55": "DDDDDDDDHH",
    "65": "DDDDDDDDDH",
    "T2": "HHSSSHHHHH",
    "T3": "SSSSSHHHHH",
    "T6": "SSSSSHHHHH",
    "T7": "SSSSSSSSSS",
    "A3": "HHHDDHHHHH",
    "A4": "HHDDDHHHHH",
    "A6": "HDDDDHHHHH",
    "A7": "SDDDDSSHHH",
    "A8": "SSSSSSSSSS",
    "22": "PPPPPPHHHH",
    "44": "HHHPPHHHHH",
    "66": "PPPPPHHHHH",
    "77": "PPPPPPHHHH",
    "88": "PPPPPPPPPP",
    "99": "PPPPPSPPSS",
    "TT": "SSSSSSSSSS",
    "AA": "PPPPPPPPPP",
}


def test_hard_plays_basic_strategy():
    def letter(state):
        turn = BotTurn(state.options, 0, RULES.view(state, 0), legal(state), None, level="hard")
        return {HIT: "H", STAND: "S", DOUBLE: "D", SPLIT: "P"}[RULES.choose_for_bot(turn)]

    rows = {own: [letter(dealt(own + up + "5")) for up in "23456789TA"] for own in BASIC_STRATEGY}
    assert {own: "".join(row) for own, row in rows.items()} == BASIC_STRATEGY
