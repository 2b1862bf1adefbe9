"""What the big screen features, and the podium on every screen."""

from gamenight_protocol.messages import State
from tests.support.guests import Guests


def test_a_final_is_held_with_its_last_move_and_its_champion_outlasts_a_reload():
    guests = Guests("Ann", "Bob")
    screen = guests.big_screen()
    guests.start(["Ann", "Bob"])
    guests.begin("Ann", "Bob")
    guests.wait()
    guests["Bob"].take("resign")
    guests.wait(6)
    assert not guests.server.hub.lobby.rooms
    assert (len(screen.main.boards), screen.main.ceremony) == (1, None)
    assert screen.last(State).banner.title.startswith("Ann (red) wins")
    guests.wait(9)
    for each in (screen, guests.big_screen()):
        assert (each.main.boards, each.main.ceremony.headline) == ([], "Ann wins the tournament.")


def test_it_shows_as_many_listed_matches_as_it_has_room_for_and_is_no_spectator():
    guests = Guests(*"ABCDEFGH")
    for pair, listed in (("AB", "no"), ("CD", "yes"), ("EF", "yes"), ("GH", "yes")):
        guests.sit_down(*pair, listed=listed)
        guests.begin(*pair)
    screen = guests.big_screen(boards=2)
    assert [board.room for board in screen.main.boards] == [guests[n].main.room for n in "CE"]
    assert guests["C"].main.watching == 0
    guests["C"].take("resign")
    guests.wait(0.3)
    guests.wait(9)
    assert [board.room for board in screen.main.boards] == [guests[n].main.room for n in "EG"]


def test_the_podium_reaches_every_screen_and_is_kept():
    ann, _, cy = guests = Guests("Ann", "Bob", "Cy")
    screen = guests.big_screen()
    guests.sit_down("Ann", "Bob")
    guests.beat("Ann", "Bob")
    guests.begin("Ann", "Bob")
    guests.organise(["Cy"])
    guests.order("new-evening")
    guests.order("new-evening")
    assert cy.sheet.ceremony.headline == screen.main.ceremony.headline == "Ann wins the evening."
    assert (ann.told()[-1], ann.sheet) == ("Ann wins the evening.", None)
    ann.take("resign")
    assert ann.sheet.ceremony.headline == "Ann wins the evening."
    guests.server.crash()
    assert guests.come_back("Cy").main.last_evening.headline == "Ann wins the evening."
