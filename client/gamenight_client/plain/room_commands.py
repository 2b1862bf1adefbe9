"""The commands of someone who is in a room, and those that work anywhere."""

from gamenight_client import sentences
from gamenight_client.plain.context import Context
from gamenight_client.plain.lobby_commands import read_level
from gamenight_client.session.auto_watch import join_line
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import name_key
from gamenight_protocol.wording import folded, listed


async def ready(context: Context, _: str = "") -> None:
    model = context.model
    if model.seat is None:
        raise GamenightError(model.queueing or "You are watching. Type join to take a seat.")
    if model.may_get_ready:
        await context.actions.accept_rules()  # the dialogue has shown any that need consent
    else:
        context.screen.say("The match is under way." if model.in_match else "You are ready.")


async def device(context: Context, _: str) -> None:
    given = await context.client.reclaim_code()
    context.screen.say(*sentences.how_to_use(given, join_line(context.client)))


async def add_bot(context: Context, typed: str) -> None:
    words = [word for word in folded(typed).split() if word not in ("a", "an", "bot")]
    await context.client.add_bot(read_level(" ".join(words)) if words else None)
    if context.launch.solo:
        await who(context, "")


async def remove(context: Context, typed: str) -> None:
    seats = context.model.room.seats if context.model.room else ()
    named = [seat for seat in seats if name_key(seat.name) == name_key(typed)]
    if not named and folded(typed) in ("", "bot", "a bot"):
        named = [seat for seat in seats if seat.level]
        if not named:
            raise GamenightError("There is no house bot here. To put someone out: remove NAME.")
    await context.client.remove(named[-1].name if named else typed)
    if context.launch.solo:
        await who(context, "")


async def who(context: Context, _: str) -> None:
    room = context.model.room
    if room is None:
        lobby = await context.client.list_rooms(follow=True)
        context.screen.say(f"Here: {listed(lobby.people)}.")
    else:
        context.narrator.describe_room(room)
        context.screen.say(sentences.tally(room))


async def look(context: Context, _: str) -> None:
    room, position = context.model.room, context.model.position
    if position and not position.state.result:
        context.narrator.describe_table(position)
        context.screen.say("" if position.state.legal else position.whose_turn())
    elif room:
        await who(context, "")
        context.screen.say(sentences.waiting_for(room))


async def say(context: Context, text: str) -> None:
    if not text:
        raise GamenightError("Put your words after it, as in: say hello")
    await context.client.chat(text)


async def pause(context: Context, _: str) -> None:
    await context.client.pause()


async def resume(context: Context, _: str) -> None:
    if not context.model.paused:
        raise GamenightError("Play is not paused.")
    await context.client.resume()


async def resign(context: Context, _: str) -> None:
    await context.actions.resign()


async def new_game(context: Context, _: str) -> None:
    await (context.actions.restart() if context.model.playing else ready(context))


async def leave(context: Context, _: str) -> None:
    await context.actions.leave()


async def quit_(context: Context, _: str) -> None:
    await context.actions.quit()
