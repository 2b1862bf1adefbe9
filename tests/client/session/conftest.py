from contextlib import AsyncExitStack

import pytest

from gamenight_client import Address
from gamenight_client.session.actions import sign_in
from gamenight_client.session.launch import Launch
from tests.support.prompts import Answers
from tests.support.screens import Clock


@pytest.fixture
async def sit_down(server):
    """Signs in with these fields of a `Plan`, goes where they say, and gives the actions."""
    async with AsyncExitStack() as stack:

        async def sit_down(answers=None, to=server, **flags):
            launch = Launch(address=Address.parse(to.address), **{"name": "Ann"} | flags)
            actions = await stack.enter_async_context(
                sign_in(launch, answers or Answers(), Clock())
            )
            await actions.arrive()
            return actions

        yield sit_down
