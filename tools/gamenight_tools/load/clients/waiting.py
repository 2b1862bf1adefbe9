"""The two ways in which a worker waits for many clients."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

POLL_SECONDS = 0.02
JOBS_AT_ONCE = 32  # With more, we would time our own queue of handshakes.

T = TypeVar("T")


async def until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(POLL_SECONDS)


async def each_in_turn(items: Iterable[T], job: Callable[[T], Awaitable[None]]) -> None:
    """Do a job for each item, a few at a time."""
    waiting = iter(items)

    async def take_turns() -> None:
        for item in waiting:
            await job(item)

    async with asyncio.TaskGroup() as group:
        for _ in range(JOBS_AT_ONCE):
            group.create_task(take_turns())
