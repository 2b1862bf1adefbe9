"""`gamenight replay`: list finished matches, step through one, or save it."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from gamenight.commands import flags
from gamenight.commands.flags import flag
from gamenight_protocol.errors import GamenightError

MAX_MATCH_ID = 2**63 - 1

Source = Annotated[
    str | None,
    Argument(
        envvar="GAMENIGHT_ADDRESS",
        metavar="[ADDRESS|FILE]",
        help="A server, or a saved record. By default, the server that you last played on.",
        show_default=False,
    ),
]
Match = Annotated[
    int | None,
    flag(
        "MATCH",
        "N",
        "The match's number, from the list that `gamenight replay` prints.",
        min=0,
        max=MAX_MATCH_ID,
    ),
]
Before = Annotated[
    int | None,
    flag("BEFORE", "N", "List the matches that are older than this one.", min=0, max=MAX_MATCH_ID),
]
Save = Annotated[
    Path | None,
    flag("SAVE", "FILE", "Save --match, or else the latest, as JSON. With -, print it."),
]
SeatNumber = Annotated[int | None, flag("SEAT", "N", "Show what this seat saw, from 1.", min=1)]


def replay(
    source: Source = None,
    match: Match = None,
    save: Save = None,
    seat: SeatNumber = None,
    before: Before = None,
    plugins: flags.Plugins = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
) -> None:
    """List a server's finished matches, step through one, or save it."""
    import asyncio

    from gamenight.replay import archive
    from gamenight_client.saved.record_file import encode_record, save_record
    from gamenight_protocol.files.paths import expanded
    from gamenight_server.plugins import rules_for
    from gamenight_tools.replay.playback import Playback, step_through
    from gamenight_tools.reporting.standard_output import is_stdout, write_stdout

    if source and (file := archive.as_file(source)):
        record = archive.saved_record(file, match)
    else:
        server = archive.Archive(source or archive.usual_address(), password, tls_ca)
        if match is None:
            matches = asyncio.run(server.page(before))
            if not save:
                print(archive.listing(matches, server.address, before))
                return
            if not matches:
                raise GamenightError(f"{server.address} has no finished match to save.")
            match = matches[0].match
        record = asyncio.run(server.record(match))
    if save and is_stdout(save):
        write_stdout(encode_record(record))
    elif save:
        save_record(record, expanded(save))
        print(f"Saved match {record.setup.match} as {save}.")
    else:
        rules = rules_for(record.setup, plugins or ())
        playback = Playback(rules, record, None if seat is None else seat - 1)
        archive.check_plugin(playback)
        step_through(playback)
