"""Opening tournaments' tables, which no player's budget pays for."""

from gamenight_server.core.evening.table_budget import TableBudget
from gamenight_server.core.world import limits
from tests.support.party import Party


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def spell(budget, clock, seconds_each):
    budget.share_out(["a tournament"])
    done = 0
    while budget.allowed:
        with budget.running_one():
            clock.now += seconds_each
        done += 1
    return done


def test_a_spell_holds_a_few_quick_budget():
    clock = Clock()
    assert spell(TableBudget(clock), clock, 0.0001) == limits.TABLES_AT_ONCE


def test_a_slow_deal_has_a_spell_to_itself_and_is_followed_by_a_rest_as_long():
    budget = TableBudget(clock := Clock())
    assert spell(budget, clock, 0.020) == 1
    clock.now += 0.019
    assert spell(budget, clock, 0.020) == 0
    clock.now += 0.002
    assert spell(budget, clock, 0.020) == 1


def test_tournaments_share_the_spells_and_take_turns_to_go_first():
    party = Party("Ann", "Bob")
    for organiser in party.lines.values():
        organiser.ask("create_tournament", game="connect4", format="knockout")
    directors = list(party.server.hub.evening.tournaments.open.values())
    for organiser, director in zip(party.lines.values(), directors, strict=True):
        for _ in range(4 * limits.TABLES_AT_ONCE):
            organiser.ask("add_entrant", tournament=director.id)
    for organiser, director in zip(party.lines.values(), directors, strict=True):
        organiser.say("start_tournament", tournament=director.id)
    opened = []
    for _ in range(2):
        party.server.hub.flush()
        opened.append(sorted(len(director.tables.rooms) for director in directors))
    assert opened == [[0, limits.TABLES_AT_ONCE], [limits.TABLES_AT_ONCE] * 2]
