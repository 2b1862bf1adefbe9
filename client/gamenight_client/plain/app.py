"""The line client, from the welcome to the goodbye."""

import asyncio
import sys
from contextlib import closing, suppress

from gamenight_client.plain import lobby
from gamenight_client.plain.dialogue import Dialogue
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.prompts import EndOfInput, LinePrompts
from gamenight_client.plain.screen import Screen
from gamenight_client.plain.session import Session
from gamenight_client.plan import Plan
from gamenight_client.session.actions import Quit, sign_in
from gamenight_client.session.news import News
from gamenight_protocol.messages import Left


async def run(plan: Plan, keyboard: Keyboard | None = None, screen: Screen | None = None) -> int:
    """Returns the exit code. Raises `GamenightError` if the plan cannot be carried out."""
    keyboard, screen = keyboard or Keyboard.standard(), screen or Screen(sys.stdout)
    try:
        with suppress(EndOfInput):
            await _welcome(plan, LinePrompts(keyboard, screen))
    except Quit as farewell:
        screen.say(str(farewell))
    finally:
        with suppress(OSError):  # the terminal may be what went away
            screen.end_prompt()
    screen.say("Goodbye.")
    return 0


async def _welcome(plan: Plan, prompts: LinePrompts) -> None:
    await plan.check_address()
    prompts.tell("Welcome to gamenight!")
    async with sign_in(plan, prompts) as actions:
        session = Session(actions, prompts)
        with closing(session.narrator):
            await _arrive(session)
            await _converse(session)


async def _arrive(session: Session) -> None:
    plan, model = session.plan, session.model
    arrival = await session.actions.arrive()
    backlog: list[News] = []
    while model.has_news:
        news = await anext(model)
        # In solo play, the table that was just left behind is of no interest.
        backlog = [] if plan.solo and isinstance(news, Left) else [*backlog, news]
    if arrival == "resumed":
        back = "Your game goes on where you left it. Type leave to give it up."
        session.screen.say(back if plan.solo else "Welcome back.")
    elif arrival == "solo" and not model.game.needs_consent:
        session.screen.paragraph()
        await lobby.rules(session, "")
    if arrival != "lobby":
        session.screen.say("Type help at any prompt to see what you can do.")
    for news in backlog:
        session.narrator.tell(news)


async def _converse(session: Session) -> None:
    """News is told by a task of its own, so that it is never held up by a question."""
    dialogue = Dialogue(session)

    async def tell_news() -> None:
        async for news in session.model:
            session.narrator.tell(news)
            dialogue.news.set()

    tasks = [asyncio.create_task(tell_news()), asyncio.create_task(dialogue.run())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
