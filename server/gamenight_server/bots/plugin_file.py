"""A game's Python file, in a form that can be run alike in the server and in a bot's process."""

import sys
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from types import ModuleType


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
            # It is listed first, since msgspec looks there for the names in annotations.
            module = sys.modules[name] = ModuleType(name)
            vars(module).update(__file__=str(self.path), __plugin_file__=self)
            try:
                exec(compile(self.source, self.path, "exec"), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]
