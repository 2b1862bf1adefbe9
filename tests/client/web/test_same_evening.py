"""The evening of `same_evening.py` on the narrowest phone."""

import re

import pytest

from tests.support.same_evening import spend_the_evening

pytestmark = pytest.mark.asyncio(loop_scope="session")

KEEP_THE_TICKS = """window.ticks = [];
const every = setInterval;
window.setInterval = (tick, ms) => (ticks.push(tick), every(tick, ms));"""
TICK_UNTIL_SHOWN = """(text) => {
  const shown = document.body.textContent.includes(text);
  if (!shown) for (const tick of ticks) tick();
  return shown;
}"""
"""A notice waits for earlier ones to run out. This ages them by a tick in each frame."""


class AtThePage:
    def __init__(self, tab):
        self._tab = tab

    async def is_told(self, *sentences):
        for sentence in sentences:
            await self._tab.sees(sentence)

    async def reads_chat(self, speaker, text):
        await self._tab.taps("Chat, 1 unread")
        await self.is_told(f"{speaker} {text}")
        await self._tab.taps("Close")

    async def hears_from_the_host(self, text):
        await self._tab.page.wait_for_function(TICK_UNTIL_SHOWN, arg=text)
        await self.is_told(text)

    async def opens_a_room(self):
        await self._tab.taps("Rules and options: Connect 4", "Open the room")

    async def gets_ready(self):
        await self._tab.taps(re.compile("^(I'm ready|Play match)"))

    async def drops_a_chip(self):
        await self._tab.has_turn()
        await self._tab.taps("Column 1")

    async def says(self, text):
        await self._tab.taps("Chat")
        await self._tab.fills("Say something", text)
        await self._tab.taps("Send", "Close")

    async def leaves(self):
        await self._tab.taps("Leave the room")

    async def is_in_the_lobby(self):
        await self._tab.sees("Here now")

    async def enters_the_tournament(self):
        await self._tab.taps("Open Connect 4 knock-out", "Enter")
        await self._tab.sees("You are in.")
        await self._tab.taps("Close")

    async def plays_alone(self):
        await self._tab.taps("Play solo: 2048")
        await self._tab.has_turn()

    async def goes_to_the_table(self, warning):
        await self._tab.taps("Go to the table")
        await self.is_told(warning)
        await self._tab.taps("Go to the table")


async def test_the_evening_on_the_page(visit, server, wire):
    tab = await visit("Ann", screen="narrow", script=KEEP_THE_TICKS)
    await spend_the_evening(AtThePage(tab), server, wire)
