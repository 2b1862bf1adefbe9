"""The history as JSON for programs, and as CSV for a spreadsheet."""

import json
from datetime import datetime
from typing import Any, Final

from msgspec import to_builtins
from msgspec.structs import asdict

from gamenight_tools.history.club import Club, Evening, SeasonTable
from gamenight_tools.reporting.spreadsheets import as_text, spreadsheet

_FIGURES: Final = ("place", "points", "wins", "draws", "losses")


def as_json(club: Club) -> str:
    document = {
        "evenings": [
            _about(each)
            | {"rule": each.about.rule, "rows": each.rows, "tournaments": each.tournaments}
            for each in club.evenings
        ],
        "season": _season(club.seasons[-1]),
        "past_seasons": [_season(each) for each in club.seasons[:-1]],
        "ratings": [
            {field: value for field, value in asdict(each.now).items() if field != "player"}
            for rated in club.ratings.values()
            for each in rated
        ],
        "lost": club.lost,
    }
    return json.dumps(to_builtins(document), indent=2) + "\n"


def as_csv(club: Club) -> str:
    """One row for each member on each evening, from which a pivot table makes any other."""
    rows = (
        _about(evening)
        | {"name": as_text(row.name)}
        | {each: getattr(row, each) for each in _FIGURES}
        for evening in club.evenings
        for row in evening.rows
    )
    return spreadsheet(["season", "evening", "date", "name", *_FIGURES], rows)


def _about(evening: Evening) -> dict[str, Any]:
    about = evening.about
    day = datetime.fromtimestamp(about.began_at).date().isoformat() if about.began_at else None
    return {"season": about.season, "evening": about.evening, "date": day}


def _season(season: SeasonTable) -> dict[str, Any]:
    return {"season": season.about.season, "rows": season.rows}
