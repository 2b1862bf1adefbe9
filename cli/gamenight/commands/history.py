"""`gamenight history`"""

from pathlib import Path
from typing import Annotated

from gamenight.commands.flags import flag
from gamenight.commands.host import Data

Json = Annotated[Path | None, flag("HISTORY_JSON", "FILE", "Write it all, for programs.", "--json")]
Csv = Annotated[
    Path | None,
    flag("HISTORY_CSV", "FILE", "Write every evening's rows, for a spreadsheet.", "--csv"),
]
Html = Annotated[
    Path | None,
    flag("HISTORY_HTML", "FILE", "Write one page to post, which needs no network.", "--html"),
]


def history(data: Data = None, json: Json = None, csv: Csv = None, html: Html = None) -> None:
    """Show the club's season, evenings and ratings.

    It reads the data folder, whether or not the server is running. A FILE of - prints that report.
    """
    from gamenight.history import report
    from gamenight.hosting.admin_key import data_folder

    report(data_folder(data), json=json, csv=csv, html=html)
