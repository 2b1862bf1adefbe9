import pytest

from gamenight_server.core.world.alarms import Alarms


class Sleeper:
    def __init__(self):
        self.rung_at = []

    def ring(self, now):
        self.rung_at.append(now)


@pytest.mark.parametrize("step", [0.05, 1, 7])
def test_an_alarm_rings_once_at_the_first_tick_after_its_earliest_time(step):
    alarms, sleepers = Alarms(0), {when: Sleeper() for when in (-5, 0.33, 6.91, 20.01)}
    for when, sleeper in sleepers.items():
        for asked in (when + 2, when, when + 1):
            alarms.set(sleeper, asked)
    for tick in range(1, int(30 / step)):
        alarms.ring(tick * step)
    for when, sleeper in sleepers.items():
        (rung_at,) = sleeper.rung_at
        assert when <= rung_at <= max(when, 0) + step + 0.05
    assert len(alarms) == 0


def test_a_sleeper_that_fails_keeps_no_other_asleep(caplog):
    alarms, broken, sound = Alarms(0), Sleeper(), Sleeper()
    broken.rung_at = None
    alarms.set(broken, 1)
    alarms.set(sound, 1)
    alarms.ring(2)
    assert sound.rung_at == [2]
    assert "AttributeError" in caplog.text
