"""The keys of a game that is played in bursts. They come faster than answers, so they queue."""

from collections import deque
from functools import partial

from gamenight_client.scenes.moves import Moves
from gamenight_client.session.actions import Actions
from gamenight_client.tui.keys import Key
from gamenight_protocol.scenes.scene import Choice

MAX_QUEUED_KEYS = 1000


class RapidKeys:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._model = actions, actions.model
        self._queue: deque[tuple[int, str]] = deque()

    def key(self, match: int, choice: Choice) -> Key:
        name = " ".join(choice.keys[1:]).upper() or choice.label.lower()
        enqueue = partial(self._enqueue, match, choice.label)
        return Key(" ".join(choice.keys) or choice.words[0], enqueue, name)

    def _enqueue(self, match: int, label: str) -> object:
        if len(self._queue) < MAX_QUEUED_KEYS:
            self._queue.append((match, label))
        return self._play_queue() if len(self._queue) == 1 else None

    async def _play_queue(self) -> None:
        try:
            while self._queue:
                (match, label), now = self._queue[0], self._model.position
                if now and now.state.match == match:
                    for choice in [c for c in Moves(now.scene).possible if c.label == label][:1]:
                        await self._actions.move(choice.action, now.state)
                self._queue.popleft()
        finally:
            self._queue.clear()
