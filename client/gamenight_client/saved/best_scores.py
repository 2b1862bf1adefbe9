"""A player's best scores: those that the server remembers, and those made since."""

from pathlib import Path

from gamenight_client.saved import json_file
from gamenight_protocol.games import game2048
from gamenight_protocol.messages import BestScore, Room, State
from gamenight_protocol.text import name_key

_SCORED_GAMES = {game2048.SPEC.name}


class _Kept(json_file.Stored):
    scores: list[BestScore]


class BestScores:
    """With a file, the scores outlast the server, as they must for `play`, which has several."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._best: dict[tuple[str, str, str], int] = {}
        self._load()

    def of(self, name: str, room: Room) -> int | None:
        """In this room's game and options. None in a game that keeps no best score."""
        key = (name_key(name), room.game, room.variant)
        return self._best.get(key, 0) if room.game in _SCORED_GAMES else None

    def add(self, *scores: BestScore) -> None:
        for best in scores:
            key = (name_key(best.name), best.game, best.variant)
            self._best[key] = max(self._best.get(key, 0), best.score)

    def count(self, room: Room, state: State) -> None:
        if room.game in _SCORED_GAMES and state.seat is not None:
            name, score = state.players[state.seat], state.view["scores"][state.seat]
            self.add(BestScore(name, room.game, room.variant, score))
            if state.result:
                self.save()

    def save(self) -> None:
        if self._file and self._best:
            self._load()  # another terminal may have done better meanwhile
            scores = [BestScore(*key, score) for key, score in self._best.items()]
            json_file.save(self._file, _Kept(scores))

    def _load(self) -> None:
        if self._file and (kept := json_file.load(self._file, _Kept)):
            self.add(*kept.scores)
