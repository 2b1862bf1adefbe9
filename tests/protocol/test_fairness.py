import hashlib
from collections import Counter

from gamenight_protocol.fairness import NO_ENTROPY, Seed, commitment_to

SECRET = bytes(range(32))
SEED = Seed.of_match(SECRET, [b"\xff" * 32, NO_ENTROPY])


def test_the_seed_is_the_hash_that_the_protocol_names():
    hashed = b"gamenight.v1" + SECRET + b"\xff" * 32 + bytes(32)
    assert SEED.key == hashlib.sha256(hashed).digest()


def test_the_published_vectors_hold():
    commitment = "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert commitment_to(SECRET).hex() == commitment
    assert SEED.key.hex() == "386e762bdb0af6b8b0c1329a8960b3a608b01b7c646c641f5316d78d453db23e"
    assert SEED.below(1000, "card", 0, 1) == 296
    derived = "80b8383d2fd6902bb6b71966aaefa82c6cc7be04cb0415a36d5cf6607f9e707a"
    assert SEED.derive("bot", 1).key.hex() == derived
    assert SEED.shuffled(range(10), "deck") == [2, 5, 0, 6, 8, 9, 7, 1, 3, 4]


def test_every_order_of_three_is_as_likely():
    orders = Counter(tuple(SEED.shuffled("abc", n)) for n in range(6000))
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())  # four standard deviations


def test_a_seed_does_not_show_its_key_in_a_traceback():
    assert repr(SEED) == "Seed()"
