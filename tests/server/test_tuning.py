import gc
import weakref
from contextlib import closing

import pytest

from gamenight_server import tuning
from gamenight_server.tuning import gathering_seconds


@pytest.mark.parametrize(
    ("worked_ms", "waits_ms"), [(0.5, 0.5), (2.5, 2.5), (4, 1), (5, 0), (80, 0)]
)
def test_a_busy_server_waits_briefly_and_one_that_is_behind_not_at_all(worked_ms, waits_ms):
    assert gathering_seconds(worked=worked_ms / 1000) == pytest.approx(waits_ms / 1000)


class Circle:
    def __init__(self):
        self.itself = self


def test_young_garbage_goes_at_the_next_tick_and_old_once_enough_has_been_gained(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    with closing(tuning.Collector()) as collector:
        kept = Circle()
        young, old = weakref.ref(Circle()), weakref.ref(kept)
        collector.tick()
        assert (young(), old()) == (None, kept)
        del kept
        monkeypatch.setattr(tuning, "OBJECTS_A_FULL_COLLECTION", 500)
        ballast = [Circle() for _ in range(1000)]
        collector.tick()
        assert (old(), len(ballast)) == (None, 1000)
    assert gc.isenabled()
