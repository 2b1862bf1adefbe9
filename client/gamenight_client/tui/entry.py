"""The lines on which a scene's form is typed. While they have the keyboard, letters are text."""

import math
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static

from gamenight_client.scenes.moves import Moves
from gamenight_client.scenes.typed_forms import filled_in, label_of
from gamenight_client.session.actions import Actions
from gamenight_client.tui.amount import Amount
from gamenight_client.tui.drawing.layout import stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import MAX_TYPED_CHARACTERS, Page
from gamenight_client.tui.rows import put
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
        self._amount: Amount | None = None
        self._slider = Static(id="slider")
        self._subject: object = None
        self._typed_at = -math.inf
        self._labels = [Static() for _ in range(MAX_FIELDS)]
        self._lines = [Input(compact=True, select_on_focus=False) for _ in range(MAX_FIELDS)]
        self._rows = list(map(Horizontal, self._labels, self._lines))

    def compose(self) -> ComposeResult:
        yield from self._rows
        yield self._slider

    @property
    def typing(self) -> bool:
        return self.is_attached and self.screen.focused in self._lines

    def show(self) -> None:
        position = self._model.position if self._model.playing else None
        moves = Moves(position.scene) if position and position.scene.form else None
        self._form = form = moves.entry if moves and not moves.selection else None
        subject = position and form and (position.state.match, position.state.seat, form.inputs)
        if subject != self._subject:
            self._subject, self.display = subject, form is not None
            self._amount = Amount(moves.amount) if moves and moves.amount else None
            self._slider.display = self._amount is not None
            self._open_lines(None if self._amount else form)
        if self._amount:
            put(self._slider, stacked(self._amount.lines(self.screen.size.width - 2)))

    def _open_lines(self, form: Form | None) -> None:
        if self.typing:
            self.screen.set_focus(None)
        inputs = form.inputs if form else ()
        for place, row in enumerate(self._rows):
            row.display, self._lines[place].value = place < len(inputs), ""
        for asked, label, line in zip(inputs, self._labels, self._lines, strict=False):
            put(label, Content(f"{label_of(asked)}: "))
            line.max_length = (
                asked.most_characters if isinstance(asked, TextInput) else MAX_TYPED_CHARACTERS
            )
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
        if amount := self._amount:
            label = f"{self._form.label.lower()} {amount.typed}"
            send = Key("enter", partial(self._send_amount, self._form, amount), label, once=True)
            return [send, *amount.keys()] if amount.typed else amount.keys()
        if not self.typing:
            return [Key("enter tab", lambda: self._go_to(0), "type", once=True)]
        place = next(n for n, line in enumerate(self._lines) if line is self.screen.focused)
        after = (place + 1) % len(self._form.inputs)
        onward = partial(self._go_to, after)
        # The line submits after the letters that are still in its queue.
        submit = partial(self._lines[place].call_later, self._submit)
        label = "next" if after else self._form.label.lower()
        return [
            Key("enter", onward if after else submit, label, once=True),
            Key("tab", onward, "back" if place and not after else "", "Tab"),
            Key("escape", lambda: self.screen.set_focus(None), "other keys"),
        ]

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value and self.typing:
            self._typed_at = self._model.clock()

    def _submit(self) -> None:
        if self._form:
            typed = [line.value for line in self._lines[: len(self._form.inputs)]]
            self._typed_at = -math.inf
            self.query_ancestor(Page).attempt(self._send(self._form, typed))

    async def _send(self, form: Form, typed: list[str]) -> None:
        if (state := self._model.state) is None:
            return
        try:
            await self._actions.move(filled_in(form, typed), state)
        finally:
            if self.typing:
                self._go_to(0)
        for line, sent in zip(self._lines, typed, strict=False):
            line.value = line.value.removeprefix(sent)

    async def _send_amount(self, form: Form, amount: Amount) -> None:
        if state := self._model.state:
            await self._actions.move(filled_in(form, [amount.typed]), state)
            amount.clear()

    def _go_to(self, place: int) -> None:
        self.screen.set_focus(self._lines[place])
