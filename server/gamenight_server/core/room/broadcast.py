"""Telling the people in a room, in the right order: a `room` always comes ahead of a `state`."""

from collections.abc import Callable

from gamenight_protocol import messages
from gamenight_protocol.codec import encode
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world.sessions import Letter, Player
from gamenight_server.core.world.world import World


class Broadcast:
    """However much changes in a room at once, it is described once.

    The first change puts an empty letter in everyone's queue. That is filled in as late as can be:
    before a message that depends on it, or else before the queues are delivered.
    """

    __slots__ = ("_clock", "_outbox", "_placeholder", "_seating")

    def __init__(self, world: World, seating: Seating) -> None:
        self._outbox = world.outbox
        self._clock = world.clock
        self._seating = seating
        self._placeholder: tuple[bytearray, Callable[[], messages.Room]] | None = None

    def room(self, describe: Callable[[], messages.Room], newcomer: Player | None = None) -> None:
        """The room has changed. A newcomer was not there for the changes so far."""
        if self._placeholder is None:
            self._placeholder = (letter := bytearray(), describe)
            self._to_everyone(letter)
            self._outbox.before_delivery(self._fill_in)
        elif newcomer:
            self._outbox.send_once(newcomer.session, self._placeholder[0])

    def match(self, turns: Turns) -> None:
        if self._placeholder:
            self._fill_in()
        seating, match, now = self._seating, turns.match, self._clock()
        seconds_left, racing = turns.seconds_left(None, now), len(match.to_act) > 1
        for player, member in seating.clients.items():
            if session := player.session:
                own = turns.seconds_left(member.seat, now) if racing else seconds_left
                self._outbox.send(session, match.state_for(member.seat, own, session.scenes))
        if seating.spectators:
            self._match_to_spectators(turns, seconds_left)

    def _match_to_spectators(self, turns: Turns, seconds_left: float | None) -> None:
        match, public = turns.match, dict[bool, bytes]()
        for player, member in self._seating.spectators.items():
            if member.seat is not None:  # played in this match, and then lost their seat
                self.match_to(player, turns)
            elif session := player.session:
                if session.scenes not in public:
                    public[session.scenes] = match.state_for(None, seconds_left, session.scenes)
                self._outbox.send(session, public[session.scenes])

    def match_to(self, player: Player, turns: Turns) -> None:
        self._fill_in()
        if session := player.session:
            seat = self._seating.member(player).seat
            seconds_left = turns.seconds_left(seat, self._clock())
            self._outbox.send(session, turns.match.state_for(seat, seconds_left, session.scenes))

    def goodbye(self, player: Player, left: messages.Left) -> None:
        """Call this while the player is still in the room, as they must last see it."""
        self._fill_in()
        self._outbox.send(player.session, encode(left))

    def chat(self, line: messages.Chat) -> None:
        self._to_everyone(encode(line))

    def _to_everyone(self, letter: Letter) -> None:
        for player in self._seating.everyone():
            self._outbox.send(player.session, letter)

    def _fill_in(self) -> None:
        if self._placeholder:
            (letter, describe), self._placeholder = self._placeholder, None
            letter += encode(describe())
