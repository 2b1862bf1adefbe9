"""The lines on which a scene's form is typed. While they have the keyboard, letters are text."""

import math

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static

from gamenight_client.scenes.typed_forms import filled_in, label_of
from gamenight_client.session.actions import Actions
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page, put
from gamenight_protocol.scenes.scene import MAX_FIELDS, Form, TextInput

OVERRUN_SECONDS = 1
"""Keys that follow each other this closely after a form has closed were still meant for it."""


class Entry(Vertical):
    """A draft stays until its move is accepted, or until the scene no longer asks for it."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.display = False
        self._actions, self._model = actions, actions.model
        self._form: Form | None = None
        self._subject: object = None
        self._typed_at = -math.inf
        self._labels = [Static() for _ in range(MAX_FIELDS)]
        self._lines = [Input(compact=True, select_on_focus=False) for _ in range(MAX_FIELDS)]
        self._rows = list(map(Horizontal, self._labels, self._lines))

    def compose(self) -> ComposeResult:
        yield from self._rows

    @property
    def typing(self) -> bool:
        return self.is_attached and self.screen.focused in self._lines

    def show(self) -> None:
        position = self._model.position if self._model.playing else None
        self._form = form = position.scene.form if position else None
        subject = position and form and (position.state.match, position.state.seat, form.inputs)
        if subject == self._subject:
            return
        self._subject, self.display = subject, form is not None
        if self.typing:
            self.screen.set_focus(None)
        inputs = form.inputs if form else ()
        for place, row in enumerate(self._rows):
            row.display, self._lines[place].value = place < len(inputs), ""
        for asked, label, line in zip(inputs, self._labels, self._lines, strict=False):
            put(label, Content(f"{label_of(asked)}: "))
            line.max_length = asked.most_characters if isinstance(asked, TextInput) else 0
        if form and self.screen.focused is None:
            self._go_to(0)

    def swallows(self, key: str) -> bool:
        """Whether this key is the rest of a sentence that the end of a phase has cut off."""
        now = self._model.clock()
        if self._form or now - self._typed_at >= OVERRUN_SECONDS or key == "escape":
            return False
        self._typed_at = now
        return True

    def keys(self) -> list[Key]:
        if self._form is None:
            return []
        if not self.typing:
            return [Key("enter tab", lambda: self._go_to(0), "type", once=True)]
        line = next(each for each in self._lines if each is self.screen.focused)
        return [
            Key("enter", lambda: line.call_later(line.action_submit), self._form.label.lower()),
            *([Key("tab", self.screen.focus_next, "next", "Tab")] if self._form.inputs[1:] else []),
            Key("escape", lambda: self.screen.set_focus(None), "other keys"),
        ]

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value:
            self._typed_at = self._model.clock()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._form is None:
            return
        typed = [line.value for line in self._lines[: len(self._form.inputs)]]
        blank = [place for place, text in enumerate(typed) if not text.strip()]
        if blank and event.value.strip():
            self._go_to(blank[0])
        else:
            self._typed_at = -math.inf
            self.query_ancestor(Page).attempt(self._send(self._form, typed))

    async def _send(self, form: Form, typed: list[str]) -> None:
        if (state := self._model.state) is None:
            return
        await self._actions.move(filled_in(form, typed), state)
        for line, sent in zip(self._lines, typed, strict=False):
            line.value = line.value.removeprefix(sent)

    def _go_to(self, place: int) -> None:
        self.screen.set_focus(self._lines[place])
