"""Filling in the words that a scene leaves out, so that no client has to work them out."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec.structs import replace

from gamenight_protocol.scenes.scene import (
    MAX_NEWS,
    Answer,
    Answers,
    Card,
    Cards,
    Dice,
    Figure,
    Grid,
    Group,
    Leaf,
    News,
    Prompt,
    Scene,
    Text,
    cell_names,
    leaves,
    piece_in_words,
)
from gamenight_protocol.wording import listed
from gamenight_server.games.facts import Facts

MOST_CELLS_TOLD = 4


class Narrator:
    """It follows one viewer through a match, and works only from what that viewer is shown."""

    def __init__(self) -> None:
        self._before: tuple[Scene, Any, Facts[Any]] | None = None
        self._news: list[News] = []
        self._last_number = 0

    def forget_news(self) -> None:
        """Drop what it has written, which may quote a text that has since been struck out."""
        self._news = []

    def narrate(self, scene: Scene, view: Any, facts: Facts[Any], aborted: str | None) -> Scene:
        """The scene with its status, news, headline and summary all filled in."""
        if not scene.status:
            scene = replace(scene, status=_status(scene))
        if scene.news is None and aborted is None:
            self._note_changes(scene, view, facts)
        news = cast("Sequence[News]", scene.news or self._news)  # `completed` has numbered it
        headline = _headline(scene, facts, aborted)
        withdrawals = _untold_withdrawals(facts, headline, news) if facts.withdrawn else []
        summary = _summary(scene, facts, withdrawals) if facts.outcomes else ()
        return replace(scene, news=[*news, *withdrawals], headline=headline, summary=summary)

    def _note_changes(self, scene: Scene, view: Any, facts: Facts[Any]) -> None:
        """For a scene without news: say who has moved, and what now reads differently."""
        before, self._before = self._before, (scene, view, facts)
        if before is None:
            return
        earlier_scene, earlier_view, earlier = before
        # In a race, the rivals' every move would bury all else.
        if earlier_view == view or (len(earlier.to_act) > 1 and earlier.turn == facts.turn):
            return
        lines = _changed_cells(earlier_scene, scene)
        lines += [_as_sentence(s) for s in scene.status if s not in earlier_scene.status]
        if len(earlier.to_act) == 1 and len(earlier.withdrawn) == len(facts.withdrawn):
            lines.insert(0, f"{facts.names[earlier.to_act[0]]} moves.")
        if lines:
            number = self._last_number = self._last_number + 1
            self._news = [*self._news[1 - MAX_NEWS :], News(number, " ".join(lines), scene.rapid)]


def _as_sentence(text: str) -> str:
    return text if text.endswith(("?", "!")) else f"{text.rstrip('.')}."


def _status(scene: Scene) -> list[str]:
    return list(filter(None, map(_in_words, [*scene.table, *scene.aside])))


def _headline(scene: Scene, facts: Facts[Any], aborted: str | None) -> str:
    if aborted is not None:
        return f"The match was called off, and counts for nobody: {aborted.rstrip('.')}."
    if not facts.outcomes:
        return ""
    if scene.headline:
        return scene.headline
    if winners := facts.named("win"):
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}."
    level = facts.named("draw")
    return f"It is a draw for {listed(level)}." if level else "Nobody wins."


def _untold_withdrawals(facts: Facts[Any], headline: str, news: Sequence[News]) -> list[News]:
    said = " ".join([headline, *(each.text for each in news)])
    # A game's own news is numbered from 0 up, so these numbers cannot clash with it.
    return [
        News(-1 - seat, f"{facts.names[seat]} {why}.")
        for seat, why in facts.withdrawn.items()
        if f"{facts.names[seat]} {why}" not in said
    ]


def _summary(scene: Scene, facts: Facts[Any], withdrawals: Sequence[News]) -> list[str]:
    lines = scene.summary
    if lines is None:
        finishes = zip(facts.names, facts.outcomes, facts.scores, strict=False)
        lines = [
            f"{name}: {outcome}, with a score of {score}." for name, outcome, score in finishes
        ]
    return [*lines, *(each.text for each in withdrawals)]


def _changed_cells(before: Scene, after: Scene) -> list[str]:
    earlier = _marks(before)
    changed = [f"{at} is {mark}." for at, mark in _marks(after).items() if earlier.get(at) != mark]
    return changed if len(changed) <= MOST_CELLS_TOLD else []


def _marks(scene: Scene) -> dict[str, str]:
    marks = {}
    for grid in (node for node in leaves(scene) if isinstance(node, Grid)):
        for name, (row, column) in cell_names(grid).items():
            cell = grid.rows[row][column]
            place = f"Column {column + 1}, row {row + 1}" if grid.drop else f"Cell {name}"
            marks[place] = cell.words or cell.text or cell.colour or "empty"
    return marks


def _answer_in_words(number: int, answer: Answer) -> str:
    details = ", ".join(
        filter(None, [answer.note, answer.figure, "yours" if answer.chosen else ""])
    )
    text = answer.words or (f"{answer.text} ({details})" if details else answer.text)
    return f"{number}. {_as_sentence(text)}"


def _by_suit(cards: Sequence[Card]) -> str:
    """A hand as a player reads it out: "clubs 2 9 K; hearts 4 A"."""
    suits: dict[str | None, list[str]] = {}
    for card in cards:
        suits.setdefault(card.suit, []).append(card.rank)
    return "; ".join(f"{suit} {' '.join(ranks)}" for suit, ranks in suits.items())


def _in_words(node: Leaf | Group) -> str:
    """A grid has no words but the news of its moves."""
    match node:
        case Group():
            inside = ", ".join(filter(None, [node.note, *map(_in_words, node.nodes)]))
            return inside and f"{node.title}: {inside}"
        case Cards(cards, caption, fan=True) if cards and all(c.rank and c.suit for c in cards):
            return _by_suit(cards) + (f" ({caption})" if caption else "")
        case Cards(pieces, caption) | Dice(pieces, caption):
            names = [piece_in_words(piece) for piece in pieces]
            shown = f"{len(names)} hidden" if set(names) == {"hidden"} else listed(names)
            return (shown if names else "none") + (f" ({caption})" if caption else "")
        case Prompt():
            return f"{node.caption}: {node.text}" if node.caption else node.text
        case Answers() if node.answers:
            answers = (_answer_in_words(n, each) for n, each in enumerate(node.answers, 1))
            return " ".join([f"{node.caption}:" if node.caption else "", *answers]).strip()
        case Figure():
            return f"{node.label}: {node.value} {node.note}".strip(": ")
    return node.text if isinstance(node, Text) else ""
