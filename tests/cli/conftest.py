import os

import pytest


@pytest.fixture(autouse=True)
def _compile_once(monkeypatch, tmp_path_factory):
    """Where Python may keep no bytecode, compiling is most of what each new process does."""
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
