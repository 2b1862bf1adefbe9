"""Every file that a command reads has a limit, and is refused by name beyond it."""

import os
import sys

import pytest
from msgspec.structs import replace

from gamenight.home import home
from gamenight_client.connection.dialling import MAX_MESSAGE_BYTES
from gamenight_client.saved.best_scores import BestScores
from gamenight_client.saved.record_file import encode_record
from gamenight_protocol.codec import encode
from gamenight_protocol.files.reading import MAX_JSON_ITEMS, RECORD
from gamenight_server.games.game2048 import Game2048
from tests.support.computers import this_computer
from tests.support.records import record_of, run_command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")


def huge(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, 3 * 1024**3)
    return path


@pytest.mark.parametrize(
    ("command", "name", "limit"),
    [
        ("replay {file}", "a.json", 256),
        ("verify {file}", "a.json", 256),
        ("report {file} {file}", "a.json", 4),
        ("check {file}", "a.py", 4),
        ("bot {file}", "a.py", 4),
        ("admin status --data {file.parent}", "admin.json", 4),
        ("host --bind 127.0.0.1 --port 0 --tls-cert {file}", "a.pem", 4),
        ("standings wss://{server.address} --tls-ca {file}", "a.pem", 4),
    ],
)
def test_a_huge_file_is_refused_with_its_name_and_limit(server, tmp_path, command, name, limit):
    file = huge(tmp_path / name)
    words = [word.format(file=file, server=server) for word in command.split()]
    code, output = run_command(*words)
    assert (code, str(file) in output) == (1, True)
    assert f"it is over {limit} MiB, the limit for" in output


def test_a_huge_file_of_gamenight_s_own_is_named_and_passed_over(caplog):
    receipt, scores = huge(home() / "receipts" / "a.jsonl"), huge(home() / "best-scores.json")
    assert run_command("verify")[0] == 6
    BestScores(scores)
    assert f"{receipt}: it is over 32 MiB" in caplog.text
    assert "it is over 4 MiB" in caplog.text
    assert f"kept as {scores}.damaged-1" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_a_refusal_needs_little_memory(tmp_path):
    with this_computer(tmp_path) as computer:
        computer.prefix = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh"]
        for file in (huge(tmp_path / "film.json"), "/dev/zero"):
            ran = computer.run("replay", file)
            refusal = f"Cannot read {file}: it is over 256 MiB, the limit for a match record.\n"
            assert (ran.returncode, ran.stderr) == (1, refusal)


def test_the_longest_2048_that_a_server_can_send_fits_in_a_record():
    record = record_of(Game2048(), move_limit=50)
    record = replace(record, moves=record.moves * 100)
    saved, times = encode_record(record), MAX_MESSAGE_BYTES / len(encode(record))
    assert len(saved) * times < RECORD.max_bytes
    assert sum(map(saved.count, b",[{")) * times < MAX_JSON_ITEMS
