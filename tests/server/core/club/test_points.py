from collections import Counter
from random import Random

import pytest

from gamenight_protocol.messages import Notice, State
from gamenight_protocol.records import Result
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.club.contests import placings_in, usual_seconds
from gamenight_server.core.club.points import BY_LENGTH, BY_OUTCOME, Scorer
from gamenight_server.core.world.club_journal import TOURNAMENT, Contest, Placing
from tests.simulation import recount
from tests.support.party import Party
from tests.support.rules import example

SPECS = {game.name: game.rules.spec for game in BUILT_IN}


def in_order(*players, game="connect4", gave_up=False):
    placings = [
        Placing(id, place, "win" if place == 1 else "loss", gave_up=gave_up and place > 1)
        for place, id in enumerate(players, 1)
    ]
    return Contest(1, 1, game, usual_seconds(SPECS[game], {}) if game else 0, placings)


def points(*contests, rule=BY_LENGTH):
    scorer, totals = Scorer(rule), Counter()
    for contest in contests:
        totals.update({id: award.points for id, award in scorer.award(contest).items()})
    return totals


THREE_WINS = points(in_order(0, 1), in_order(0, 2), in_order(0, 3))[0]


def test_each_place_in_a_quiz_of_200_earns_more_than_the_next():
    earned = list(points(in_order(*range(200), game="quiz")).values())
    assert earned == sorted(set(earned), reverse=True)
    assert (earned[0], earned[-1]) == (300, 0)


def test_three_wins_beat_any_number_of_hands_of_blackjack_against_anybody():
    hands = [in_order(0, rival, game="blackjack") for rival in range(1, 100)]
    assert points(*hands)[0] == 600 < THREE_WINS == 900


def test_three_wins_beat_a_friend_who_resigns_every_game_or_throws_one():
    resigned = [in_order(0, 1, game=game, gave_up=True) for game in SPECS] * 20
    assert points(*resigned, *[in_order(0, 1, game=TOURNAMENT)] * 20)[0] < THREE_WINS
    assert points(*[in_order(0, 1)] * 50)[0] < THREE_WINS


def test_one_friend_is_worth_at_most_three_times_the_best_win_over_them_at_any_games():
    thrown = [in_order(0, 1, game=game) for game in SPECS] * 50
    assert 2600 < points(*thrown)[0] < 3 * 900
    assert points(*[in_order(0, 1)] * 3)[0] == 300 + 200 + 133


def test_short_games_do_not_spoil_a_long_one_with_the_same_friend():
    hands, dice = [in_order(0, 1, game="blackjack")] * 25, in_order(0, 1, game="liars-dice")
    assert points(*hands, dice)[0] - points(*hands)[0] == 900 - 60


def test_a_team_shares_its_points_but_not_with_one_who_walks_out():
    teams = [Placing(0, 1, "win", 0), Placing(1, 1, "win", 0), Placing(2, 3, "loss", 1)]
    first = Contest(1, 1, "clues", 900, [teams[0], teams[2]])
    second = Contest(2, 1, "clues", 900, [*teams, Placing(3, 4, "loss", 0, gave_up=True)])
    assert points(first, second) == Counter({0: 900 + 750, 1: 750, 2: 900 // 3})


def test_a_podiums_prize_grows_with_the_field():
    assert +points(in_order(*range(28), game=TOURNAMENT)) == {0: 600, 1: 400, 2: 200}
    assert +points(in_order(*range(4), game=TOURNAMENT)) == {0: 180, 1: 80, 2: 20}


def test_the_earlier_rule_goes_by_outcomes_and_has_no_prizes():
    contests = in_order(0, 1, 2), in_order(0, 1), Contest(-1, 1, "", 0, [Placing(1, 1)])
    assert +points(*contests, rule=BY_OUTCOME) == {0: 4}


@pytest.mark.parametrize(
    ("game", "options", "seconds"),
    [
        ("quiz", {"questions": 1}, 30),
        ("quiz", {"questions": 50}, 300),
        ("2048", {"move_limit": None, "size": 4}, 600),
        ("2048", {"move_limit": 1, "size": 4}, 10),
        ("holdem", {"hands": 1}, 36),
    ],
)
def test_options_can_shorten_a_games_worth_but_not_add_to_it(game, options, seconds):
    assert usual_seconds(SPECS[game], options) == seconds


def test_every_shipped_game_says_its_length_and_any_other_counts_as_short():
    for spec in SPECS.values():
        assert spec.minutes
        assert spec.usual_options.keys() <= spec.info.options["properties"].keys()
    assert usual_seconds(example("spoof").spec, {}) == 180


def test_simple_21s_losers_are_placed_by_their_totals_and_the_bust_come_last():
    result = Result(["loss", "win", "loss", "loss", "loss"], [25, 21, 17, 20, 22], b"", ())
    placings = placings_in(SPECS["simple21"], result, {seat: seat for seat in range(5)}, ())
    assert [each.place for each in placings] == [4, 1, 3, 2, 4]


def test_random_evenings_agree_with_a_count_by_the_rules_words():
    luck, contests, events = Random(1), [], []
    for _ in range(150):
        game, seconds = luck.choice([("a", 60), ("b", 300), ("c", 900), (TOURNAMENT, 0)])
        placings = []
        for id in luck.sample(range(8), luck.randint(2, 6)):
            team = id % 2 if game == "c" else None
            gave_up = bool(game) and luck.random() < 0.1
            place = 9 if gave_up else luck.randint(1, 4) if team is None else team + 1
            placings.append(Placing(id, place, "draw" if place == 1 else "loss", team, gave_up))
        contests.append(Contest(1, 1, game, seconds, placings))
        finishes = [
            recount.Finish(p.player, (p.place,), p.outcome, p.team, p.gave_up) for p in placings
        ]
        events.append(recount.Event(1, game or None, seconds, finishes))
    assert points(*contests) == Counter({id: n for (_, id), n in recount.points(events).items()})


def test_each_guest_is_told_what_a_match_earned_and_why_if_nothing():
    party = Party("Bob")
    party.lines["Ann"] = party.server.enter("Ann", screens={})
    party.lines["Hal"] = party.server.enter("Hal", bot=True)
    for winner, loser in [("Bob", "Ann"), ("Bob", "Ann"), ("Hal", "Ann")]:
        party.sit_down(winner, loser)
        party.begin(winner, loser)
        quitter = winner if party.scoreboard().rows else loser
        party[quitter].ask("leave")
        party[winner if quitter == loser else loser].ask("leave")
    told = [each.text for each in party["Ann"].heard if type(each) is Notice]
    assert [text for text in told if "point" in text] == [
        "No points: you did not finish the match.",
        "+300 points, for 300 tonight.",
        "No points: only matches against other people earn any.",
    ]


@pytest.mark.parametrize(("others", "rows"), [("Bob", 0), ("Bob Cy", 3)])
def test_a_ban_costs_the_others_their_match_only_at_a_small_table(others, rows):
    party = Party("Ann", "Troll", *others.split())
    party.order("everyone", "2048")
    match = party.begin(*party.lines).match
    party.order("ban", "Troll")
    for name in (*others.split(), "Ann"):
        party[name].ask("resign", match=match)
    assert party["Ann"].last(State).result
    assert [row.name for row in party.scoreboard().rows] == ["Ann", "Bob", "Cy"][:rows]


def test_a_tournaments_prize_is_taken_back_with_a_void_and_goes_to_the_new_winner():
    party = Party("Ann", "Bob")
    party.start("knockout")
    final = party.beat("Ann", "Bob")
    party.wait()
    party.wait(10)
    party.crash()
    assert [(row.name, row.points) for row in party.scoreboard().rows] == [("Ann", 360), ("Bob", 0)]
    party.order("void", final)
    party.wait()
    assert not party.scoreboard().rows
    party.beat("Bob", "Ann")
    assert [(row.name, row.points) for row in party.scoreboard().rows] == [("Bob", 360), ("Ann", 0)]
