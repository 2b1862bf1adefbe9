"""Deciding which player a `hello` is from, and what they are called."""

import hmac
from ipaddress import ip_address
from typing import Final, NamedTuple

from gamenight_protocol.commands import Hello
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.recognition import hash_token
from gamenight_protocol.text import clean_name, name_key
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS, bare_code
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.core.world.lookalikes import passes_for_host
from gamenight_server.core.world.namesakes import with_number
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

TOKEN_BYTES: Final = 20
BANNED: Final = "The host has banned you."


class Identity(NamedTuple):
    player: Player
    token: str
    name: str
    note: str | None = None
    """This says why the name is not the one that was asked for."""


def identify(world: World, roster: Roster, hello: Hello, address: str) -> Identity:
    """Raises `Refused`, which may leave a claim for the host to admit."""
    identity = _identify(world, roster, hello, address)
    _check_bans(roster, hello, identity, address)
    return identity


def _identify(world: World, roster: Roster, hello: Hello, address: str) -> Identity:
    if hello.token is not None and hello.code is not None:
        raise Refused(ErrorCode.BAD_MESSAGE, "Say hello with a token or a code, not both.")
    holder = None if hello.token is None else roster.with_token(hello.token)
    if holder and holder in roster.bans:
        roster.bans.note_attempt(holder, address)
        raise Refused(ErrorCode.NOT_ALLOWED, BANNED)
    if hello.visit:
        _check_lock(roster, holder)
        return _newcomer(world, roster, hello, world.random_bytes(TOKEN_BYTES).hex())
    if holder and hello.token:
        _check_lock(roster, holder)
        return _named(roster, hello, holder, hello.token)
    token = _new_token(world, roster, hello)
    # The new token is in use already if this very hello came before, and its welcome was lost.
    known = roster.with_token(token) or _proven(roster, hello, address)
    _check_lock(roster, known)
    if known is None:
        return _newcomer(world, roster, hello, token)
    _check_not_in_use(roster, known.name, known, "Try again once they have quit.")
    return Identity(known, token, known.name)


def _new_token(world: World, roster: Roster, hello: Hello) -> str:
    """With a `secret`, the same hello always leads to the same token."""
    if hello.secret is None:
        return world.random_bytes(TOKEN_BYTES).hex()
    asked = f"name {name_key(hello.name)}" if hello.code is None else bare_code(hello.code)
    digest = hmac.digest(hello.secret.encode(), f"{roster.server_id} {asked}".encode(), "sha256")
    return digest[:TOKEN_BYTES].hex()


def _proven(roster: Roster, hello: Hello, address: str) -> Player | None:
    """Return the player whom a code or the host vouches for, or None for a newcomer."""
    if hello.code is not None:
        if player := roster.recall(roster.codes.owner(hello.code) or 0):
            return player
        problem = f"That code is wrong, used, or more than {CODE_SECONDS // 60} minutes old."
        advice = "Get another from your old device, or from the host."
        raise Refused(ErrorCode.BAD_CODE, f"{problem} {advice}")
    if hello.token is not None:
        player = roster.with_retired_token(hello.token)
        if player is None:
            problem = "This server does not know that token. Say hello without one to start afresh."
            raise Refused(ErrorCode.BAD_TOKEN, problem)
        code = ErrorCode.MOVED
        question = f"You have moved to another device, as {player.name}. To come back,"
    else:
        player = roster.owner_of(clean_name(hello.name)) if _is_guest(hello) else None
        if player is None:
            return None
        code = ErrorCode.IS_THAT_YOU
        question = f"There is already a player called {player.name}. If that is you,"
    if any(ban.player == player.id for ban in roster.bans.at(address)):
        raise Refused(ErrorCode.NOT_ALLOWED, BANNED)
    secret = hello.secret
    claim = roster.claims.make(secret, player.id, player.name, address) if secret else None
    if claim and claim.admitted:
        return player
    nod = claim.advice if claim else "ask the host for help"
    raise Refused(code, f"{question} {nod}, or give a code from your other device.")


def _newcomer(world: World, roster: Roster, hello: Hello, token: str) -> Identity:
    name = clean_name(hello.name)
    check_choice(roster, name, None)
    id = world.journal.players.new_id()
    player = Player(id, hash_token(token), name, hello.bot or hello.visit)
    return _beside_any_owner(roster, hello, Identity(player, token, name))


def _named(roster: Roster, hello: Hello, player: Player, token: str) -> Identity:
    """A player keeps the name that they have, whichever rules came after they chose it."""
    if roster.is_seated(player):
        return Identity(player, token, player.name)
    name = clean_name(hello.name)
    if name_key(name) == name_key(player.name):
        _check_not_in_use(roster, name, player)
        return Identity(player, token, name)
    if roster.was_called(player, name):  # their device does not know what the host has done
        _check_not_in_use(roster, player.name, player)
        return Identity(player, token, player.name)
    # A program that was given a number goes on asking for its plain name.
    if with_number(player.id, name) == player.name and roster.owner_of(name):
        return Identity(player, token, player.name)
    check_choice(roster, name, player)
    return _beside_any_owner(roster, hello, Identity(player, token, name))


def _beside_any_owner(roster: Roster, hello: Hello, wanted: Identity) -> Identity:
    """A program cannot be asked who it is, so it gets a number if the name has an owner."""
    owner = roster.owner_of(wanted.name)
    if owner is None:
        return wanted
    problem = f"The name {owner.name} is kept for another player"
    if _is_guest(hello):
        raise Refused(ErrorCode.NAME_TAKEN, f"{problem}. Pick another name.")
    name = with_number(wanted.player.id, wanted.name)
    _check_not_in_use(roster, name, wanted.player)
    note = f"{problem}, so you are {name}. To be that player, give their token or a code."
    return wanted._replace(name=name, note=note)


def check_choice(roster: Roster, name: str, chooser: Player | None) -> None:
    _check_not_in_use(roster, name, chooser)
    if passes_for_host(name):
        raise Refused(ErrorCode.BAD_NAME, "That name would pass for the host. Pick another name.")
    if roster.owner_of(name):
        return
    for other in roster.owners_like(name):
        if chooser is None or other.id != chooser.id:
            problem = f"That name would pass for {other.name}, since their letters look alike."
            raise Refused(ErrorCode.BAD_NAME, f"{problem} Pick another name.")


def _check_not_in_use(
    roster: Roster, name: str, player: Player | None, advice: str = "Pick another name."
) -> None:
    if roster.using(name) not in (None, player):
        raise Refused(ErrorCode.NAME_TAKEN, f"Someone here is called {name}. {advice}")


def _check_lock(roster: Roster, known: Player | None) -> None:
    if roster.locked and (known is None or known.kicked):
        raise Refused(ErrorCode.NOT_ALLOWED, "The host has locked this server to new players.")


def _check_bans(roster: Roster, hello: Hello, identity: Identity, address: str) -> None:
    """Only strangers are stopped at a banned guest's address. Someone who was kicked is one."""
    player, name = identity.player, identity.name
    if player in roster.bans:
        raise Refused(ErrorCode.NOT_ALLOWED, BANNED)
    if not roster.bans.at(address):
        return
    known = roster.with_token(hello.token) if hello.token else None
    known = known or roster.recall(player.id)
    # A new token means that a code or the host has vouched for them.
    if known and (not known.kicked or hash_token(identity.token) != player.token_hash):
        player.only_looks = known.only_looks
        return
    if _is_loopback(address) and (hello.visit or (hello.bot and hello.screens)):
        player.only_looks = True  # The host's own big screen, standings and replays go on working.
        return
    # A program may have no secret. It is then known by its address and the name that it asks for.
    asked = name if player.kicked else clean_name(hello.name)
    secret = hello.secret or f"{address} {name_key(asked)}"
    claim = roster.claims.make(secret, None, asked, address)
    if not (claim and claim.admitted and claim.address == address):
        nod = claim.advice if claim else "ask the host for help"
        problem = f"Someone who had this address is banned. To come in, {nod}."
        raise Refused(ErrorCode.ASK_THE_HOST, problem)
    roster.claims.withdraw(secret)


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _is_guest(hello: Hello) -> bool:
    return hello.screens is not None and not hello.bot
