"""A screen as a guest holds it. A field is decoded only when the guest looks at it."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw

Offer: TypeAlias = Mapping[str, Any]


class Screen:
    def __init__(self) -> None:
        self._fields: dict[str, Raw] = {}

    def update(self, changes: dict[str, Raw] | None) -> None:
        """With a `kind`, the changes are a whole new screen. With none at all, it has closed."""
        if changes is None or "kind" in changes:
            self._fields = {}
        self._fields |= changes or {}

    def __getitem__(self, name: str) -> Any:
        """A field that this kind of screen lacks is None."""
        field = self._fields.get(name)
        return None if field is None else msgspec.json.decode(field)

    def offer(self, name: str) -> Offer | None:
        return offer_among(self["offers"] or (), name)


def offer_among(offers: Iterable[Offer], name: str) -> Offer | None:
    return next((offer for offer in offers if offer["name"] == name), None)
