"""A journal in each released format, with the state last sent to the holder of each token."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gamenight_server.storage.database import FILE_NAME
from gamenight_server.storage.schema import MIGRATIONS

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_released_journal_opens_whole(version, tmp_path, start_server, wire):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript((HERE / f"format{version}.sql").read_text())
    server = await start_server(data=tmp_path)
    for token, state in json.loads((HERE / f"format{version}.json").read_text()).items():
        player = await wire("anyone", token=token, to=server)
        assert {field: player.state[field] for field in state} == state
        if state["legal"]:
            assert player.state["seconds_left"] == 60
    await player.do("get_record", match=1)
    assert player.last("record")["record"]["result"]["outcomes"] == ["win", "loss"]
    await player.do("get_standings")
    assert [row["wins"] for row in player.last("standings")["standings"]] == [1, 0]
