"""The host's orders. None of them looks at a match, so none can show a hidden card."""

import logging
from itertools import islice
from typing import assert_never

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Admin
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Ban, PlayerStatus, Report, ServerStatus
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import listed
from gamenight_server.core.commands import members, steering
from gamenight_server.core.commands.guesses import same_secret
from gamenight_server.core.commands.members import MAX_NAMESAKES_TOLD, which_of
from gamenight_server.core.commands.striking import striking
from gamenight_server.core.commands.tournament import release_step
from gamenight_server.core.evening import rulings
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.evening.wording import pairing_in_words
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS
from gamenight_server.core.room.descriptions import summary_of
from gamenight_server.core.world.limits import MAX_LISTED, MAX_REPORTED
from gamenight_server.core.world.namesakes import distinct_names, with_number
from gamenight_server.core.world.sessions import Player, Session

MAX_ID_DIGITS = 18

_LISTS: dict[str, str] = {
    ErrorCode.NO_SUCH_ROOM: "rooms",
    ErrorCode.NO_SUCH_PLAYER: "players",
    ErrorCode.NO_SUCH_MATCH: "matches",
    ErrorCode.NO_SUCH_TOURNAMENT: "tournaments",
}
"""By the error: the order that lists what was not found."""

log = logging.getLogger("gamenight")


def handle_order(
    evening: Evening, session: Session, command: Admin, uptime_seconds: float, connections: int
) -> None:
    world = evening.lobby.world
    session.check_may_guess(world.clock())
    if not (world.admin_key and same_secret(command.key, world.admin_key)):
        problem = "That is not this server's key. Use the data folder that `gamenight host` uses."
        raise Refused(ErrorCode.BAD_PASSWORD, problem)
    if world.orders is not None and command.order not in world.orders:
        raise Refused(ErrorCode.NOT_ALLOWED, f"The key here is only for {listed(world.orders)}.")
    session.is_host = True

    def answer(report: Report) -> None:
        world.outbox.send(session, encode(report))
        if report.done:
            steering.redraw_hosts(evening.lobby)

    try:
        if report := _carry_out(evening, session, command, answer, uptime_seconds, connections):
            answer(report)
    except Refused as refusal:
        if refusal.code not in _LISTS or "`gamenight " in refusal.message:
            raise
        listing = {"unban": "bans", "admit": "admit"}.get(command.order, _LISTS[refusal.code])
        raise Refused(refusal.code, f"{refusal} See `gamenight admin {listing}`.") from None


def _carry_out(
    evening: Evening,
    session: Session,
    command: Admin,
    answer: steering.Answer,
    uptime_seconds: float,
    connections: int,
) -> Report | None:
    """An order that returns no report gives it to `answer`, now or later."""
    lobby = evening.lobby
    match command.order:
        case "everyone" | "announce" | "pause" | "resume" | "mute" | "unmute" | "ban" | "unban":
            steering.carry_out(evening, command.order, command.subject, answer)
            return None
        case "status":
            return Report(status=_status(lobby, uptime_seconds, connections))
        case "rooms":
            rooms = islice(lobby.rooms.values(), MAX_REPORTED)
            return Report(rooms=[summary_of(room) for room in rooms])
        case "players":
            players = list(islice(lobby.roster, MAX_REPORTED))
            names = distinct_names((player.id, player.name) for player in players)
            return Report(players=[_player_status(lobby, each, names[each.id]) for each in players])
        case "matches":
            typed, results = command.subject, lobby.world.journal.results
            before = _id("match", typed, ErrorCode.NO_SUCH_MATCH) if typed else None
            return Report(matches=results.summaries(before, MAX_LISTED))
        case "tournaments":
            return Report(tournaments=evening.tournaments.summaries())
        case "bans":
            names = lobby.roster.bans.names()
            return Report(bans=[Ban(names[ban.player], ban.address) for ban in lobby.roster.bans])
        case "host":
            return _invite_host(lobby, lobby.roster.named(command.subject))
        case "unhost":
            done = _dismiss_host(lobby, lobby.roster.here_or_lately(command.subject))
        case "reclaim":
            return _reclaim(lobby, command.subject)
        case "admit" if not command.subject:
            waiting = listed(map(str, lobby.roster.claims.waiting()))
            return Report(done=f"Asking to be let in: {waiting or 'nobody'}.")
        case "admit":
            done = f"{lobby.roster.claims.admit(command.subject)} is let in."
        case "kick":
            player = lobby.roster.named(command.subject)
            steering.kick(evening, player, "The host has removed you.")
            done = f"{player.name} is removed."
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
        case "new-season":
            done = evening.end_season()
        case "rename":
            done = members.rename(evening, command.subject)
        case "merge":
            done = members.merge(evening, command.subject)
        case "forget":
            done = members.forget(evening, command.subject)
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
    return PlayerStatus(name, player.bot, address, room, player.muted, player in lobby.roster.hosts)


def _reclaim(lobby: Lobby, name: str) -> Report:
    found = lobby.roster.ever_named(name)
    if not found:
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"Nobody called {excerpt(name)!r} has been here.")
    player, labels = found[0], [with_number(each.id, each.name) for each in found]
    if len(found) > 1 and not (player.session or player in lobby.room_of):
        raise which_of(found)
    given = lobby.roster.codes.issue(player)
    log.info("Host: %s has a code for coming back.", player.name)
    minutes = given.seconds_left // 60
    done = f"{player.name}'s code is {given.code}. It works once, within {minutes} minutes."
    if others := labels[1:][-MAX_NAMESAKES_TOLD:]:
        done += f" It is for the one who is here. Another is reclaimed as {listed(others, 'or')}."
    return Report(done=done, code=given.code)


def _invite_host(lobby: Lobby, player: Player) -> Report:
    if player.bot or not player.session:
        problem = f"{player.name} is {'a program' if player.bot else 'not connected'}."
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} Join from your phone or terminal first.")
    if player in lobby.roster.hosts:
        return Report(done=f"{player.name} has the host's controls already.")
    code = lobby.roster.hosts.invite(player)
    lobby.world.notices.tell(player, "Enter the code that the host's computer shows.")
    done = f"{player.name}'s code is {code}. It works once, within {CODE_SECONDS // 60} minutes."
    return Report(done=done, host_code=code)


def _dismiss_host(lobby: Lobby, player: Player) -> str:
    hosts = lobby.roster.hosts
    if not (player in hosts or hosts.is_invited(player)):
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"{player.name} does not have the host's controls.")
    hosts.dismiss(player)
    lobby.world.notices.tell(player, "You no longer have the host's controls.")
    return f"{player.name} no longer has the host's controls."
