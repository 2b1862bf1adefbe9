"""Running a user's Python file, a plug-in or a strategy, as a module."""

import sys
from pathlib import Path
from types import ModuleType


class NotUtf8(Exception):
    """The source holds null bytes, as a file that was saved in UTF-16 does."""


def run_as_module(name: str, path: Path, source: bytes) -> ModuleType:
    """Raises `NotUtf8`, `SyntaxError`, or whatever the file's own code raises."""
    try:
        code = compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:  # Before 3.11.4, Python raised the latter.
        if "null bytes" in str(error):
            raise NotUtf8 from None
        raise
    # The module is registered first, since msgspec looks there for the names in annotations.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(code, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module
