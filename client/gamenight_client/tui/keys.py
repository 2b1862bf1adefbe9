"""What the keyboard and the mouse can do on a page, and the footer that shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.content import Content

from gamenight_client.tui.drawing.layout import pressing

DOUBLED_KEY_SECONDS = 0.3
ALERT_KEY = "ctrl+g"
"""It takes the alert's offer. It is no letter, since it must also work in a match and in chat."""


@dataclass(frozen=True)
class Key:
    names: str
    """The keys that do this, by Textual's names and apart by spaces. A click presses the first."""
    run: Callable[[], object]
    """It may be an async function, such as an action."""
    label: str = ""
    """Empty for a key that the footer leaves out."""
    cap: str = ""
    """How the footer writes the key, if not by its first name."""
    once: bool = False
    """Whether a bounce or a held key must count as one press."""
    spare: bool = False
    """Whether the footer leaves it out rather than take a second line for it."""

    @property
    def first(self) -> str:
        return self.names.split()[0]


def find(keys: Sequence[Key], name: str) -> Key | None:
    return next((key for key in keys if name in key.names.split()), None)


class Debouncer:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._last = ("", 0.0)

    def is_doubled(self, name: str) -> bool:
        (previous, then), now = self._last, self._clock()
        self._last = (name, now)
        return name == previous and now - then < DOUBLED_KEY_SECONDS


_CAPS = {
    "enter": "Enter",
    "escape": "Esc",
    "question_mark": "?",
    "plus": "+",
    "minus": "-",
    ALERT_KEY: "Ctrl-G",
    "ctrl+k": "Ctrl-K",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
}


def footer(keys: Sequence[Key], columns: int) -> Content:
    """The keys on one line, or on two where one is too short."""
    # A key that an earlier one has taken does not do what its label says.
    keys = [key for key in keys if key.label and find(keys, key.first) is key]
    hints = [_hint(key) for key in keys]
    if sum(hint.cell_length + 1 for hint in hints) - 1 > columns:
        hints = [_hint(key) for key in keys if not key.spare]
    lines = [Content()]
    needed = sum(hint.cell_length for hint in hints)
    gap = "  " if needed + 2 * len(hints) <= columns else " "
    for hint in hints:
        if lines[-1] and lines[-1].cell_length + hint.cell_length > columns:
            lines.append(Content())
        lines[-1] = Content.assemble(lines[-1], hint, gap)
    return Content("\n").join(line.rstrip() for line in lines)


def _hint(key: Key) -> Content:
    cap = key.cap or _CAPS.get(key.first, key.first.upper())
    return pressing(key.first, Content.assemble((cap, "bold $text-accent"), f" {key.label}"))
