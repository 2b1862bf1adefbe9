from typing import get_args

import pytest

from gamenight_client.session.screens import offers_in
from gamenight_protocol.commands import ClubTopic
from gamenight_protocol.screens import ClubScreen, TournamentScreen
from gamenight_server.core.club.wording import RULE
from gamenight_server.core.screens import club
from tests.support.crowd import add_crowd, guests
from tests.support.guests import Guests

WEEK = 7 * 24 * 60 * 60


@pytest.fixture
def party():
    return Guests("Ann", "Bob", "Cy")


def rows(guest, table=0):
    return [(row.label, *row.figures) for row in guest.sheet.tables[table].rows]


def test_tonight_has_the_rule_and_leads_to_each_member_and_back(party):
    party.friendly("Ann", "Bob")
    party.wait()
    cy = party["Cy"]
    cy.take("club")
    assert rows(cy) == [("Ann", "1", "0", "0", "300"), ("Bob", "0", "0", "1", "0")]
    assert (cy.sheet.note, cy.offer("back")) == (RULE, None)
    cy.take("open", "Ann")
    assert rows(cy) == [("Connect 4", "Won", "300")]
    assert rows(cy, 1)[0][2].endswith("?")
    assert rows(cy, 2) == [("Bob", "1", "0", "0")]
    cy.take("open", "Bob")
    back = cy.offer("back").command
    for _ in range(2):  # A double tap goes back once.
        cy.ask(**back)
    assert (cy.sheet.title, cy.sheet.tab) == ("Ann", "Tonight")
    cy.take("back")
    assert cy.sheet.title == "Tonight"


def test_a_past_season_leads_to_its_evenings_and_their_tournaments(party):
    party.start(["Ann", "Bob"], format="knockout", best_of=1)
    party.beat("Bob", "Ann")
    party.wait(10)
    party.wait(10)
    party.order("new-season")
    cy = party["Cy"]
    cy.ask("open", screen="club", topic="season")
    for label in ("All seasons", "Season 1"):
        cy.take("open", label)
    assert cy.sheet.ceremony.headline == "Bob wins the season."
    for subject in ("Its evenings", "1"):
        cy.take("open", subject)
    evening = cy.sheet
    assert evening.tables[1].rows[0].note == "Won by Bob"
    cy.take("open", str(party.id))
    assert isinstance(cy.sheet, TournamentScreen)
    cy.ask("open")
    assert cy.sheet == evening
    cy.ask("open")
    assert cy.sheet is None


@pytest.mark.parametrize("topic", ["tonight", "standings"])
def test_paging_reaches_everyone_once(party, topic):
    add_crowd(party.server, names := guests(41))
    ann = party["Ann"]
    ann.ask("open", screen="club", topic=topic)
    seen = rows(ann)
    while ann.offer("next"):
        ann.take("next")
        seen += rows(ann)
    assert sorted(name for name, *_ in seen) == sorted(names)


def test_a_member_s_page_leads_to_all_of_their_matches(party):
    played = [party.friendly("Ann", "Bob") for _ in range(club.ROWS_IN_BRIEF + 1)]
    (ann := party["Ann"]).take("me")
    ann.take("open", "All matches")
    assert [int(offer.subject) for offer in offers_in(ann.sheet.tables)] == played[::-1]


@pytest.mark.parametrize("number", [0, 2**63 - 1])
@pytest.mark.parametrize("topic", get_args(ClubTopic))
def test_a_page_of_what_never_was_is_empty(party, topic, number):
    party.friendly("Ann", "Bob")
    opening = {"topic": topic, "number": number, "game": "none", "page": 2**31 - 1}
    assert party["Cy"].ask("open", screen="club", **opening) == "ok"
    assert isinstance(sheet := party["Cy"].sheet, ClubScreen)
    assert not any(row.figures for table in sheet.tables for row in table.rows)


def test_an_open_sheet_follows_results_and_outlasts_a_drop(party):
    party["Cy"].take("club")
    party.friendly("Ann", "Bob")
    party.wait(3)
    assert rows(party["Cy"])[0][0] == "Ann"
    cy = party.come_back("Cy", opened={"type": "open", "screen": "club", "topic": "season"})
    assert cy.sheet.title == "Season 1"
