import pytest

from gamenight_server.tuning import gathering_seconds


@pytest.mark.parametrize(
    ("worked_ms", "waits_ms"), [(0.5, 0.5), (2.5, 2.5), (4, 1), (5, 0), (80, 0)]
)
def test_a_busy_server_waits_briefly_and_one_that_is_behind_not_at_all(worked_ms, waits_ms):
    assert gathering_seconds(worked=worked_ms / 1000) == pytest.approx(waits_ms / 1000)
