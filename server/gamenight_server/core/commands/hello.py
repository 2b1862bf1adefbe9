"""What `hello` does."""

from msgspec import Raw

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Hello
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import REVISION
from gamenight_protocol.messages import Welcome
from gamenight_server.core.commands.guesses import same_secret
from gamenight_server.core.lobby.identifying import identify
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.world.limits import MAX_LISTED
from gamenight_server.core.world.sessions import Player, Session


def greet(lobby: Lobby, session: Session, hello: Hello, encoded_games: Raw) -> Player:
    world = lobby.world
    session.check_may_guess(world.clock())
    if session.player:
        raise Refused(ErrorCode.NOT_ALLOWED, "This connection has already said hello.")
    if world.password and not same_secret(hello.password or "", world.password):
        problem = "That password is wrong." if hello.password else "This server has a password."
        advice = "Ask the host for it, and give it with --password."
        raise Refused(ErrorCode.BAD_PASSWORD, f"{problem} {advice}")
    player, token, name, note = identify(world, lobby.roster, hello, session.peer.address)
    lobby.roster.sign_in(session, player, name, token)
    if hello.secret:
        lobby.roster.claims.withdraw(hello.secret)
    if hello.screens:
        session.viewing, session.raw = hello.screens, hello.screens.receipts
    address_budget = session.peer.budget
    session.peer.bill_to(player.id)
    if hello.visit or not (hello.token or hello.code):  # or each new player would shed all debt
        session.peer.budget.share_debt_of(address_budget, world.clock())
    room, results = lobby.room_of.get(player), world.journal.results
    welcome = Welcome(
        name=player.name,
        token=token,
        revision=REVISION,
        room=room.code if room else None,
        games=encoded_games,  # type: ignore[arg-type]
        best_scores=() if player.bot else results.best_scores_of(player.id, MAX_LISTED),
        addresses=world.addresses,
        paused=world.host_pause.active,
        page=world.page,
        note=note,
        ssh=world.ssh,
    )
    world.outbox.send(session, encode(welcome))
    return player
