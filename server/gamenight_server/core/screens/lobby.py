"""The lobby: the games, the rooms, the tournaments, tonight's leaders and who is here."""

from itertools import islice

from gamenight_protocol.commands import Go, Open, Submit
from gamenight_protocol.messages import GameInfo, TournamentSummary
from gamenight_protocol.screens import (
    Field,
    GameCard,
    LobbyScreen,
    Offer,
    RoomRow,
    TournamentRow,
)
from gamenight_protocol.wording import capitalised, counted, listed
from gamenight_server.core.evening import wording
from gamenight_server.core.room.announcer import variant_in_words
from gamenight_server.core.room.descriptions import summary_of
from gamenight_server.core.room.room import Room
from gamenight_server.core.screens import alert
from gamenight_server.core.screens.guest import Guest, made
from gamenight_server.core.screens.host import host_offers
from gamenight_server.core.screens.standings import last_evening, tonight

MOST_ROOMS = 24
MOST_PEOPLE = 100
LEADERS = 8
BUSY_FIELDS = ("rooms", "more_rooms", "tonight", "people", "more_people")
"""In a crowd these change every second, and they are most of the lobby's bytes."""
_CODE = Field("room", "Room code")


def lobby_screen(guest: Guest) -> LobbyScreen:
    lobby, player = guest.lobby, guest.player
    organises = any(d.stored.organiser == player.id for d in guest.evening.tournaments.of(player))
    standing = ("offers", guest.room is None, player.only_looks, player.id if organises else None)
    offers = guest.recent(standing, lambda: _offers(guest))
    rooms = _room_rows(guest)
    people = guest.shared("people", lambda: names_of_people(guest))
    here = len(lobby.roster.people)
    return LobbyScreen(
        alert=alert.call_to_a_pairing(guest) or alert.host_pause(guest),
        games=_shared_game_cards(guest, offers),
        suggested=guest.shared("suggested", lambda: _suggested(guest, here)),
        suggested_for=f"For the {here} of you" if here > 1 else "To play now",
        rooms=rooms,
        more_rooms=max(lobby.listing.count - len(rooms), 0),
        tournaments=[_tournament_row(guest, each) for each in tournament_summaries(guest)],
        tonight=tonight(guest, LEADERS),
        last_evening=last_evening(guest),
        people=people,
        more_people=here - len(people),
        offers=[*offers, *host_offers(guest)],
    )


def names_of_people(guest: Guest) -> list[str]:
    return [player.name for player in islice(guest.lobby.roster.people, MOST_PEOPLE)]


def tournament_summaries(guest: Guest) -> list[TournamentSummary]:
    return guest.shared("summaries", guest.evening.tournaments.summaries)


def _offers(guest: Guest) -> list[Offer]:
    new_room, new_tournament = Open("form", form="create"), Open("form", form="tournament")
    return made(
        [
            # Whether these two are taken depends on the code, which is not known yet.
            Offer("join", "Join by code", Go(""), "j", field=_CODE),
            Offer("watch", "Watch by code", Go("", watch=True), "w", place="menu", field=_CODE),
            guest.offer("create", "New room", new_room),
            guest.offer("tournament", "Hold a tournament", new_tournament),
            guest.offer("club", "Standings and history", Open("club"), key="s"),
            guest.offer("me", "My page", Open("club", topic="member"), key="m"),
        ]
    )


def _shared_game_cards(guest: Guest, offers: list[Offer]) -> list[GameCard]:
    """Whoever may open a room, or hold a tournament, may do so for every game that is on offer."""
    rights = tuple(offer.name for offer in offers)
    stuck = tuple(guest.world.guards[game].rules.loops for game in guest.world.games)
    key = ("games", guest.room is None, rights, stuck)
    # On a full server, a quick match depends on which rooms have a seat.
    return guest.shared(key, lambda: _game_cards(guest), lasting="create" in rights)


def _game_cards(guest: Guest) -> list[GameCard]:
    games = [game.info for game in guest.world.games.values()]
    return [
        GameCard(game.name, _seats(game), _length(game), _game_offers(guest, game))
        for game in games
    ]


def _seats(game: GameInfo) -> str:
    if game.min_seats == game.max_seats:
        return counted(game.min_seats, "player")
    return f"{game.min_seats} to {game.max_seats} players"


def _length(game: GameInfo) -> str:
    return f"about {counted(game.minutes, 'minute')}" if game.minutes else ""


def _suggested(guest: Guest, people: int) -> list[str]:
    """Those that seat everyone, and need at most one house bot or have bots fit to stand in."""
    return [
        spec.name
        for spec in (game.rules.spec for game in guest.world.games.values())
        if people <= spec.max_seats and (spec.stand_ins or spec.min_seats <= max(people, 2))
    ]


def _game_offers(guest: Guest, game: GameInfo) -> list[Offer]:
    values = {"game": game.name}
    company = {0: "Play solo", 1: "Play a bot"}.get(game.house_bots, "Play bots")
    alone, together = Submit("alone", values), Submit("quick_match", values)
    options = Open("form", form="create", values=values)
    contest = Open("form", form="tournament", values=values)
    offers = [
        guest.offer("alone", company, alone, key="b", place="main", then_ready=True),
        guest.offer("play", "Quick match", together, key="enter", then_ready=True),
        guest.offer("create", "Rules and options", options, key="n", place="menu"),
        guest.offer("tournament", "Hold a tournament", contest, key="t", place="menu"),
    ]
    return made(offers)


def room_row(guest: Guest, room: Room, offers: list[Offer]) -> RoomRow:
    summary = summary_of(room)
    open_seats = summary.free_seats + summary.bots
    if summary.tournament is not None:
        vacancy = "in a tournament"
    elif summary.queue:
        vacancy = f"{summary.queue} in the queue"
    elif summary.free_seats:
        vacancy = counted(summary.free_seats, "free seat")
    else:
        vacancy = "a bot's seat is free" if summary.bots else "full"
    doing = "paused" if summary.paused else summary.phase
    brief = f"{open_seats} free" if open_seats else "full"
    return RoomRow(
        room.code,
        summary.game,
        guest.world.title_of(summary.game),
        variant_in_words(summary.variant),
        summary.players,
        f"{capitalised(doing)}, {vacancy}",
        brief if doing == "waiting" else doing,
        offers,
    )


def _room_rows(guest: Guest) -> list[RoomRow]:
    """Guests who are in no room get the same rows, except for a room that bars someone."""

    def rows() -> list[RoomRow]:
        return [_room_with_offers(guest, room) for room in guest.lobby.listing.rooms(MOST_ROOMS)]

    def own(row: RoomRow) -> RoomRow:
        room = guest.lobby.rooms.get(row.room)
        return _room_with_offers(guest, room) if room and room.seating.barred else row

    if guest.room:
        return rows()
    return [own(row) for row in guest.recent(("rooms", guest.player.only_looks), rows)]


def _room_with_offers(guest: Guest, room: Room) -> RoomRow:
    code, label = room.code, "Join" if room.seating.has_space else "Queue"
    join = guest.offer("join", label, Go(code), key="enter", subject=code, place="main")
    watch = guest.offer("watch", "Watch", Go(code, watch=True), key="w", subject=code)
    return room_row(guest, room, made([watch] if room.settings.tournament else [join, watch]))


def _tournament_row(guest: Guest, summary: TournamentSummary) -> TournamentRow:
    id, phase = summary.tournament, summary.phase
    if phase == "entering":
        status = f"Open to enter, {counted(summary.entrants, 'entrant')}"
    elif phase == "playing":
        status = wording.round_name(summary.format, summary.round, summary.planned_rounds)
    else:
        status = f"Won by {listed(summary.winners)}" if summary.winners else "Over, with no winner"
    director = None if phase == "finished" else guest.evening.tournaments.open[id]
    entrant = director.tournament.entrant(guest.player.id) if director else None
    opening = Offer("open", "Open", Open("tournament", id), "enter", str(id))
    return TournamentRow(
        id,
        summary.game,
        wording.title(guest.world.title_of(summary.game), summary.format),
        summary.organiser,
        phase,
        capitalised(status),
        competing=bool(director and entrant and not director.tournament.is_out(entrant)),
        organising=bool(director and director.stored.organiser == guest.player.id),
        offers=[opening],
    )
