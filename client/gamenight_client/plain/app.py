"""The line client, from the welcome to the goodbye."""

import asyncio
import sys
from contextlib import closing, suppress

from gamenight_client.plain import lobby_commands
from gamenight_client.plain.context import Context
from gamenight_client.plain.dialogue import Dialogue
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.prompts import EndOfInput, LinePrompts
from gamenight_client.plain.screen import Screen
from gamenight_client.session.actions import Quit, sign_in
from gamenight_client.session.launch import Launch
from gamenight_client.session.news import News
from gamenight_protocol.messages import Left


async def run(
    launch: Launch, keyboard: Keyboard | None = None, screen: Screen | None = None
) -> int:
    """Returns the exit code. Raises `GamenightError` if the flags cannot be obeyed."""
    keyboard, screen = keyboard or Keyboard.standard(), screen or Screen(sys.stdout)
    try:
        with suppress(EndOfInput):
            await _welcome(launch, LinePrompts(keyboard, screen))
    except Quit as farewell:
        screen.say(str(farewell))
    finally:
        with suppress(OSError):  # the terminal may be what went away
            screen.end_prompt()
    screen.say("Goodbye.")
    return 0


async def _welcome(launch: Launch, prompts: LinePrompts) -> None:
    await launch.check_address()
    prompts.tell("Welcome to gamenight!")
    async with sign_in(launch, prompts) as actions:
        context = Context(actions, prompts)
        with closing(context.narrator):
            await _arrive(context)
            await _converse(context)


async def _arrive(context: Context) -> None:
    launch, model = context.launch, context.model
    arrival = await context.actions.arrive(or_queue=context.keyboard.live)
    backlog: list[News] = []
    while model.has_news:
        news = await anext(model)
        # In solo play, the table that was just left behind is of no interest.
        backlog = [] if launch.solo and isinstance(news, Left) else [*backlog, news]
    if arrival == "resumed":
        back = "Your game goes on where you left it. Type leave to give it up."
        context.screen.say(back if launch.solo else "Welcome back.")
    elif arrival == "solo" and not model.game.needs_consent:
        context.screen.paragraph()
        await lobby_commands.rules(context, "")
    if arrival != "lobby":
        context.screen.say("Type help at any prompt to see what you can do.")
    for news in backlog:
        context.narrator.tell(news)


async def _converse(context: Context) -> None:
    """News is told by a task of its own, so that it is never held up by a question."""
    dialogue = Dialogue(context)

    async def tell_news() -> None:
        async for news in context.model:
            context.narrator.tell(news)
            dialogue.news.set()

    tasks = [asyncio.create_task(tell_news()), asyncio.create_task(dialogue.run())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
