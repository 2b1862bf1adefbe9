import os
import sys
from pathlib import Path

import pytest

from gamenight_protocol.files import reading
from gamenight_protocol.files.reading import MIB, Limit, TooLarge, read_bytes, read_json

NOTE = Limit("a note", MIB)


def test_a_file_is_read_up_to_its_limit_and_not_a_byte_beyond(tmp_path):
    (file := tmp_path / "note").write_bytes(bytes(MIB))
    assert len(read_bytes(file, NOTE)) == MIB
    os.truncate(file, MIB + 1)
    with pytest.raises(TooLarge, match="it is over 1 MiB, the limit for a note"):
        read_bytes(file, NOTE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev")
def test_what_has_no_size_is_read_unless_it_has_no_end():
    near, far = os.pipe()
    with os.fdopen(near, "rb"):
        os.write(far, b"[1]")
        os.close(far)
        assert read_json(Path(f"/dev/fd/{near}"), NOTE) == [1]
    with pytest.raises(TooLarge):
        read_bytes(Path("/dev/zero"), NOTE)


def test_json_that_is_short_on_disk_and_huge_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_JSON_ITEMS", 5)
    (tmp_path / "note").write_text("[[],[],[]]")
    with pytest.raises(TooLarge, match="over 5 items"):
        read_json(tmp_path / "note", NOTE)
