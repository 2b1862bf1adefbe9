"""The host's orders about a member: renaming, merging and forgetting them."""

import re
from collections.abc import Iterator

from gamenight_protocol.errors import CloseCode, ErrorCode, Refused
from gamenight_protocol.limits import MAX_NAME_CHARACTERS
from gamenight_protocol.text import clean_name, excerpt, name_key
from gamenight_protocol.wording import listed, sentences
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.lobby.identifying import check_choice
from gamenight_server.core.world.namesakes import number_in, with_number
from gamenight_server.core.world.sessions import Player

MAX_NAMESAKES_TOLD = 10
MAX_SUBJECT_CHARACTERS = 8 * MAX_NAME_CHARACTERS


def rename(evening: Evening, subject: str) -> str:
    lobby = evening.lobby
    readings = [each for each in _readings(subject) if _bearers(evening, each[0])]
    typed, wanted = _only(readings or list(_readings(subject))[:1], "rename NAME NEW")
    player, name = _member(evening, typed), clean_name(wanted)
    check_choice(lobby.roster, name, player)
    if (owner := lobby.roster.owner_of(name)) and owner.id != player.id:
        problem = f"The name {owner.name} is another member's. If they are one person, merge them."
        raise Refused(ErrorCode.NAME_TAKEN, problem)
    room = lobby.room_of.get(player)
    if room and any(name_key(each.bot_name) == name_key(name) for each in room.seating.seats):
        raise Refused(ErrorCode.NAME_TAKEN, f"A house bot at {player.name}'s table has that name.")
    _check_in_no_tournament(evening, player)
    done = f"{player.name} is now called {name}."
    lobby.roster.rename(player, name)
    lobby.world.notices.tell(player, f"The host has renamed you {name}.")
    if room:
        room.changed()
    evening.scoreboard.books.recount()
    return done


def merge(evening: Evening, subject: str) -> str:
    lobby, journal = evening.lobby, evening.lobby.world.journal
    readings = [each for each in _readings(subject) if all(_bearers(evening, n) for n in each)]
    names = _only(readings or list(_readings(subject))[:1], "merge NAME INTO")
    player, into = (_member(evening, name) for name in names)
    if player.id == into.id:
        raise Refused(ErrorCode.NOT_ALLOWED, f"Both of those are {player.name}. Name two members.")
    if player in lobby.roster.bans:
        raise Refused(ErrorCode.NOT_ALLOWED, f"{player.name} is banned. Lift that first.")
    _check_not_playing(evening, player)
    # Their device comes back by itself as the other, unless that would push the other out.
    code = CloseCode.REPLACED if into.session else CloseCode.RESTARTING
    _see_out(evening, player, code, f"The host has merged you with {into.name}.")
    if player.muted:
        lobby.roster.set_muted(into, True)
    journal.members.merge(player.id, into.id)
    lobby.world.notices.tell(into, f"The host has added {player.name}'s results to yours.")
    evening.scoreboard.books.recount(journal.evenings.games())
    return f"{player.name}'s results and devices are now {into.name}'s."


def forget(evening: Evening, subject: str) -> str:
    """What it says is logged, so that leaves the name out."""
    lobby, player = evening.lobby, _member(evening, subject)
    _check_not_playing(evening, player)
    _see_out(evening, player, CloseCode.REMOVED, "This server has forgotten you.")
    was_banned = player in lobby.roster.bans
    lobby.roster.bans.lift(player.id)
    members = lobby.world.journal.members
    spellings = map(re.escape, [player.name, *members.former_names(player.id)])
    names = re.compile("|".join(spellings), re.IGNORECASE)
    lobby.chat.forget(names)
    lobby.world.notices.forget(player, names)
    for room in lobby.rooms.values():
        room.chat.forget(names)
        if any(id == player.id for id, _ in room.seating.barred):
            room.seating.unbar([player.id])
            room.changed()
        if (turns := room.rounds.latest) and player.id in turns.lineup.people:
            room.rounds.forget_latest()
            room.changed()
    lobby.save_changes()
    label = members.forget(player.id)
    evening.scoreboard.books.recount()
    return sentences(
        f"They are forgotten, and stand in the others' results as {label}.",
        "Their ban is lifted with that." if was_banned else "",
        "Earlier backups and logs still have the name.",
    )


def _readings(subject: str) -> Iterator[tuple[str, str]]:
    """Each way to read two names, which may hold spaces. A line break between them settles it."""
    subject = subject.strip()[:MAX_SUBJECT_CHARACTERS]
    for gap in re.finditer(r"\n" if "\n" in subject else r"\s+(?=[^\s#]|#\D)", subject):
        yield subject[: gap.start()], subject[gap.end() :]


def _only(readings: list[tuple[str, str]], usage: str) -> tuple[str, str]:
    if len(readings) != 1:
        problem = f"Say `gamenight admin {usage}`, with quotes round a name that has a space."
        raise Refused(ErrorCode.BAD_MESSAGE, problem)
    return readings[0]


def _bearers(evening: Evening, name: str) -> list[Player]:
    """Every member of that name, or the one with that number. Programs are no members."""
    roster, journal = evening.lobby.roster, evening.lobby.world.journal
    ids = [each.id for each in journal.players.people_called(name)]
    for id, true_name in journal.members.names([number_in(name) or 0]).items():
        if name_key(with_number(id, true_name)) == name_key(name):
            ids = [id]
    return list(filter(None, map(roster.recall, ids)))


def _member(evening: Evening, name: str) -> Player:
    found = _bearers(evening, name)
    if not found:
        problem = f"No member is called {excerpt(name)!r}. See `gamenight standings`."
        raise Refused(ErrorCode.NO_SUCH_PLAYER, problem)
    if len(found) > 1:
        raise which_of(found)
    return found[0]


def which_of(namesakes: list[Player]) -> Refused:
    labels = [with_number(each.id, each.name) for each in namesakes[-MAX_NAMESAKES_TOLD:]]
    problem = f"That name has had several players. Say which, in quotes: {listed(labels, 'or')}."
    return Refused(ErrorCode.NO_SUCH_PLAYER, problem)


def _check_in_no_tournament(evening: Evening, player: Player) -> None:
    for director in evening.tournaments.of(player):
        problem = f"{player.name} is in tournament {director.id}. Try again when it is over."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)


def _check_not_playing(evening: Evening, player: Player) -> None:
    """Even one who has left a match has a seat in it until it ends."""
    _check_in_no_tournament(evening, player)
    for room in evening.lobby.rooms.values():
        if (turns := room.rounds.running) and player.id in turns.lineup.people:
            problem = f"{player.name} is in the match in room {room.code}."
            raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} Wait for its end, or close the room.")


def _see_out(evening: Evening, player: Player, code: CloseCode, reason: str) -> None:
    lobby = evening.lobby
    lobby.roster.hosts.dismiss(player)
    lobby.roster.codes.cancel(player.id)
    if room := lobby.room_of.get(player):
        room.let_go(player)
    if session := player.session:
        lobby.world.outbox.dismiss(session, code, reason)
        lobby.sign_out(player)
