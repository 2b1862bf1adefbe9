"""The history as one page, to post in the club's chat. It has no script and fetches nothing."""

from collections.abc import Callable

from gamenight_protocol.wording import counted, date_in_words, listed
from gamenight_server.core.club.wording import RULE
from gamenight_server.core.evening import wording
from gamenight_tools.history.charts import Chart
from gamenight_tools.history.club import Club, title_of
from gamenight_tools.reporting.pages import report_template

_FILTERS: dict[str, Callable[..., str]] = {
    "counted": counted,
    "date": date_in_words,
    "listed": listed,
    "game": title_of,
    "tournament": wording.title,
}


def as_html(club: Club) -> str:
    return report_template(__package__, _FILTERS).render(
        title=f"Season {club.latest_season.about.season}",
        command="history",
        club=club,
        charts={game: Chart(rated, club.evenings) for game, rated in club.ratings.items()},
        rule=RULE,
    )
