"""The actions that a person could send from a scene, as plain data."""

from string import ascii_lowercase
from typing import Any

from gamenight_protocol.scenes.scene import (
    Choice,
    Form,
    NumberInput,
    PickInput,
    Piece,
    Scene,
    TextInput,
    leaves,
    pieces,
    selectable,
)
from gamenight_protocol.terms import Seat


def open_offers(scene: Scene, seat: Seat) -> list[Any]:
    """Its form filled in several ways, and the action of each button and piece."""
    offers: list[Choice | Piece] = [
        *scene.choices,
        *(piece for node in leaves(scene) for piece in pieces(node)),
    ]
    picked = [each.action for each in offers if each.action is not None]
    if not (form := scene.form):
        return picked
    ways = [values_for(each, scene, seat) for each in form.inputs]
    count = max(map(len, ways))
    return [*(filled(form, [each[n % len(each)] for each in ways]) for n in range(count)), *picked]


def filled(form: Form, values: list[Any]) -> dict[str, Any]:
    typed = {each.field: value for each, value in zip(form.inputs, values, strict=True)}
    return {**(form.action or {}), **typed}


def values_for(input: TextInput | NumberInput | PickInput, scene: Scene, seat: Seat) -> list[Any]:
    """The extremes, something that others type too, and something of the seat's own."""
    if isinstance(input, PickInput):
        values = [piece.value for piece in selectable(scene)]
        orders = values, values[::-1], values[1::2] + values[::2]
        return [order[: input.count] for order in orders]
    if isinstance(input, NumberInput):
        return [input.least, input.most, (input.least + input.most) // 2, *input.presets.values()]
    own = "".join(ascii_lowercase[int(digit)] for digit in str(seat))
    texts = ["same", f"{own}word", " Zoë 张 [b] ", own + "w" * input.most_characters]
    return [text[: input.most_characters] for text in texts]
