"""The core's front door: bytes and time go in; at each flush, records and then messages go out."""

import logging

from msgspec import Raw

from gamenight_protocol.codec import BadCommand, Bytes, decode_command, encode
from gamenight_protocol.commands import Act, Admin, AnyCommand, Hello, Open
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Error, Ok
from gamenight_server.core.commands.admin import handle_order
from gamenight_server.core.commands.dispatch import check
from gamenight_server.core.commands.everyone import seat_latecomer
from gamenight_server.core.commands.guesses import Guesses
from gamenight_server.core.commands.hello import greet
from gamenight_server.core.commands.sender import Sender
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.room import arrivals
from gamenight_server.core.room.room import NOT_PLAYING
from gamenight_server.core.screens.viewers import Viewers
from gamenight_server.core.world.sessions import Peer, Session
from gamenight_server.core.world.world import World

log = logging.getLogger("gamenight")


class Hub:
    """A whole server but for its I/O. It starts as the journal left off."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.evening = Evening(world)
        self.lobby = self.evening.lobby
        self.connections = 0
        self._viewers = Viewers(self.evening)
        self.guesses = Guesses()
        self._started_at = world.clock()
        self._games = Raw(encode([game.info for game in world.games.values()]))

    def connect(self, peer: Peer) -> Session:
        self.connections += 1
        session = Session(peer)
        self.guesses.meet(session, self.world.clock())
        return session

    def disconnect(self, session: Session) -> None:
        self.connections -= 1
        self.lobby.listing.unfollow(session)
        self.evening.forget(session)
        self._viewers.forget(session)
        if session.player:
            self.lobby.sign_out(session.player)

    def receive(self, session: Session, data: Bytes) -> None:
        if session.dismissed:
            return
        id = None
        try:
            command = decode_command(data)
            id = command.id
            if (
                type(command) is Act and session.player
            ):  # Nearly all are, so they go straight there.
                if (room := self.lobby.room_of.get(session.player)) is None:
                    raise Refused(*NOT_PLAYING)
                room.play(session.player, command)
            else:
                self._dispatch(session, command)
        except BadCommand as refusal:
            self.refuse(session, refusal, refusal.id)
        except Refused as refusal:
            self.guesses.note(session, refusal, self.world.clock())
            self.refuse(session, refusal, id)
        except Exception:
            log.exception("A command failed.")
            problem = "The server failed at that. The host's log has the details."
            self.refuse(session, Refused(ErrorCode.INTERNAL, problem), id)
        else:
            if id is not None:
                self.world.outbox.send(session, encode(Ok(id)))

    def refuse(self, session: Session, refusal: Refused, id: int | None = None) -> None:
        self.world.counters.errors[refusal.code] += 1
        self.world.outbox.send(session, encode(Error(refusal.code, refusal.message, id)))

    def tick(self) -> None:
        self.world.timers.fire(self.world.clock())

    def restart_clocks(self) -> None:
        """The host's computer has been asleep, which is no player's fault."""
        for room in list(self.lobby.rooms.values()):
            room.restart_clocks()
        self.evening.restart_clocks()

    def flush(self) -> None:
        """Commit all that has happened, unless the disk is still busy with the last commit.

        If the journal raises, discard this hub: it is ahead.
        """
        if self.world.journal.confirmed:
            self.deliver()
            self.evening.catch_up()
            self._viewers.send_changes()
            self.lobby.save_changes()
            self.world.journal.commit()
            self.world.outbox.seal()
            self.deliver()  # at once, if there was nothing to commit

    def deliver(self) -> None:
        """Send what was said before the last commit, if the disk has confirmed it."""
        if self.world.journal.confirmed:
            self.world.outbox.deliver()

    def _dispatch(self, session: Session, command: AnyCommand) -> None:
        if type(command) is Hello:  # `isinstance` is several times slower with a `Struct`
            self._welcome(session, command)
        elif type(command) is Admin:
            uptime_seconds = self.world.clock() - self._started_at
            handle_order(self.evening, session, command, uptime_seconds, self.connections)
        elif session.player:
            self.world.notices.redraw(session)
            check(Sender(self.evening, session, session.player), command)()
            if type(command) is Open:
                self._viewers.prepare(session)
        else:
            raise Refused(ErrorCode.HELLO_FIRST, "Send `hello` before anything else.")

    def _welcome(self, session: Session, hello: Hello) -> None:
        player = greet(self.lobby, session, hello, self._games)
        if hello.screens:
            self._viewers.add(Sender(self.evening, session, player), hello.screens)
        if room := self.lobby.room_of.get(player):
            arrivals.welcome_back(room, player)
        self.evening.welcome_back(player)
        if hello.screens and hello.screens.seen:
            seat_latecomer(self.evening, player)
