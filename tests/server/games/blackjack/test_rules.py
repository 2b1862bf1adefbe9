from collections import Counter

import pytest

from gamenight_protocol.games.blackjack import HIT, STAND, Action, Event, Options
from gamenight_server.games.blackjack.hands import DECK, POINTS
from gamenight_server.games.blackjack.rules import Blackjack, deal, dealer_draws, dealer_total
from tests.support.rules import legal, play, start

RULES = Blackjack()
ENDINGS = (17, 18, 19, 20, 21, "two-card 21", "bust")
# One fresh deck. The second row is the Wizard of Odds' single-deck table, appendix 2b.
DEALER_ODDS = {
    18: (0, 0.150133, 0.146969, 0.188047, 0.085860, 0.048265, 0.380725),
    17: (0.145830, 0.138063, 0.134820, 0.175806, 0.073630, 0.048265, 0.283585),
}


def dealt(cards, seats=1, **options):
    """Two cards a seat, the dealer's face-up and hidden ones, and then the top of the deck."""
    top = cards.split()
    return deal([*top, *(card for card in DECK if card not in top)], seats, Options(**options))


def ending(cards):
    total = dealer_total(cards)
    return "bust" if total > 21 else "two-card 21" if (total, len(cards)) == (21, 2) else total


@pytest.mark.parametrize("stands_on", DEALER_ODDS)
def test_the_dealers_exact_odds_are_the_published_ones(stands_on):
    deck = Counter(f"{card[0] if POINTS[card] < 10 else 'T'}S" for card in DECK)
    hands, odds = {(): 1.0}, Counter()
    while hands:
        longer = Counter()
        for hand, chance in hands.items():
            if len(hand) >= 2 and not dealer_draws(hand, stands_on):
                odds[ending(hand)] += chance
                continue
            for card, left in (deck - Counter(hand)).items():
                longer[tuple(sorted((*hand, card)))] += chance * left / (52 - len(hand))
        hands = longer
    assert [odds[each] for each in ENDINGS] == pytest.approx(DEALER_ODDS[stands_on], abs=1e-6)


@pytest.mark.parametrize("stands_on", DEALER_ODDS)
def test_shuffled_matches_end_with_those_odds(stands_on):
    matches = 3_000
    states = (start(RULES, 1, n, dealer_stands_on=stands_on) for n in range(matches))
    seen = Counter(ending(RULES.withdraw(state, 0).dealer) for state in states)
    for each, chance in zip(ENDINGS, DEALER_ODDS[stands_on], strict=True):
        assert abs(seen[each] / matches - chance) <= 3.5 * (chance * (1 - chance) / matches) ** 0.5


def test_seven_greedy_seats_never_empty_the_deck():
    lowest_first = deal(sorted(DECK, key=POINTS.get), 7, Options())
    for state in [lowest_first, *(start(RULES, 7, n) for n in range(300))]:
        while RULES.to_act(state):
            state = play(RULES, state, legal(RULES, state)[0])
        held = [card for hand in state.hands for card in hand]
        assert min(RULES.result(state).scores) > 21
        assert state.unseen
        assert sorted([*held, *state.dealer, *state.unseen]) == sorted(DECK)


@pytest.mark.parametrize(
    ("cards", "actions", "reason", "outcome", "total"),
    [
        ("TS KS  TH 9H", [STAND], "higher", "win", 20),
        ("TS 9S  TH 9H", [STAND], "equal", "draw", 19),
        ("TS 8S  TH 9H", [STAND], "lower", "loss", 18),
        ("2S 3S  TH 6H KH", [STAND], "dealer_over", "win", 5),
        ("TS 6S  TH 6H KS KH", [HIT, STAND], "over", "loss", 26),
        ("AS KS  7H 7D 7C", [STAND, Action("aces", 1)], "equal", "draw", 21),
        ("AS AH  TH 9H", [STAND, Action("aces", 2)], "over", "loss", 22),
    ],
)
def test_the_result_says_who_won_and_why(cards, actions, reason, outcome, total):
    state = play(RULES, dealt(cards), *actions)
    assert RULES.view(state, 0).reasons == (reason,)
    assert RULES.result(state) == ([outcome], [total])


def test_the_hidden_card_shows_only_when_the_dealer_plays():
    state = play(RULES, dealt("2S 3S 4S 5S  TH 9H", seats=2), STAND)
    assert RULES.view(state, 0).dealer == ("TH",)
    assert "9H" not in repr(RULES.view(state, 0))
    view = RULES.view(play(RULES, state, STAND), None)
    assert view.events[-2:] == (Event(None, "reveal", 19, "9H"), Event(None, "stand", 19))


def test_a_seat_that_is_over_must_still_stand_and_gets_no_choice_of_aces():
    state = play(RULES, dealt("AS KS  TH 9H  QS JS"), HIT)
    assert legal(RULES, state) == [HIT, STAND]
    state = play(RULES, state, HIT)
    assert RULES.view(state, 0).counts[0].over
    assert legal(RULES, state) == [STAND]
    assert RULES.to_act(play(RULES, state, STAND)) == ()


def test_any_count_of_aces_is_offered_and_the_best_is_named():
    state = play(RULES, dealt("AS AH  TH 9H  7S"), HIT, STAND)
    assert legal(RULES, state) == [Action("aces", high) for high in (0, 1, 2)]
    count = RULES.view(state, 0).counts[0]
    assert (count.total, count.best_high, count.best_total) == (9, 1, 19)


@pytest.mark.parametrize(("stands_on", "dealer"), [(17, "AH 6H"), (18, "AH 6H TD 2D")])
def test_a_soft_17_is_17_and_the_ace_falls_back_to_1(stands_on, dealer):
    state = play(RULES, dealt("TS 9S  AH 6H TD 2D", dealer_stands_on=stands_on), STAND)
    assert state.dealer == tuple(dealer.split())


def test_withdrawing_is_standing_with_the_best_count_of_aces_even_out_of_turn():
    state = RULES.withdraw(dealt("TS 9S AS 9D  TH 9H", seats=2), 1)
    assert RULES.result(play(RULES, state, STAND)) == (["draw", "win"], [19, 20])


def test_a_dealer_who_goes_over_is_not_said_to_stand():
    state = play(RULES, dealt("2S 3S  TH 6H KH"), STAND)
    assert state.events[-1] == Event(None, "hit", 26, "KH")
