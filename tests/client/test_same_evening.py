"""The evening of `same_evening.py` in the two terminals. web/ has it on the page."""

import re

from tests.support.line_client import LineClient
from tests.support.same_evening import spend_the_evening
from tests.support.screens import playing

MOST_LOBBY_ROWS = 30


class AtTheLineClient:
    def __init__(self, terminal):
        self._terminal = terminal

    async def is_told(self, *sentences):
        for sentence in sentences:
            await self._terminal.sees(r"\s+".join(map(re.escape, sentence.split())))

    async def reads_chat(self, speaker, text):
        await self.is_told(f"{speaker}: {text}")

    async def hears_from_the_host(self, text):
        await self.is_told(text)

    async def opens_a_room(self):
        self._terminal.type("create connect4")

    async def gets_ready(self):
        self._terminal.type("ready")

    async def drops_a_chip(self):
        self._terminal.type("1")

    async def says(self, text):
        self._terminal.type(f"say {text}")

    async def leaves(self):
        self._terminal.type("leave")

    async def is_in_the_lobby(self):
        await self._terminal.sees("Welcome to gamenight|You are back in the lobby")

    async def enters_the_tournament(self):
        self._terminal.type("t enter")
        await self._terminal.sees("Ann enters")

    async def plays_alone(self):
        self._terminal.type("alone 2048")
        await self._terminal.sees("2048, with")

    async def goes_to_the_table(self, warning):
        self._terminal.type("go")
        await self.is_told(warning)
        self._terminal.type("yes")


class AtTheFullScreen:
    def __init__(self, user):
        self._user = user

    async def is_told(self, *sentences):
        await self._user.sees(*sentences)

    async def reads_chat(self, speaker, text):
        await self.is_told(f"{speaker}: {text}")

    async def hears_from_the_host(self, text):
        await self.is_told(text)

    def _pointed_row(self):
        return "".join(re.findall("▶ [^│]*", self._user.text))

    async def _points_at(self, game):
        for _ in range(MOST_LOBBY_ROWS):
            if game in (row := self._pointed_row()):
                return
            await self._user.press("down")
            await self._user.until(lambda row=row: self._pointed_row() != row)
        raise AssertionError(f"The lobby has no {game}:\n{self._user.text}")

    async def opens_a_room(self):
        await self._points_at("Connect 4")
        await self._user.press("n")
        await self._user.sees("A new room for Connect 4")
        await self._user.press("enter")

    async def gets_ready(self):
        await self._user.press("enter")

    async def drops_a_chip(self):
        await self._user.move("1")

    async def says(self, text):
        await self._user.press("c")
        await self._user.until(lambda: self._user.app.focused)
        await self._user.type(text)
        self._user.app.clear_notifications()  # They would lie over the chat for some seconds.
        await self._user.sees(f"Ann: {text}")
        await self._user.press("escape")

    async def leaves(self):
        await self._user.press("l")

    async def is_in_the_lobby(self):
        await self._user.sees("Pick a game")

    async def enters_the_tournament(self):
        await self._user.sees("★ 1")
        await self._user.press("up", "enter")
        await self._user.sees("1 entrant so far")
        await self._user.press("enter")
        await self._user.sees("You are in.")
        await self._user.press("escape")

    async def plays_alone(self):
        await self._user.sees("Pick a game")
        await self._points_at("2048")
        await self._user.press("b")
        await self._user.sees("Your turn")

    async def goes_to_the_table(self, warning):
        await self._user.press("ctrl+g")
        await self.is_told(warning)
        await self._user.press("y")


async def test_the_evening_at_the_line_client(server, wire):
    terminal = LineClient.on(server, name="Ann")
    try:
        await spend_the_evening(AtTheLineClient(terminal), server, wire)
    finally:
        await terminal.close()


async def test_the_evening_at_the_full_screen(server, wire):
    async with playing(server, (120, 36)) as user:
        await spend_the_evening(AtTheFullScreen(user), server, wire)
