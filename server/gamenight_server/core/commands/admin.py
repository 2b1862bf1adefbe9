"""The host's orders. None of them looks at a match, so none can show a hidden card."""

import logging
from itertools import islice
from typing import assert_never

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Admin
from gamenight_protocol.errors import CloseCode, ErrorCode, Refused
from gamenight_protocol.messages import Announcement, PlayerStatus, Report, ServerStatus
from gamenight_protocol.text import clean_chat, excerpt
from gamenight_protocol.wording import listed
from gamenight_server.core.commands.guesses import same_secret
from gamenight_server.core.commands.striking import strike_all_by, striking
from gamenight_server.core.commands.tournament import release_step
from gamenight_server.core.evening import rulings
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.evening.wording import pairing_in_words
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.descriptions import summary_of
from gamenight_server.core.world.limits import MAX_REPORTED
from gamenight_server.core.world.namesakes import distinct_names, with_number
from gamenight_server.core.world.sessions import Player, Session

MAX_ID_DIGITS = 18
MAX_NAMESAKES_TOLD = 10

log = logging.getLogger("gamenight")


def handle_order(
    evening: Evening, session: Session, command: Admin, uptime_seconds: float, connections: int
) -> None:
    world = evening.lobby.world
    session.check_may_guess(world.clock())
    if not (world.admin_key and same_secret(command.key, world.admin_key)):
        problem = "That is not this server's key. Use the data folder that `gamenight host` uses."
        raise Refused(ErrorCode.BAD_PASSWORD, problem)
    session.is_host = True
    report = _carry_out(evening, session, command, uptime_seconds, connections)
    world.outbox.send(session, encode(report))


def _carry_out(
    evening: Evening, session: Session, command: Admin, uptime_seconds: float, connections: int
) -> Report:
    lobby = evening.lobby
    match command.order:
        case "status":
            return Report(status=_status(lobby, uptime_seconds, connections))
        case "rooms":
            rooms = islice(lobby.rooms.values(), MAX_REPORTED)
            return Report(rooms=[summary_of(room) for room in rooms])
        case "players":
            players = list(islice(lobby.roster, MAX_REPORTED))
            names = distinct_names((player.id, player.name) for player in players)
            return Report(players=[_player_status(lobby, each, names[each.id]) for each in players])
        case "reclaim":
            return _reclaim(lobby, command.subject)
        case "admit" if not command.subject:
            waiting = listed(map(str, lobby.roster.claims.waiting()))
            return Report(done=f"Asking to be let in: {waiting or 'nobody'}.")
        case "admit":
            done = f"{lobby.roster.claims.admit(command.subject)} is let in."
        case "announce":
            done = _announce(evening, clean_chat(command.subject))
        case "mute" | "unmute":
            player = lobby.roster.named(command.subject)
            lobby.roster.set_muted(player, command.order == "mute")
            done = f"{player.name} {'is muted' if player.muted else 'can chat again'}."
            if player.muted:
                strike_all_by(player, lobby)
            told = "The host has muted you." if player.muted else "You can chat again."
            lobby.world.notices.tell(player, told)
        case "kick":
            done = _kick(evening, lobby.roster.named(command.subject))
        case "close":
            room = lobby.find(command.subject, session)
            room.close()
            done = f"Room {room.code} is closed."
        case "strike":
            code, _, number = command.subject.strip().partition(" ")
            striking(lobby.find(code, session), number)()
            done = "That answer is struck out."
        case "lock" | "unlock":
            lobby.roster.set_locked(command.order == "lock")
            done = f"The server is {'locked' if lobby.roster.locked else 'open'} to new players."
        case "new-evening":
            done = evening.end()
        case "void":
            done = evening.void(_id("match", command.subject, ErrorCode.NO_SUCH_MATCH))
        case "cancel":
            director = _tournament(evening, command.subject)
            director.cancel()
            done = f"Tournament {director.id} is cancelled."
        case "award" | "draw" | "replay":
            done = _rule(evening, command.order, command.subject)
        case "release":
            director = _tournament(evening, command.subject)
            release_step(director)()
            done = f"Tournament {director.id} goes on."
        case "pause" | "resume":
            done = _set_paused(evening, command.order == "pause")
        case _:
            assert_never(command.order)
    log.info("Host: %s", done)
    return Report(done=done)


def _id(of: str, typed: str, code: ErrorCode) -> int:
    digits = typed.strip().removeprefix("#")
    if not digits.isdecimal() or len(digits) > MAX_ID_DIGITS:
        raise Refused(code, f"{excerpt(typed)!r} is not the number of a {of}.")
    return int(digits)


def _tournament(evening: Evening, typed: str) -> Director:
    return evening.tournaments.find(_id("tournament", typed, ErrorCode.NO_SUCH_TOURNAMENT))


def _rule(evening: Evening, order: str, subject: str) -> str:
    """The subject is a tournament's id, and then the name of either player of the pairing."""
    id, _, name = subject.strip().partition(" ")
    director = _tournament(evening, id)
    tournament = director.tournament
    seed, pairing = tournament.pairing_of(name)
    if order == "replay":
        rulings.check_replay(tournament, pairing)
        rulings.replay(director, pairing)
    elif order == "draw":
        rulings.check_draw(tournament)
        rulings.decide(director, pairing, None)
    else:
        rulings.decide(director, pairing, seed)
    return pairing_in_words(tournament.describe_pairing(pairing))


def _status(lobby: Lobby, uptime_seconds: float, connections: int) -> ServerStatus:
    return ServerStatus(
        uptime_seconds=int(uptime_seconds),
        connections=connections,
        people=len(lobby.roster.people),
        programs=sum(player.bot and player.session is not None for player in lobby.roster),
        rooms=len(lobby.rooms),
        matches_running=lobby.matches_running,
        locked=lobby.roster.locked,
        paused=lobby.world.host_pause.active,
    )


def _player_status(lobby: Lobby, player: Player, name: str) -> PlayerStatus:
    address = player.session.peer.address if player.session else None
    room = lobby.room_of[player].code if player in lobby.room_of else None
    return PlayerStatus(name, player.bot, address, room, player.muted)


def _reclaim(lobby: Lobby, name: str) -> Report:
    found = lobby.roster.ever_named(name)
    if not found:
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"Nobody called {excerpt(name)!r} has been here.")
    player, labels = found[0], [with_number(each.id, each.name) for each in found]
    if len(found) > 1 and not (player.session or player in lobby.room_of):
        choice = listed(labels[-MAX_NAMESAKES_TOLD:], "or")
        problem = f"That name has had several players. Say which, in quotes: {choice}."
        raise Refused(ErrorCode.NO_SUCH_PLAYER, problem)
    given = lobby.roster.codes.issue(player)
    log.info("Host: %s has a code for coming back.", player.name)
    minutes = given.seconds_left // 60
    done = f"{player.name}'s code is {given.code}. It works once, within {minutes} minutes."
    if others := labels[1:][-MAX_NAMESAKES_TOLD:]:
        done += f" It is for the one who is here. Another is reclaimed as {listed(others, 'or')}."
    return Report(done=done, code=given.code)


def _announce(evening: Evening, text: str) -> str:
    evening.announce(text, Announcement(text))
    return f"Announced: {text}"


def _set_paused(evening: Evening, paused: bool) -> str:
    host_pause = evening.lobby.world.host_pause
    if paused == host_pause.active:
        return f"Play is {'already' if paused else 'not'} paused."
    news = "Play is paused: the timers and house bots stand still." if paused else "Play goes on."
    evening.announce(news, Announcement(news, paused))
    host_pause.set(paused)
    return news


def _kick(evening: Evening, player: Player) -> str:
    lobby, outbox, session = evening.lobby, evening.lobby.world.outbox, player.session
    lobby.roster.mark_kicked(player)
    strike_all_by(player, lobby)
    if room := lobby.room_of.get(player):
        room.put_out(room.seating.member(player), "removed")
    evening.withdraw(player)
    if session:
        outbox.dismiss(session, CloseCode.REMOVED, "The host has removed you.")
        lobby.sign_out(player)
    return f"{player.name} is removed."
