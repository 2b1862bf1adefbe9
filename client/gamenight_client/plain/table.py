"""The commands of someone who is in a room, and those that work anywhere."""

from gamenight_client import rooms
from gamenight_client.plain.lobby import read_level
from gamenight_client.plain.session import Session
from gamenight_client.wording import folded, listed
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import name_key


async def ready(session: Session, _: str = "") -> None:
    model = session.model
    if model.seat is None:
        raise GamenightError("You are watching. Type join to take a seat.")
    if model.may_get_ready:
        await session.actions.accept_rules()  # the dialogue has shown any that need consent
    else:
        session.screen.say("The match is under way." if model.in_match else "You are ready.")


async def add_bot(session: Session, typed: str) -> None:
    words = [word for word in folded(typed).split() if word not in ("a", "an", "bot")]
    await session.client.add_bot(read_level(" ".join(words)) if words else None)
    if session.plan.solo:
        await who(session, "")


async def remove(session: Session, typed: str) -> None:
    seats = session.model.room.seats if session.model.room else ()
    named = [seat for seat in seats if name_key(seat.name) == name_key(typed)]
    if not named and folded(typed) in ("", "bot", "a bot"):
        named = [seat for seat in seats if seat.level]
        if not named:
            raise GamenightError("There is no house bot here. To put someone out: remove NAME.")
    await session.client.remove(named[-1].name if named else typed)
    if session.plan.solo:
        await who(session, "")


async def who(session: Session, _: str) -> None:
    room = session.model.room
    if room is None:
        lobby = await session.client.list_rooms(follow=True)
        session.screen.say(f"Here: {listed(lobby.people)}.")
    else:
        session.narrator.describe_room(room)
        session.screen.say(rooms.tally(room))


async def look(session: Session, _: str) -> None:
    room, state = session.model.room, session.model.state
    if state and not state.result:
        session.narrator.describe_table(session.model.presenter, state)
        session.screen.say("" if state.legal else session.model.presenter.whose_turn(state))
    elif room:
        await who(session, "")
        session.screen.say(rooms.waiting_for(room))


async def say(session: Session, text: str) -> None:
    if not text:
        raise GamenightError("Put your words after it, as in: say hello")
    await session.client.chat(text)


async def resign(session: Session, _: str) -> None:
    await session.actions.resign()


async def new_game(session: Session, _: str) -> None:
    await (session.actions.restart() if session.model.playing else ready(session))


async def leave(session: Session, _: str) -> None:
    await session.actions.leave()


async def quit_(session: Session, _: str) -> None:
    await session.actions.quit()
