import pytest

from gamenight_client.plain.keyboard import Keyboard


async def lines_of(*chunks):
    waiting = iter(chunks)
    keyboard = Keyboard(lambda _: next(waiting, b""), live=False)
    lines = []
    while await keyboard.wait() or (line := keyboard.take()) is not None:
        lines.append(line)
    return lines


@pytest.mark.parametrize(
    "chunks",
    [
        [b"Zo\xc3\xab\n\npass\n"],
        [b"Zo\xc3\xab\n\npass"],
        [b"\xef\xbb\xbfZo\xc3\xab\r\n\r\npass\r\n"],
        [b"Zo\xc3\xab\r\rpass\r"],
        [b"Zo\xc3", b"\xab\r", b"\n", b"\npa", None, b"ss\n"],
    ],
)
async def test_lines_are_the_same_however_they_end_and_arrive(chunks):
    assert await lines_of(*chunks) == ["Zoë", "", "pass"]


async def test_bytes_that_are_not_text_do_not_end_the_input():
    assert await lines_of(b"\xff\npass\n") == ["\ufffd", "pass"]
