"""Turning the server's offers into keys."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from textual.app import App

from gamenight_client.session.actions import Actions
from gamenight_client.tui.keys import Key
from gamenight_client.tui.pages.dialogs import Ask, Choose
from gamenight_protocol.screens import Offer
from gamenight_protocol.wording import capitalised


class Look(NamedTuple):
    """How a page fits an offer into its footer. Without one, the offer's key and label stand."""

    label: str | None = None
    names: str = ""
    spare: bool = False


def offer_keys(
    app: App[str], actions: Actions, offers: Iterable[Offer], looks: Mapping[str, Look] = {}
) -> list[Key]:
    """Offers that share a key are picked from a list. `looks` goes by their names."""
    by_key: dict[str, list[Offer]] = defaultdict(list)
    for offer in sorted(offers, key=lambda offer: offer.place != "main"):
        if names := looks.get(offer.name, Look()).names or offer.key:
            by_key[names].append(offer)
    keys = []
    for names, sharing in by_key.items():
        first, look = sharing[0], looks.get(sharing[0].name, Look())
        label = _in_lower_case(first.label) if look.label is None else look.label
        if first.place == "host":
            label = "host"
        run = partial(_choose, app, actions, capitalised(label), sharing)
        keys.append(Key(names, run, label, once=True, spare=look.spare))
    return keys


def _choose(app: App[str], actions: Actions, heading: str, offers: Sequence[Offer]) -> object:
    if len(offers) == 1:
        return _take(app, actions, offers[0])
    same_label = len({offer.label for offer in offers}) == 1
    choices = [
        (offer.subject if same_label else offer.label, partial(_take, app, actions, offer))
        for offer in offers
    ]
    return app.push_screen(Choose(f"{heading}: which?", choices))


def _take(app: App[str], actions: Actions, offer: Offer) -> object:
    if (field := offer.field) is None:
        return actions.take(offer)

    async def answered(text: str) -> None:
        await actions.take(offer, ask=True, **{field.name: text})

    return app.push_screen(Ask(offer.label, f"{field.label}?", answered, field.value))


def _in_lower_case(label: str) -> str:
    """As the footer writes it. Names keep their capitals, and so does "I"."""
    return label if label.startswith(("I ", "I'")) else label[:1].lower() + label[1:]
