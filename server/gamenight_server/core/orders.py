"""The host's orders. None of them looks at a match, so none can show a hidden card."""

import logging
from itertools import islice

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Admin
from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import Announcement, PlayerStatus, Report, ServerStatus
from gamenight_protocol.text import clean_chat
from gamenight_server.core import portraits
from gamenight_server.core.limits import MAX_REPORTED
from gamenight_server.core.lobby import Lobby
from gamenight_server.core.sessions import Player

log = logging.getLogger("gamenight")


def carry_out(lobby: Lobby, command: Admin, *, uptime_seconds: float, connections: int) -> Report:
    match command.order:
        case "status":
            return Report(status=_status(lobby, uptime_seconds, connections))
        case "rooms":
            rooms = islice(lobby.rooms.values(), MAX_REPORTED)
            return Report(rooms=[portraits.for_listing(room) for room in rooms])
        case "players":
            return Report(players=[_player_status(p) for p in islice(lobby.roster, MAX_REPORTED)])
        case "announce":
            done = _announce(lobby, clean_chat(command.subject))
        case "mute" | "unmute":
            done = _mute(lobby, lobby.roster.named(command.subject), command.order == "mute")
        case "kick":
            done = _kick(lobby, lobby.roster.named(command.subject))
        case "close":
            room = lobby.find(command.subject)
            room.close()
            done = f"Room {room.code} is closed."
        case "lock" | "unlock":
            locked = lobby.roster.locked = command.order == "lock"
            lobby.world.journal.set_locked(locked)
            done = f"The server is {'locked' if locked else 'open'} to new players."
    log.info("Host: %s", done)
    return Report(done=done)


def _status(lobby: Lobby, uptime_seconds: float, connections: int) -> ServerStatus:
    return ServerStatus(
        uptime_seconds=int(uptime_seconds),
        connections=connections,
        people=len(lobby.roster.people),
        programs=sum(player.bot and player.session is not None for player in lobby.roster),
        rooms=len(lobby.rooms),
        matches_running=sum(room.running is not None for room in lobby.rooms.values()),
        locked=lobby.roster.locked,
    )


def _player_status(player: Player) -> PlayerStatus:
    address = player.session.peer.address if player.session else None
    room = player.room.code if player.room else None
    return PlayerStatus(player.name, player.bot, address, room, player.muted)


def _announce(lobby: Lobby, text: str) -> str:
    letter = encode(Announcement(text))
    for player in lobby.roster:
        lobby.world.outbox.send(player.session, letter)
    return f"Announced: {text}"


def _mute(lobby: Lobby, player: Player, muted: bool) -> str:
    player.muted = muted
    lobby.world.journal.save_player(player)
    return f"{player.name} {'is muted' if muted else 'can chat again'}."


def _kick(lobby: Lobby, player: Player) -> str:
    player.kicked = True
    lobby.world.journal.save_player(player)
    if player.room:
        player.room.put_out(player.room.seating.member(player), "removed")
    if player.session:
        lobby.world.outbox.dismiss(player.session, CloseCode.REMOVED, "The host has removed you.")
        lobby.roster.sign_out(player)
    return f"{player.name} is removed."
