"""Asking for the names and the password that the flags leave out, and connecting."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from gamenight_client.session.actions import Actions, Prompts
from gamenight_client.session.launch import Launch
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import clean_name


@asynccontextmanager
async def sign_in(
    launch: Launch, prompts: Prompts, clock: Callable[[], float] = time.monotonic
) -> AsyncIterator[Actions]:
    names, problem = [clean_name(launch.name)] if launch.name else [], ""
    if launch.code is not None:
        names = [launch.usual_name]  # the code brings the real one
    while len(names) < launch.people:
        usual = f"Player {len(names) + 1}" if names else launch.usual_name
        typed = await prompts.ask_name(len(names) + 1, usual, problem)
        try:
            names, problem = [*names, clean_name(typed or usual)], ""
        except Refused as refusal:
            problem = str(refusal)
    async with AsyncExitStack() as stack:
        while True:
            try:
                model = await stack.enter_async_context(launch.connect(names, clock))
                break
            except Refused as refusal:
                if refusal.code != ErrorCode.BAD_PASSWORD:
                    raise
                if (password := await prompts.ask_password(again=bool(launch.password))) is None:
                    raise
                launch = replace(launch, password=password)
        if launch.code is not None:
            prompts.tell(f"You are {model.client.name} on this device now.")
        elif model.client.name != names[0]:
            prompts.tell(f"That name is in use, so you are {model.client.name}.")
        yield Actions(launch, model, prompts)
