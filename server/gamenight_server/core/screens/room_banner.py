"""How things stand in a room while no turn is being timed: a result, a wait or a pause."""

from msgspec.structs import replace

from gamenight_protocol.screens import Banner, Clock
from gamenight_protocol.wording import counted, listed, sentences
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.wording import doing, pairing_in_words
from gamenight_server.core.room.room import Room
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.world import limits
from gamenight_server.core.world.countdown import seconds_until
from gamenight_server.core.world.journal import StoredPairing

MOST_NAMES_AWAITED = 4


def banner(guest: Guest, room: Room) -> Banner | None:
    if room.rounds.running and not room.pause.active:
        return None
    shown = None if room.rounds.running else _result(guest, room)
    if shown is None and room.pause.active:
        shown = Banner("paused", "Paused", f"{_pauser(room)} has paused the game.")
    return replace(shown or _waiting(guest, room), clock=_clock(guest, room))


def note(guest: Guest, room: Room, shown: Banner | None) -> str:
    seating, player = room.seating, guest.player
    if player in seating.queue:
        ahead = list(seating.queue).index(player)
        behind = f"in the queue for a seat, behind {counted(ahead, 'other')}"
        return f"You are {behind if ahead else 'first in the queue for a seat'}."
    if player not in seating.clients:
        return "You are watching."
    member = seating.clients[player]
    if room.rounds.running:
        return "You watch this match, and play in the next." if member.seat is None else ""
    waiting = _waiting(guest, room).title
    is_news = shown is not None and shown.title != waiting
    return waiting if is_news and (member.ready or not seating.filled) else ""


def paused_by(room: Room) -> str:
    if not room.pause.active:
        return ""
    return f"Paused by {'the host' if room.pause.by_host else room.pause.by}"


def billing(guest: Guest, room: Room) -> str:
    """At a tournament's table: as in "The final, match 2 of 3"."""
    director, pairing = _pairing(guest, room)
    if director is None or pairing is None:
        return ""
    stage, number = director.announcer.round_name, len(pairing.matches) + 1
    if pairing.decided or number == director.stored.best_of == 1:
        return stage
    return f"{stage}, {_match_name(number, director.stored.best_of).lower()}"


def _match_name(number: int, best_of: int) -> str:
    if number <= best_of:
        return f"Match {number} of {best_of}"
    return f"Tie-break {number - best_of} of {limits.MAX_TIE_BREAK_MATCHES}"


def _pairing(guest: Guest, room: Room) -> tuple[Director | None, StoredPairing | None]:
    tournaments = guest.evening.tournaments
    return tournaments.open.get(room.settings.tournament), tournaments.pairing_at(room)


def _pauser(room: Room) -> str:
    return "The host" if room.pause.by_host else str(room.pause.by)


def _result(guest: Guest, room: Room) -> Banner | None:
    """None for someone who has since got a seat, and so has more to do than look at it."""
    latest, member = room.rounds.latest, room.seating.member(guest.player)
    result = latest.commentary.result(member.seat) if latest else None
    # A player's own verdict is left out, or the winner would read "You win! Ann wins."
    how = ""
    if result:
        how = result.title if member.seat is None else result.detail
    director, pairing = _pairing(guest, room)
    if director and pairing and pairing.decided:
        return _end_of_pairing(guest, director, pairing, how)
    if director and pairing:
        return _next_in_pairing(guest, director, pairing, how) if pairing.matches else None
    if member.seat is None and guest.player in room.seating.clients:
        return None
    return result


def _end_of_pairing(guest: Guest, director: Director, pairing: StoredPairing, how: str) -> Banner:
    described, me = director.tournament.describe_pairing(pairing), guest.player.name
    result = pairing_in_words(described, me)
    if described.forfeited or described.ruled:
        how = ""  # The last match did not decide it.
    if me not in described.players:
        return Banner("over", result, how)
    is_knockout, detail = director.stored.format == "knockout", sentences(result, how)
    if described.winner == me:
        goes_on = is_knockout and len(director.tournament.current) > 1
        return Banner("win", "You go through!" if goes_on else "You win!", detail)
    if is_knockout:
        return Banner("over", "You are out", detail)
    is_draw = described.winner is None and not described.forfeited
    return Banner("over", "A draw" if is_draw else "You lose", detail)


def _next_in_pairing(guest: Guest, director: Director, pairing: StoredPairing, how: str) -> Banner:
    entrants, me = director.tournament.entrants, guest.player.name
    described = director.tournament.describe_pairing(pairing)
    (_, winner), played = pairing.matches[-1], len(pairing.matches)
    last = f"Match {played} was level."
    if winner is not None:
        last = f"{doing([entrants[winner].name], 'take', me)} match {played}."
    (leader, most), (_, fewest) = sorted(
        zip(described.players, described.wins, strict=True), key=lambda side: -side[1]
    )
    score = f"{doing([leader], 'lead', me)} {most}-{fewest}." if most > fewest else ""
    title = f"{_match_name(played + 1, director.stored.best_of)} is next"
    detail = sentences(last, how, score)
    return Banner("turn" if _must_get_ready(guest) else "wait", title, detail)


def _must_get_ready(guest: Guest) -> bool:
    member = guest.room.seating.clients.get(guest.player) if guest.room else None
    return member is not None and not member.ready


def _late(room: Room) -> list[str]:
    """Who is not ready. A long list is cut to a count."""
    names = [member.name for member in room.seating.clients.values() if not member.ready]
    return names if len(names) <= MOST_NAMES_AWAITED else [names[0], f"{len(names) - 1} others"]


def _waiting(guest: Guest, room: Room) -> Banner:
    if (missing := room.settings.min_seats - len(room.seating.seats)) > 0:
        return Banner("wait", f"Waiting for {counted(missing, 'more player')}.")
    if _must_get_ready(guest):
        awaited = "The others are waiting for you." if room.seating.held_up else ""
        return Banner("turn", "Ready to play?", sentences("You have a seat.", awaited))
    if late := _late(room):
        return Banner("wait", f"Waiting for {listed(late)} to be ready.")
    gathering = room.deadlines.gathering
    return Banner("wait", "Others may still join." if gathering else "Everyone is ready.")


def _clock(guest: Guest, room: Room) -> Clock | None:
    deadlines, now = room.deadlines, guest.world.clock()
    if (left := seconds_until(deadlines.for_ready, now)) is not None:
        return _ready_clock(guest, room, left)
    if (left := seconds_until(deadlines.for_resuming.deadline, now)) is not None:
        return Clock(left, limits.PAUSE_SECONDS, f"{room.pause.by}'s pause then ends by itself.")
    # A table that lacks players takes them for as long as it waits, so it shows no countdown.
    left = seconds_until(deadlines.for_company.deadline, now)
    if left is not None and room.seating.filled:
        return Clock(left, limits.GATHERING_SECONDS, "Until then, others can land at this table.")
    return None


def _ready_clock(guest: Guest, room: Room, left: float) -> Clock | None:
    _, pairing = _pairing(guest, room)
    if pairing and pairing.decided:
        return None
    unready = [member for member in room.seating.clients.values() if not member.ready]
    if _must_get_ready(guest):
        cost = "forfeit the pairing" if pairing else "lose your seat"
        # While someone is awaited who is away, the deadline has an allowance in it already.
        may_extend = pairing and all(member.present for member in unready)
        spare = room.time.absence.allowance_of(guest.player) if may_extend else 0
        return Clock(left, limits.READY_SECONDS, f"Get ready in time, or you {cost}.", True, spare)
    cost = "forfeit the pairing" if pairing else "make way"
    deed = "ready" if any(member.present for member in unready) else "back"
    text = f"{listed(_late(room))} must be {deed} in time, or {cost}."
    return Clock(left, max(left, limits.READY_SECONDS), text)
