"""Lines of output, which may arrive while someone is typing."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from gamenight_client.terminal import can_draw
from gamenight_protocol.text import printable

PROMPT = "> "
HANGING = "  "
MIN_COLUMNS = 10
USAGE_COLUMNS = 22

# Make room at the foot of the screen and open a line above the cursor; then go back to the very
# same place, so that a half-typed answer stays where it is.
_OPEN_LINE_ABOVE = "\x1bD\x1b[A\x1b7\x1b[L\r"
_BACK_TO_PROMPT = "\x1b8\x1b[B"


class Screen:
    def __init__(self, stream: TextIO, console: Console | None = None) -> None:
        self._stream = stream
        self._terminal = stream.isatty()
        self._console = console or Console(file=stream, force_terminal=self._terminal)
        dumb = self._console.is_dumb_terminal
        self._capable = self._terminal and not dumb and not self._console.legacy_windows
        self.unicode = can_draw(stream) and not dumb
        self._prompting = False
        self._blank = True

    @property
    def width(self) -> int:
        return self._console.width

    def say(self, *lines: str, style: str = "") -> None:
        """Each is shown as the text that it is, whatever it holds. Empty ones are passed over."""
        for line in lines:
            indent = " " * (len(line) - len(line.lstrip(" ")))
            text = Text(printable(line), style)
            if not text:
                continue
            # What runs over is indented, so that no chat line can pose as a line of ours.
            room = max(MIN_COLUMNS, self.width - len(indent) - len(HANGING))
            first, *rest = text.wrap(self._console, room) if self._terminal else [text]
            self.show(
                Text("\n").join(
                    [Text(indent) + first, *(Text(indent + HANGING) + each for each in rest)]
                )
            )

    def show(self, text: Text) -> None:
        """A picture, or a table of our own making."""
        if not text:
            return
        for line in text.wrap(self._console, self.width) if self._capable else text.split():
            line.rstrip()
            self._write_line(self._coloured(line) if self._capable else line.plain)

    def table(self, rows: Iterable[tuple[str, str]]) -> None:
        """Each row is something to type, and what that does."""
        for usage, does in rows:
            self.show(Text(f"  {usage:<{USAGE_COLUMNS}}  {does}"))

    def paragraph(self) -> None:
        if not self._blank:
            self._write_line("")

    def ring(self) -> None:
        if self._terminal:
            self._write("\a")

    def prompt(self) -> None:
        if self._terminal and not self._prompting:
            self._prompting = True
            self._write(PROMPT)

    def answered(self, line: str, *, echoed: bool) -> None:
        """The prompt is over. Input that no terminal has echoed is shown, for the transcript."""
        if not (echoed and self._terminal):
            self._write(f"{'' if self._prompting else PROMPT}{printable(line)}\n")
        self._prompting = self._blank = False

    def end_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self._write("\r\x1b[K" if self._capable else "\n")

    def _coloured(self, line: Text) -> str:
        with self._console.capture() as captured:
            self._console.print(line, end="", soft_wrap=True)
        return captured.get()

    def _write_line(self, line: str) -> None:
        self._blank = not line
        if self._prompting and self._capable:
            self._write(_OPEN_LINE_ABOVE + line + _BACK_TO_PROMPT)
        else:
            self.end_prompt()
            self._write(line + "\n")

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
