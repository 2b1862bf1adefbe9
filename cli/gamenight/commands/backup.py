"""`gamenight backup` and `gamenight restore`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument

from gamenight.commands.flags import flag
from gamenight.commands.host import Data
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.wording import counted, listed

NewFile = Annotated[Path, Argument(metavar="FILE", help="The file to write.", show_default=False)]
Backup = Annotated[
    Path, Argument(metavar="FILE", help="A file from `gamenight backup`.", show_default=False)
]
Salvage = Annotated[
    bool,
    flag("SALVAGE", None, "Save what can be read of a damaged journal.", "--salvage"),
]


def backup(file: NewFile, data: Data = None, salvage: Salvage = False) -> None:
    """Save a server's journal as one file, while it runs or not."""
    from gamenight.hosting.admin_key import data_folder
    from gamenight_protocol.files.paths import expanded
    from gamenight_server.storage.backup import back_up

    if str(file) == "-":
        raise GamenightError("A backup cannot go to standard output. Name a file.")
    holdings, lost = back_up(data_folder(data), expanded(file), salvaging=salvage)
    for each in lost:
        print(f"Lost: {each}.")
    print(f"Saved {_in_words(holdings)} as {file}. It holds running matches' secrets.")


def restore(file: Backup, data: Data = None) -> None:
    """Bring a backup back, into a data folder that holds no journal."""
    from gamenight.hosting.admin_key import data_folder
    from gamenight_protocol.files.paths import expanded
    from gamenight_server.storage import backup
    from gamenight_server.storage.errors import for_a_shell

    folder = data_folder(data)
    holdings, in_doubt = backup.restore(expanded(file), folder)
    host = f"gamenight host --data {for_a_shell(folder)}" if data else "gamenight host"
    print(f"Restored {_in_words(holdings)} into {folder}. To carry on: {host}")
    if in_doubt:
        print(
            f"It has {counted(in_doubt, 'running match', 'running matches')} that may have gone on "
            "since the backup. The server will call off any that hid something, such as cards, "
            "and keep it as a record."
        )


def _in_words(holdings: Sequence[int]) -> str:
    return listed(map(counted, holdings, ("player", "open room", "match record")))
