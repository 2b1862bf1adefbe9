"""The host's orders that can be undone, and so may come from a guest's screen as from `admin`.

That connection may be unencrypted, so no answer here holds an address or a code.
"""

import logging
from collections.abc import Callable
from typing import TypeAlias, assert_never

from gamenight_protocol import commands
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import CloseCode, ErrorCode, Refused
from gamenight_protocol.messages import Announcement, Report
from gamenight_protocol.terms import SteeringOrder
from gamenight_protocol.text import clean_chat
from gamenight_protocol.wording import folded, listed, meanings, sentences
from gamenight_server.core.commands.everyone import send_everyone
from gamenight_server.core.commands.fields import Fields
from gamenight_server.core.commands.form_parts import settings_for_everyone
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.commands.striking import strike_all_by
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.lobby.identifying import BANNED
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.world import limits
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

MOST_NEIGHBOURS_TOLD = 5

Answer: TypeAlias = Callable[[Report], object]

log = logging.getLogger("gamenight")


def carry_out(evening: Evening, order: SteeringOrder, subject: str, answer: Answer) -> None:
    lobby = evening.lobby
    match order:
        case "everyone":
            fields = Fields(_form_values(subject, lobby.world))
            settings = settings_for_everyone(lobby.world, fields)
            fields.check_all_read()
            send_everyone(evening, settings, answer)
            return
        case "announce":
            text = clean_chat(subject)
            evening.announce(text, Announcement(text))
            done = f"Announced: {text}"
        case "pause" | "resume":
            done = _set_paused(evening, order == "pause")
        case "mute" | "unmute":
            done = _set_muted(lobby, lobby.roster.named(subject), order == "mute")
        case "ban":
            done = _ban(evening, lobby.roster.here_or_lately(subject))
        case "unban":
            done = _unban(lobby, subject)
        case _:
            assert_never(order)
    log.info("Host: %s", done)
    answer(Report(done=done))


def redraw_hosts(lobby: Lobby) -> None:
    """What they are offered depends on who is muted or banned."""
    for player in lobby.roster.people:
        if player in lobby.roster.hosts:
            lobby.world.notices.redraw(player.session)


def _form_values(subject: str, world: World) -> dict[str, str]:
    """The subject is a game, by its name or title, and any settings as NAME=VALUE."""
    words = subject.split()
    typed = "".join(word for word in words if "=" not in word)
    names = {name: (name, folded(world.title_of(name)).replace(" ", "")) for name in world.games}
    if not typed:
        raise Refused(ErrorCode.UNKNOWN_GAME, f"Say which game: {listed(names, 'or')}.")
    found = meanings(typed, names)
    settings = (word.partition("=") for word in words if "=" in word)
    game = found[0] if len(found) == 1 else typed
    return {name: value for name, _, value in settings} | {"game": game}


def _set_paused(evening: Evening, paused: bool) -> str:
    host_pause = evening.lobby.world.host_pause
    if paused == host_pause.active:
        return f"Play is {'already' if paused else 'not'} paused."
    news = "Play is paused: the timers and house bots stand still." if paused else "Play goes on."
    evening.announce(news, Announcement(news, paused))
    host_pause.set(paused)
    return news


def _set_muted(lobby: Lobby, player: Player, muted: bool) -> str:
    lobby.roster.set_muted(player, muted)
    if muted:
        strike_all_by(player, lobby)
    lobby.world.notices.tell(player, "The host has muted you." if muted else "You can chat again.")
    return f"{player.name} {'is muted' if muted else 'can chat again'}."


def kick(evening: Evening, player: Player, reason: str) -> None:
    lobby, outbox, session = evening.lobby, evening.lobby.world.outbox, player.session
    lobby.roster.hosts.dismiss(player)
    lobby.roster.set_kicked(player, True)
    strike_all_by(player, lobby)
    if room := lobby.room_of.get(player):
        room.put_out(room.seating.member(player), "removed")
    evening.withdraw(player)
    if session:
        outbox.dismiss(session, CloseCode.REMOVED, reason)
        lobby.sign_out(player)


def _ban(evening: Evening, player: Player) -> str:
    roster = evening.lobby.roster
    if player in roster.bans:
        return f"{player.name} is banned already."
    address = roster.bans.add(player).address
    kick(evening, player, BANNED)
    done = f"{player.name} is banned."
    if address is None:
        return f"{done} Their address is not known, so they could come back under a new name."
    # One of these may be the banned guest's second player, which only the host can tell.
    known = filter(None, map(roster.recall, roster.bans.last_seen_at(address)))
    here = (each for each in roster if each.session and each.session.peer.address == address)
    sharing = list({p.id: p.name for p in (*here, *known) if p not in roster.bans}.values())
    who = listed(sharing) if len(sharing) <= MOST_NEIGHBOURS_TOLD else f"{len(sharing)} others"
    staying = f"{who} came from it too, and may still play." if sharing else ""
    return sentences(done, "A stranger from that address now needs the host's nod.", staying)


def _unban(lobby: Lobby, name: str) -> str:
    ban = lobby.roster.bans.named(name)
    lobby.roster.bans.lift(ban.player)
    if player := lobby.roster.recall(ban.player):
        lobby.roster.set_kicked(player, False)
    return f"{ban.name} may come back."


def check_is_host(sender: Sender) -> None:
    if sender.player not in sender.lobby.roster.hosts:
        raise Refused(ErrorCode.NOT_ALLOWED, "Only the host can do that.")


def answer_to(sender: Sender, *, heard_by_all: bool = False) -> Answer:
    """A guest gets the answer as a notice, unless everyone has just heard the same."""

    def answer(report: Report) -> None:
        log.info("That order came from %s.", sender.player.name)
        redraw_hosts(sender.lobby)
        sender.world.outbox.send(sender.player.program_session, encode(report))
        if report.done and not heard_by_all:
            sender.world.notices.tell(sender.player, report.done)

    return answer


def steer(sender: Sender, command: commands.Steer) -> Step:
    """The subject is looked up in the step, since an offer is made before one is typed."""
    check_is_host(sender)

    def give_order() -> None:
        sender.spend(limits.ORDERS)
        roster = sender.lobby.roster
        if command.order == "ban" and roster.here_or_lately(command.subject) in roster.hosts:
            raise Refused(ErrorCode.NOT_ALLOWED, "A host can be banned only from the computer.")
        answer = answer_to(sender, heard_by_all=command.order in ("announce", "pause", "resume"))
        carry_out(sender.evening, command.order, command.subject, answer)

    return give_order


def become_host(sender: Sender, command: commands.BecomeHost) -> Step:
    hosts, player = sender.lobby.roster.hosts, sender.player
    if not hosts.is_invited(player):
        advice = "Run `gamenight admin host NAME` on the host's computer."
        raise Refused(ErrorCode.BAD_CODE, f"No code is waiting for you. {advice}")

    def redeem() -> None:
        hosts.redeem(player, command.code)
        log.info("%s has the host's controls.", player.name)
        sender.world.notices.tell(player, "You have the host's controls.")

    return redeem


HANDLERS: Handlers = {commands.Steer: steer, commands.BecomeHost: become_host}
