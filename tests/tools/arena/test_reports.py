import csv
import io
import json
from html.parser import HTMLParser

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import MAX_EXCERPT_CHARACTERS
from gamenight_tools.arena.reports.feedback import feedback_pages
from gamenight_tools.arena.reports.files import ReportFiles, as_csv, as_json
from gamenight_tools.arena.reports.page import as_html
from tests.support.classroom import stops_at

MARKUP = '<img src=x onerror="alert(1)">'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def ranking(play, tmp_path_factory):
    strategies = {
        MARKUP: stops_at(16),
        "=1+1": stops_at(12, "assert state.view['total'] < 20, '</pre><img>'"),
        "007": "import nowhere",
        "Zoë; A": stops_at(19),
    }
    return play(tmp_path_factory.mktemp("class"), strategies)


def test_the_json_ranks_best_first_and_adds_up(ranking):
    report = json.loads(as_json(ranking))
    rows = report["ranking"]
    assert (
        " ".join(rows[0]) == "name rank score low high wins draws losses forfeits id against_house"
    )
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    for row in rows:
        assert row["wins"] + row["draws"] + row["losses"] == 30
        assert row["low"] <= row["score"] == (row["wins"] + row["draws"] / 2) / 30 <= row["high"]
        assert row["forfeits"] <= row["losses"]
    assert (report["matches"], report["complete"]) == (60, True)
    causes = {name: problem["cause"] for name, problem in report["problems"].items()}
    assert causes == {"=1+1": "exception", "007": "load"}


def test_the_json_holds_no_address_that_would_differ_from_run_to_run(play, tmp_path):
    ranking = play(tmp_path, {"ann": stops_at(16), "bob": stops_at(16, "return object()")})
    message = json.loads(as_json(ranking))["problems"]["bob"]["message"]
    assert message == "It returned <object object>, which is not a legal move."


def test_names_stay_text_in_a_spreadsheet(ranking):
    rows = list(csv.DictReader(io.StringIO(as_csv(ranking).encode().decode("utf-8-sig"))))
    assert {row["name"] for row in rows} == {MARKUP, "'=1+1", "'007", "Zoë; A"}
    assert [float(row["score"]) for row in rows] == [each.score for each in ranking.standings]
    assert rows[0]["rank"] == "1"
    assert {row["file"] for row in rows} == {f"{MARKUP}.py", "'=1+1.py", "007.py", "Zoë; A.py"}


def test_a_report_that_cannot_be_written_costs_no_other(ranking, tmp_path):
    files = ReportFiles(json=tmp_path, csv=tmp_path / "marks.csv", html=None)
    with pytest.raises(GamenightError, match="Cannot write the report"):
        files.write(ranking)
    assert (tmp_path / "marks.csv").read_bytes().decode() == as_csv(ranking)


def test_a_report_does_not_follow_a_link_that_appeared_during_the_run(ranking, tmp_path):
    files = ReportFiles(json=None, csv=tmp_path / "marks.csv", html=None)
    (tmp_path / "marks.csv").symlink_to(tmp_path / "thesis")
    with pytest.raises(GamenightError, match="has become a link"):
        files.write(ranking)
    assert not (tmp_path / "thesis").exists()


def test_feedback_keeps_what_students_wrote_as_text_in_its_pages_and_their_names(ranking):
    pages = dict(feedback_pages(ranking))
    markup = "_img src=x onerror=_alert(1)__.html"
    assert pages.keys() == {markup, "=1+1.html", "007.html", "Zoë_ A.html"}
    assert MARKUP in Page(pages[markup]).text
    assert "AssertionError: </pre><img>" in Page(pages["=1+1.html"]).text


def test_feedback_hides_a_rivals_name_that_a_long_message_cut_short(play, tmp_path):
    quotes = (
        f"raise ValueError('-' * {MAX_EXCERPT_CHARACTERS - 12} + state.players[1 - state.seat])"
    )
    ranking = play(tmp_path, {"ann": stops_at(17, quotes), "Bartholomew Fox": stops_at(17)})
    assert "-Rival..." in dict(feedback_pages(ranking))["ann.html"]


def test_a_feedback_page_has_the_id_in_its_name_even_if_the_students_name_holds_it(play, tmp_path):
    ranking = play(tmp_path, {"user12_12_1_a": stops_at(17), "user3_13_2_a": stops_at(17)})
    assert dict(feedback_pages(ranking)).keys() == {"user12 (12).html", "user3 (13).html"}


def test_the_page_fetches_nothing_and_keeps_what_students_wrote_as_text(ranking):
    page = Page(as_html(ranking))
    assert MARKUP in page.text
    assert "AssertionError: </pre><img>" in page.text
    assert not [tag for tag, has in page.tags if {"src", "onerror"} & has.keys() or tag == "img"]
    assert {has["href"][0] for _, has in page.tags if "href" in has} == {"#"}


def test_the_page_has_each_first_failure_and_each_position_of_a_lost_match(ranking):
    page = Page(as_html(ranking))
    for words in ("=1+1.py, line 3", "assert state.view", "'visible_totals'", "{'move': 'take'}"):
        assert words in page.text
    assert "No module named 'nowhere'" in page.text
    shown = [int(has["data-move"]) for _, has in page.tags if "data-move" in has]
    lost = [standing.loss.record for standing in ranking.standings[:3]]
    assert shown == [move for record in lost for move in range(len(record.moves) + 1)]
