import json

import pytest

from gamenight_client.saved.record_file import load_record, save_record
from gamenight_protocol.errors import GamenightError
from gamenight_server.games.simple21 import Simple21
from tests.support.records import record_of

RECORD = record_of(Simple21())


@pytest.fixture
def file(tmp_path):
    save_record(RECORD, tmp_path / "match.json")
    return tmp_path / "match.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("indent", [None, 4, "\t"])
def test_a_record_saved_again_by_an_editor_reads_the_same(file, encoding, indent):
    document = json.loads(file.read_text())
    text = json.dumps(document, indent=indent, sort_keys=True, ensure_ascii=False)
    file.write_bytes(f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert load_record(file) == RECORD


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: b"", "it is empty"),
        (lambda text: text[:200], "cut short at line"),
        (lambda text: text.replace(b'"room":', b'"room"'), r"not JSON \(.*\) at line 6"),
        (lambda text: text.replace(b"Ann", b"\xe9\xff"), "not text in UTF-8"),
        (lambda text: text.replace(b"Ann", rb"\ud800"), "not text in UTF-8"),
        (lambda text: text.replace(b'"moves"', b'"movies"'), "missing required field `moves`"),
        (lambda text: text.replace(b'"round": 0', b'"round": "0"'), r"\$.setup.round"),
        (lambda text: text.replace(b'"round": 0', b'"round": 0, "round": 1'), "appears twice"),
        (lambda text: text.replace(b'"round": 0', b'"round": ' + b"9" * 30), "too long"),
        (lambda text: text.replace(b'"secret": "', b'"secret": "!'), r"base64.*setup.secret"),
        (lambda text: text.replace(b'"version": 1', b'"version": 2'), "Upgrade gamenight"),
        (lambda text: b"[" * 100_000, "nests too deeply"),
        (lambda text: b"[1, 2]", "not a match record"),
    ],
)
def test_a_damaged_record_names_the_cause(file, damage, cause):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(GamenightError, match=cause):
        load_record(file)


def test_saving_never_replaces_another_file(file):
    save_record(RECORD, file)
    file.write_text("my notes")
    with pytest.raises(GamenightError, match="already exists"):
        save_record(RECORD, file)
    assert file.read_text() == "my notes"


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(GamenightError, match=r"Cannot read .*gone\.json"):
        load_record(tmp_path / "gone.json")
    with pytest.raises(GamenightError, match=r"Cannot write .*match\.json"):
        save_record(RECORD, tmp_path / "gone" / "match.json")
