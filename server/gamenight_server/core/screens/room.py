"""A room: who is in it, and what the guest may do there."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Literal

from gamenight_protocol import commands
from gamenight_protocol.screens import Confirmation, Field, Offer, Person, RoomScreen
from gamenight_protocol.wording import counted
from gamenight_server.core.room.announcer import timer_in_words, variant_in_words
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.seating import Member
from gamenight_server.core.screens import alert, room_banner
from gamenight_server.core.screens.guest import Guest, made
from gamenight_server.core.screens.host import host_offers

MOST_LISTED = 30
MOST_IN_A_TALLY = 8
MOST_READMISSIONS = 3
_NAME = Field("name", "Their name")
_NUMBER = Field("number", "The answer's number", numeric=True)


def room_screen(guest: Guest, room: Room) -> RoomScreen:
    seating, rounds, player = room.seating, room.rounds, guest.player
    guest.take_refusals()
    offers = made(_seat_offers(guest, room))
    if seating.owner is player:
        offers += made(_owners_offers(guest, room))
    else:
        key = ("not the owner", room, player.only_looks)
        guest.refusals |= guest.shared(key, lambda: _refusals_for_others(guest, room))
    seats = [_person(guest, room, member) for _, member in _listed(guest, seating.seats)]
    queue = [_person(guest, room, each, n) for n, each in _listed(guest, seating.queue.values())]
    left_out = len(seating.seats) + len(seating.queue) - len(seats) - len(queue)
    if left_out and seating.owner is player:  # Whether it is taken depends on the name.
        offers.append(
            Offer("remove", "Remove someone", commands.Remove(""), "", place="menu", field=_NAME)
        )
    banner = room_banner.banner(guest, room)
    return RoomScreen(
        alert=alert.call_to_a_pairing(guest),
        room=room.code,
        game=room.spec.name,
        title=room.spec.title,
        variant=room.variant,
        terms=room_banner.billing(guest, room) or variant_in_words(room.variant),
        timer=timer_in_words(room.settings.turn_seconds),
        tournament=room.settings.tournament,
        role=_role(guest, room),
        match=rounds.latest.match.id if rounds.latest else None,
        running=rounds.running is not None,
        playing=room.is_playing(player),
        consent=_needs_consent(guest, room),
        banner=banner,
        paused=room_banner.paused_by(room),
        note=room_banner.note(guest, room, banner),
        seats=seats,
        more_seats=left_out,
        empty_seats=max(room.settings.min_seats - len(seating.seats), 0),
        queue=queue,
        watching=len(seating.spectators) - len(seating.queue),
        tally=guest.shared(("tally", room), lambda: _tally(room)),
        offers=[*offers, *host_offers(guest)],
        refusals=guest.take_refusals(),
    )


def _listed(guest: Guest, members: Iterable[Member]) -> list[tuple[int, Member]]:
    """The first few and the guest, each with their place in the list."""
    return [
        (place, member)
        for place, member in enumerate(members, 1)
        if place <= MOST_LISTED or member.player is guest.player
    ]


def _role(guest: Guest, room: Room) -> Literal["seated", "queued", "watching"]:
    if guest.player in room.seating.clients:
        return "seated"
    return "queued" if guest.player in room.seating.queue else "watching"


def _needs_consent(guest: Guest, room: Room) -> bool:
    member = room.seating.member(guest.player)
    has_accepted = (
        member.ready or member.seat is not None or room.spec.name in guest.player.accepted
    )
    return room.spec.needs_consent and not has_accepted


def _seat_offers(guest: Guest, room: Room) -> list[Offer | None]:
    offers: list[Offer | None] = []
    if room.seating.member(guest.player).ready and not room.rounds.running:
        guest.refusals["ready"] = "You are ready."
    else:
        ready = commands.Ready(room.rounds.commitment)
        label = _ready_label(guest, room)
        offers.append(guest.offer("ready", label, ready, key="enter", place="main"))
    if not room.seating.plays(guest.player):
        label = "Take a seat" if room.seating.has_space else "Queue for a seat"
        offers.append(guest.offer("join", label, commands.Queue(room.code), key="j", place="main"))
    elif not room.settings.tournament:
        watch = commands.Go(room.code, watch=True)
        offer = partial(guest.offer, "watch", "Just watch", watch, key="w")
        if guest.player in room.seating.queue:
            offers.append(offer())
        else:
            # In some games W is a move, and one too many must not cost a seat.
            question = Confirmation("Just watch?", "You give up your seat, and stay in the room.")
            offers.append(offer(place="menu", confirm=question))
    offers.append(guest.offer("wait", "Give more time", commands.GiveTime(), key="plus"))
    if room.pause.active:
        offers.append(guest.offer("resume", "Resume", commands.Resume(), key="z"))
    else:
        offers.append(guest.offer("pause", "Pause", commands.Pause(), key="z", place="menu"))
        guest.refusals["resume"] = "Play is not paused."
    if tournament := room.settings.tournament:
        opening = commands.Open("tournament", tournament)
        offers.append(guest.offer("tournament", "Tournament", opening, key="t"))
    confirm = alert.leaving_question(guest)
    leave = guest.offer("leave", "Leave", commands.Leave(), key="l", place="menu", confirm=confirm)
    return [*offers, *_giving_up(guest, room), leave]


def _ready_label(guest: Guest, room: Room) -> str:
    if _needs_consent(guest, room):
        return "Accept the rules"
    if (pairing := guest.evening.tournaments.pairing_at(room)) and pairing.decided:
        return "Go on"
    if pairing and pairing.matches:
        return f"Play match {len(pairing.matches) + 1}"
    return "I'm ready" if room.seating.member(guest.player).seat is None else "Play again"


def _giving_up(guest: Guest, room: Room) -> list[Offer | None]:
    if not room.is_playing(guest.player):
        guest.refusals["resign"] = "You are not playing in a match."
        return []
    turns, seat = room.seat_in_match(guest.player)
    offer = partial(guest.offer, command=commands.Resign(turns.match.id), place="menu")
    resign_key, new_key = ("", "r") if turns.commentary.is_puzzle(seat) else ("r", "")
    confirm = Confirmation("Resign?", "You give up this match, and stay in the room.")
    resign = offer("resign", "Resign", key=resign_key, confirm=confirm)
    if len(turns.match.turns) > 1:
        guest.refusals["new"] = "Others are playing too, so you can only resign."
        return [resign]
    confirm = Confirmation("Start again?", "This game ends here.")
    return [offer("new", "Start again", key=new_key, confirm=confirm, then_ready=True), resign]


def _owners_offers(guest: Guest, room: Room) -> list[Offer | None]:
    strike = commands.Strike("")
    offers = [
        guest.offer("change", "Change game", commands.Open("form", form="change"), key="g"),
        guest.offer("bot", "Add a bot", commands.AddBot(), key="b", place="menu"),
        guest.offer("strike", "Strike an answer", strike, key="minus", place="menu", field=_NUMBER),
        *guest.bot_offers(room.spec.name, commands.AddBot, key=""),
    ]
    for _, name in room.seating.barred[-MOST_READMISSIONS:]:
        undo = commands.Readmit(name)
        offers.append(guest.offer("readmit", f"Let {name} back", undo, key="u", subject=name))
    return offers


def _refusals_for_others(guest: Guest, room: Room) -> dict[str, str]:
    """Why only the owner gets those offers. It is the same for all who ask."""
    anyone = replace(guest, refusals={})
    _owners_offers(anyone, room)
    anyone.offer("remove", "Remove", commands.Remove(""))
    return anyone.refusals


def _person(guest: Guest, room: Room, member: Member, place_in_queue: int = 0) -> Person:
    """Everyone sees a person alike, except for that person and the owner."""
    describe = partial(_describe, guest, room, member, place_in_queue)
    is_alike = guest.player is not member.player and guest.player is not room.seating.owner
    return guest.shared(member, describe) if is_alike else describe()


def _describe(guest: Guest, room: Room, member: Member, place_in_queue: int) -> Person:
    player, name = member.player, member.name
    waiting = not (room.rounds.running or place_in_queue)
    away = player is not None and not player.present
    if player is None:
        random = (room.rounds.running or guest.world.games[room.spec.name]).random_bots
        kind = f"{'random' if random else member.level} bot"
    else:
        kind = "program" if player.bot else ""
    is_owner = player is room.seating.owner and not room.settings.tournament
    notes = {
        "you": player is guest.player,
        kind: kind,
        "owner": is_owner,
        "away": away,
        f"number {place_in_queue} in the queue": place_in_queue,
    }
    return Person(
        name,
        ", ".join(note for note, holds in notes.items() if holds),
        "away" if away else kind,
        bot=player is None or player.bot,
        own=player is guest.player,
        away=away,
        ready=(member.ready or player is None) if waiting else None,
        wins=member.wins if room.rounds.finished else None,
        offers=made([_removal(guest, member)]) if guest.player is room.seating.owner else (),
    )


def _removal(guest: Guest, member: Member) -> Offer | None:
    name, confirm = member.name, None
    if member.player:
        confirm = Confirmation(f"Remove {name}?", "They stay out until you let them back.")
    remove = commands.Remove(name)
    return guest.offer("remove", "Remove", remove, key="x", subject=name, confirm=confirm)


def _tally(room: Room) -> str:
    members = [*room.seating.seats, *room.seating.queue.values()]
    if not room.rounds.finished or len(members) < 2:
        return ""
    ranked = sorted(members, key=lambda member: -member.wins)
    if len(ranked) > MOST_IN_A_TALLY:
        ranked = [member for member in ranked[:MOST_IN_A_TALLY] if member.wins]
    wins = ", ".join(f"{member.name} {member.wins}" for member in ranked)
    return wins and f"Wins after {counted(room.rounds.finished, 'match', 'matches')}: {wins}."
