"""What a room's people are told, in words: news of each other, and what happens to themselves."""

from math import ceil, inf

from gamenight_protocol.terms import LeavingReason, Seat
from gamenight_protocol.wording import counted
from gamenight_server.core.room.queue import Reseating
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.notices import Notices
from gamenight_server.core.world.sessions import Player
from gamenight_server.games.rules import AnyRules, defines

_GOODBYES: dict[LeavingReason, str] = {
    "removed": "You were removed from room {}.",
    "closed": "Room {} has closed.",
}


class Announcer:
    __slots__ = ("_code", "_notices", "_seating")

    def __init__(self, notices: Notices, code: str, seating: Seating) -> None:
        self._notices, self._code, self._seating = notices, code, seating

    def report(self, text: str) -> None:
        self._notices.report(self._seating.everyone(), text)

    def report_to_others(self, player: Player | None, text: str) -> None:
        """In a crowd, everyone's comings and goings would bury all else."""
        if self._seating.crowded:
            return
        others = (each for each in self._seating.everyone() if each is not player)
        self._notices.report(others, text)

    def left(self, member: Member, reason: LeavingReason, *, at_table: bool) -> None:
        """Call this while they are still in the room. A tournament speaks for its own tables."""
        player, seating = member.player, self._seating
        if reason != "closed" and (player is None or seating.plays(player)):
            deed = "leaves" if reason == "left" else "is removed"
            self.report_to_others(player, f"{member.name} {deed}.")
        if player is None or player.kicked:  # The closing of their connection gives the reason.
            return
        if reason in _GOODBYES and not (at_table and reason == "closed"):
            self._notices.tell(player, _GOODBYES[reason].format(self._code))

    def reseated(self, moves: Reseating, why: str = "") -> None:
        """`why` tells those who have lost their seats the reason."""
        for player in moves.queued:
            self.report_to_others(player, f"{player.name} joins the queue.")
            self._notices.tell(player, f"{why} You are in the queue for a seat.")
        for player in moves.seated:
            self.report_to_others(player, f"{player.name} sits down.")
            self._notices.tell(player, "You have a seat for the next match.", urgent=True)

    def unseated(self, player: Player, *, at_table: bool) -> None:
        self.report_to_others(player, f"{player.name} was not ready in time.")
        if player in self._seating.queue:
            self._notices.tell(player, "You were away, so the others went on without you.")
        elif not at_table:
            self._notices.tell(player, "You were not ready in time, so you are now watching.")

    def presence(self, player: Player) -> None:
        """A page that is hidden and shown again is not worth a line. The seats show it."""
        deed = "is back" if player.session else "has lost connection"
        self.report_to_others(player, f"{player.name} {deed}.")

    def call_the_unready(self) -> None:
        for player, member in self._seating.clients.items():
            if not member.ready:
                self._notices.call(player, "The others are waiting for you to get ready.")

    def timed_out(self, seat: Seat, title: str, rules: AnyRules, *, withdrawn: bool) -> None:
        if not withdrawn:
            outcome = "so a move was made for you"
        elif rules.timeout_words and not defines(rules, "move_on_timeout"):
            outcome = f"so {rules.timeout_words}"
        else:
            outcome = f"and were withdrawn from {title}"
        for player, member in self._seating.clients.items():
            if member.seat == seat:
                self._notices.tell(player, f"You ran out of time, {outcome}.")
                if not withdrawn:
                    self.report_to_others(player, f"{player.name} ran out of time, and stays in.")

    def new_owner(self, owner: Player) -> None:
        self.report_to_others(owner, f"{owner.name} now owns the room.")
        self._notices.tell(owner, "You now own the room.")

    def new_game(self, owner: Player, description: str) -> None:
        text = f"The game is now {description}."
        self._notices.report([owner], text)
        for player in self._seating.everyone():
            if player is not owner:
                self._notices.tell(player, text, urgent=player in self._seating.clients)

    def paused(self, name: str, seconds: float) -> None:
        limit = f", for up to {counted(ceil(seconds / 60), 'minute')}" if seconds < inf else ""
        self.report(f"{name} has paused the timers and house bots{limit}.")


def variant_in_words(variant: str) -> str:
    """Of `size=5 move_limit=9` that is "size 5, move limit 9"."""
    return variant.replace(" ", ", ").replace("=", " ").replace("_", " ")


def timer_in_words(turn_seconds: float) -> str:
    return f"{turn_seconds:g} seconds a turn" if turn_seconds else "no turn timer"


def game_in_words(title: str, variant: str, settings: RoomSettings) -> str:
    """As in "2048 (size 5), 60 seconds a turn"."""
    options = f" ({variant_in_words(variant)})" if variant else ""
    return f"{title}{options}, {timer_in_words(settings.turn_seconds)}"
