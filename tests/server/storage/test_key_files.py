import shutil
import stat

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_server.storage import key_files
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.errors import JournalError


async def test_a_restored_server_has_its_keys_and_they_are_private(server, tmp_path):
    data, certificate, new = server.settings.data, server.server.certificate, tmp_path / "new"
    await server.stop()
    key_files.install(data, {"ssh_host_key": b"ours"})
    key_files.install(new, {"ssh_host_key": b"left behind"})
    back_up(data, tmp_path / "night")
    restore(tmp_path / "night", new)
    await server.start(data=new)
    assert server.server.certificate == certificate
    assert key_files.read_all(new) == key_files.read_all(data)
    assert [path.read_bytes() for path in new.glob("replaced-*")] == [b"left behind"]
    keys = [*data.glob("keys/*"), *new.glob("keys/*")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in keys] == [0o600] * 4


async def test_a_backup_cannot_write_outside_the_keys_folder(server, tmp_path, monkeypatch):
    await server.stop()
    with monkeypatch.context() as patch:
        patch.setattr(key_files, "read_all", lambda _: {"../../outside": b""})
        back_up(server.settings.data, tmp_path / "night")
    with pytest.raises(JournalError, match="is damaged"):
        restore(tmp_path / "night", tmp_path / "new")
    assert not (tmp_path / "outside").exists()


async def test_the_keys_come_back_with_a_data_folder_that_is_deleted_during_play(server):
    keys = key_files.read_all(server.settings.data)
    shutil.rmtree(server.settings.data)
    await server.advance(3)
    assert key_files.read_all(server.settings.data) == keys != {}


@pytest.mark.parametrize("kept_bytes", [0, 100, -100])
async def test_a_damaged_certificate_is_named_and_left_alone(server, kept_bytes):
    await server.stop()
    path = server.settings.data / "keys" / "tls.pem"
    path.write_bytes(damaged := path.read_bytes()[:kept_bytes])
    with pytest.raises(GamenightError, match=r"tls\.pem is damaged"):
        await server.start()
    assert path.read_bytes() == damaged
