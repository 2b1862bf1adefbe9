"""Picking one of many moves field by field, as a bid by its count and its face."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content

from gamenight_client.scenes.moves import Form
from gamenight_client.tui.drawing.layout import centred, fit, pressing, widest
from gamenight_client.tui.keys import Key
from gamenight_protocol.scenes.scene import Choice


class MoveForm:
    """For one turn. A field keeps its value for as long as the fields before it allow that."""

    def __init__(self, forms: Sequence[Form]) -> None:
        self.forms = forms
        self._rows = [(form, field) for form in forms for field in range(len(form.fields))]
        self._row = 0
        self._wished: dict[int, int | str] = {}
        self._digits = ""

    @property
    def choice(self) -> Choice:
        return self._choice_of(self._rows[self._row][0])

    def keys(self, play: Callable[[], object]) -> list[Key]:
        row, count = self._row, len(self._rows)
        next_label = "next" if count > 1 else ""
        return [
            Key("enter", play, self.choice.label.lower(), once=True),
            Key("right", partial(self._touch, row, 1), "change", "← →"),
            Key("left", partial(self._touch, row, -1)),
            Key("down space", partial(self._touch, (row + 1) % count, 0), next_label, "↓"),
            Key("up", partial(self._touch, (row - 1) % count, 0)),
            *(Key(digit, partial(self._type, digit)) for digit in "0123456789"),
            *(
                Key(f"field:{row}:{step}", partial(self._touch, row, step))
                for row in range(count)
                for step in (-1, 0, 1)
            ),
        ]

    def lines(self, *, focused: bool) -> list[Content]:
        names = [
            Content(self._name(form, field) if field == 0 else f"  {form.fields[field]}")
            for form, field in self._rows
        ]
        lines = []
        for row, (form, field) in enumerate(self._rows):
            here, choice = focused and row == self._row, self._choice_of(form)
            value = Content(centred(f" {list(choice.fields.values())[field]} ", 6))
            name = ("▶ " if here else "  ") + names[row].pad_left(
                widest(names) - names[row].cell_length
            )
            lines.append(
                Content.assemble(
                    pressing(f"field:{row}:0", fit(name, widest(names) + 3, "bold")),
                    pressing(f"field:{row}:-1", Content(" ◀ ")),
                    pressing(f"field:{row}:0", value.stylize("bold reverse") if here else value),
                    pressing(f"field:{row}:1", Content(" ▶ ")),
                    choice.note if field == len(form.fields) - 1 else "",
                )
            )
        return lines

    def _name(self, form: Form, field: int) -> str:
        name = form.fields[field]
        return form.label if name.casefold() == form.label.casefold() else f"{form.label}: {name}"

    def _choice_of(self, form: Form) -> Choice:
        picked: list[int | str] = []
        for row, (each, _) in enumerate(self._rows):
            if each is form:
                values = form.values_after(picked)
                picked.append(self._wished[row] if self._wished.get(row) in values else values[0])
        return form.matching(picked)[0]

    def _values(self) -> tuple[list[int | str], int | str]:
        """What the current field may be, and what it is."""
        form, field = self._rows[self._row]
        picked = list(self.choice.fields.values())
        return form.values_after(picked[:field]), picked[field]

    def _touch(self, row: int, step: int) -> None:
        self._row, self._digits = row, ""
        if step:
            values, value = self._values()
            self._wished[row] = values[(values.index(value) + step) % len(values)]

    def _type(self, digit: str) -> None:
        """A number may take several digits. Once it can take no more, the next field is up."""
        values, _ = self._values()
        for typed in (self._digits + digit, digit):
            if begun := [value for value in values if str(value).startswith(typed)]:
                self._digits, self._wished[self._row] = typed, min(begun, key=lambda v: len(str(v)))
                form, field = self._rows[self._row]
                if list(map(str, begun)) == [typed]:
                    self._touch(self._row + (field + 1 < len(form.fields)), 0)
                return
