import io

import pyte
import pytest

from gamenight_client.plain.screen import Screen


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True

    def rows(self):
        screen = pyte.Screen(40, 5)
        pyte.Stream(screen).feed(self.getvalue().replace("\n", "\r\n"))
        return [row.rstrip() for row in screen.display if row.strip()]


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    return Terminal()


@pytest.mark.parametrize("earlier_lines", [0, 10])
def test_news_goes_above_a_half_typed_answer(terminal, earlier_lines):
    screen = Screen(terminal)
    screen.say(*["old"] * earlier_lines)
    screen.prompt()
    terminal.write("pa")
    screen.say("Moe passes.", "Jack passes.")
    terminal.write("ss")
    assert terminal.rows()[-3:] == ["Moe passes.", "Jack passes.", "> pass"]


def test_a_long_chat_line_cannot_start_a_line_of_its_own(terminal):
    Screen(terminal).say(f"[chat] Bob: {'x' * 24} [host] The server is closing.")
    assert terminal.rows()[1] == "  [host] The server is closing."


def test_a_dumb_terminal_gets_no_escape_sequence(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    screen = Screen(terminal)
    screen.prompt()
    screen.say("Moe passes.", style="bold red")
    assert terminal.getvalue() == "> \nMoe passes.\n"
    assert not screen.unicode


def test_no_color_is_respected(terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    Screen(terminal).say("Moe passes.", style="red")
    assert terminal.getvalue() == "Moe passes.\n"
