"""The club's history in the data folder that a release's server left at `kill -9`."""

from contextlib import closing

from gamenight_server.core.club.history import ALL
from gamenight_server.past import read_past
from gamenight_server.storage.files import FILE_NAME
from gamenight_server.storage.store import Store
from tests.releases.conftest import since_format_2
from tests.server.storage.test_damage import flip, held_in
from tests.support.hosting import ADMIN_KEY


@since_format_2
def test_its_evenings_keep_their_points_and_tournaments_and_reading_them_changes_nothing(data):
    before = {file: file.read_bytes() for file in data.iterdir()}
    with read_past(data) as (history, lost):
        tonight, earlier = history.evenings(ALL)
        assert (lost, tonight.over, earlier.over) == ([], False, True)
        assert [(row.name, row.points) for row in earlier.podium] == [
            ("Finished 1", 1),
            ("Finished 2", 1),
        ]
        assert [each.winners for each in history.tournaments(tonight.evening, ALL)] == [
            ["Finalist 1"]
        ]
        assert sum(row.points for row in history.rows("season", 1, ALL)) == 10
        assert history.ratings("connect4", 1)[0].name == "Finalist 1"
    assert {file: file.read_bytes() for file in data.iterdir()} == before


@since_format_2
async def test_the_open_evening_keeps_its_rule_and_the_next_has_the_new(people, restarted, wire):
    host, ann = await wire(to=restarted), await people["Ann"].sync()
    await ann.do("resign", match=ann.state["match"])
    await ann.do("get_scoreboard")
    assert max(row["points"] for row in ann.last("scoreboard")["rows"]) <= 4
    await host.do("admin", key=ADMIN_KEY, order="new-evening")
    loser = await people["Entrant 1"].sync()
    await loser.do("resign", match=loser.state["match"])
    await ann.do("get_scoreboard")
    assert ann.last("scoreboard")["rows"][0]["points"] > 300


@since_format_2
def test_a_forgotten_name_leaves_the_file_which_can_still_be_salvaged(data):
    with closing(Store(data)) as store:
        journal = store.journal()
        for code, _ in list(journal.log.rooms()):
            journal.log.forget_room(code)
        journal.members.forget(journal.players.people_called("Finalist 1")[0].id)
        journal.commit()
    stored = b"".join(file.read_bytes() for file in data.glob("journal*")).lower()
    assert b"finalist 2" in stored
    assert b"finalist 1" not in stored
    whole = held_in(data)
    flip(data / FILE_NAME, b"CREATE TABLE players")
    assert held_in(data) == whole
