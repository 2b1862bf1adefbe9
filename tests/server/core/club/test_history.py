from collections import Counter
from random import Random

import pytest
from msgspec.structs import astuple

from gamenight_server.core.club.history import ALL
from gamenight_server.core.evening import scoreboard
from gamenight_server.past import read_past
from gamenight_server.storage.errors import JournalError
from tests.simulation import recount
from tests.support.party import Party

ANN, BOB, CY = 1, 2, 3
DAY = 24 * 60 * 60


@pytest.fixture
def party():
    return Party("Ann", "Bob", "Cy")


def history_of(party):
    history = party.server.hub.evening.history
    while history.counting:
        party.server.hub.flush()
    return history


def table(rows):
    return [(row.name, row.points) for row in rows]


def test_a_void_reads_only_the_tournaments_that_were_played_around_its_match(party):
    before = party.friendly("Ann", "Bob")
    party.start("knockout", ["Ann", "Bob"])
    final = party.beat("Ann", "Bob")
    party.wait()
    party.wait(10)
    kept = party.server.hub.world.journal.tournaments
    assert [len(kept.past_around(match, "Ann", "Bob")) for match in (before, final)] == [0, 1]


def test_evenings_add_up_to_a_season_until_the_host_begins_another(party):
    party.friendly("Ann", "Bob")
    party.wait(7 * DAY)
    party.friendly("Ann", "Bob")
    party.friendly("Cy", "Ann")
    assert party.order("new-season") == "Ann wins season 1. Season 2 has begun."
    assert "goes on" in party.order("new-season")
    party.friendly("Bob", "Cy")
    party.crash()
    history = history_of(party)
    assert [
        (each.evening, each.season, each.began_at // DAY, each.over, each.podium[0].name)
        for each in history.evenings(ALL)
    ] == [(3, 2, 7, False, "Bob"), (2, 1, 7, True, "Cy"), (1, 1, 0, True, "Ann")]
    assert table(history.rows("season", 1, ALL)) == [("Ann", 600), ("Cy", 300), ("Bob", 0)]
    assert table(history.rows("season", 2, 1)) == [("Bob", 300)]
    assert [(each.season, each.evenings) for each in history.seasons(ALL)] == [(2, 1), (1, 2)]


def test_a_member_has_ratings_rivalries_and_matches(party):
    first = party.friendly("Ann", "Bob")
    party.order("new-evening")
    party.friendly("Ann", "Cy", play=party.draw)
    for _ in range(8):
        last = party.friendly("Bob", "Ann")
    history = history_of(party)
    assert [
        (each.name, each.matches, each.uncertain) for each in history.ratings("connect4", ALL)
    ] == [
        ("Bob", 9, True),
        ("Cy", 1, True),
        ("Ann", 10, False),
    ]
    (rating,) = history.ratings_of(ANN)
    assert history.rating_over_time(ANN, "connect4") == [(1, 1605), (2, rating.rating)]
    assert list(map(astuple, history.rivalries(ANN, ALL))) == [
        (BOB, "Bob", 1, 0, 8),
        (CY, "Cy", 0, 1, 0),
    ]
    played = [*history.matches_of(ANN, 1), *history.matches_of(ANN, 5, offset=9)]
    assert [(each.summary.match, each.place, each.points) for each in played] == [
        (last, 2, 0),
        (first, 1, 300),
    ]


def test_programs_leave_no_trace():
    party = Party("Hal", "Eve", bot=True)
    party.friendly("Hal", "Eve")
    party.start("knockout")
    party.play_out()
    for name in ("evenings", "contests", "seats", "entrants", "season_totals"):
        assert not party.server.database.execute(f"SELECT * FROM {name}").fetchall()


@pytest.mark.parametrize("seed", range(3))
def test_points_and_ratings_equal_a_recount_after_voids_merges_and_crashes(seed, monkeypatch):
    monkeypatch.setattr(scoreboard, "MAX_STEPS_PER_SPELL", 1)
    luck, names = Random(seed), ["A", "B", "C", "D", "E", "F"]
    party, ids = Party(*names), {name: id for id, name in enumerate(names, 1)}
    events, heirs, evening = {}, {}, 1
    for step in range(1, 50):
        one, other = luck.sample(sorted(party.lines), 2)
        finishes = [
            recount.Finish(ids[one], (1,), "win"),
            recount.Finish(ids[other], (2,), "loss", gave_up=True),
        ]
        events[party.friendly(one, other)] = recount.Event(evening, "connect4", 300, finishes)
        if step % 16 == 0:
            assert "results" in party.order("merge", f"{one} {other}")
            heirs[ids[one]] = ids[other]
            del party.lines[one]
        if luck.random() < 0.15:
            party.order("void", voided := luck.choice(list(events)))
            del events[voided]
        if luck.random() < 0.1:
            party.order("new-evening")
            evening += 1
        if luck.random() < 0.25:
            party.crash()
    history, standing = history_of(party), [each.after(heirs) for each in events.values()]
    shown = {
        (each.evening, row.player): row.points
        for each in history.evenings(ALL)
        for row in history.rows("evening", each.evening, ALL)
    }
    assert shown == dict(recount.points(standing))
    wins = Counter(f.player for each in standing for f in each.finishes if f.outcome == "win")
    assert Counter({row.player: row.wins for row in history.rows("season", 1, ALL)}) == wins
    standings = party.server.hub.world.journal.results.standings(ALL, page=1)
    assert Counter({row.player: row.wins for row in standings}) == wins
    rated = {(each.game, each.player): each.rating for each in history.ratings("connect4", ALL)}
    assert rated == pytest.approx(recount.ratings(standing), abs=0.5)


def test_a_folder_is_read_as_it_will_be_after_a_merge_and_is_left_untouched(tmp_path, monkeypatch):
    party = Party("Ann", "Bob", "Cy", folder=tmp_path)
    party.friendly("Ann", "Bob")
    party.friendly("Cy", "Bob")
    monkeypatch.setattr(scoreboard, "MAX_STEPS_PER_SPELL", 1)
    party.order("merge", "Cy Ann")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with read_past(tmp_path) as (history, lost):
        assert (table(history.rows("season", 1, ALL)), lost) == ([("Ann", 500), ("Bob", 0)], [])
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    party.server.database.close()
    with pytest.raises(JournalError, match="no journal"), read_past(tmp_path / "elsewhere"):
        pass
