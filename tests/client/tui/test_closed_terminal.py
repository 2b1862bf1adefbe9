import os
import sys

import pytest

from gamenight_client.tui.closed_terminal import forgiving_terminal


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_drawing_on_a_terminal_that_has_hung_up_raises_nothing(monkeypatch):
    window, line = os.openpty()
    os.close(window)
    with os.fdopen(line, "w") as terminal:
        monkeypatch.setattr(sys, "__stderr__", terminal)
        with pytest.raises(OSError, match="Input/output"):
            os.write(line, b"frame")
        with forgiving_terminal():
            print("frame", file=sys.__stderr__, flush=True)
        assert sys.__stderr__ is terminal
