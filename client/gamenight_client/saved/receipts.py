"""What a player was promised and shown, kept on their own computer for `gamenight verify`.

A receipt is a file of JSON lines that only grows, so it outlasts a terminal closed in mid-match.
"""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Final

import msgspec
from msgspec import Struct

from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Event, Pledged
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.files.reading import RECEIPT, read_bytes
from gamenight_protocol.files.writing import write_private, write_synced
from gamenight_protocol.messages import Left, Room, State
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat

MAX_RECEIPTS: Final = 50
MAX_VIEWS_PER_RECEIPT: Final = 5_000
MAX_VIEWS_BYTES: Final = RECEIPT.max_bytes // 2
"""Past either, only the last view is added, which follows from all that went before."""

log = logging.getLogger(__name__)


class Pledge(Struct, frozen=True, tag="pledge.v1"):
    """The terms that the server had stated when the client sent its entropy."""

    address: str
    room: str
    game: str
    options: dict[str, Any]
    round: int
    commitment: bytes
    entropy: bytes
    server_id: str | None = None


class Sight(Struct, frozen=True, tag="sight.v1", omit_defaults=True):
    """One `state`, as it was shown."""

    match: int
    players: Sequence[str]
    seat: Seat
    view: Any
    result: Result | None = None


@dataclass(frozen=True)
class Receipt:
    pledges: Sequence[Pledge]
    """More than one if the player had to get ready again, from a new terminal."""
    sights: Sequence[Sight]

    @property
    def terms(self) -> Pledge:
        return self.pledges[0]

    @property
    def match(self) -> int:
        return self.sights[0].match


def keep_receipts(client: Client, folder: Path) -> None:
    """Keep a receipt of each match that this client gets ready for. Call it before connecting."""
    client.observers.append(_Keeper(client, folder).observe)


def read_receipts(folder: Path) -> Iterator[Receipt]:
    """The receipts of matches that began, the latest first."""
    decoder = msgspec.json.Decoder(Pledge | Sight)
    for file in _newest_first(folder):
        try:
            lines = io.BytesIO(read_bytes(file, RECEIPT))
        except OSError as error:
            log.warning("Cannot read %s: %s.", file, error.strerror)
            continue
        pledges: list[Pledge] = []
        sights: list[Sight] = []
        for line in filter(bytes.strip, lines):
            # A line may have been cut short by a crash, or be in a newer format.
            with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                entry = decoder.decode(line)
                if isinstance(entry, Sight):
                    sights.append(entry)
                elif not sights:  # entropy sent after the deal has no claim on it
                    pledges.append(entry)
        if pledges and sights:
            yield Receipt(pledges, sights)


def last_address(receipt: Receipt, latest_first: Sequence[Receipt]) -> str:
    """Where the receipt's server was last played on."""
    terms = receipt.terms
    same = (each.terms for each in latest_first if each.terms.server_id == terms.server_id)
    return next(same, terms).address if terms.server_id else terms.address


class _Keeper:
    def __init__(self, client: Client, folder: Path) -> None:
        self._client = client
        self._folder = folder
        self._pledged: Path | None = None
        """The receipt that awaits its match."""
        self._match: int | None = None
        self._receipt: Path | None = None
        self._views = 0

    def observe(self, event: Event) -> None:
        try:
            match event:
                case Pledged() if self._client.room:
                    self._pledge(event, self._client.room)
                case State():
                    self._see(event)
                case Left():
                    self._pledged = self._match = None
        except OSError as error:  # a full disk must not cost the player their match
            log.info("Could not write a receipt in %s: %s", self._folder, error)

    def _pledge(self, pledged: Pledged, room: Room) -> None:
        self._pledged = self._file_for(pledged.commitment)
        terms = (str(self._client.address), room.room, room.game, room.options, room.round)
        pledge = Pledge(*terms, pledged.commitment, pledged.entropy, self._client.server_id)
        _append(self._pledged, pledge)
        for old in _newest_first(self._folder)[MAX_RECEIPTS:]:
            old.unlink(missing_ok=True)

    def _see(self, state: State) -> None:
        if state.seat is None:
            return
        # Ids start again on a server that has lost its data, so a pledge outranks a known id.
        if state.match != self._match or (self._pledged and not state.result):
            self._match, self._receipt, self._views = state.match, self._claim(state), 0
        self._views += 1
        if self._receipt and (state.result or self._views <= MAX_VIEWS_PER_RECEIPT):
            sight = Sight(state.match, state.players, state.seat, state.view, state.result)
            _append(self._receipt, sight)

    def _claim(self, state: State) -> Path | None:
        """The receipt for a match that this process has not seen before."""
        if state.result:
            file = self._file_for(commitment_to(state.result.secret))
        elif self._pledged:
            # Held to the pledge, whatever commitment the server may have announced since.
            file, self._pledged = self._pledged, None
        elif self._client.room:
            file = self._file_for(self._client.room.commitment)
        else:
            return None
        return file if file.exists() else None

    def _file_for(self, commitment: bytes) -> Path:
        # With the name, because two players at one computer share the folder and the commitment.
        digest = sha256(commitment + self._client.name.encode()).hexdigest()
        return self._folder / f"{digest[:24]}.jsonl"


def _append(file: Path, entry: Pledge | Sight) -> None:
    line = b"\n" + msgspec.json.encode(entry)  # the break first, in case the last was torn
    if not file.exists():
        write_private(file, line)
        return
    with file.open("ab") as out:
        if isinstance(entry, Pledge) or entry.result:
            write_synced(out, line)
        elif out.tell() + len(line) <= MAX_VIEWS_BYTES:
            out.write(line)  # A proof can do without a view, so no move waits for the disk.


def _newest_first(folder: Path) -> list[Path]:
    changed = {}
    for file in folder.glob("*.jsonl"):
        with suppress(FileNotFoundError):  # another terminal may be clearing out old ones
            changed[file] = file.stat().st_mtime_ns
    return sorted(changed, key=changed.__getitem__, reverse=True)
