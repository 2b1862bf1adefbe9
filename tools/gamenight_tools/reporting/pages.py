"""Reports as single HTML files, which fetch nothing."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template


class Axis(NamedTuple):
    """Values are placed in per cent of its length, so that a chart fits any width."""

    ticks: Sequence[float]
    logarithmic: bool = False

    def holds(self, value: float) -> bool:
        return self.ticks[0] <= value <= self.ticks[-1]

    def share(self, value: float) -> float:
        first, last = self.ticks[0], self.ticks[-1]
        value = min(max(value, first), last)
        if self.logarithmic:
            first, last, value = log10(first), log10(last), log10(value)
        return (value - first) / (last - first)

    def at(self, value: float) -> str:
        return f"{self.share(value):.2%}"


def logarithmic_axis(low: float, high: float) -> Axis:
    """Return an axis of at least two powers of ten, which holds both values."""
    first = floor(log10(low))
    last = max(ceil(log10(high)), first + 1)
    return Axis([10.0**power for power in range(first, last + 1)], logarithmic=True)


def report_template(
    package: str, filters: Mapping[str, Callable[..., Any]], name: str = "report.html"
) -> Template:
    """Load one of the package's `templates`, which may include the shared `head.html`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": "{:,}".format, **filters}
    return environment.get_template(name)
