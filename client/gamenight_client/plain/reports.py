"""The commands that only print."""

from gamenight_client.plain import forms, listings
from gamenight_client.plain.context import Context
from gamenight_protocol.options import allowed_values
from gamenight_protocol.wording import counted, listed, sentences


async def lobby(context: Context) -> None:
    context.screen.say("Games:")
    await forms.list_games(context)
    if context.launch.solo:
        return
    await rooms(context)
    shown = await context.lobby()
    if leaders := ", ".join(f"{row.name} {row.points}" for row in shown.tonight.rows):
        more = "Type tonight for all." if shown.tonight.note else ""
        context.screen.say(f"Tonight: {leaders}. {more}")
    if shown.alert and shown.alert.mood == "paused":
        context.screen.say(listings.banner(shown.alert), style="bold")


async def rooms(context: Context, _: str = "") -> None:
    shown = await context.lobby()
    context.screen.say(*listings.rooms(shown.rooms) or ["No room is open."])
    context.screen.say(f"  And {shown.more_rooms} more." if shown.more_rooms else "")
    context.screen.say(*listings.tournaments(shown.tournaments))


async def who(context: Context, _: str = "") -> None:
    if room := context.model.room:
        context.screen.say(*listings.room(room), room.tally)
    else:
        shown = await context.lobby()
        others = [counted(shown.more_people, "other")] if shown.more_people else []
        context.screen.say(f"Here: {listed([*shown.people, *others])}.")


async def look(context: Context, _: str) -> None:
    model = context.model
    if model.position and not model.position.state.result:
        context.narrator.describe_table(model.position)
    else:
        await who(context)
    if model.room and model.banner and not model.my_turn:
        context.screen.say(listings.banner(model.banner), model.room.note)


async def rules(context: Context, typed: str = "") -> None:
    is_here = context.model.room and not typed
    game = context.model.game if is_here else (await forms.choose_game(context, typed))[0]
    context.screen.say(f"The rules of {game.title}:", style="bold")
    context.screen.say(*(f"  {line}" for line in game.rules.splitlines()))
    for name, option in game.options.get("properties", {}).items() if typed else ():
        allowed = f"  Option {name}: {allowed_values(option)}."
        context.screen.say(sentences(allowed, option.get("description", "")))


async def device(context: Context, _: str) -> None:
    context.screen.say(*await context.model.how_to_move())
