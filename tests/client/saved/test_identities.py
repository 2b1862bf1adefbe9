import json
import os
from contextlib import closing

import pytest

from gamenight_client import Address
from gamenight_client.saved.identities import SavedKeyring, usual_name
from gamenight_client.session.launch import Launch


def claim(folder, server, name):
    keyring = SavedKeyring(folder, server, name)
    keyring.tokens_for(None)
    return closing(keyring)


def keep(folder, name="Ann", token="secret", server="den:2121"):
    with claim(folder, server, name) as keyring:
        keyring.keep(None, token)
    return next(folder.glob("*.json"), None)


def token_of(folder, name="Ann", server="den:2121"):
    with claim(folder, server, name) as keyring:
        return next(iter(keyring.tokens_for(None)), None)


def test_a_token_is_kept_by_server_and_name(tmp_path):
    keep(tmp_path)
    assert token_of(tmp_path, " ANN ") == "secret"
    assert token_of(tmp_path, "Bob") is None
    assert token_of(tmp_path, server="attic:2121") is None


def test_a_name_in_use_gets_a_number_and_a_token_of_its_own(tmp_path):
    keep(tmp_path)
    with claim(tmp_path, "den:2121", "Ann"):
        keep(tmp_path, token="second")
        with claim(tmp_path, "den:2121", "Ann") as second:
            assert (second.name, second.tokens_for(None)) == ("Ann 2", ["second"])
    assert token_of(tmp_path) == "secret"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_a_token(tmp_path):
    path = keep(tmp_path / "identities")
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damage", [None, b"", b"{", b"[]", b"\xff\xfe", b'{"token": 1}'])
def test_a_damaged_file_is_named_and_kept(tmp_path, damage, caplog):
    path = keep(tmp_path)
    damage = path.read_bytes().replace(b"secret", b"secreu") if damage is None else damage
    path.write_bytes(damage)
    assert token_of(tmp_path) is None
    (kept,) = path.parent.glob("*.damaged-*")
    assert kept.read_bytes() == damage
    assert f"kept as {kept}. It held a player's token" in caplog.text
    keep(tmp_path, token="new")
    assert token_of(tmp_path) == "new"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_works(tmp_path, encoding):
    path = keep(tmp_path)
    text = json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert token_of(tmp_path) == "secret"


def test_a_file_of_a_newer_format_is_named_and_left_alone(tmp_path, caplog):
    path = keep(tmp_path)
    path.write_text('{"format": 2}')
    assert token_of(tmp_path) is None
    assert "from a newer gamenight" in caplog.text
    keep(tmp_path, token="new")
    assert path.read_text() == '{"format": 2}'


def test_a_format_that_never_was_is_damage(tmp_path, caplog):
    path = keep(tmp_path)
    path.write_text(path.read_text().replace('"format":1', '"format":0'))
    assert token_of(tmp_path) is None
    assert f"It is kept as {path}.damaged-1" in caplog.text


def test_a_folder_that_cannot_be_made_does_not_stop_play(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert keep(tmp_path / "file" / "identities") is None
    assert "Cannot save" in caplog.text


def test_the_name_on_offer_is_the_last_one_typed(tmp_path):
    os.utime(keep(tmp_path, "Bob"), (0, 0))
    with claim(tmp_path, "den:2121", "../Zoë"):
        keep(tmp_path, "../Zoë")
    assert usual_name(tmp_path) == "../Zoë"


async def test_the_name_offered_after_a_shared_keyboard_is_the_first_players(server, tmp_path):
    launch = Launch(address=Address.parse(server.address), people=2, home=tmp_path)
    async with launch.connect(["Ann", "Bob"]):
        tokens = list((tmp_path / "identities").glob("*.json"))
        for path in tokens:
            os.utime(path, (0, 0))  # the match takes a while
    assert launch.usual_name == "Ann"
    # Were both marked, the coarse clock of a file system would leave the choice to chance.
    assert sorted(path.stat().st_mtime > 0 for path in tokens) == [False, True]
