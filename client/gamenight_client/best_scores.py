"""A player's best scores: those that the server remembers, and those made since."""

from pathlib import Path

from gamenight_client import stored
from gamenight_client.client import Client
from gamenight_client.events import Event
from gamenight_protocol.games import game2048
from gamenight_protocol.messages import BestScore, State, Welcome
from gamenight_protocol.text import name_key

_SCORED_GAMES = {game2048.SPEC.name}


class _Kept(stored.Stored):
    scores: list[BestScore]


class BestScores:
    """With a file, the scores outlast the server, as they must for `play`, which has several."""

    def __init__(self, client: Client, file: Path | None = None) -> None:
        self._client = client
        self._file = file
        self._best: dict[tuple[str, str, str], int] = {}
        self._load()

    def current(self) -> int | None:
        """The best in this room's game and options, counting the running match.

        None in a game that keeps no best score, and for a spectator.
        """
        room, state = self._client.room, self._client.state
        if room is None or room.game not in _SCORED_GAMES or (state and state.seat is None):
            return None
        return self._best.get((name_key(self._client.name), room.game, room.variant), 0)

    def observe(self, event: Event) -> None:
        room = self._client.room
        if isinstance(event, Welcome):
            for best in event.best_scores:
                self._note(best)
        elif isinstance(event, State) and room and room.game in _SCORED_GAMES:
            if event.seat is not None:
                score = event.view["scores"][event.seat]
                self._note(BestScore(self._client.name, room.game, room.variant, score))
            if event.result:
                self.save()

    def save(self) -> None:
        if self._file and self._best:
            self._load()  # another terminal may have done better meanwhile
            scores = [BestScore(*key, score) for key, score in self._best.items()]
            stored.save(self._file, _Kept(scores))

    def _load(self) -> None:
        kept = stored.load(self._file, _Kept) if self._file else None
        for best in kept.scores if kept else ():
            self._note(best)

    def _note(self, best: BestScore) -> None:
        key = (name_key(best.name), best.game, best.variant)
        self._best[key] = max(self._best.get(key, 0), best.score)
