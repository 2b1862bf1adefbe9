import threading
from contextlib import contextmanager

import pytest
from wakepy import keep

from gamenight.awake import staying_awake


@pytest.mark.parametrize(("screen", "mode"), [(False, "running"), (True, "presenting")])
def test_the_computer_is_held_awake_in_the_background_and_let_go(monkeypatch, screen, mode):
    may_answer, steps = threading.Event(), []

    @contextmanager
    def slow_desktop(on_fail):
        may_answer.wait(20)
        steps.append("held")
        yield
        steps.append("let go")

    monkeypatch.setattr(keep, mode, slow_desktop)
    with staying_awake(screen=screen):
        steps.append("serving")
        may_answer.set()
    assert steps == ["serving", "held", "let go"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_broken", [False, True])
def test_nothing_is_said_where_it_cannot_be_done(monkeypatch, capfd, caplog, is_broken):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    if is_broken:
        monkeypatch.delattr(keep, "running")
    with staying_awake():
        pass
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
