import sys

import pytest

from gamenight.home import home


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have folders of their own")
def test_the_home_is_the_systems_folder_for_data_unless_it_is_moved(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GAMENIGHT_HOME", "~/moved")
    assert home() == tmp_path / "moved"
    monkeypatch.delenv("GAMENIGHT_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert home() == tmp_path / ".local" / "share" / "gamenight"
