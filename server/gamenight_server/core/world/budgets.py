"""What each player may cost the server before others go ahead of them."""

from collections.abc import Iterable
from typing import Final, TypeAlias

SHARE_OF_SERVER: Final = 0.01
SAVING_SECONDS: Final = 2
"""Of the share, which may be saved up and spent at once."""
MAX_DEBT_SECONDS: Final = 3
"""Until it is paid off. So nobody is passed over for longer, whatever they have cost."""
MAX_INHERITED_SECONDS: Final = 0.25
"""Enough to put a new name's first commands in line. A whole class may be inheriting the same."""
MAX_BUDGETS: Final = 10_000


class Budget:
    __slots__ = ("even_at",)

    def __init__(self, now: float) -> None:
        self.even_at = now
        """When its share will have paid for all. It starts empty, so a new name gains nothing."""

    def share_debt_of(self, other: "Budget", now: float) -> None:
        self.even_at = max(self.even_at, min(other.even_at, now + MAX_INHERITED_SECONDS))


Turn: TypeAlias = tuple[Budget, float]
"""Whose it was, and how many seconds it took."""


def spend(turns: Iterable[Turn], scale: float, now: float) -> None:
    """Charge `scale` times the length of each turn."""
    saved_from, cap, price = now - SAVING_SECONDS, now + MAX_DEBT_SECONDS, scale / SHARE_OF_SERVER
    for budget, seconds in turns:
        # Not `max` and `min`, which would double what this costs each move.
        even_at = budget.even_at if budget.even_at > saved_from else saved_from
        even_at += seconds * price
        budget.even_at = even_at if even_at < cap else cap


class Budgets:
    """They outlast connections. Before its `hello`, a connection spends its address's."""

    def __init__(self) -> None:
        self._by_payer: dict[int | str, Budget] = {}

    def of(self, payer: int | str, now: float) -> Budget:
        """The payer is a player's id, or an address."""
        budget = self._by_payer[payer] = self._by_payer.pop(payer, Budget(now))
        if len(self._by_payer) > MAX_BUDGETS:
            del self._by_payer[next(iter(self._by_payer))]
        return budget
