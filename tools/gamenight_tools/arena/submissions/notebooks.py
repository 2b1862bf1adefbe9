"""A Jupyter notebook as a script: its code cells, in order, without IPython's own commands."""

import errno
import json
import re
from typing import Final

_PYTHON_CELL_MAGICS: Final = ("time", "timeit", "capture", "writefile", "file")
_CELL_MAGIC: Final = re.compile(r"\s*%%(\w+)")
_TIMED: Final = re.compile(r"^([ \t]*(?:\w+ *= *)?)%time +", re.MULTILINE)
"""The statement after `%time` is Python, and later cells may need its result."""
_COMMAND: Final = re.compile(
    r"^([ \t]*)((?:\w+ *= *)?(?:%%?[A-Za-z]|!(?!=)).*|\?*[\w.]+\?+)$", re.MULTILINE
)


def as_script(notebook: bytes) -> bytes:
    """Raises `OSError`."""
    try:
        cells = json.loads(notebook)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise OSError(errno.EINVAL, "it is damaged, or is not a Jupyter notebook") from None
    python = [
        _COMMAND.sub(r"\1pass  # \2", _TIMED.sub(r"\1", source))
        for source in sources
        if not (magic := _CELL_MAGIC.match(source)) or magic[1] in _PYTHON_CELL_MAGICS
    ]
    return "\n".join(python).encode(errors="replace")
