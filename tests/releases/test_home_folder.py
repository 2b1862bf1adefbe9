"""What a release's client kept on a player's computer."""

import re
import sys
from hashlib import sha256
from subprocess import PIPE

import pytest

from scripts.freeze_release.driving import Release
from tests.support.computers import printed_by, this_computer


def move_token(home, old_address, new_address):
    """File Ann's token as the release would have, had its server had this test's port."""

    def file_for(address):
        digest = sha256(f"{address}\nann".encode()).hexdigest()
        return home / "identities" / f"{digest[:32]}.json"

    file = file_for(old_address).rename(file_for(new_address))
    file.write_text(file.read_text().replace(old_address, new_address))


async def test_join_gets_its_seat_back_by_the_saved_token(release, home, restarted, wire):
    killed = release.killed
    if release.folder.name == "0383f46":  # Later releases file a token by the server's id.
        move_token(home, killed["address"], restarted.address)
    ann = killed["people"]["Ann"]["state"]
    name = ann["players"][1 - ann["seat"]]
    rival = await wire(name, token=killed["people"][name]["token"], to=restarted)
    assert rival.state["view"]["columns"][6] == []
    with this_computer(home) as computer:
        join = computer.python("-m", "gamenight", "join", restarted.address, stdin=PIPE)
        print("Ann\n7", file=join.stdin, flush=True)
        assert (await rival.until("state", to_act=[1 - ann["seat"]]))["view"]["columns"][6]


async def test_the_receipt_proves_the_saved_record_and_the_servers(home, restarted):
    assert "Verified" in await printed_by("verify", home / "record.json")
    assert "Verified" in await printed_by("verify", restarted.address)


def test_the_saved_record_is_replayed(home):
    assert "Ann passes" in Release(home).run("replay", str(home / "record.json"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_play_resumes_the_solo_game_with_its_tiles_score_and_best_score(release, home):
    solo = release.read("solo")
    screen = Release(home).at_a_terminal(solo["arguments"], [])
    shown = iter(re.findall(r"\d+", screen))
    assert all(number in shown for number in solo["numbers"]), f"{solo['screen']}\n{screen}"
