"""The club's sheet: tonight, the season, past evenings, ratings and each member's page."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from gamenight_protocol.commands import ClubTopic, Open
from gamenight_protocol.messages import ScoreboardRow
from gamenight_protocol.screens import Ceremony, ClubScreen, Line, Offer, Table
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import date_in_words
from gamenight_server.core.club.tables import PODIUM_PLACES
from gamenight_server.core.club.wording import RULE
from gamenight_server.core.screens import club_tables as tables
from gamenight_server.core.screens.club_tables import Page, link
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.standings import ceremony, last_evening, rank

ROWS_PER_PAGE: Final = 20
ROWS_IN_BRIEF: Final = 5
TABS: Final[dict[ClubTopic, str]] = {
    "tonight": "Tonight",
    "season": "Season",
    "evenings": "Evenings",
    "ratings": "Ratings",
    "standings": "All time",
    "member": "My page",
}
_EARLIER_RULE: Final = "On that evening a win earned 2 points, and a draw 1."


class _Topic(NamedTuple):
    title: str
    tables: Sequence[Table]
    note: str = ""
    ceremony: Ceremony | None = None


def is_tab(opened: Open) -> bool:
    is_general = opened.number is None and not opened.game
    return opened.screen == "club" and opened.topic in TABS and is_general


def club_screen(guest: Guest, opened: Open, tab: ClubTopic) -> ClubScreen:
    page = Page(opened.page or 1, ROWS_PER_PAGE)
    topic, offers = _topic(guest, opened, page), []
    if page.number > 1:
        offers.append(
            Offer("previous", "Previous page", replace(opened, page=page.number - 1), "left")
        )
    if page.has_more:
        offers.append(Offer("next", "Next page", replace(opened, page=page.number + 1), "right"))
    return ClubScreen(
        title=topic.title if page.number == 1 else f"{topic.title}, page {page.number}",
        tabs=[
            Offer("tab", label, Open("club", topic=each), str(key), label)
            for key, (each, label) in enumerate(TABS.items(), 1)
        ],
        tab=TABS.get(tab, ""),
        ceremony=topic.ceremony if page.number == 1 else None,
        tables=[table for table in topic.tables if table.rows or table.note],
        note=topic.note,
        warning="Counting… These figures may yet change." if guest.evening.history.counting else "",
        offers=offers,
    )


def _topic(guest: Guest, opened: Open, page: Page) -> _Topic:
    history, number, tonight = (
        guest.evening.history,
        opened.number,
        guest.evening.scoreboard.evening,
    )
    match opened.topic:
        case "tonight" | "evening":
            return _evening(guest, tonight if number is None else number, page)
        case "tournaments":
            return _Topic(
                "Tournaments",
                [replace(tables.tournaments(guest, number or tonight, page), title="")],
            )
        case "evenings":
            title = "Evenings" if number is None else f"The evenings of season {number}"
            return _Topic(title, [tables.evenings(guest, page, number)])
        case "season":
            return _season(guest, number or history.season, page)
        case "seasons":
            return _Topic("Seasons", [tables.seasons(guest, page)])
        case "ratings" if opened.game:
            title = f"Ratings in {excerpt(guest.world.title_of(opened.game))}"
            return _Topic(title, [tables.ratings(guest, opened.game, page)])
        case "ratings":
            own = history.ratings_of(guest.player.id)
            return _Topic(
                "Ratings", [tables.rated_games(guest, history.rated_games(), own, "Yours")]
            )
        case "standings":
            return _Topic("All time", tables.all_time(guest, page))
    return _member(guest, guest.player.id if number is None else number, opened.topic, page)


def _in_brief(draw: Callable[[Page], Table], the_rest: Line) -> Table:
    """The first few rows, and one that leads to them all."""
    table = draw(page := Page(1, ROWS_IN_BRIEF))
    return replace(table, rows=[*table.rows, the_rest]) if page.has_more else table


def _podium(guest: Guest, prize: str, rows: Sequence[ScoreboardRow]) -> Ceremony | None:
    return ceremony("The podium", prize, [rank(guest, row) for row in rows]) if rows else None


def _evening(guest: Guest, number: int, page: Page) -> _Topic:
    kept = guest.evening.history.evening(number)
    shown = [tables.points(guest, "evening", number, page)]
    if page.number == 1:
        the_rest = link("All its tournaments", "tournaments", number)
        shown.append(_in_brief(lambda few: tables.tournaments(guest, number, few), the_rest))
    rule = _EARLIER_RULE if kept and kept.rule == 1 else RULE
    if number == guest.evening.scoreboard.evening:
        last = None if shown[0].rows else last_evening(guest)
        return _Topic("Tonight", shown, rule, last and replace(last, title="Last time"))
    if kept is None:
        return _Topic("No such evening", ())
    podium = _podium(guest, "the evening", kept.podium)
    return _Topic(date_in_words(kept.began_at), shown, rule, podium)


def _season(guest: Guest, number: int, page: Page) -> _Topic:
    history = guest.evening.history
    links = [link("Its evenings", "evenings", number)]
    if history.season > 1:
        links.append(link("All seasons", "seasons"))
    leaders = history.rows("season", number, ROWS_PER_PAGE) if number < history.season else ()
    podium = _podium(guest, "the season", [row for row in leaders if row.place <= PODIUM_PLACES])
    shown = [tables.points(guest, "season", number, page), Table("", links)]
    return _Topic(f"Season {number}", shown, "A season adds up the points of its evenings.", podium)


def _member(guest: Guest, id: int, topic: ClubTopic, page: Page) -> _Topic:
    history = guest.evening.history
    if (name := history.name_of(id)) is None:
        return _Topic("Not a member", (), "Former members and programs have no page.")
    if topic == "rivals":
        return _Topic(name, [tables.rivals(guest, id, page)])
    if topic == "matches":
        return _Topic(name, [tables.matches(guest, id, page)])
    ratings = history.ratings_of(id)
    shown = [
        _in_brief(lambda few: tables.matches(guest, id, few), link("All matches", "matches", id)),
        tables.rated_games(guest, [each.game for each in ratings], ratings, "Ratings"),
        _in_brief(lambda few: tables.rivals(guest, id, few), link("All rivals", "rivals", id)),
    ]
    return _Topic(name, shown)
