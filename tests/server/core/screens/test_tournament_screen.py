"""What a tournament's people are shown and told, wherever they are."""

from tests.support.guests import Guests

NAMES = ["Ann", "Bob", "Cy", "Dee"]


def test_someone_who_plays_alone_is_called_and_their_rival_sees_who_is_awaited():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.organise(["Ann", "Bob"])
    bob.submit("alone", game="2048")
    bob.take("ready")
    ann.take("start")
    assert bob.told(urgent=True) == [
        "Connect 4 knock-out: You are to play Ann. Finish here within 5 minutes, or you forfeit."
    ]
    assert (bob.main.alert.clock.own, bob.main.alert.clock.seconds_left) == (True, 300)
    assert (ann.main.alert.title, ann.main.alert.clock.own) == ("Waiting for Bob", False)
    bob.take("go")
    assert (bob.main.tournament, bob.main.alert, ann.main.alert) == (guests.id, None, None)


def test_someone_who_does_not_come_is_told_that_they_have_forfeited():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.organise(["Ann", "Bob"])
    bob.submit("alone", game="2048")
    bob.take("ready")
    ann.take("start")
    guests.wait(301)
    assert "Connect 4 knock-out: You forfeit to Ann. You are out." in bob.told()
    assert (bob.main.alert, bob.main.playing) == (None, True)


def test_between_the_matches_of_a_pairing_the_screen_says_which_is_next_and_what_the_clock_does():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"], best_of=3)
    guests.beat("Ann", "Bob")
    assert (ann.banner.title, ann.main.terms) == ("Match 2 of 3 is next", "The final, match 2 of 3")
    assert ann.banner.detail.endswith("You lead 1-0.")
    assert ann.banner.clock.text == "Get ready in time, or you forfeit the pairing."
    assert ann.offer("ready").label == "Play match 2"


def test_a_tie_that_the_seed_decides_is_told_with_its_reason():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"])
    guests.draw("Ann", "Bob")
    assert bob.banner.title == "Tie-break 1 of 3 is next"
    for _ in range(3):
        guests.draw("Ann", "Bob")
    assert (ann.banner.title, bob.banner.title) == ("You win!", "You are out")
    assert bob.banner.detail.startswith("Ann beats you as the higher seed, after 4 level matches.")
    guests.wait(6)
    assert bob.sheet.rounds[0].pairs[0].note == "on seeding"


def test_a_drawn_pairing_is_shown_as_a_draw():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"], format="round_robin")
    guests.draw("Ann", "Bob")
    assert ann.banner.title == "A draw"
    guests.wait(6)
    (pair,) = ann.sheet.rounds[0].pairs
    assert (pair.note, [rival.score for rival in pair.rivals]) == ("draw", ["½", "½"])
    assert ann.sheet.banner.title == "You and Bob share the tournament."


def test_a_win_on_a_tie_break_names_it():
    guests = Guests(*NAMES)
    guests.start(NAMES, format="round_robin")
    winners = {"AnnBob": "Ann", "AnnCy": "Ann", "AnnDee": "Dee", "BobCy": "Bob", "BobDee": "Bob"}
    guests.play_out(lambda pair: winners.get("".join(sorted(pair)), "Cy"))
    assert guests["Bob"].sheet.banner.title == "Ann wins the tournament."
    assert guests["Bob"].sheet.banner.detail == (
        "You are level on points, but behind on points among equals, 0 to 2. "
        "You finish in place 2 of 4, with 4 points."
    )
    assert [column.short for column in guests["Bob"].sheet.ranking.columns] == ["H2H", "SB"]


def test_whoever_is_knocked_out_and_closes_the_bracket_still_hears_the_end():
    guests = Guests(*NAMES)
    guests.start(NAMES)
    guests.play_round()
    assert guests["Dee"].ask("open") == "ok"
    guests.play_round()
    assert guests["Dee"].told()[-2:] == [
        "Connect 4 knock-out: Ann beats you. You are out.",
        "Connect 4 knock-out: Ann wins the tournament. You finish in place 3 of 4.",
    ]


def test_every_entrant_hears_of_a_cancellation_even_one_who_is_away():
    ann, bob, cy = guests = Guests("Ann", "Bob", "Cy")
    guests.organise(["Ann", "Bob", "Cy"])
    cy.hang_up()
    ann.take("cancel")
    for guest in (bob, guests.come_back("Cy")):
        assert guest.told() == ["Connect 4 knock-out: The tournament was cancelled."]


def test_without_a_number_the_tournament_meant_is_the_one_that_is_open():
    (ann,) = guests = Guests("Ann")
    guests.organise(["Ann"])
    guests.organise(["Ann"])
    ann.take("cancel")
    assert (ann.ask("open", screen="tournament"), ann.sheet.tournament) == ("ok", 1)


def test_a_bracket_has_the_rounds_to_come_with_the_winners_so_far():
    guests = Guests(*NAMES[:3])
    guests.start(NAMES[:3])
    rounds = guests["Ann"].sheet.rounds
    names = [[[rival.name for rival in pair.rivals] for pair in each.pairs] for each in rounds]
    assert names == [[["Ann"], ["Bob", "Cy"]], [["Ann", ""]]]


def test_a_large_tournament_comes_in_pages_that_always_have_the_guest():
    names = [f"Guest {number}" for number in range(1, 81)]
    guests = Guests(*names)
    guests.start(names, format="swiss")
    guests.wait()
    guests.wait()
    last = guests[names[-1]]
    last.ask("open", screen="tournament")
    assert [row.name for row in last.sheet.ranking.rows] == [*names[:32], names[-1]]
    assert any(rival.own for rival in last.sheet.rounds[0].pairs[0].rivals)
    last.take("more")
    last.take("more")
    assert ([row.name for row in last.sheet.ranking.rows], last.offer("more")) == (names[64:], None)


def test_the_winner_of_a_pairings_match_does_not_read_of_it_in_the_third_person():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"], best_of=3)
    guests.beat("Ann", "Bob")
    assert ann.banner.detail == "You take match 1. Because Bob resigned. You lead 1-0."
    guests.beat("Ann", "Bob")
    assert ann.banner.title == "You win!"
    assert ann.banner.detail == "You beat Bob 2-0. Because Bob resigned."


def test_a_new_round_is_announced_in_a_whole_sentence():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"])
    assert "Connect 4 knock-out: It is time for the final." in ann.told("news")
