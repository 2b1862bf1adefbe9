import sys

import pytest

from gamenight.hosting import admin_key
from gamenight_protocol.errors import GamenightError


def test_the_key_is_private_and_lasts_as_long_as_the_server(tmp_path):
    with admin_key.published(tmp_path, "secret", "127.0.0.1:1", ""):
        assert admin_key.read(tmp_path).key == "secret"
        if sys.platform != "win32":
            assert (tmp_path / "admin.json").stat().st_mode & 0o077 == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b'{"format": 2}', "newer"),
        (b'{"format": 1}', "damaged"),
        (b"", "damaged"),
        (b"\xff", "damaged"),
    ],
)
def test_a_key_file_that_cannot_be_used_names_the_cause(tmp_path, content, advice):
    (tmp_path / "admin.json").write_bytes(content)
    with pytest.raises(GamenightError, match=f"admin.json is .*{advice}"):
        admin_key.read(tmp_path)
