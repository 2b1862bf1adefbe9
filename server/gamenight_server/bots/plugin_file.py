"""A game's Python file, in a form that can be run alike in the server and in a bot's process."""

import sys
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from gamenight_protocol.modules import run_as_module


@dataclass(frozen=True, slots=True)
class PluginFile:
    path: Path
    source: bytes = field(repr=False)
    """As the server read it. Its author may well have edited the file since."""

    @staticmethod
    def defining(kind: type) -> "PluginFile | None":
        """None for a class that any process can import."""
        return getattr(sys.modules.get(kind.__module__), "__plugin_file__", None)

    def run(self) -> ModuleType:
        """Its module. As with `import`, the code runs only once in a process."""
        # Not named after the file, so that a game in random.py or json.py shadows nothing.
        name = f"gamenight_plugin_{sha256(bytes(self.path) + self.source).hexdigest()[:12]}"
        if name not in sys.modules:
            module = run_as_module(name, self.path, self.source)
            vars(module).update(__plugin_file__=self)
        return sys.modules[name]
