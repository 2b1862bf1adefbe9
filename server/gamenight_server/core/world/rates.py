"""Limits on how often something may happen."""

from dataclasses import dataclass

from gamenight_protocol.errors import ErrorCode, Refused


@dataclass(frozen=True, eq=False)
class Rate:
    what: str
    burst: int
    per_second: float

    def refusal(self) -> Refused:
        return Refused(
            ErrorCode.RATE_LIMITED,
            f"Too many {self.what}: the limit is {self.burst} at once, "
            f"then {self.per_second * 60:g} a minute. Wait a moment.",
        )


class Allowances(dict[Rate, float]):
    """One party's token buckets, each kept as the time at which it will be full again."""

    __slots__ = ()

    def exhausted(self, rate: Rate, now: float) -> bool:
        return (self.get(rate, now) - now) * rate.per_second > rate.burst - 0.999

    def spend(self, rate: Rate, now: float) -> None:
        if not self.exhausted(rate, now):
            self[rate] = max(self.get(rate, now), now) + 1 / rate.per_second

    def take(self, rate: Rate, now: float) -> None:
        """Spend one, or raise `Refused`."""
        if self.exhausted(rate, now):
            raise rate.refusal()
        self.spend(rate, now)
