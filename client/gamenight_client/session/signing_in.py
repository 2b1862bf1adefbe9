"""Asking for the names, the password and the proof that the flags leave out, and connecting."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace

from gamenight_client.connection.errors import CannotConnect
from gamenight_client.session.actions import Actions, Prompts
from gamenight_client.session.launch import Launch
from gamenight_client.session.model import Model
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import clean_name
from gamenight_protocol.wording import folded

ASK_AGAIN_SECONDS = 2

_NEEDS_PROOF = (ErrorCode.IS_THAT_YOU, ErrorCode.MOVED, ErrorCode.ASK_THE_HOST)
_HOW_TO_ANSWER = "Is that you? Wait for the host, type a code, or type no to pick another name."
_HOW_TO_WAIT = "Wait for the host, or type no to pick another name."
_YES = ("", "y", "yes")
_NO = ("n", "no")


@asynccontextmanager
async def sign_in(
    launch: Launch, prompts: Prompts, clock: Callable[[], float] = time.monotonic
) -> AsyncIterator[Actions]:
    async with AsyncExitStack() as stack:
        attempt = _SignIn(launch, prompts, clock, stack)
        model = await attempt.run()
        if attempt.launch.code is not None or attempt.was_questioned:
            prompts.tell(f"You are {model.client.name} on this device now.")
        elif model.client.name != attempt.names[0]:
            prompts.tell(f"That name is in use, so you are {model.client.name}.")
        yield Actions(attempt.launch, model, prompts)


@dataclass
class _SignIn:
    launch: Launch
    prompts: Prompts
    clock: Callable[[], float]
    stack: AsyncExitStack
    names: list[str] = field(default_factory=list)
    was_questioned: bool = False

    async def run(self) -> Model:
        if self.launch.code is not None:
            self.names = [self.launch.usual_name]  # The code brings the real one.
        elif self.launch.name:
            self.names = [clean_name(self.launch.name)]
        await self._ask_names()
        while True:
            try:
                return await self._connect()
            except Refused as refusal:
                if model := await self._answer(refusal):
                    return model

    async def _connect(self) -> Model:
        return await self.stack.enter_async_context(self.launch.connect(self.names, self.clock))

    async def _ask_names(self, problem: str = "") -> None:
        while len(self.names) < self.launch.people:
            number = len(self.names) + 1
            usual = f"Player {number}" if self.names else self.launch.usual_name
            typed = await self.prompts.ask_name(number, usual, problem)
            try:
                self.names.append(clean_name(typed or usual))
                problem = ""
            except Refused as refusal:
                problem = str(refusal)

    async def _answer(self, refusal: Refused) -> Model | None:
        """Get what the server wants for another try, or else raise the refusal."""
        if refusal.code == ErrorCode.BAD_PASSWORD:
            password = await self.prompts.ask_password(again=bool(self.launch.password))
            if password is None:
                raise refusal
            self.launch = replace(self.launch, password=password)
        elif refusal.code == ErrorCode.BAD_NAME and self.launch.name is None:
            refused, self.names = self.names, []
            await self._ask_names(str(refusal))
            if self.names == refused:  # A script that has run out of lines would go on for ever.
                raise refusal
        elif refusal.code == ErrorCode.BAD_CODE and self.was_questioned:
            self.prompts.tell(str(refusal))
            self.launch = replace(self.launch, code=None)
        elif refusal.code in _NEEDS_PROOF:
            return await self._prove(refusal)
        else:
            raise refusal
        return None

    async def _prove(self, refusal: Refused) -> Model | None:
        """Ask for a code, and meanwhile keep trying, in case the host lets the player in."""
        self.was_questioned = True
        how = _HOW_TO_WAIT if refusal.code == ErrorCode.ASK_THE_HOST else _HOW_TO_ANSWER
        asking = asyncio.create_task(self.prompts.ask_code(f"{refusal} {how}"))
        try:
            while not (await asyncio.wait([asking], timeout=ASK_AGAIN_SECONDS))[0]:
                if model := await self._try_again():
                    return model
        finally:
            asking.cancel()
            await asyncio.wait([asking])
        typed = asking.result()
        if typed is None:
            raise refusal
        if folded(typed) in _NO:
            self.launch = replace(self.launch, name=None)
            self.names, self.was_questioned = [], False
            await self._ask_names()
        elif folded(typed) not in _YES:
            self.launch = replace(self.launch, code=typed)
        return None

    async def _try_again(self) -> Model | None:
        try:
            return await self._connect()
        except CannotConnect:
            return None  # The server may be restarting.
        except Refused as refusal:
            if refusal.code not in _NEEDS_PROOF:
                raise
            return None
