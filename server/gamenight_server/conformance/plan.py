"""Which matches the suite plays."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from typing import Any, Final

from gamenight_protocol.errors import Refused
from gamenight_protocol.options import Schema
from gamenight_server.conformance.trials import Trial
from gamenight_server.games.rules import AnyRules
from gamenight_server.packs import standard_items

MOST_SEATS_IN_ROTATION: Final = 12
"""Of the larger tables, which are slow, only the largest is played, and only once."""
SMALL_PACK_EVERY: Final = 5


def plan(rules: AnyRules, matches: int) -> Iterator[Trial]:
    """Matches with the default options at each table size, then two for each other value."""
    least, most, pack = rules.spec.min_seats, rules.spec.max_seats, standard_items(rules)
    first = [least, most, *range(least + 1, min(most, MOST_SEATS_IN_ROTATION + 1))]
    again = [seats for seats in first if seats <= max(least, MOST_SEATS_IN_ROTATION)]
    sizes = [*first, *islice(cycle(again), matches)][:matches]
    tables: list[tuple[int, dict[str, Any]]] = [(seats, {}) for seats in sizes]
    extremes = least, max(least, min(most, MOST_SEATS_IN_ROTATION))
    tables += [(seats, options) for options in _variants(rules) for seats in extremes]
    # A host's own pack may be as small as the format allows.
    small = pack[: max(rules.pack_format.fewest_items, 1)] if rules.pack_format else pack
    for number, (seats, options) in enumerate(tables):
        yield Trial(
            rules, number, seats, options, pack if (number + 1) % SMALL_PACK_EVERY else small
        )


def _variants(rules: AnyRules) -> Iterator[dict[str, Any]]:
    for name, option in rules.spec.info.options["properties"].items():
        for value in _boundary_values(option):
            if value != option.get("default"):
                with suppress(Refused):  # it may be allowed only together with another option
                    rules.spec.read_options({name: value})
                    yield {name: value}


def _boundary_values(option: Schema) -> Iterator[Any]:
    for branch in option.get("anyOf", [option]):
        yield from branch.get("enum", ())
        yield from (branch[bound] for bound in ("minimum", "maximum") if bound in branch)
        if branch.get("type") == "boolean":
            yield from (False, True)
