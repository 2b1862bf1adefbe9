import json
import re

import asyncssh
import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_tools.ssh import guests
from gamenight_tools.ssh.host_key import HostKey

HOST = "127.0.0.1"


async def test_a_guest_without_a_key_comes_back_by_their_code(ssh):
    first = await ssh.run(HOST, typed="Ann\n")
    code = re.search(r"ssh -p \d+ ([\w-]+)@", first.stdout)[1]
    assert "Here: Ann." in (await ssh.run(f"{code}@{HOST}", typed="who\n")).stdout
    assert "your name" in (await ssh.run(f"{guests.new_code()}@{HOST}", typed="Bob\n")).stdout
    window = ssh.terminal("plain")
    await window.answer("your name", "Ann")
    await window.answer("type a code", code.lower().replace("-", " "))
    await window.answer("Type a game", "who")
    await window.sees("Here: Ann.")


async def test_a_script_with_no_key_is_told_how_to_get_in_and_comes_back_by_its_code(ssh):
    async def script(user, typed="", key=None):
        return (await ssh.run("-oBatchMode=yes", f"{user}@{HOST}", typed=typed, key=key)).stdout

    assert "log-in-as-nokey@" in await script("ann")
    code = re.search(r"ssh -p \d+ ([\w-]+)@", await script("nokey", "Ann\n"))[1]
    assert "Here: Ann." in await script(code, "who\n")
    # This login has the letters of a code.
    await script("stevenharper", "Steve\n", key := ssh.key("steve"))
    assert "Here: Steve." in await script("steve", "who\n", key)


async def test_a_guest_without_a_key_is_not_told_that_the_same_command_returns(ssh):
    window = ssh.terminal()
    await window.answer("your name", "Ann")
    await window.sees("B bots")
    window.type("b")
    await window.sees("resign")
    window.type("\x03")
    left = await window.ended()
    assert "To come back" in left.partition("Your seat is kept.")[2]
    assert "same command" not in left


async def test_a_key_that_is_offered_but_not_signed_with_does_not_count(ssh):
    key = ssh.key("ann")
    await ssh.run(HOST, typed="Ann\n", key=key)
    assert "Here: Ann." in (await ssh.run(HOST, typed="who\n", key=key)).stdout
    key.unlink()  # The client still offers the public half.
    offered = await ssh.run("-v", HOST, typed="Eve\nwho\n", key=key)
    assert "Server accepts key" in offered.stdout
    assert "Here: Eve." in offered.stdout


async def test_two_people_can_share_a_key(ssh):
    ann = ssh.terminal("plain", key=(key := ssh.key("laptop")))
    await ann.answer("your name", "Ann")
    await ann.sees("Type a game")
    assert "Here: Ann and Bob." in (await ssh.run(HOST, typed="Bob\nwho\n", key=key)).stdout
    again = await ssh.run(HOST, typed="Ann\nwho\n", key=key)
    assert "[Bob]" in again.stdout
    assert "Here: Ann." in again.stdout
    await ann.ended()


def test_the_guests_who_came_longest_ago_are_forgotten_first(tmp_path, monkeypatch):
    monkeypatch.setattr(guests, "MAX_KNOWN", 2)
    known = guests.KnownGuests(tmp_path / "guests.json")
    for name in ("Ann", "Bob", "Ann", "Cy"):
        known.keep(name.encode(), name, f"{name}'s token")
    known = guests.KnownGuests(tmp_path / "guests.json")
    tokens = [known.token_of(name.encode(), name) for name in ("Ann", "Bob", "Cy")]
    assert tokens == ["Ann's token", None, "Cy's token"]


def test_one_key_cannot_crowd_out_the_other_guests(tmp_path, monkeypatch):
    monkeypatch.setattr(guests, "MAX_KNOWN", 3)
    monkeypatch.setattr(guests, "MAX_PLAYERS_PER_KEY", 2)
    known = guests.KnownGuests(tmp_path / "guests.json")
    known.keep(b"Ann's key", "Ann", "first")
    for name in ("Bob", "Cy", "Dee"):
        known.keep(b"one key", name, f"{name}'s token")
    assert [each.name for each in known.players_of(b"one key")] == ["Dee", "Cy"]
    assert known.token_of(b"Ann's key", "Ann") == "first"


def test_the_file_gives_away_nothing_and_damage_to_one_entry_spares_the_rest(tmp_path):
    known = guests.KnownGuests(path := tmp_path / "guests.json")
    known.keep(b"her code", "Annabelle", "her token")
    known.keep(b"his code", "Bob", "his token")
    assert not re.search("her code|Annabelle|her token", path.read_text())
    stored = json.loads(path.read_text())
    his, hers = stored["guests"]
    his["sealed"] = hers["sealed"]
    path.write_text(json.dumps(stored))
    known = guests.KnownGuests(path)
    assert known.players_of(b"his code") == []
    assert known.token_of(b"her code", "Annabelle") == "her token"


def test_the_host_key_is_made_once_and_a_damaged_one_is_left_alone(tmp_path):
    key = HostKey.kept_in(path := tmp_path / "keys" / "ssh_host_key")
    assert key == HostKey.kept_in(path)
    assert key.fingerprint == asyncssh.import_private_key(key.private).get_fingerprint()
    lines = key.private.splitlines(keepends=True)
    for damaged in (b"", key.private[:200], b"".join(lines[:2] + lines[3:]), b"\xff" * 400):
        path.write_bytes(damaged)
        with pytest.raises(GamenightError, match="is damaged"):
            HostKey.kept_in(path)
        assert path.read_bytes() == damaged
