"""One tournament: how it stands, and what the guest may do about it."""

from functools import partial

from msgspec.structs import replace

from gamenight_protocol import commands
from gamenight_protocol.messages import Entrant, Tournament
from gamenight_protocol.screens import (
    Banner,
    Ceremony,
    Column,
    Confirmation,
    Offer,
    Rank,
    Ranking,
    TournamentScreen,
)
from gamenight_protocol.wording import counted, sentences
from gamenight_server.core.club.tables import PODIUM_PLACES
from gamenight_server.core.evening import wording
from gamenight_server.core.room.announcer import timer_in_words, variant_in_words
from gamenight_server.core.screens.guest import Guest, made
from gamenight_server.core.screens.rounds import Rounds
from gamenight_server.core.screens.standings import ceremony

ROWS_PER_PAGE = 32
_WITHDRAWING = Confirmation("Withdraw?", "You forfeit what you have yet to play.")
_CANCELLING = Confirmation("Call it off?", "It ends for everyone, with no winner.")


def tournament_screen(
    guest: Guest, id: int, round: int | None = None, page: int = 1, rows: int = ROWS_PER_PAGE
) -> TournamentScreen:
    whole = guest.shared(("tournament", id), partial(guest.evening.tournaments.whole, id))
    people = (each for each in whole.standings if not each.level)
    own = next((each for each in people if each.name == guest.player.name), None)
    page = min(page, max(len(whole.standings) - 1, 0) // rows + 1)
    span = slice((page - 1) * rows, page * rows)
    rounds = Rounds(guest, whole, round, span)
    guest.take_refusals()
    title = wording.title(guest.world.title_of(whole.game), whole.format)
    offers = [*_own_offers(guest, whole, own), *_organisers_offers(guest, whole)]
    return TournamentScreen(
        tournament=id,
        game=whole.game,
        title=title,
        format=whole.format,
        phase=whole.phase,
        terms=_terms(whole),
        banner=_banner(guest, whole, own, rounds),
        ranking=_ranking(guest, whole, own, span),
        rounds=rounds.shown,
        bracket=rounds.is_bracket,
        ceremony=_ceremony(guest, whole, own, title),
        offers=made(offers) + _turning_offers(whole, rounds, round, page, span),
        refusals=guest.take_refusals(),
    )


def _terms(whole: Tournament) -> list[str]:
    terms = [
        variant_in_words(whole.variant),
        f"best of {whole.best_of}" if whole.best_of > 1 else "",
        counted(whole.planned_rounds, "round") if len(whole.standings) > 1 else "",
        timer_in_words(whole.turn_seconds),
        f"organised by {whole.organiser}",
    ]
    return list(filter(None, terms))


def _banner(guest: Guest, whole: Tournament, own: Entrant | None, rounds: Rounds) -> Banner:
    me = own.name if own else ""
    if whole.phase == "finished":
        placing = wording.placing(own, whole) if own else ""
        detail = sentences(wording.tie_break(whole, me), placing)
        return Banner("win" if me in whole.winners else "over", wording.ending(whole, me), detail)
    if whole.phase == "entering" or not whole.rounds:
        if whole.organiser == guest.player.name:
            advice = "Friends find it in the lobby. Start it once everyone is in."
        else:
            advice = f"Waiting for {whole.organiser} to start it."
        count = f"{counted(len(whole.standings), 'entrant')} so far."
        return Banner("wait", count, sentences("You are in." if own else "", advice))
    prospects = _prospects(whole, own, rounds) if own else ""
    if whole.paused:
        return Banner("paused", f"{wording.stage(whole)}: paused.", prospects)
    left = sum(not pairing.decided for pairing in rounds.current)
    state = f"{counted(left, 'pairing')} to go" if left else "all decided"
    holding = f"The next round waits until {whole.organiser} says so." if whole.held else ""
    return Banner("wait", f"{wording.stage(whole)}: {state}.", sentences(prospects, holding))


def _prospects(whole: Tournament, own: Entrant, rounds: Rounds) -> str:
    pairing = next((each for each in rounds.current if own.name in each.players), None)
    said = wording.pairing_in_words(pairing, own.name) if pairing else ""
    if own.out:
        return sentences(said, "You are out.")
    if pairing and not pairing.decided:
        return said
    if len(whole.rounds) == whole.planned_rounds:
        return sentences(said, "That was your last round.")
    return sentences(said, "You will be seated for the next round.")


def _ranking(guest: Guest, whole: Tournament, own: Entrant | None, span: slice) -> Ranking:
    entrants = [*whole.standings[span]]
    if own and own not in entrants:
        entrants = sorted([*entrants, own], key=lambda entrant: entrant.place)
    note = "" if entrants else "Nobody has entered yet."
    if len(entrants) < len(whole.standings):
        note = f"{len(whole.standings)} entrants in all."
    tie_breaks = wording.TIE_BREAKS[whole.format] if whole.rounds else {}
    columns = [Column(name, short) for name, short in tie_breaks.items()]
    return Ranking([_rank(guest, whole, each, own) for each in entrants], columns, note)


def _rank(guest: Guest, whole: Tournament, entrant: Entrant, own: Entrant | None) -> Rank:
    name, is_bot = entrant.name, entrant.level is not None
    if whole.rounds:
        note = "out" if entrant.out and whole.phase != "finished" else ""
        figures, place = entrant.tie_breaks, entrant.place
        return Rank(name, place, entrant.points, figures, note, entrant is own, is_bot, bool(note))
    offer = None
    # Whoever may not remove one entrant may remove none, and one refusal says so.
    may_ask = whole.organiser == guest.player.name or "remove" not in guest.refusals
    if entrant is not own and may_ask:
        confirm = None if is_bot else Confirmation(f"Remove {name}?", "They can enter again.")
        remove = commands.RemoveEntrant(whole.tournament, name)
        offer = guest.offer("remove", "Remove", remove, key="x", subject=name, confirm=confirm)
    note = f"{entrant.level} bot" if is_bot else ""
    return Rank(name, entrant.seed, 0, (), note, entrant is own, is_bot, offers=made([offer]))


def _ceremony(guest: Guest, whole: Tournament, own: Entrant | None, title: str) -> Ceremony | None:
    if not whole.winners:
        return None
    best = [each for each in whole.standings if each.place <= PODIUM_PLACES]
    rows = [_rank(guest, whole, each, own) for each in best]
    podium = ceremony(title, "the tournament", rows, scored=whole.format != "knockout")
    return replace(podium, note=sentences(wording.tie_break(whole), podium.note))


def _own_offers(guest: Guest, whole: Tournament, own: Entrant | None) -> list[Offer | None]:
    enter, leave = commands.EnterTournament, commands.LeaveTournament
    id = whole.tournament
    if own is None:
        guest.refusals["leave"] = f"You have not entered tournament {id}."
        label = "Enter from the next round" if whole.rounds else "Enter"
        return [guest.offer("enter", label, enter(id), key="e", place="main")]
    if own.out and whole.format == "knockout":
        guest.refusals |= dict.fromkeys(("enter", "leave"), "You are out of this tournament.")
        return []
    if own.out:
        guest.refusals["leave"] = "You have withdrawn already."
        return [guest.offer("enter", "Come back", enter(id), key="e", place="main")]
    guest.refusals["enter"] = "You are in already."
    confirm = None if whole.phase == "entering" else _WITHDRAWING
    return [guest.offer("leave", "Withdraw", leave(id), key="l", confirm=confirm)]


def _organisers_offers(guest: Guest, whole: Tournament) -> list[Offer | None]:
    id = whole.tournament
    if whole.paused:
        pausing = guest.offer("resume", "Resume", commands.Resume(id), key="z")
        guest.refusals["pause"] = "It is paused already."
    else:
        pausing = guest.offer("pause", "Pause", commands.Pause(id), key="z")
        guest.refusals["resume"] = "It is not paused."
    release, cancel = commands.ReleaseRound(id), commands.CancelTournament(id)
    return [
        guest.offer("start", "Start", commands.StartTournament(id), key="s", place="main"),
        *guest.bot_offers(whole.game, partial(commands.AddEntrant, id), key="b"),
        guest.offer("hold", "Hold the next round", commands.HoldRound(id), key="h"),
        guest.offer("release", "Release the next round", release, key="h", place="main"),
        pausing,
        guest.offer("cancel", "Call it off", cancel, key="k", confirm=_CANCELLING),
    ]


def _turning_offers(
    whole: Tournament, rounds: Rounds, round: int | None, page: int, span: slice
) -> list[Offer]:
    """They lead to the rounds and the rows that are left out."""
    turn_to = partial(commands.Open, "tournament", whole.tournament)
    offers = []
    if rounds.first > 1:
        offers.append(Offer("earlier", "Earlier rounds", turn_to(rounds.first - 1, page), "left"))
    if rounds.last < len(whole.rounds):
        later = turn_to(rounds.last + len(rounds.shown), page)
        offers.append(Offer("later", "Later rounds", later, "right"))
    if page > 1:
        offers.append(Offer("back", "Higher places", turn_to(round, page - 1), "p"))
    if span.stop < len(whole.standings):
        offers.append(Offer("more", "Lower places", turn_to(round, page + 1), "n"))
    return offers
