"""Sending one of the host's orders to the running server, and putting its report into words."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from gamenight.hosting import admin_key
from gamenight.tables import table
from gamenight_client.connection.address import Address
from gamenight_client.connection.dialling import certificate_of
from gamenight_protocol.certificates import any_certificate, fingerprint_of
from gamenight_protocol.codec import decode_message, encode
from gamenight_protocol.commands import Admin
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.limits import SUBPROTOCOL
from gamenight_protocol.messages import (
    Error,
    MatchSummary,
    PlayerStatus,
    Report,
    RoomSummary,
    ServerStatus,
    TournamentSummary,
)
from gamenight_protocol.terms import FORMATS, Order
from gamenight_protocol.text import excerpt, printable
from gamenight_protocol.wording import counted, listed
from gamenight_server.storage.files import FILE_NAME

ANSWER_SECONDS = 10


class _AnotherServer(Exception):
    pass


def send(folder: Path, order: Order, subject: str = "") -> Report:
    access = admin_key.read(folder)
    address = Address.parse(access.address)
    # Bytes that the terminal's encoding cannot explain arrive as surrogates, which cannot be sent.
    command = Admin(access.key, order, subject.encode(errors="replace").decode())
    try:
        return asyncio.run(_exchange(address, access.certificate, command))
    except (ConnectionRefusedError, _AnotherServer):
        raise admin_key.not_running(folder) from None
    except InvalidStatus as error:
        why = excerpt(bytes(error.response.body).decode(errors="replace")) or error
        raise GamenightError(f"The server at {address} cannot take orders now. {why}") from error
    except (OSError, EOFError, WebSocketException) as error:
        why = excerpt(str(error)) or "timed out"
        raise GamenightError(
            f"The server at {address} did not answer the order ({why}). "
            "See what its log says, and try again."
        ) from error


def journal_copies(folder: Path) -> list[Path]:
    """The folders that were kept at an upgrade or a repair. They are the host's to delete."""
    return sorted(path.parent for path in folder.glob(f"*/{FILE_NAME}"))


async def _exchange(address: Address, certificate: str, command: Admin) -> Report:
    class Checked(ClientConnection):
        async def handshake(self, *args: Any, **kwargs: Any) -> None:
            """The request holds the key, so the certificate is checked before it is sent."""
            if fingerprint_of(certificate_of(self)) != certificate:
                raise _AnotherServer
            await super().handshake(*args, **kwargs)

    # The library's threaded client shares a TLS socket between two threads, and now and then hangs.
    async with connect(
        address.url,
        subprotocols=[Subprotocol(SUBPROTOCOL)],
        additional_headers={"Authorization": f"Bearer {command.key}"},
        ssl=any_certificate(),
        create_connection=Checked,
        proxy=None,
        compression=None,
        open_timeout=ANSWER_SECONDS,
        max_size=None,
    ) as connection:
        await connection.send(encode(command))
        while True:
            answer = await asyncio.wait_for(connection.recv(decode=False), ANSWER_SECONDS)
            match decode_message(answer):
                case Report() as report:
                    return report
                case Error(code, message):
                    raise Refused(code, printable(message))


def in_words(report: Report) -> str:
    if report.status is not None:
        return _status(report.status)
    if report.rooms is not None:
        return _rooms(report.rooms)
    if report.players is not None:
        return _players(report.players)
    if report.matches is not None:
        return _matches(report.matches)
    if report.tournaments is not None:
        return _tournaments(report.tournaments)
    if report.bans is not None:
        rows = [(ban.name, ban.address or "not known") for ban in report.bans]
        return table([("Name", "Address"), *rows]) if rows else "Nobody is banned."
    done = printable(report.done or "Done.")
    if report.tables is not None:
        return "\n".join([done, *_moves(report)])
    if report.host_code:
        return f"{done}\nOn their screen: Enter the host's code. In a terminal: Ctrl-K, or `host`."
    if report.code:
        return f"{done}\nOn the new device: gamenight join --code {printable(report.code)}"
    return done


def _status(status: ServerStatus) -> str:
    return table(
        [
            ("Up for", str(timedelta(seconds=status.uptime_seconds))),
            ("Connections", f"{status.connections:,}"),
            ("People", f"{status.people:,}"),
            ("Programs", f"{status.programs:,}"),
            ("Rooms", f"{status.rooms:,}"),
            ("Matches running", f"{status.matches_running:,}"),
            ("New players", "locked out" if status.locked else "welcome"),
            ("Play", "paused" if status.paused else "going on"),
        ]
    )


def _rooms(rooms: Sequence[RoomSummary]) -> str:
    heading = ("Room", "Game", "Phase", "Free", "Players")
    rows = [
        (
            r.room,
            f"{r.game} {r.variant}",
            "paused" if r.paused else r.phase,
            r.free_seats,
            _people(r),
        )
        for r in rooms
    ]
    return table([heading, *rows]) if rows else "No room is open."


def _moves(report: Report) -> list[str]:
    rows = [
        (each.room, listed([*each.people, *([counted(each.bots, "bot")] if each.bots else [])]))
        for each in report.tables or ()
    ]
    rows += [(reason, listed(names)) for reason, names in (report.stayed or {}).items()]
    return [table([("Where", "Who"), *rows])] if rows else []


def _matches(matches: Sequence[MatchSummary]) -> str:
    """The newest comes last, next to the prompt."""
    rows = [
        (m.match, f"{datetime.fromtimestamp(m.finished_at):%a %d %b %H:%M}", m.game, _result(m))
        for m in reversed(matches)
    ]
    return table([("Match", "Ended", "Game", "Result"), *rows]) if rows else "No match has ended."


def _result(match: MatchSummary) -> str:
    if match.voided or match.aborted:
        return f"{'void' if match.voided else 'called off'}: {', '.join(match.players)}"
    outcomes = zip(match.players, match.outcomes, strict=True)
    return ", ".join(f"{name} ({outcome})" for name, outcome in outcomes)


def _tournaments(tournaments: Sequence[TournamentSummary]) -> str:
    heading = ("Id", "Game", "Format", "Phase", "Entrants", "Organiser")
    rows = [
        (t.tournament, t.game, FORMATS[t.format], t.phase, t.entrants, t.organiser)
        for t in tournaments
    ]
    return table([heading, *rows]) if rows else "There is no tournament tonight."


def _people(room: RoomSummary) -> str:
    players = ", ".join(room.players)
    return f"{players} and {room.queue} in the queue" if room.queue else players


def _players(players: Sequence[PlayerStatus]) -> str:
    rows = [
        (player.name, player.room or "-", player.address or "disconnected", _notes(player))
        for player in players
    ]
    return table([("Name", "Room", "Address", "Notes"), *rows]) if rows else "Nobody is here."


def _notes(player: PlayerStatus) -> str:
    notes = {"bot": player.bot, "muted": player.muted, "host": player.host}
    return ", ".join(note for note, applies in notes.items() if applies)
