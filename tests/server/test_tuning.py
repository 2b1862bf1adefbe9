import gc
import weakref
from contextlib import closing

import pytest

from gamenight_server import tuning


@pytest.mark.parametrize(
    ("connections", "turns", "worked_ms", "sleeps_ms"),
    [(1000, 50, 1, [2]), (1000, 50, 80, [0.5]), (1000, 3, 1, []), (2, 500, 1, [])],
)
def test_only_a_server_that_many_keep_busy_lets_moves_gather(
    connections, turns, worked_ms, sleeps_ms, monkeypatch
):
    pacer, slept = tuning.Pacer(), []
    monkeypatch.setattr(tuning.time, "sleep", lambda seconds: slept.append(seconds * 1000))
    pacer.turns = turns
    pacer.tick(connections)
    pacer.wait_for_batch(worked=worked_ms / 1000)
    assert slept == pytest.approx(sleeps_ms)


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
        monkeypatch.setattr(tuning, "OBJECTS_PER_FULL_COLLECTION", 500)
        ballast = [Circle() for _ in range(1000)]
        collector.tick()
        assert (old(), len(ballast)) == (None, 1000)
    assert gc.isenabled()
