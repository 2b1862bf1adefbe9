"""One number to be named, as a bet is: by its digits, along a slider, or from its presets."""

from functools import partial
from string import digits

from textual.content import Content

from gamenight_client.tui.drawing.layout import MUTED, pressing
from gamenight_client.tui.keys import Key
from gamenight_protocol.scenes.scene import NumberInput

NOTCHES = 12
MOST_DIGITS = 18


class Amount:
    """It starts empty, so that a stray Enter bets nothing. Letters stay the buttons' keys."""

    def __init__(self, asked: NumberInput) -> None:
        self.typed = ""
        self._asked = asked
        self._is_being_typed = False
        """Otherwise a digit starts a new number."""
        self._notches = _notches(asked.least, asked.most)

    def keys(self) -> list[Key]:
        asked = self._asked
        presets = sorted({asked.least, *asked.presets.values(), asked.most})
        keys = [
            Key("digits", lambda: None, "amount", "0-9"),
            *(Key(digit, partial(self._type, digit)) for digit in digits),
            Key("right", partial(self._step, self._notches, 1), "slide", "← →", spare=True),
            Key("left", partial(self._step, self._notches, -1)),
            Key("up tab", partial(self._step, presets, 1), "presets", "↑↓", spare=True),
            Key("down", partial(self._step, presets, -1)),
            Key("backspace", partial(self._type, "", erase=True)),
            Key("escape", self.clear),
            *(Key(f"amount:{n}", partial(self._set, n)) for n in {*self._notches, *presets}),
        ]
        return [*keys, Key("minus", partial(self._type, "-"))] if asked.least < 0 else keys

    def lines(self, columns: int) -> list[Content]:
        asked, value = self._asked, self._value
        width = max(len(str(asked.least)), len(str(asked.most)), len(self.typed))
        is_wrong = value is not None and not asked.least <= value <= asked.most
        field = (
            f" {self.typed + '_':<{width + 1}}",
            f"bold reverse {'$text-error' if is_wrong else ''}",
        )
        slider = Content.assemble(
            (f"{asked.label} ", "bold"),
            field,
            (f" {asked.least} ", MUTED),
            *self._slider(),
            (f" {asked.most}", MUTED),
        )
        presets = Content(" ").join(
            pressing(
                f"amount:{n}",
                Content.styled(f"[{label}]", "bold reverse" if n == value else "$text-accent"),
            )
            for label, n in asked.presets.items()
        )
        line = Content("  ").join([slider, presets])
        return [line] if line.cell_length <= columns or not presets else [slider, presets]

    def clear(self) -> None:
        self.typed = ""

    @property
    def _value(self) -> int | None:
        return int(self.typed) if self.typed.removeprefix("-").isdecimal() else None

    def _slider(self) -> list[Content]:
        value = self._value
        knob = max((n for n in self._notches if value is not None and n <= value), default=None)
        strokes = (
            ("─", MUTED)
            if knob is None or n > knob
            else ("●" if n == knob else "━", "$text-accent")
            for n in self._notches
        )
        return [
            pressing(f"amount:{n}", Content.styled(*stroke))
            for n, stroke in zip(self._notches, strokes, strict=True)
        ]

    def _type(self, character: str, *, erase: bool = False) -> None:
        kept = self.typed[:-1] if erase else self.typed if self._is_being_typed else ""
        self.typed, self._is_being_typed = (kept + character)[:MOST_DIGITS], True

    def _set(self, value: int) -> None:
        self.typed, self._is_being_typed = str(value), False

    def _step(self, stops: list[int], way: int) -> None:
        value, ahead = self._value, stops[::way]
        if value is None:
            self._set(stops[0])
        else:
            self._set(next((n for n in ahead if (n - value) * way > 0), ahead[-1]))


def _notches(least: int, most: int) -> list[int]:
    """Round numbers that lie closer together at the low end, where most bets are."""
    if most - least <= NOTCHES:
        return list(range(least, most + 1))
    spread = (least + (most - least) * step**2 // NOTCHES**2 for step in range(1, NOTCHES))
    rounded = (round(n, min(0, 2 - len(str(abs(n))))) for n in spread)
    return sorted({least, most, *(n for n in rounded if least < n < most)})
