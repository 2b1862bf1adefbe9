"""A release's folder is salvaged like today's, before and after it has been migrated."""

from contextlib import closing

import pytest

from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.store import Store
from tests.releases.conftest import since_format_2
from tests.server.storage.test_damage import flip, held_in

KEPT_FOR_GOOD = ("players", "records", "summaries", "standings", "best_scores")


@pytest.mark.parametrize(
    ("opened_before", "name", "at"),
    [(False, LOG_NAME, 17), (False, LOG_NAME, 60_000), (True, FILE_NAME, 16)],
)
def test_a_flipped_bit_costs_no_player_and_no_result(
    release, data, tmp_path, opened_before, name, at
):
    whole = held_in(release.unpack("server", tmp_path / "whole"))
    if opened_before:
        with closing(Store(data)):
            pass
    flip(data / name, at)
    held = held_in(data)
    assert [held[table] for table in KEPT_FOR_GOOD] == [whole[table] for table in KEPT_FOR_GOOD]
    assert list(data.glob("damaged-*"))


@since_format_2
def test_without_its_mark_every_room_of_a_killed_server_is_in_doubt(release, data):
    (data / MARK_NAME).unlink()
    with closing(Store(data)) as store:
        assert {room.in_doubt for _, room in store.journal().log.rooms()} == {True}
