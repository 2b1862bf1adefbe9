"""The line client, from the welcome to the goodbye."""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress

from gamenight_client.plain import reports
from gamenight_client.plain.context import Context
from gamenight_client.plain.dialogue import Dialogue
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.prompts import EndOfInput, LinePrompts
from gamenight_client.plain.screen import Screen
from gamenight_client.session.actions import Quit
from gamenight_client.session.launch import Launch
from gamenight_client.session.news import News, ScreenChanged
from gamenight_client.session.signing_in import sign_in


async def run(
    launch: Launch,
    keyboard: Keyboard | None = None,
    screen: Screen | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> int:
    """Returns the exit code. Raises `GamenightError` if the flags cannot be obeyed."""
    keyboard, screen = keyboard or Keyboard.standard(), screen or Screen(sys.stdout)
    try:
        with suppress(EndOfInput):
            await _welcome(launch, LinePrompts(keyboard, screen), clock)
    except Quit as farewell:
        screen.say(str(farewell))
    finally:
        with suppress(OSError):  # the terminal may be what went away
            screen.end_prompt()
    screen.say("Goodbye.")
    return 0


async def _welcome(launch: Launch, prompts: LinePrompts, clock: Callable[[], float]) -> None:
    await launch.check_address()
    prompts.tell("Welcome to gamenight!")
    async with sign_in(launch, prompts, clock) as actions:
        context = Context(actions, prompts)
        with closing(context.narrator):
            await _arrive(context)
            await _converse(context)


async def _arrive(context: Context) -> None:
    launch, model = context.launch, context.model
    resumed = await context.actions.arrive(or_queue=context.keyboard.live)
    backlog: list[News] = []
    while model.has_news:
        news = await anext(model)
        # In solo play, a table that was just left behind is of no interest.
        is_arrival = isinstance(news, ScreenChanged) and news.chat is not None
        backlog = [news] if launch.solo and is_arrival else [*backlog, news]
    if resumed:
        back = "Your game goes on where you left it. Type leave to give it up."
        context.screen.say(back if launch.solo else "Welcome back.")
    elif launch.solo and model.room and not model.game.needs_consent:
        context.screen.paragraph()
        await reports.rules(context)
    if model.room:
        context.screen.say("Type help at any prompt to see what you can do.")
    for news in backlog:
        context.narrator.tell(news)
    context.narrator.catch_up()


async def _converse(context: Context) -> None:
    """News is told by a task of its own, so that it is never held up by a question."""
    dialogue = Dialogue(context)

    async def tell_news() -> None:
        async for news in context.model:
            context.narrator.tell(news)
            context.narrator.catch_up()
            dialogue.news.set()

    tasks = [asyncio.create_task(tell_news()), asyncio.create_task(dialogue.run())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
