"""What a guest must know on whichever screen they are."""

from gamenight_protocol import commands
from gamenight_protocol.screens import Banner, Clock, Confirmation
from gamenight_server.core.screens.guest import Guest, made
from gamenight_server.core.world import limits
from gamenight_server.core.world.countdown import seconds_until


def call_to_a_pairing(guest: Guest) -> Banner | None:
    """Of several, the one that costs them something soonest."""
    directors = guest.evening.tournaments.of(guest.player)
    calls = [(d.tables.calls[guest.player], d) for d in directors if guest.player in d.tables.calls]
    if not calls:
        return None
    call, director = min(calls, key=lambda each: (not each[0].busy, each[0].deadline))
    left, whole = (
        seconds_until(call.deadline, guest.world.clock()) or 0,
        limits.BUSY_ENTRANT_SECONDS,
    )
    where = f"{director.announcer.title}. {director.announcer.round_name}."
    if not call.busy:
        clock = Clock(left, whole, f"{call.rival} must finish another match in time, or forfeit.")
        more = guest.offer("wait", "Give more time", commands.GiveTime(director.id), key="plus")
        return Banner("wait", f"Waiting for {call.rival}", where, clock, made([more]))
    clock = Clock(left, whole, "Finish here in time, or you forfeit that pairing.", own=True)
    confirm = leaving_question(guest)
    go = guest.offer("go", "Go to the table", commands.Leave(), place="main", confirm=confirm)
    return Banner("turn", f"You are to play {call.rival}", where, clock, made([go]))


def host_pause(guest: Guest) -> Banner | None:
    paused = guest.world.host_pause.active
    return Banner("paused", "The host has paused all games.") if paused else None


def leaving_question(guest: Guest) -> Confirmation | None:
    """None if leaving costs nothing."""
    if guest.pairing_at_stake:
        return Confirmation("Leave the table?", "That forfeits your pairing in the tournament.")
    if guest.room and guest.room.is_playing(guest.player):
        return Confirmation("Leave the room?", "You give up this match.")
    return None
