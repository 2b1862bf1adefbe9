"""Rooms, the lobby and the standings in words. Every string is plain text, never markup."""

import math

from gamenight_protocol.messages import GameInfo, Left, Room, RoomSummary, SeatInfo, Standings
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed

LOST = "lost"
"""The reason for leaving a room that a reconnection did not lead back to."""

_LEAVINGS = {
    "left": "You left room {}.",
    "removed": "You were removed from room {}.",
    "closed": "Room {} has closed.",
    LOST: "You are no longer in room {}.",
}


def seat_of(room: Room, name: str) -> SeatInfo | None:
    """This client's place in the next match. A house bot may have the same name."""
    return next((seat for seat in room.seats if seat.name == name and seat.level is None), None)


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
        "owner": seat.name == room.owner,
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
    return f"Waiting for {listed(late)} to be ready." if late else "Everyone is ready."


def countdown(seconds_left: float) -> str:
    seconds = counted(math.ceil(seconds_left), "second")
    return f"Whoever is not ready in {seconds} becomes a spectator."


def tally(room: Room) -> str:
    """As in "Wins after 3 matches: Ann 2, Bob 1." Empty before the first result."""
    if not room.round:
        return ""
    ranked = sorted(room.seats, key=lambda seat: -seat.wins)
    wins = ", ".join(f"{printable(seat.name)} {seat.wins}" for seat in ranked)
    return f"Wins after {counted(room.round, 'match', 'matches')}: {wins}."


def room_changes(before: Room, after: Room) -> list[str]:
    """Who came, went, dropped out or got ready, in sentences."""
    earlier = {(seat.name, seat.level): seat for seat in before.seats}
    now = {(seat.name, seat.level): seat for seat in after.seats}
    lines = [f"{printable(key[0])} is no longer seated." for key in earlier if key not in now]
    for key, seat in now.items():
        name, was = printable(seat.name), earlier.get(key)
        if was is None:
            lines.append(f"{describe_seat(after, seat) if seat.level else name} sits down.")
        elif seat.connected != was.connected:
            lines.append(f"{name} is back." if seat.connected else f"{name} has lost connection.")
        if seat.ready and not seat.level and not (was and was.ready) and after.phase == "waiting":
            lines.append(f"{name} is ready.")
    if after.owner != before.owner:
        lines.append(f"{printable(after.owner)} now owns the room.")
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
    return printable(f"{room.room}: {game}, {room.phase}, {free}. {listed(room.players)}.")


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
    return [printable(line) for line in lines]
