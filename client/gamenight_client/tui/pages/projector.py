"""What the room cares about: how to join, the tournament, the live tables and the scoreboard."""

import math

from textual.app import ComposeResult
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import evening_sentences
from gamenight_client.session.auto_watch import join_line
from gamenight_client.session.live_tables import LiveTable, LiveTables
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.columns import centred
from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, BLANK, MUTED, stacked
from gamenight_client.tui.drawing.qr_code import qr_code
from gamenight_client.tui.drawing.scoreboard import podium, scoreboard
from gamenight_client.tui.drawing.tournament import tournament
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page, put
from gamenight_client.tui.widgets import TICK_SECONDS, Board, TopBar
from gamenight_protocol.messages import Tournament
from gamenight_protocol.text import printable

MOST_TABLES = 9
TABLE_COLUMNS, TABLE_ROWS = 39, 11
"""The least that a live table needs, frame and all."""
COLUMNS_FOR_AN_ASIDE = 82
SIDE_COLUMNS = (29, 46)
FRAME_COLUMNS, FRAME_ROWS = 4, 2
SCOREBOARD_ROWS = 8
TOURNAMENT_SECONDS = 20
"""For each in turn, if there are several."""


class TablePanel(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="table")
        self._board, self._aside, self._line = Board(), Static(classes="aside"), Static()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._board, self._aside)
        yield self._line

    def show(self, table: LiveTable, titles: dict[str, str]) -> None:
        if table.latest is None:
            return
        model, room, position = table.auto_watch.model, table.latest.room, table.latest.position
        players = (" v " if len(position.names) == 2 else ", ").join(position.names)
        self.border_title = Content(f"{titles.get(room.game, '')}: {players}")
        self.border_subtitle = Content(printable(room.room))
        picture = self._board.show_match(position)
        self._aside.display = bool(picture.aside) and self.size.width >= COLUMNS_FOR_AN_ASIDE
        put(self._aside, stacked(picture.aside))
        self.set_class(bool(position.state.result), "over")
        seconds = None if position.state.result else model.seconds_left
        timer = "" if seconds is None else f" {math.ceil(seconds)} s."
        pause = model.paused and f"{model.paused}."
        headline = position.headline() or pause or position.whose_turn() + timer
        note = "" if position.state.result else table.last_news or " ".join(position.status())
        put(self._line, Content.assemble((headline, "bold"), " ", (note, MUTED)))


class ProjectorPage(Page):
    def __init__(self, model: Model, tables: LiveTables) -> None:
        super().__init__()
        self._model, self._tables = model, tables
        self._panels = [TablePanel() for _ in range(MOST_TABLES)]
        self._grid = Grid(*self._panels, id="tables")
        self._stage = Canvas(self._paint_stage, "stage", " ")
        self._code = Static(id="code")
        self._rooms = Static(id="open", classes="panel")
        self._rooms.border_title = "Open rooms"

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Horizontal(id="main"):
            yield Vertical(self._stage, self._grid)
            with Vertical(id="side"):
                yield Canvas(self._paint_scores, "standings", "Tonight")
                yield self._rooms
                yield self._code
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self.redraw)

    def keys(self) -> list[Key]:
        return [Key("q", self.app.exit, "quit", once=True)]

    def draw(self) -> None:
        client = self._model.client
        invitation = Content.assemble("Join in: ", (join_line(client), "bold"))
        self.query_one(TopBar).show(self._model, invitation, printable(client.welcome.page or ""))
        side = min(max(self.size.width // 4, SIDE_COLUMNS[0]), SIDE_COLUMNS[1])
        self.query_one("#side").styles.width = side
        columns, rows = self.size.width - side, self.size.height - 2
        self._draw_tables(columns, rows - self._draw_stage(columns, rows))
        self._draw_side(side, rows)

    def _featured(self) -> Tournament | None:
        """Those under way take turns. A finished one stays until other matches are played."""
        model = self._model
        listed = (model.tournaments.get(each.tournament) for each in model.lobby.tournaments)
        known = [each for each in listed if each and not each.cancelled]
        if current := [each for each in known if each.phase != "finished"]:
            return current[int(model.clock() / TOURNAMENT_SECONDS) % len(current)]
        over = max(known, key=lambda each: each.tournament, default=None)
        others = (t for t in self._tables.shown if t.latest and not t.latest.room.tournament)
        return None if model.podium or any(others) else over

    def _draw_stage(self, columns: int, rows: int) -> int:
        """Above the tables, or in their place. Returns the rows that it keeps from them."""
        featured, model = self._featured(), self._model
        title = featured and evening_sentences.title(featured, model.titles)
        self._stage.border_title = Content(title or "The podium" * bool(model.podium))
        self._stage.display = bool(featured or model.podium or not self._tables.shown)
        most = min(rows // 2, rows - TABLE_ROWS) - FRAME_ROWS
        needed = featured or model.podium
        kept = len(self._stage_lines(columns - FRAME_COLUMNS, most)) + FRAME_ROWS if needed else 0
        self._stage.styles.height = kept if self._tables.shown else "1fr"
        return kept

    def _draw_tables(self, columns: int, rows: int) -> None:
        most_across, most_down = max(1, columns // TABLE_COLUMNS), max(1, rows // TABLE_ROWS)
        self._tables.capacity = min(MOST_TABLES, most_across * most_down)
        shown = self._tables.shown
        self._grid.display = bool(shown)
        # The arrangement whose tables are largest. A cell is twice as tall as it is wide.
        across = max(
            range(1, most_across + 1),
            key=lambda n: min(columns / n, 2.6 * rows / max(1, math.ceil(len(shown) / n))),
        )
        self._grid.styles.grid_size_columns = across
        self._grid.styles.grid_size_rows = max(1, math.ceil(len(shown) / across))
        for place, panel in enumerate(self._panels):
            panel.display = place < len(shown)
            if panel.display:
                panel.show(shown[place], self._model.titles)

    def _draw_side(self, columns: int, rows: int) -> None:
        model = self._model
        waiting = [r for r in model.lobby.rooms if r.phase == "waiting" and not r.tournament]
        across = max(ASIDE_COLUMNS, columns - FRAME_COLUMNS)
        lines = [
            lists.room_line(room, model.titles.get(room.game, ""), across, names=False)
            for room in waiting[: rows // 5]
        ]
        if len(waiting) > len(lines) > 0:
            lines[-1] = Content.styled(f"and {len(waiting) - len(lines) + 1} more", MUTED)
        self._rooms.display = bool(lines)
        put(self._rooms, stacked(lines))
        welcoming = not (self._featured() or model.podium or self._tables.shown)
        spare = rows - SCOREBOARD_ROWS - (len(lines) + FRAME_ROWS) * bool(lines)
        code = [] if welcoming else qr_code(model.client.welcome.page, columns, spare)
        self._code.display = bool(code)
        put(self._code, stacked(code))

    def _paint_stage(self, columns: int, rows: int) -> list[Content]:
        lines = self._stage_lines(columns, rows)
        return [BLANK] * ((rows - len(lines)) // 2) + lines

    def _stage_lines(self, columns: int, rows: int) -> list[Content]:
        if featured := self._featured():
            headline = Content.styled(evening_sentences.headline(featured), "bold $text-accent")
            return [headline, *tournament(featured, columns, rows - 1)]
        if self._model.podium:
            leaders = self._model.podium.rows
            headline = Content.styled(evening_sentences.crowning(leaders), "bold $text-accent")
            return [centred(headline, columns), BLANK, *podium(leaders, columns, rows - 2)]
        return [centred(line, columns) for line in self._welcome(columns, rows)]

    def _welcome(self, columns: int, rows: int) -> list[Content]:
        client = self._model.client
        name = [Content.styled("♠ ♥  G A M E   N I G H T  ♦ ♣", "bold $text-accent"), BLANK]
        ways = [Content.assemble(("In a terminal:  ", MUTED), (join_line(client), "bold"))]
        if page := client.welcome.page:
            ways.insert(0, Content.assemble(("On a phone:  ", MUTED), (printable(page), "bold")))
        code = qr_code(page, columns, rows - len(name) - len(ways) - 1)
        return [*name, *code, *[BLANK] * bool(code), *ways]

    def _paint_scores(self, columns: int, rows: int) -> list[Content]:
        return scoreboard(self._model.scoreboard, columns, rows)
