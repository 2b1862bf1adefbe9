import csv
import json
import re

import pytest
from msgspec import to_builtins

from gamenight.history import report
from gamenight_protocol.errors import GamenightError
from tests.support.party import Party

WEEK = 7 * 24 * 60 * 60
NAMES = ("=1+1", "Zoë", "<b>Cy</b>")


@pytest.fixture
def party(tmp_path):
    """Its server is still running."""
    party = Party(*NAMES, folder=tmp_path / "data")
    party.friendly(NAMES[0], NAMES[1])
    party.wait(WEEK)
    party.friendly(NAMES[1], NAMES[2])
    party.friendly(NAMES[1], NAMES[0])
    yield party
    party.server.database.close()


def written(tmp_path, kind):
    path = tmp_path / f"history.{kind}"
    report(tmp_path / "data", **dict.fromkeys(["json", "csv", "html"]) | {kind: path})
    return path.read_text(encoding="utf-8")


def test_the_json_has_the_evenings_oldest_first_and_adds_them_up(party, tmp_path):
    found = json.loads(written(tmp_path, "json"))
    first, tonight = found["evenings"]
    assert first["rows"][0]["name"] == "=1+1"
    assert tonight["rows"] == to_builtins(party.scoreboard().rows)
    season = [(row["name"], row["points"]) for row in found["season"]["rows"]]
    assert season == [("Zoë", 600), ("=1+1", 300), ("<b>Cy</b>", 0)]
    assert {(each["name"], each["game"]) for each in found["ratings"]} == {
        (name, "connect4") for name in NAMES
    }


def test_names_stay_text_in_the_csv_and_on_the_page(party, tmp_path):
    text = written(tmp_path, "csv")
    assert text.startswith("\N{BYTE ORDER MARK}season,")
    rows = [
        (row["evening"], row["name"], row["points"]) for row in csv.DictReader(text.splitlines())
    ]
    assert rows[:3] == [("1", "'=1+1", "300"), ("1", "Zoë", "0"), ("2", "Zoë", "600")]
    page = written(tmp_path, "html")
    assert "&lt;b&gt;Cy" in page
    assert not re.search(r'<b>Cy|<script|src=|href="[^#]|url\(', page)
    assert page.count('<ol class="podium">') == 3


def test_a_new_season_leaves_the_last_one_on_show(party, tmp_path, capsys):
    party.order("new-season")
    report(tmp_path / "data", json=None, csv=None, html=None)
    assert re.search(
        r"Season 1, which is over: 2 evenings\n.*\n1  Zoë .* 600", capsys.readouterr().out
    )
    found = json.loads(written(tmp_path, "json"))
    assert (found["season"], len(found["past_seasons"])) == ({"season": 2, "rows": []}, 1)


def test_a_club_that_has_not_played_has_empty_reports(tmp_path):
    Party(folder=tmp_path / "data").server.database.close()
    assert json.loads(written(tmp_path, "json"))["evenings"] == []
    assert len(written(tmp_path, "csv").splitlines()) == 1
    assert "No evening has been kept" in written(tmp_path, "html")


def test_a_missing_folder_is_named_and_nothing_is_made(tmp_path):
    with pytest.raises(GamenightError, match="no journal in"):
        written(tmp_path, "html")
    assert list(tmp_path.iterdir()) == []


def test_no_report_is_written_over_the_journal(party, tmp_path):
    with pytest.raises(GamenightError, match="belongs to the server"):
        report(tmp_path / "data", json=tmp_path / "data" / "journal.sqlite3", csv=None, html=None)
