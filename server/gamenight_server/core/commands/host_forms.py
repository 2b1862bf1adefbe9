"""The forms of a host who is at a guest's screen. Each ends in one of the host's orders."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Literal

from gamenight_protocol import commands
from gamenight_protocol.screens import Confirmation
from gamenight_protocol.text import name_key
from gamenight_server.core.commands.everyone import send_everyone
from gamenight_server.core.commands.fields import Fields
from gamenight_server.core.commands.form_parts import Form, settings_for_everyone
from gamenight_server.core.commands.sender import Sender
from gamenight_server.core.commands.steering import answer_to, check_is_host, steer
from gamenight_server.core.world import limits
from gamenight_server.core.world.namesakes import distinct_names
from gamenight_server.core.world.sessions import Player

_BAN = "They lose their seat and any match, and stay out until you lift the ban."


def _everyone(sender: Sender, fields: Fields) -> Form:
    check_is_host(sender)
    settings = settings_for_everyone(sender.world, fields)

    def send() -> None:
        sender.spend(limits.ORDERS)
        send_everyone(sender.evening, settings, answer_to(sender))

    title = f"Everyone to {sender.world.title_of(settings.game)}"
    return Form(title, "Seat everyone", settings.game, fields.shown, send)


def _mute(sender: Sender, fields: Fields) -> Form:
    check_is_host(sender)
    names = _names(each for each in _others(sender) if not each.muted)
    help = "They can play on, but not chat or type answers."
    return _about_a_guest(sender, fields, "mute", "Mute", names, help)


def _unmute(sender: Sender, fields: Fields) -> Form:
    check_is_host(sender)
    names = _names(sender.lobby.roster.muted())
    return _about_a_guest(sender, fields, "unmute", "Unmute", names, "They can chat again.")


def _ban(sender: Sender, fields: Fields) -> Form:
    check_is_host(sender)
    roster = sender.lobby.roster
    lately = filter(None, map(roster.recall, roster.bans.last_to_arrive(limits.MAX_LISTED)))
    guests = chain(_others(sender), lately)
    names = _names(each for each in guests if each not in roster.hosts and each not in roster.bans)
    return _about_a_guest(sender, fields, "ban", "Ban", names, _BAN)


def _unban(sender: Sender, fields: Fields) -> Form:
    check_is_host(sender)
    names = sender.lobby.roster.bans.names().values()
    return _about_a_guest(sender, fields, "unban", "Let back", names, "Their ban is lifted.")


def _others(sender: Sender) -> Iterable[Player]:
    """Programs too, since anyone can claim to be one."""
    roster = sender.lobby.roster
    everyone = sorted(roster, key=lambda player: player.bot)[: limits.MAX_GUESTS_TO_PICK]
    return (player for player in everyone if player is not sender.player)


def _names(players: Iterable[Player]) -> Iterable[str]:
    return distinct_names((player.id, player.name) for player in players).values()


def _about_a_guest(
    sender: Sender,
    fields: Fields,
    order: Literal["mute", "unmute", "ban", "unban"],
    verb: str,
    names: Iterable[str],
    help: str,
) -> Form:
    """Nobody is picked at first, so that a double tap cannot hit whoever heads the list."""
    name = fields.guest(sorted(names, key=name_key), help)
    title = f"{verb} a guest"
    if not name:
        session = sender.session
        stay_open = partial(session.show, session.viewing.opened if session.viewing else None)
        return Form(title, "Pick a name first", "", fields.shown, stay_open)
    question = Confirmation(f"Ban {name}?", help) if order == "ban" else None
    step = steer(sender, commands.Steer(order, name))
    return Form(title, f"{verb} {name}", "", fields.shown, step, question)


FORMS: dict[commands.FormName, Callable[[Sender, Fields], Form]] = {
    "everyone": _everyone,
    "mute": _mute,
    "unmute": _unmute,
    "ban": _ban,
    "unban": _unban,
}
