"""The line client, from the welcome to the goodbye."""

import asyncio
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from gamenight_client.dialling import dial
from gamenight_client.events import Event
from gamenight_client.party import Party
from gamenight_client.plain import lobby
from gamenight_client.plain.dialogue import Dialogue
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.screen import Screen
from gamenight_client.plain.session import EndOfInput, Quit, Session, ask
from gamenight_client.plan import Plan
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Left
from gamenight_protocol.text import clean_name


async def run(plan: Plan, keyboard: Keyboard | None = None, screen: Screen | None = None) -> int:
    """Returns the exit code. Raises `GamenightError` if the plan cannot be carried out."""
    keyboard, screen = keyboard or Keyboard.standard(), screen or Screen(sys.stdout)
    try:
        with suppress(Quit, EndOfInput):
            await _welcome(plan, keyboard, screen)
        screen.end_prompt()
        screen.say("Goodbye.")
    finally:
        with suppress(OSError):  # the terminal may be what went away
            screen.end_prompt()
    return 0


async def _welcome(plan: Plan, keyboard: Keyboard, screen: Screen) -> None:
    if plan.name is None and not plan.solo:
        await (await dial(plan.address, plan.tls_ca)).close()  # fail before asking, not after
    screen.say("Welcome to gamenight!")
    names = [plan.name or await _ask_name(keyboard, screen, "What is your name?", plan.usual_name)]
    for number in range(2, plan.people + 1):
        question = f"What is the name of player {number}?"
        names.append(await _ask_name(keyboard, screen, question, f"Player {number}"))
    async with AsyncExitStack() as stack:
        party = await _connect(plan, names, stack, keyboard, screen)
        if party.client.name != clean_name(names[0]):
            screen.say(f"That name is in use, so you are {party.client.name}.")
        narrator = Narrator(
            screen,
            party.client,
            solo=plan.solo,
            hot_seat=party.hot_seat,
            best_score=party.best_scores.current,
        )
        session = Session(plan, party, keyboard, screen, narrator)
        try:
            await _arrive(session)
            await _converse(session)
        finally:
            narrator.close()


async def _connect(
    plan: Plan, names: list[str], stack: AsyncExitStack, keyboard: Keyboard, screen: Screen
) -> Party:
    while True:
        try:
            return await stack.enter_async_context(plan.connect(*names))
        except Refused as refusal:
            # A script's next line was not written to be a password.
            if refusal.code != ErrorCode.BAD_PASSWORD or not keyboard.live:
                raise
        screen.say("That password is wrong." if plan.password else "This server has a password.")
        with keyboard.unseen() as hidden:
            note = "It does not show." if hidden else "It shows as you type."
            password = await ask(keyboard, screen, f"What is the password? {note}")
        plan = replace(plan, password=password)


async def _ask_name(keyboard: Keyboard, screen: Screen, question: str, usual: str) -> str:
    while True:
        try:
            return clean_name(await ask(keyboard, screen, f"{question} [{usual}]") or usual)
        except Refused as refusal:
            screen.say(str(refusal))
        except EndOfInput:
            if keyboard.live:
                raise Quit from None
            return usual


async def _arrive(session: Session) -> None:
    plan, party = session.plan, session.party
    arrival = await plan.carry_out(party)
    news: list[Event] = []
    while party.has_news:
        event = await anext(party)
        # In solo play, the table that was just left behind is of no interest.
        news = [] if plan.solo and isinstance(event, Left) else [*news, event]
    if arrival == "resumed":
        back = "Your game goes on where you left it. Type leave to give it up."
        session.screen.say(back if plan.solo else "Welcome back.")
        if party.playing:
            session.accepted.add(session.room.game)
    elif arrival == "solo" and not session.game.needs_consent:
        session.screen.paragraph()
        await lobby.rules(session, "")
    if arrival != "lobby":
        session.screen.say("Type help at any prompt to see what you can do.")
    for event in news:
        session.narrator.tell(event)
    # Someone who comes back to a result is asked about the rematch, as they would have been.
    quick = arrival in ("matched", "solo") or (arrival == "resumed" and plan.game is not None)
    session.eager = quick and party.state is None and not (session.seat and session.seat.ready)


async def _converse(session: Session) -> None:
    """News is told by a task of its own, so that it is never held up by a question."""
    dialogue = Dialogue(session)

    async def tell_news() -> None:
        async for event in session.party:
            session.narrator.tell(event)
            dialogue.news.set()

    tasks = [asyncio.create_task(tell_news()), asyncio.create_task(dialogue.run())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
