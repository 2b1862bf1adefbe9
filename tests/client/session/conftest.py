from contextlib import AsyncExitStack

import pytest

from gamenight_client import Address
from gamenight_client.session.launch import Launch
from gamenight_client.session.signing_in import sign_in
from tests.support.prompts import Answers


@pytest.fixture
async def sit_down(server):
    """Signs in with these fields of a `Launch`, goes where they say, and gives the actions."""
    async with AsyncExitStack() as stack:

        async def sit_down(answers=None, to=server, **flags):
            launch = Launch(address=Address.parse(to.address), **{"name": "Ann"} | flags)
            actions = await stack.enter_async_context(
                sign_in(launch, answers or Answers(), lambda: to.now)
            )
            await actions.arrive()
            return actions

        yield sit_down
