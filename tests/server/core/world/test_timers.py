import pytest

from gamenight_server.core.world.timers import Timers


class TimerTarget:
    def __init__(self):
        self.rung_at = []

    def on_timer(self, now):
        self.rung_at.append(now)


@pytest.mark.parametrize("step", [0.05, 1, 7])
def test_an_timer_rings_once_at_the_first_tick_after_its_earliest_time(step):
    timers, targets = Timers(0), {when: TimerTarget() for when in (-5, 0.33, 6.91, 20.01)}
    for when, target in targets.items():
        for asked in (when + 2, when, when + 1):
            timers.set(target, asked)
    for tick in range(1, int(30 / step)):
        timers.fire(tick * step)
    for when, target in targets.items():
        (rung_at,) = target.rung_at
        assert when <= rung_at <= max(when, 0) + step + 0.05
    assert len(timers) == 0


def test_a_target_that_fails_keeps_no_other_asleep(caplog):
    timers, broken, sound = Timers(0), TimerTarget(), TimerTarget()
    broken.rung_at = None
    timers.set(broken, 1)
    timers.set(sound, 1)
    timers.fire(2)
    assert sound.rung_at == [2]
    assert "AttributeError" in caplog.text
