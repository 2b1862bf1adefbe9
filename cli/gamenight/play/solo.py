"""The server that `gamenight play` runs for itself, and the folders in which games wait.

A player has one seat on a server, and a folder serves one server at a time. So each game that
is put aside, and each `play` that runs beside another, has a numbered folder to itself.
"""

import logging
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct

from gamenight.hosting.embedded import embedded_server
from gamenight_client import Client, Event, Left, State, Welcome
from gamenight_client.saved import json_file
from gamenight_client.session.launch import Launch
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import parse_options, variant_of
from gamenight_protocol.text import excerpt, name_key
from gamenight_protocol.wording import counted, folded, listed
from gamenight_server.core.world.game import Game
from gamenight_server.storage.errors import FolderInUse, Unsalvageable
from gamenight_server.storage.files import dated_name

NOTE_FILE = "unfinished.json"

log = logging.getLogger(__name__)


class Unfinished(Struct):
    game: str
    variant: str
    people: int
    bots: int
    level: str
    opened_at: float


class Note(json_file.Stored):
    """What waits in a folder, so that the right one is found without starting a server on each."""

    by_player: dict[str, Unfinished]


@asynccontextmanager
async def served(
    launch: Launch, games: Sequence[Game], *, seed: int | None, bot_pace: float
) -> AsyncIterator[Launch]:
    """Yield the launch, pointed at a server that runs for as long as the context does."""
    launch, variant = _checked(launch, games)
    async with AsyncExitStack() as stack:
        for folder in _folders(launch.home / "solo", launch, variant) if launch.home else [None]:
            server = embedded_server(games, seed=seed, bot_pace=bot_pace, data=folder)
            try:
                address, password = await stack.enter_async_context(server)
            except FolderInUse:
                continue
            except Unsalvageable as error:
                _set_aside(error.folder)
                continue
            if folder:
                noting = partial(_keep_note, folder / NOTE_FILE, launch.people)
                launch = replace(launch, server_key=f"solo/{folder.name}", on_client=[noting])
            yield replace(launch, address=address, password=password)
            return


def _set_aside(folder: Path) -> None:
    kept = folder.with_name(dated_name("damaged"))
    try:
        (folder / NOTE_FILE).unlink(missing_ok=True)
        folder.rename(kept)
    except OSError:
        kept = folder
    log.warning("A saved game cannot be read. It is kept in %s. A new one is begun.", kept)


def _checked(launch: Launch, games: Sequence[Game]) -> tuple[Launch, str]:
    """Refuse bad flags before the player is asked anything. Also return the options' variant."""
    if launch.game is None:
        if launch.options:
            raise GamenightError("Name the game that --option is for: gamenight play GAME ...")
        return launch, ""
    wanted = folded(launch.game).replace(" ", "")
    for spec in (game.rules.spec for game in games):
        if wanted in (folded(spec.name), folded(spec.title).replace(" ", "")):
            options = parse_options(spec.info.options, launch.options)
            spec.read_options(options)
            _check_seats(spec.info, launch)
            return replace(launch, game=spec.name), variant_of(spec.info.options, options)
    offer = listed((game.name for game in games), "or")
    raise GamenightError(f"There is no game {excerpt(launch.game)!r}. Choose {offer}.")


def _check_seats(game: GameInfo, launch: Launch) -> None:
    least, most = max(0, game.min_seats - launch.people), game.max_seats - launch.people
    if most < 0:
        raise GamenightError(f"{game.title} takes --players from 1 to {game.max_seats}.")
    if launch.bots is not None and not least <= launch.bots <= most:
        allowed = f"from {least} to {most}" if least < most else f"{most} only"
        players = counted(launch.people, "player")
        raise GamenightError(f"With {players}, {game.title} takes --bots {allowed}.")


def _folders(root: Path, launch: Launch, variant: str) -> Iterator[Path]:
    """Yield the folders that hold the game asked for, latest first, and then the empty ones."""
    notes = {path.parent: _read(path) for path in root.glob(f"*/{NOTE_FILE}")}
    fitting = [
        (each.opened_at, folder)
        for folder, unfinished in notes.items()
        for player, each in unfinished.items()
        if _fits(each, launch, variant) and (launch.name is None or name_key(launch.name) == player)
    ]
    yield from (folder for _, folder in sorted(fitting, reverse=True))
    yield from (root / str(n) for n in count(1) if not notes.get(root / str(n)))


def _fits(unfinished: Unfinished, launch: Launch, variant: str) -> bool:
    """A flag that was not given matches anything."""
    return (
        launch.game in (None, unfinished.game)
        and launch.people == unfinished.people
        and launch.bots in (None, unfinished.bots)
        and launch.level in ("normal", unfinished.level)
        and (not launch.options or set(variant.split()) == set(unfinished.variant.split()))
    )


def _read(path: Path) -> dict[str, Unfinished]:
    note = json_file.load(path, Note)
    return note.by_player if note else {}


def _keep_note(path: Path, people: int, client: Client) -> None:
    noted: int | None = None

    def observe(event: Event) -> None:
        nonlocal noted
        room = client.room
        if isinstance(event, State) and room and not event.result:
            if noted != event.match:
                noted = event.match
                levels = [seat.level for seat in room.seats if seat.level]
                level = levels[0] if levels else "normal"
                game = Unfinished(room.game, room.variant, people, len(levels), level, time.time())
                json_file.save(path, Note(_read(path) | {name_key(client.name): game}))
        elif isinstance(event, State | Left) or (isinstance(event, Welcome) and not event.room):
            unfinished = _read(path)
            if unfinished.pop(name_key(client.name), None):
                json_file.save(path, Note(unfinished))

    client.observers.append(observe)
