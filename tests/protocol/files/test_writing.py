import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from gamenight_protocol.files import writing
from gamenight_protocol.files.writing import write_private, write_public

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and FIFOs")
either_way = pytest.mark.parametrize("write", [write_private, write_public])


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    return tmp_path / "file"


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def failing(number):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return fail


@either_way
def test_the_content_is_synced_before_it_gets_the_name_and_the_name_after(file, monkeypatch, write):
    syncs = []

    def note(descriptor):
        synced = os.fstat(descriptor)
        syncs.append(
            ("folder" if stat.S_ISDIR(synced.st_mode) else synced.st_size, file.read_bytes())
        )

    monkeypatch.setattr(writing, "sync", note)
    monkeypatch.setattr(os, "fsync", note)
    write(file, b"newer")
    assert syncs == [(5, b"old"), ("folder", b"newer")]


@either_way
def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(file, monkeypatch, write):
    monkeypatch.setattr(writing, "sync", failing(errno.ENOSPC))
    with pytest.raises(OSError, match="No space"):
        write(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


def test_a_failed_write_leaves_no_folder_that_it_made(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    monkeypatch.setattr(writing, "sync", failing(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        write_private(tmp_path / "mine" / "a" / "b" / "file", b"new")
    assert list(tmp_path.rglob("*")) == [tmp_path / "mine"]


def test_files_get_their_modes_on_a_share_that_refuses_chmod(file, tmp_path, monkeypatch):
    file.chmod(0o640)
    for name in ("chmod", "fchmod"):
        monkeypatch.setattr(os, name, failing(errno.ENOTSUP))
    token, report = tmp_path / "own" / "token", tmp_path / "report"
    write_private(token, b"new")
    write_public(report, b"new")
    write_public(file, b"new")
    assert [*map(mode_of, [token.parent, token, report, file])] == [0o700, 0o600, 0o644, 0o640]


def test_a_link_stays_and_its_file_keeps_its_mode(file, tmp_path):
    file.chmod(0o664)
    (tmp_path / "link").symlink_to(file)
    write_public(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (file.read_bytes(), mode_of(file)) == (b"new", 0o664)


def test_a_secret_does_not_follow_a_link(file, tmp_path):
    (tmp_path / "link").symlink_to(file)
    write_private(tmp_path / "link", b"secret")
    assert (file.read_bytes(), mode_of(tmp_path / "link")) == (b"old", 0o600)


def test_a_fifo_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_public(fifo, b"new")
        assert (reader.read(), fifo.is_fifo()) == (b"new", True)


def test_the_null_device_is_a_stream():
    assert writing.is_stream(Path(os.devnull))


def test_a_file_that_the_shell_opened_is_added_to(file):
    script = f"from {writing.__name__} import *; write_public(Path('/dev/stderr'), b' one')"
    with file.open("ab") as log:
        subprocess.run([sys.executable, "-c", script], stderr=log, check=True)
        write_public(Path(f"/dev/fd/{log.fileno()}"), b" two")
    assert file.read_bytes() == b"old one two"


def test_a_file_that_is_mounted_by_itself_is_written_in_place(file, monkeypatch):
    monkeypatch.setattr(Path, "replace", failing(errno.EBUSY))
    write_public(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"new"]
