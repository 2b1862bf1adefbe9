"""What an organiser or the host can change in a tournament, and who the organiser is."""

from collections import Counter

import pytest

from gamenight_protocol.games.connect4 import COLOURS
from gamenight_protocol.messages import Error, State
from gamenight_server.core.evening.ranking import Ledger
from gamenight_server.core.world.journal import StoredPairing
from tests.support.guests import Guests
from tests.support.party import Party

FOUR = ("Ann", "Bob", "Cy", "Dee")
WEEK = 7 * 24 * 60 * 60


def started(format, entrants=FOUR, **terms):
    """Its organiser, Org, does not play."""
    party = Party("Org", *entrants)
    party.start(format, entrants, **terms)
    return party


def points(party):
    return {name: points for _, name, points in party.places()}


@pytest.mark.parametrize("first", [*COLOURS, "random"])
def test_whoever_is_listed_first_moves_first_and_that_is_balanced(first):
    party, began = started("swiss", list("ABCDEFGH"), options={"first": first}), Counter()
    for _ in range(3):
        for one, other in party.pairs():
            match = party.begin(one, other).match
            assert party[one].last(State).legal
            began[one] += 1
            assert party[max(one, other)].ask("resign", match=match) == "ok"
        party.play_round()
    assert {began[name] for name in "ABCDEFGH"} == {1, 2}


def test_unplayed_rounds_count_in_tie_breaks_as_fide_counts_them():
    def won(winner, loser):
        return StoredPairing((winner, loser), matches=((1, winner),), decided=True, winner=winner)

    bye = StoredPairing((2,), decided=True, winner=2)
    forfeit = StoredPairing((0, 3), forfeited=(3,), decided=True, winner=0)
    # Seed 1 withdraws after the first round, and seed 3 enters for the second.
    ledger = Ledger("swiss", 4).after([won(0, 1), bye]).after([forfeit, bye]).after([won(2, 0)])
    assert ledger.merits() == [
        (4, 2 + 4 + 6, 2 * 2 + 2 * 4),
        (0, 4 + 0 + 0, 0),
        (6, 6 + 6 + 4, 2 * (6 + 6 + 4)),
        (0, 0, 0),
    ]


def test_a_latecomer_enters_a_swiss_from_the_next_round_and_makes_it_no_longer():
    party = started("swiss")
    assert party.tell("Org", "enter_tournament") == "ok"
    assert party.tell("Org", "add_entrant") == "ok"
    party.crash()
    party.play_round()
    assert party.tournament.planned_rounds == 2
    assert any("Org" in pair for pair in party.pairs())
    assert party.tell("Org", "add_entrant") == "not_allowed"


@pytest.mark.parametrize("format", ["knockout", "round_robin"])
def test_other_formats_tell_a_latecomer_why_not(format):
    party = started(format)
    assert party.tell("Org", "enter_tournament") == "not_allowed"
    assert "is fixed" in party["Org"].last(Error).message


def test_the_organiser_gets_past_entrants_who_never_move():
    party = started("swiss", turn_seconds=0)
    party.begin("Ann", "Cy")
    assert party.tell("Ann", "decide_pairing", name="Ann") == "not_allowed"
    assert party.tell("Org", "decide_pairing", name="Cy", round=1) == "ok"
    assert party.tell("Org", "decide_pairing", name="Bob", draw=True) == "ok"
    party.crash()
    assert points(party) == {"Cy": 2, "Bob": 1, "Dee": 1, "Ann": 0}
    assert party.tell("Org", "decide_pairing", name="Cy", round=1) == "not_allowed"


def test_a_replay_sets_a_result_aside_and_a_knock_out_has_no_draws():
    party = started("knockout")
    party.beat("Ann", "Dee")
    assert party.tell("Org", "decide_pairing", name="Bob", draw=True) == "not_allowed"
    assert party.tell("Org", "replay_pairing", name="Dee") == "ok"
    party.beat("Dee", "Ann")
    assert party.tournament.rounds[0][0].wins == [0, 1]


def test_an_organiser_can_only_concede_their_own_pairing_but_the_host_can_do_anything():
    party = Party(*FOUR)
    party.start("swiss")
    assert party.tell("Ann", "decide_pairing", name="Ann") == "not_allowed"
    assert party.tell("Ann", "decide_pairing", name="Cy", draw=True) == "not_allowed"
    assert party.tell("Ann", "decide_pairing", name="Cy") == "ok"
    assert party.tell("Ann", "replay_pairing", name="Cy") == "not_allowed"
    assert party.order("draw", "1 Ann") == "Ann and Cy draw, by a ruling."
    assert party.order("award", "1 Ann") == "Ann beats Cy, by a ruling."
    party.order("replay", "1 Ann")
    assert points(party)["Ann"] == 0
    assert party.order("award", "1") == "no_such_player"


def test_a_held_round_waits_a_week_for_its_organiser():
    party = started("swiss")
    assert party.tell("Org", "hold_round") == "ok"
    party.play_round()
    party.order("new-evening")
    party.crash()
    party["Org"].hang_up()
    party.wait()
    party.wait(WEEK)
    shown = party.tournament
    assert (shown.held, len(shown.rounds), shown.organiser) == (True, 1, "Org")
    party.come_back("Org")
    assert party.tell("Org", "release_round") == "ok"
    assert len(party.tournament.rounds) == 2
    assert party.tell("Org", "hold_round") == "not_allowed"


def test_only_the_organiser_is_offered_rulings_and_the_players_are_told():
    guests = Guests(*FOUR)
    guests.start(FOUR, format="swiss")
    for guest in guests:
        guest.ask("open", screen="tournament")
    assert guests["Ann"].offer("award", "Bob").confirm
    assert not guests["Ann"].offer("award", "Ann")
    assert not guests["Bob"].offer("award")
    guests["Ann"].take("hold")
    guests["Ann"].take("award", "Bob")
    assert "Bob beats you, by a ruling." in " ".join(guests["Dee"].told())
    guests["Ann"].take("replay")
    assert "played again" in " ".join(guests["Dee"].told())
    guests["Ann"].take("release")


def test_voiding_an_archived_final_takes_the_title_back():
    party = started("knockout", FOUR[:2])
    final = party.beat("Ann", "Bob")
    party.wait()
    party.wait(5)
    party.crash()
    assert not party.server.hub.evening.tournaments.open
    assert party.order("void", final).endswith("it is played again.")
    party.crash()
    assert party.tournament.winners == []
    party.play_round(max)
    assert party.tournament.winners == ["Bob"]


@pytest.mark.parametrize("format", ["knockout", "swiss"])
@pytest.mark.parametrize("older_release", [False, True])
def test_a_tournament_that_cannot_be_opened_again_refuses_or_loses_its_winner(
    format, older_release
):
    party = started(format, FOUR[:2])
    final = party.beat("Ann", "Bob")
    party.wait()
    party.wait(5)
    friendly = party.friendly("Ann", "Bob")
    if older_release:
        party.server.database.execute("DELETE FROM tournaments")
    else:
        party.order("new-evening")
    assert party.order("void", friendly).endswith("is void.")
    refused = party.order("void", final) == "not_allowed"
    assert refused == (format == "swiss" or not older_release)
    assert party.tournament.winners == (["Ann"] if refused else [])


@pytest.mark.parametrize("final", ["not begun", "under way", "over"])
def test_voiding_a_semi_final_takes_the_final_back_unless_that_is_over(final):
    party = started("knockout")
    semi = party.beat("Ann", "Dee")
    party.play_round()
    if final == "under way":
        party.begin("Ann", "Bob")
    elif final == "over":
        played = party.beat("Ann", "Bob")
        assert party.order("void", semi) == "not_allowed"
        party.order("void", played)
    assert party.order("void", semi).endswith("paired anew.")
    party.crash()
    party.play_round(max)
    assert sorted(party.pairs()[0]) == ["Bob", "Dee"]


def test_nobody_wins_where_nobody_has_played():
    party = started("round_robin")
    for name in FOUR:
        party.tell(name, "leave_tournament")
    for _ in range(3):
        party.wait(5)
    assert (party.tournament.phase, party.tournament.winners) == ("finished", [])


@pytest.mark.parametrize("playing", [False, True])
def test_an_organiser_who_is_away_for_a_minute_passes_it_on(playing):
    party = Party("Org", "Ann", "Bob")
    party.create("swiss", turn_seconds=0)
    for name in ("Ann", "Bob"):
        party.tell(name, "enter_tournament")
    if playing:
        party.tell("Org", "start_tournament")
        party.begin("Ann", "Bob")
    party["Org"].hang_up()
    party.wait()
    party.wait(58)
    assert party.tournament.organiser == "Org"
    party.wait(2)
    assert party.tell("Ann", "cancel_tournament") == "ok"


def test_a_spectator_learns_who_the_new_organiser_is():
    guests = Guests("Org", "Ann", "Bob", "Cy", "Eve")
    guests.start(["Org", "Ann", "Bob", "Cy"], format="knockout", timer=600)
    guests.begin("Ann", "Bob")
    assert guests["Eve"].ask("go", room=guests["Ann"].main.room, watch=True) == "ok"
    assert "Org" in guests["Eve"].main.refusals["pause"]
    guests["Org"].hang_up()
    guests.wait()
    guests.wait(61)
    assert "Ann" in guests["Eve"].main.refusals["pause"]


def test_a_kicked_organiser_passes_it_on_at_once_or_an_empty_one_is_cancelled():
    party = Party("Org", "Ann")
    party.create("swiss")
    party.tell("Ann", "enter_tournament")
    party.order("kick", "Org")
    assert party.tournament.organiser == "Ann"
    party.order("kick", "Ann")
    assert party.tournament.cancelled


def test_a_large_swiss_is_paired_in_steps():
    party = Party("Org")
    party.start("swiss", (), bots=128)
    director = party.server.hub.evening.tournaments.open[party.id]
    for pairing in director.tournament.current:
        director.tournament.rule(pairing, pairing.seeds[0])
    for room in list(director.tables.rooms):
        room.close()
    party.server.hub.flush()
    assert director.tournament.is_pairing
    for _ in range(100):
        if director.tournament.is_pairing:
            party.server.hub.flush()
    assert len(director.tournament.rounds) == 2
