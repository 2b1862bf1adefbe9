import pytest

from gamenight_protocol.fairness import SECRET_BYTES
from gamenight_server.secret_source import STOCK_BYTES, secret_source

DRAWS = 3 * STOCK_BYTES // SECRET_BYTES


def drawn(seed):
    draw = secret_source(seed)
    return [draw() for _ in range(DRAWS)]


@pytest.mark.parametrize("seed", [None, 7])
def test_each_secret_is_whole_and_shares_no_stretch_with_another(seed):
    secrets = drawn(seed)
    assert {len(secret) for secret in secrets} == {SECRET_BYTES}
    stretches = [secret[at : at + 8] for secret in secrets for at in range(SECRET_BYTES - 7)]
    assert len(set(stretches)) == len(stretches)


def test_only_a_seed_makes_two_runs_deal_the_same():
    assert drawn(7) == drawn(7) != drawn(8)
    assert set(drawn(None)).isdisjoint(drawn(None))
