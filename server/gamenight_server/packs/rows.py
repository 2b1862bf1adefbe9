"""A pack's file as rows of texts, however a spreadsheet or an editor has saved it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import PACK, read_bytes
from gamenight_protocol.text import printable
from gamenight_protocol.wording import listed
from gamenight_server.games.packs import PackFormat

MAX_LINES_ABOVE_HEADER: Final = 50
SEPARATORS: Final = ",;\t"

_SPREADSHEETS: Final = (".csv", ".tsv")
_DOCUMENTS: Final = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pdf")
_SAVE_AS: Final = 'Save it as "CSV UTF-8" from a spreadsheet, or as UTF-8 text from an editor.'
_SEPARATOR_LINE: Final = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


class BadPack(GamenightError):
    """Its text is the cause, with the line if there is one."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"Line {line}: {cause}")


class Row(NamedTuple):
    line: int
    """Where it begins, counted from 1."""
    cells: Sequence[str]


class PackFile:
    """Reading one, and each of its methods, may raise `BadPack`."""

    def __init__(self, path: Path) -> None:
        if (suffix := path.suffix.lower()) in _DOCUMENTS:
            raise BadPack(f"A {suffix} file is not plain text. {_SAVE_AS}")
        self._is_spreadsheet = suffix in _SPREADSHEETS
        self._lines = io.StringIO(_text_of(path), newline=None).readlines()
        self._separators = SEPARATORS
        if self._lines and (named := _SEPARATOR_LINE.fullmatch(self._lines[0])):
            self._separators, self._lines[0] = named[1] + SEPARATORS, "\n"

    def has_header(self, format: PackFormat) -> bool:
        """Half of the columns will do, so that a misspelt one is reported as that."""
        found = self._likeliest_header(format)[0].cells
        return 0 < len(format.columns) <= 2 * sum(_key(name) in found for name in format.columns)

    def rows(self, format: PackFormat) -> Iterator[Row]:
        """Each has a harmless text for each of the format's columns, or else just one text."""
        if format.columns:
            return self._under_header(format)
        rows = self._only_column() if self._is_spreadsheet else self._whole_lines()
        return (row for row in rows if row.cells[0] and not row.cells[0].startswith("# "))

    def _under_header(self, format: PackFormat) -> Iterator[Row]:
        header, separator = self._likeliest_header(format)
        places = _places_of_columns(header, format)
        for line, cells in self._split(separator, header.line):
            if any(cells[len(header.cells) :]):
                advice = f"Put double quotes round a text that holds {separator!r}."
                raise BadPack(f"It has more cells than the header. {advice}", line)
            by_place = dict(enumerate(cells))
            texts = [by_place.get(place, "") for place in places]
            if any(texts) and list(map(_key, cells)) != header.cells:
                yield Row(line, texts)

    def _likeliest_header(self, format: PackFormat) -> tuple[Row, str]:
        """The first line that names the most columns, with the separator that makes it do so."""
        wanted = set(map(_key, format.columns))
        best, most = (Row(0, []), ","), 0
        for number, line in enumerate(self._lines[: MAX_LINES_ABOVE_HEADER + 1], start=1):
            for separator in self._separators:
                with suppress(csv.Error):
                    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                    names = list(map(_key, cells))
                    if (count := len(wanted.intersection(names))) > most:
                        best, most = (Row(number, names), separator), count
            if most == len(wanted):
                break
        return best

    def _whole_lines(self) -> list[Row]:
        _refuse_a_table([Row(n, line.split("\t")) for n, line in enumerate(self._lines, start=1)])
        return [Row(n, [printable(line)]) for n, line in enumerate(self._lines, start=1)]

    def _only_column(self) -> list[Row]:
        """A spreadsheet quotes only its own separator, so the one that splits no row is taken."""
        readings, faults = [], []
        for separator in self._separators:
            try:
                readings.append(list(self._split(separator)))
            except BadPack as fault:
                faults.append(fault)
        if not readings:
            raise faults[0]
        for rows in readings:
            _refuse_a_table(rows)
        rows = min(readings, key=lambda rows: (len(_wide(rows)), -sum(len(r.cells) for r in rows)))
        if wide := _wide(rows):
            raise BadPack("It has several cells, and this game takes one text.", wide[0].line)
        return [Row(line, ["".join(cells)]) for line, cells in rows]

    def _split(self, separator: str, after_line: int = 0) -> Iterator[Row]:
        lines = self._lines[after_line:]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = after_line + 1
        try:
            for cells in reader:
                yield Row(line, list(map(printable, cells)))
                line = after_line + reader.line_num + 1
        except csv.Error:
            cause = "A text that begins with a double quote must end with one. Double any within."
            raise BadPack(cause, line) from None


def _text_of(path: Path) -> str:
    try:
        text = read_bytes(path, PACK).decode("utf-8-sig")
    except OSError as error:
        raise BadPack(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise BadPack(f"It is not UTF-8 text. {_SAVE_AS}", line) from None
    if "\0" in text:
        raise BadPack(f"It is not UTF-8 text. {_SAVE_AS}", text.count("\n", 0, text.find("\0")) + 1)
    return text


def _key(name: str) -> str:
    """The same for `Wrong 1` and `wrong1`."""
    return "".join(filter(str.isalnum, name.casefold()))


def _places_of_columns(header: Row, format: PackFormat) -> list[int]:
    """An optional column that is missing has the place -1."""
    names = list(header.cells)
    if not names:
        raise BadPack(f"It has no header that names the columns {listed(format.columns)}.")
    for name in format.columns:
        if names.count(_key(name)) > 1:
            raise BadPack(f"The header has the column `{name}` twice.", header.line)
        if _key(name) not in names and name not in format.optional:
            raise BadPack(f"The header has no column `{name}`.", header.line)
    return [names.index(key) if key in names else -1 for key in map(_key, format.columns)]


def _wide(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if sum(bool(cell.strip()) for cell in row.cells) > 1]


def _refuse_a_table(rows: Sequence[Row]) -> None:
    """Otherwise a quiz that lacks its header would pass for a list of prompts."""
    wide = _wide(rows)
    if 2 * len(wide) > sum(bool("".join(row.cells).strip()) for row in rows):
        cause = "It has several columns, and this game takes a .txt file with one text to a line."
        raise BadPack(cause, wide[0].line)
