"""A page for each student, which names no classmate and does not give the seed away."""

import re
from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from gamenight_protocol.text import name_key
from gamenight_tools.arena.entrants import HOUSE, Entrant
from gamenight_tools.arena.ranking import Loss, Ranking, Standing
from gamenight_tools.arena.reports.page import page_template
from gamenight_tools.arena.scoresheet import FailedMove

MAX_STEM_BYTES: Final = 150
_UNSAFE: Final = re.compile(r"""[<>:"/\\|?*$`;&!'%]|^[-.~ ]""")
_WINDOWS_DEVICE: Final = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.I)
_HOUSE_NAMES: Final = frozenset(entrant.name for entrant in HOUSE)


def feedback_pages(ranking: Ranking) -> Iterator[tuple[str, str]]:
    """Yield each page's file name and its text."""
    template, taken = page_template("feedback.html", ranking.contest), set[str]()
    for standing in sorted(ranking.standings, key=lambda each: each.name):
        if not standing.entrant.is_house:
            page = template.render(
                ranking=ranking,
                standing=standing,
                failed_move=_without_rival(standing.first_failure, standing),
                loss=_anonymous(standing.loss),
            )
            yield _file_name(standing.entrant, taken), page


def _without_rival(move: FailedMove | None, standing: Standing) -> FailedMove | None:
    """An exception's message may quote `state.players`, and may be cut short within a name."""
    if move is None:
        return None
    message = move.failure.message
    for name in set(move.state.players) - {standing.name, *_HOUSE_NAMES}:
        starts = (name[:end].rstrip() for end in range(1, len(name) + 1))
        cut = "|".join(map(re.escape, starts))
        whole_or_cut = rf"(?<!\w)({re.escape(name)}(?!\w)|({cut})(?=\.\.\.))"
        message = re.sub(whole_or_cut, "Rival", message)
    return FailedMove(replace(move.failure, message=message), move.state)


def _anonymous(loss: Loss | None) -> Loss | None:
    if loss is None:
        return None
    players = [
        name if seat == loss.seat or name in _HOUSE_NAMES else "Rival"
        for seat, name in enumerate(loss.record.setup.players)
    ]
    setup = replace(loss.record.setup, players=players)
    return loss._replace(record=replace(loss.record, setup=setup))


def _file_name(entrant: Entrant, taken: set[str]) -> str:
    """The name is safe on every system, and differs from those `taken` in more than its case."""
    has_id = entrant.id in ("", entrant.name) or entrant.name.endswith(f"({entrant.id})")
    plain = _UNSAFE.sub("_", entrant.name if has_id else f"{entrant.name} ({entrant.id})")
    plain = _WINDOWS_DEVICE.sub(r"\1_", plain).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem, number = plain, 1
    while name_key(stem) in taken:
        number += 1
        stem = f"{plain} {number}"
    taken.add(name_key(stem))
    return f"{stem}.html"
