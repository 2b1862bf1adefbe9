"""Names and chat end up on other people's terminals, where they must be text and nothing more."""

import unicodedata

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import MAX_CHAT_CHARACTERS, MAX_NAME_CHARACTERS

MAX_STACKED_MARKS = 4  # enough for any script; more only smears ink over the neighbouring lines
MAX_EXCERPT_CHARACTERS = 160

# Invisible, yet needed to spell Persian, Indic scripts and emoji such as families and flags.
_JOINERS = frozenset("\u200c\u200d") | {chr(tag) for tag in range(0xE0020, 0xE0080)}
_VARIANT_PICKERS = frozenset(
    chr(point)
    for first, last in [(0x180B, 0x180F), (0xFE00, 0xFE0F), (0xE0100, 0xE01EF)]
    for point in range(first, last + 1)
)
# Letters, marks and symbols by category, but drawn as nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0")
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co"})


def printable(text: str) -> str:
    """The text on one line, without whatever could control a terminal or disguise other text."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    kept: list[str] = []
    stacked = 0
    for character in text:
        category = unicodedata.category(character)
        stacked = stacked + 1 if category in ("Mn", "Me") else 0 if category[0] != "C" else stacked
        if character.isspace():
            kept.append(" ")
        elif character in _JOINERS:
            if kept and not kept[-1].isascii():
                kept.append(character)
        elif not (
            category in _UNSAFE_CATEGORIES or character in _BLANKS or stacked > MAX_STACKED_MARKS
        ):
            kept.append(character)
    return " ".join("".join(kept).split())


def excerpt(text: str) -> str:
    """Someone's input, made fit to quote in an error."""
    shown = printable(text[: MAX_EXCERPT_CHARACTERS + 1])
    return shown if len(text) <= MAX_EXCERPT_CHARACTERS else f"{shown}..."


def shortened(text: str, most_characters: int) -> str:
    return text if len(text) <= most_characters else f"{text[: most_characters - 3]}..."


def visible_form(name: str) -> str:
    """The name without what is invisible, and with one spelling for each letter."""
    if name.isascii():
        return printable(name)
    visible = "".join(c for c in printable(name) if c not in _JOINERS and c not in _VARIANT_PICKERS)
    return " ".join(unicodedata.normalize("NFKC", visible).split())


def name_key(name: str) -> str:
    """Equal for names that a reader would take for the same one."""
    return unicodedata.normalize("NFKC", visible_form(name).casefold())


def clean_name(text: str) -> str:
    """The name, trimmed. Raises `Refused` if it cannot be one."""
    name = printable(text)
    if name != " ".join(text.split()):
        raise Refused(ErrorCode.BAD_NAME, "A name cannot hold control or invisible characters.")
    if len(name) > MAX_NAME_CHARACTERS or not _shows_something(name):
        raise Refused(ErrorCode.BAD_NAME, f"A name needs 1 to {MAX_NAME_CHARACTERS} characters.")
    return name


def clean_chat(text: str) -> str:
    """The line, made printable. Raises `Refused` if it is empty or too long."""
    line = printable(text)
    if not 1 <= len(line) <= MAX_CHAT_CHARACTERS:
        problem = f"A chat line needs 1 to {MAX_CHAT_CHARACTERS} characters."
        raise Refused(ErrorCode.BAD_MESSAGE, problem)
    return line


def _shows_something(name: str) -> bool:
    # Unassigned code points pass: they are emoji newer than this Python's tables.
    return any(unicodedata.category(c) not in ("Mn", "Me", "Cf", "Zs") for c in name)
