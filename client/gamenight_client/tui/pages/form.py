"""A form about a game, made from the game's own description of its options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual import events
from textual.content import Content
from textual.widget import Widget

from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, pressing, window
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas
from gamenight_client.tui.pages.dialogs import Dialog
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import Schema, allowed_values, parse_options, spell
from gamenight_protocol.text import printable

MOST_CHOICES = 20
LISTED_FIELDS = 10
VALUE_COLUMNS = 14
_TURN_SECONDS = ("15", "30", str(DEFAULT_TURN_SECONDS), "120", "300", "none")


@dataclass
class Field:
    label: str
    value: str
    help: str
    choices: Sequence[str] = ()
    """Empty for a value that is typed."""

    def step(self, step: int) -> None:
        if self.value in self.choices:
            self.value = self.choices[(self.choices.index(self.value) + step) % len(self.choices)]
        elif self.choices:
            self.value = self.choices[0]


class GameForm(Dialog):
    """It stays open until the server has agreed, so a refused value can be put right."""

    deed = "start"

    def __init__(
        self,
        heading: str,
        game: GameInfo,
        before: Sequence[Field] = (),
        after: Sequence[Field] = (),
    ) -> None:
        """The game's options stand between the other fields."""
        super().__init__(heading)
        self.game = game
        self._options = {
            name: _option_field(name, option)
            for name, option in game.options.get("properties", {}).items()
        }
        self._fields = [*before, *self._options.values(), *after]
        self._row = 0
        self._fresh = True

    async def submit(self) -> None:
        raise NotImplementedError

    def options(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        properties = self.game.options.get("properties", {})
        changed = [
            f"{name}={field.value}"
            for name, field in self._options.items()
            if field.value.strip() not in ("", spell(properties[name].get("default")))
        ]
        return parse_options(self.game.options, changed)

    def body(self) -> Iterable[Widget]:
        form = Canvas(self._paint, "form")
        form.styles.height = min(len(self._fields), LISTED_FIELDS) + 3
        yield form

    def _paint(self, columns: int, rows: int) -> list[Content]:
        lines = [self._line(row, field) for row, field in enumerate(self._fields)]
        advice = Content.styled(printable(self._fields[self._row].help), MUTED)
        return [*window(lines, self._row, LISTED_FIELDS), BLANK, advice]

    def _line(self, row: int, field: Field) -> Content:
        here = row == self._row
        label = fit(f"{'▶' if here else ' '} {printable(field.label)}", 22, "bold" if here else "")
        typed = printable(field.value)[1 - VALUE_COLUMNS :] + "_" * (here and not field.choices)
        value = fit(typed.center(VALUE_COLUMNS), VALUE_COLUMNS, "reverse" if here else "bold")
        less, more = (" ◀ ", " ▶ ") if field.choices else ("   ", "   ")
        return Content.assemble(
            pressing(f"{row}:0", label),
            pressing(f"{row}:-1", Content.styled(less, "$text-accent")),
            pressing(f"{row}:1", value + Content.styled(more, "$text-accent")),
        )

    def keys(self) -> list[Key]:
        row, count = self._row, len(self._fields)
        return [
            Key("enter", self.submit, self.deed, once=True),
            Key("down tab", partial(self._touch, (row + 1) % count, 0), "choose", "↑ ↓"),
            Key("up", partial(self._touch, (row - 1) % count, 0)),
            Key("right", partial(self._touch, row, 1), "change", "← →"),
            Key("left", partial(self._touch, row, -1)),
            Key("escape", self.close, "cancel"),
            *(
                Key(f"{row}:{step}", partial(self._touch, row, step))
                for row in range(count)
                for step in (-1, 0, 1)
            ),
        ]

    def _touch(self, row: int, step: int) -> None:
        self._row, self._fresh = row, True
        self._fields[row].step(step)

    def typed(self, event: events.Key) -> None:
        field, letter = self._fields[self._row], event.character or ""
        if field.choices and event.is_printable:
            starts = (choice for choice in field.choices if choice.startswith(letter.lower()))
            field.value = next(starts, field.value)
        elif not field.choices and event.key == "backspace":
            field.value, self._fresh = field.value[:-1], False
        elif event.is_printable:
            field.value, self._fresh = ("" if self._fresh else field.value) + letter, False
        self.redraw()


def timer_field() -> Field:
    return Field(
        "Seconds a turn",
        str(DEFAULT_TURN_SECONDS),
        "Whoever takes longer is withdrawn from the match.",
        _TURN_SECONDS,
    )


def numbers(first: int, last: int) -> list[str]:
    return [str(number) for number in range(first, last + 1)]


def _option_field(name: str, option: Schema) -> Field:
    choices = [spell(value) for value in option.get("enum", ())]
    if option.get("type") == "boolean":
        choices = ["false", "true"]
    elif option.get("type") == "integer" and {"minimum", "maximum"} <= option.keys():
        few = option["maximum"] - option["minimum"] < MOST_CHOICES
        choices = numbers(option["minimum"], option["maximum"]) if few else []
    advice = "" if choices else f"Type {allowed_values(option)}."
    label = name.replace("_", " ").capitalize()
    return Field(
        label, spell(option.get("default")), f"{option.get('description', '')} {advice}", choices
    )
