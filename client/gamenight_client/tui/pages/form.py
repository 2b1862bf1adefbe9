"""Any form that the server sends: for a new room, a change of game or a tournament."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace
from textual import events
from textual.content import Content
from textual.widget import Widget

from gamenight_client.session.actions import Actions
from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit, pressing, window
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas
from gamenight_client.tui.pages.dialogs import Dialog
from gamenight_client.tui.pages.offers import offer_keys
from gamenight_protocol.commands import Open
from gamenight_protocol.screens import Field, FormScreen

LISTED_FIELDS = 10
LABEL_COLUMNS = 22
VALUE_COLUMNS = 14
NAME_COLUMNS = 26


class FormSheet(Dialog):
    """It stays open until the server has agreed, so a refused value can be put right."""

    columns = 62
    shown: FormScreen

    def __init__(self, actions: Actions, shown: FormScreen) -> None:
        super().__init__(shown.title)
        self._actions = actions
        self._canvas = Canvas(self._paint, "form")
        self._edits: dict[str, str] = {}
        self._fresh = True
        """Whether the next letter replaces the field's text."""
        self._sought = ""
        """The letters that were typed to find an option."""
        given = shown.offers[0].command["values"]
        self._row = next((n for n, field in enumerate(shown.fields) if field.name not in given), 0)

    def body(self) -> Iterable[Widget]:
        yield self._canvas

    def draw(self) -> None:
        self.query_one(".dialog").border_title = Content(self.shown.title)
        self._canvas.styles.height = min(len(self.shown.fields), LISTED_FIELDS) + 3

    @property
    def _field(self) -> Field:
        return self.shown.fields[min(self._row, len(self.shown.fields) - 1)]

    def _value(self, field: Field) -> str:
        """An edit outlasts a change of the form's shape, if the field still allows it."""
        edit = self._edits.get(field.name, field.value)
        allowed = not field.options or any(option.value == edit for option in field.options)
        return edit if allowed else field.value

    def _paint(self, columns: int, rows: int) -> list[Content]:
        lines = [self._line(row, field) for row, field in enumerate(self.shown.fields)]
        advice = Content.styled(self._field.help, MUTED)
        return [*window(lines, self._row, LISTED_FIELDS), BLANK, advice]

    def _line(self, row: int, field: Field) -> Content:
        here, text = field is self._field, self._value(field)
        label = fit(f"{'▶' if here else ' '} {field.label}", LABEL_COLUMNS, "bold" if here else "")
        if field.options:
            text = next((option.label for option in field.options if option.value == text), text)
        else:
            text = text[1 - VALUE_COLUMNS :] + ("_" if here else "")
        width = VALUE_COLUMNS if self.shown.game else NAME_COLUMNS
        value = fit(text.center(width), width, "reverse" if here else "bold")
        less, more = (" ◀ ", " ▶ ") if field.options else ("   ", "   ")
        return Content.assemble(
            pressing(f"{row}:0", label),
            pressing(f"{row}:-1", Content.styled(less, "$text-accent")),
            pressing(f"{row}:1", value + Content.styled(more, "$text-accent")),
        )

    def keys(self) -> list[Key]:
        fields, submit = self.shown.fields, self.shown.offers[0]
        row, count = fields.index(self._field), len(fields)
        values = submit.command["values"] | {field.name: self._value(field) for field in fields}
        filled_in = replace(submit, command=submit.command | {"values": values})
        if not self.shown.game:  # It is about a guest, and acts on the one whom its label names.
            filled_in = submit
        return [
            *offer_keys(self.app, self._actions, [filled_in]),
            Key("down tab", partial(self._touch, (row + 1) % count, 0), "choose", "↑ ↓"),
            Key("up", partial(self._touch, (row - 1) % count, 0)),
            Key("right", partial(self._touch, row, 1), "change", "← →"),
            Key("left", partial(self._touch, row, -1)),
            Key("escape", partial(self._actions.send, Open()), "cancel"),
            *(
                Key(f"{row}:{step}", partial(self._touch, row, step))
                for row in range(count)
                for step in (-1, 0, 1)
            ),
        ]

    def _touch(self, row: int, step: int) -> None:
        self._row, self._fresh = row, True
        if step and (values := [option.value for option in self._field.options]):
            now = self._value(self._field)
            self._edit(values[(values.index(now) + step) % len(values) if now in values else 0])

    def _edit(self, value: str) -> None:
        self._edits[self._field.name] = value
        if self._field.reshapes:
            shape = {
                field.name: self._value(field) for field in self.shown.fields if field.reshapes
            }
            form = self.shown.offers[0].command["form"]
            self.attempt(self._actions.send(Open("form", form=form, values=shape)))

    def _seek(self, field: Field, letter: str) -> str | None:
        """The first option that begins with all that was typed, or else with this letter."""
        for sought in (letter if self._fresh else self._sought + letter, letter):
            for option in field.options:
                if option.value and option.label.casefold().startswith(sought.casefold()):
                    self._sought = sought
                    return option.value
        return None

    def typed(self, event: events.Key) -> None:
        field, letter = self._field, event.character or ""
        text = self._value(field)
        if field.options and event.is_printable:
            self._edit(self._seek(field, letter) or text)
        elif not field.options and event.key == "backspace":
            self._edit(text[:-1])
        elif event.is_printable:
            self._edit(letter if self._fresh else text + letter)
        self._fresh = False
        self.redraw()
