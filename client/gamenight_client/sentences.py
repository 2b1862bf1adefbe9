"""Rooms, the lobby and the standings in words. Every string is plain text, never markup."""

import math

from gamenight_protocol.messages import (
    GameInfo,
    Left,
    ReclaimCode,
    Room,
    RoomSummary,
    SeatInfo,
    Standings,
)
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed

MORE_STANDINGS = "There are more. `gamenight standings` lists everyone."

LOST = "lost"
"""The reason for leaving a room that a reconnection did not lead back to."""

CLEARED = "cleared"
"""The reason for leaving a tournament's table that has closed, as each does."""

_LEAVINGS = {
    CLEARED: "The table is cleared.",
    "left": "You left room {}.",
    "removed": "You were removed from room {}.",
    "closed": "Room {} has closed.",
    LOST: "You are no longer in room {}.",
}


def seat_of(room: Room, name: str) -> SeatInfo | None:
    """This client's place in the next match. A house bot may have the same name."""
    return next((seat for seat in room.seats if seat.name == name and seat.level is None), None)


def place_in_queue(room: Room, name: str) -> int | None:
    """From 1."""
    return next((n for n, each in enumerate(room.queue, start=1) if each.name == name), None)


def queueing(room: Room, name: str) -> str:
    """Where this client stands in the queue. Empty if it is not in it."""
    if (place := place_in_queue(room, name)) is None:
        return ""
    if place == 1:
        return "You are first in the queue for a seat."
    return f"You are in the queue for a seat, behind {counted(place - 1, 'other')}."


def audience(room: Room) -> int:
    """How many only watch."""
    return room.spectators - len(room.queue)


def was_reset(before: Room, after: Room) -> bool:
    """Whether the owner has changed the game or its settings: a new deal with no match played."""
    redealt = before.commitment != after.commitment and after.round <= before.round
    return redealt or before.game != after.game


def describe_game(room: Room, titles: dict[str, str]) -> str:
    """As in "2048 (size=5), 60 seconds a turn"."""
    variant = f" ({room.variant})" if room.variant else ""
    timer = f"{room.turn_seconds:g} seconds a turn" if room.turn_seconds else "no turn timer"
    return printable(f"{titles.get(room.game, room.game)}{variant}, {timer}")


def describe_pause(room: Room) -> str:
    """A player's or an organiser's. The host announces their own."""
    if room.paused_by is None:
        return ""
    minutes = math.ceil((room.pause_seconds_left or 0) / 60)
    limit = f", for up to {counted(minutes, 'minute')}" if minutes else ""
    return f"{printable(room.paused_by)} has paused the timers and house bots{limit}."


def how_to_use(given: ReclaimCode, join_line: str) -> list[str]:
    minutes = counted(given.seconds_left // 60, "minute")
    return [
        f"To go on as {printable(given.name)} on another device, run this there:",
        f"{join_line} --code {printable(given.code)}",
        f"The code works once, within {minutes}, and signs you out here.",
    ]


def seat_range(game: GameInfo) -> str:
    if game.min_seats == game.max_seats:
        return counted(game.min_seats, "player")
    return f"{game.min_seats} to {game.max_seats} players"


def describe_bot(room: Room, seat: SeatInfo) -> str:
    return f"{'random' if room.random_bots else seat.level} bot"


def describe_seat(room: Room, seat: SeatInfo) -> str:
    """As in "Ann (owner, ready)" or "Moe (hard bot)"."""
    if seat.level:
        return f"{printable(seat.name)} ({describe_bot(room, seat)})"
    notes = {
        "owner": seat.name == room.owner and not room.tournament,
        "program": seat.bot,
        "away": not seat.connected,
        "ready" if seat.ready else "not ready": room.phase == "waiting",
    }
    said = ", ".join(note for note, holds in notes.items() if holds)
    return printable(seat.name) + (f" ({said})" if said else "")


def waiting_for(room: Room) -> str:
    """What stands between this room and its next match, in a sentence."""
    if room.phase == "playing":
        return "A match is under way."
    if (missing := room.min_seats - len(room.seats)) > 0:
        return f"Waiting for {counted(missing, 'more player')}."
    late = [printable(seat.name) for seat in room.seats if not seat.ready and not seat.level]
    if late:
        return f"Waiting for {listed(late)} to be ready."
    if room.gathering_seconds_left is not None:
        return "Starting in a few seconds, with whoever else picks this game."
    return "Everyone is ready."


def countdown(room: Room, seconds_left: float) -> str:
    seconds = counted(math.ceil(seconds_left), "second")
    fate = "loses their seat" if room.queue else "becomes a spectator"
    return f"Whoever is not ready in {seconds} {'forfeits' if room.tournament else fate}."


def tally(room: Room) -> str:
    """As in "Wins after 3 matches: Ann 2, Bob 1." Empty before the first result."""
    if not room.round:
        return ""
    ranked = sorted([*room.seats, *room.queue], key=lambda seat: -seat.wins)
    wins = ", ".join(f"{printable(seat.name)} {seat.wins}" for seat in ranked)
    return f"Wins after {counted(room.round, 'match', 'matches')}: {wins}."


def room_changes(before: Room, after: Room) -> list[str]:
    """Who came, went, dropped out, got ready or paused, in sentences."""
    earlier = {(seat.name, seat.level): seat for seat in before.seats}
    now = {(seat.name, seat.level): seat for seat in after.seats}
    waited, waiting = ([each.name for each in room.queue] for room in (before, after))
    gone = [name for name, level in earlier if (name, level) not in now and name not in waiting]
    lines = [f"{printable(name)} is no longer seated." for name in gone]
    gave_up = [name for name in waited if name not in waiting and (name, None) not in now]
    lines += [f"{printable(name)} leaves the queue." for name in gave_up]
    if joined := [printable(name) for name in waiting if name not in waited]:
        lines.append(f"{listed(joined)} {'join' if len(joined) > 1 else 'joins'} the queue.")
    for key, seat in now.items():
        name, was = printable(seat.name), earlier.get(key)
        if was is None:
            lines.append(f"{describe_seat(after, seat) if seat.level else name} sits down.")
        elif seat.connected != was.connected:
            lines.append(f"{name} is back." if seat.connected else f"{name} has lost connection.")
        if seat.ready and not seat.level and not (was and was.ready) and after.phase == "waiting":
            lines.append(f"{name} is ready.")
    if after.owner != before.owner and not after.tournament:
        lines.append(f"{printable(after.owner)} now owns the room.")
    if after.paused_by not in (None, before.paused_by):
        lines.append(describe_pause(after))
    elif before.paused_by is not None and not after.paused:
        lines.append("The pause is over.")
    return lines


def leaving(left: Left) -> str:
    return _LEAVINGS.get(left.reason, "You are out of room {}.").format(printable(left.room))


def describe_listing(room: RoomSummary, titles: dict[str, str]) -> str:
    """A room's line in the lobby."""
    title = titles.get(room.game, room.game)
    game = f"{title} ({room.variant})" if room.variant else title
    free = counted(room.free_seats, "free seat") if room.free_seats else "full"
    if room.bots and not room.free_seats:
        free = "a bot's seat can be taken"
    if room.queue:
        free = f"{room.queue} in the queue"
    phase = "paused" if room.paused else room.phase
    return printable(f"{room.room}: {game}, {phase}, {free}. {listed(room.players)}.")


def describe_standings(standings: Standings, titles: dict[str, str]) -> list[str]:
    lines = [
        f"{titles.get(each.game, each.game)}: {each.name} has {counted(each.wins, 'win')}, "
        f"{counted(each.draws, 'draw')} and {counted(each.losses, 'loss', 'losses')}."
        for each in standings.standings
    ]
    lines += [
        f"{titles.get(best.game, best.game)} {best.variant}".strip()
        + f": the best score of {best.name} is {best.score}."
        for best in standings.best_scores
    ]
    if standings.more:
        lines.append(MORE_STANDINGS)
    return [printable(line) for line in lines]
