"""The commands of someone who is in a room, and those that work anywhere."""

from contextlib import suppress

from gamenight_client import rooms
from gamenight_client.plain.lobby import read_level
from gamenight_client.plain.session import Quit, Session
from gamenight_client.wording import folded, listed
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import name_key


async def ready(session: Session, _: str = "") -> None:
    game, seat = session.game, session.seat
    if seat is None:
        raise GamenightError("You are watching. Type join to take a seat.")
    if session.in_match or seat.ready:
        session.screen.say("The match is under way." if session.in_match else "You are ready.")
        return
    session.accepted.add(game.name)
    session.eager = False
    await session.party.ready()


async def add_bot(session: Session, typed: str) -> None:
    words = [word for word in folded(typed).split() if word not in ("a", "an", "bot")]
    await session.client.add_bot(read_level(" ".join(words)) if words else None)
    if session.plan.solo:
        await who(session, "")


async def remove(session: Session, typed: str) -> None:
    seats = session.room.seats
    named = [seat for seat in seats if name_key(seat.name) == name_key(typed)]
    if not named and folded(typed) in ("", "bot", "a bot"):
        named = [seat for seat in seats if seat.level]
        if not named:
            raise GamenightError("There is no house bot here. To put someone out: remove NAME.")
    await session.client.remove(named[-1].name if named else typed)
    if session.plan.solo:
        await who(session, "")


async def who(session: Session, _: str) -> None:
    room = session.client.room
    if room is None:
        lobby = await session.client.list_rooms(follow=True)
        session.screen.say(f"Here: {listed(lobby.people)}.")
    else:
        session.narrator.describe_room(room)
        session.screen.say(rooms.tally(room))


async def look(session: Session, _: str) -> None:
    room, state = session.room, session.party.state
    if state and not state.result:
        session.narrator.describe_table(state)
        session.screen.say("" if state.legal else session.narrator.presenter.whose_turn(state))
    else:
        await who(session, "")
        session.screen.say(rooms.waiting_for(room))


async def say(session: Session, text: str) -> None:
    if not text:
        raise GamenightError("Put your words after it, as in: say hello")
    await session.client.chat(text)


async def resign(session: Session, _: str) -> None:
    if not session.party.playing:
        raise GamenightError("You are not playing in a match.")
    if await session.may_withdraw():
        await session.party.resign()


async def new_game(session: Session, _: str = "") -> None:
    """Start again. Only someone who plays alone may cut a match short for that."""
    state = session.party.state
    if not (session.party.playing and state):
        await ready(session)
    elif len(state.players) > 1:
        raise GamenightError("Others are playing too. Type resign to withdraw.")
    elif await session.confirm("Give up this game and start a new one?"):
        await session.party.resign()
        session.eager = True


async def leave(session: Session, _: str = "") -> None:
    if await session.may_withdraw():
        session.eager = False
        await session.party.leave()


async def quit_(session: Session, _: str = "") -> None:
    if session.plan.resumable and session.party.playing:
        session.screen.say("Your game is saved. The same command takes it up again.")
    elif not session.client.connected:
        session.screen.say("The same command returns to your seat when the server is back.")
    elif await session.may_withdraw():
        with suppress(GamenightError):  # whatever the server thinks of it, we are going
            await session.party.leave()
        await session.party.settled()
    else:
        return
    raise Quit
