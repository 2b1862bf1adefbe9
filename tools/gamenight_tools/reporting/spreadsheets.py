"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

_NOT_TAKEN_AS_TEXT: Final = re.compile(r"[=+\-@].*|[\d.(][\d\s.,:/%()eE+-]*|true|false", re.I)
"""A spreadsheet would run these as formulas, or turn them into numbers, dates or booleans."""


def as_text(name: str) -> str:
    risky = _NOT_TAKEN_AS_TEXT.fullmatch(unicodedata.normalize("NFKC", name))
    return f"'{name}" if risky else name


def spreadsheet(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """Whatever users have typed must have been through `as_text`."""
    text = io.StringIO()
    text.write("\N{BYTE ORDER MARK}")  # Without it, Excel garbles accents.
    text.write(",".join(columns) + "\r\n")
    # Text is quoted, since a spreadsheet may split at a semicolon too.
    csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
