import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "run.py"


@pytest.mark.parametrize(("bits", "cause"), [(32, "is 32-bit"), (64, "needs to reach")])
def test_a_failed_install_names_its_likely_cause(monkeypatch, bits, cause):
    install = runpy.run_path(str(SCRIPT))["install"]
    monkeypatch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
    with pytest.raises(SystemExit, match=cause):
        install([sys.executable, "-c", "raise SystemExit(1)"])
