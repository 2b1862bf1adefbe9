"""The server that `gamenight play` runs for itself, and the folders in which games wait.

A player has one seat on a server, and a folder serves one server at a time. So each game that
is put aside, and each `play` that runs beside another, has a numbered folder to itself.
"""

import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct

from gamenight.embedded import embedded_server
from gamenight_client import Client, Event, Left, State, Welcome, stored
from gamenight_client.plan import Plan
from gamenight_client.wording import counted, folded, listed
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import parse_options, variant_of
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.world.game import Game
from gamenight_server.storage.errors import FolderInUse

NOTE_FILE = "unfinished.json"


class Unfinished(Struct):
    game: str
    variant: str
    people: int
    bots: int
    level: str
    opened_at: float


class Note(stored.Stored):
    """What waits in a folder, so that the right one is found without starting a server on each."""

    by_player: dict[str, Unfinished]


@asynccontextmanager
async def served(
    plan: Plan, games: Sequence[Game], *, seed: int | None, bot_pace: float
) -> AsyncIterator[Plan]:
    """The plan, pointed at a server that runs for as long as the context does."""
    plan, variant = _checked(plan, games)
    async with AsyncExitStack() as stack:
        for folder in _folders(plan.home / "solo", plan, variant) if plan.home else [None]:
            server = embedded_server(games, seed=seed, bot_pace=bot_pace, data=folder)
            try:
                address, password = await stack.enter_async_context(server)
            except FolderInUse:
                continue
            if folder:
                noting = partial(_keep_note, folder / NOTE_FILE, plan.people)
                plan = replace(plan, server_key=f"solo/{folder.name}", on_client=[noting])
            yield replace(plan, address=address, password=password)
            return


def _checked(plan: Plan, games: Sequence[Game]) -> tuple[Plan, str]:
    """Refuse bad flags before the player is asked anything. Also gives the options' variant."""
    if plan.game is None:
        if plan.options:
            raise GamenightError("Name the game that --option is for: gamenight play GAME ...")
        return plan, ""
    wanted = folded(plan.game).replace(" ", "")
    for spec in (game.rules.spec for game in games):
        if wanted in (folded(spec.name), folded(spec.title).replace(" ", "")):
            options = parse_options(spec.info.options, plan.options)
            spec.read_options(options)
            _check_seats(spec.info, plan)
            return replace(plan, game=spec.name), variant_of(spec.info.options, options)
    offer = listed((game.name for game in games), "or")
    raise GamenightError(f"There is no game {excerpt(plan.game)!r}. Choose {offer}.")


def _check_seats(game: GameInfo, plan: Plan) -> None:
    least, most = max(0, game.min_seats - plan.people), game.max_seats - plan.people
    if most < 0:
        raise GamenightError(f"{game.title} takes --players from 1 to {game.max_seats}.")
    if plan.bots is not None and not least <= plan.bots <= most:
        allowed = f"from {least} to {most}" if least < most else f"{most} only"
        players = counted(plan.people, "player")
        raise GamenightError(f"With {players}, {game.title} takes --bots {allowed}.")


def _folders(root: Path, plan: Plan, variant: str) -> Iterator[Path]:
    """Those that hold the game asked for, the latest first, and then those that hold none."""
    notes = {path.parent: _read(path) for path in root.glob(f"*/{NOTE_FILE}")}
    fitting = [
        (each.opened_at, folder)
        for folder, unfinished in notes.items()
        for player, each in unfinished.items()
        if _fits(each, plan, variant) and (plan.name is None or name_key(plan.name) == player)
    ]
    yield from (folder for _, folder in sorted(fitting, reverse=True))
    yield from (root / str(n) for n in count(1) if not notes.get(root / str(n)))


def _fits(unfinished: Unfinished, plan: Plan, variant: str) -> bool:
    """What the flags leave unsaid may be anything."""
    return (
        plan.game in (None, unfinished.game)
        and plan.people == unfinished.people
        and plan.bots in (None, unfinished.bots)
        and plan.level in ("normal", unfinished.level)
        and (not plan.options or set(variant.split()) == set(unfinished.variant.split()))
    )


def _read(path: Path) -> dict[str, Unfinished]:
    note = stored.load(path, Note)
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
                stored.save(path, Note(_read(path) | {name_key(client.name): game}))
        elif isinstance(event, State | Left) or (isinstance(event, Welcome) and not event.room):
            unfinished = _read(path)
            if unfinished.pop(name_key(client.name), None):
                stored.save(path, Note(unfinished))

    client.observers.append(observe)
