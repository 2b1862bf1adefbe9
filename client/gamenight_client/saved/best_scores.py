"""A player's best scores: those that the server remembers, and those made since."""

from pathlib import Path

from gamenight_client.saved import json_file
from gamenight_protocol.messages import BestScore
from gamenight_protocol.text import name_key


class _Kept(json_file.Stored):
    scores: list[BestScore]


class BestScores:
    """With a file, the scores outlast the server, as they must for `play`, which has several."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._best: dict[tuple[str, str, str], int] = {}
        self._load()

    def of(self, name: str, game: str, variant: str) -> int:
        return self._best.get((name_key(name), game, variant), 0)

    def add(self, *scores: BestScore) -> None:
        for best in scores:
            key = (name_key(best.name), best.game, best.variant)
            self._best[key] = max(self._best.get(key, 0), best.score)

    def save(self) -> None:
        if self._file and self._best:
            self._load()  # another terminal may have done better meanwhile
            scores = [BestScore(*key, score) for key, score in self._best.items()]
            json_file.save(self._file, _Kept(scores))

    def _load(self) -> None:
        if self._file and (kept := json_file.load(self._file, _Kept)):
            self.add(*kept.scores)
