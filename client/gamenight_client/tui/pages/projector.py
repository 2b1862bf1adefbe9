"""What the room cares about: how to join, the tournament, the live tables and the scoreboard."""

import math
from typing import cast

from textual.app import ComposeResult
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client.connection.errors import Interrupted
from gamenight_client.scenes.position import Position
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.columns import centred
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    BLANK,
    MUTED,
    Space,
    fit,
    spread,
    stacked,
)
from gamenight_client.tui.drawing.qr_code import qr_code
from gamenight_client.tui.drawing.scene import needs_more_width
from gamenight_client.tui.drawing.scoreboard import podium, scoreboard
from gamenight_client.tui.drawing.tournament import tournament
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.rows import put
from gamenight_client.tui.status import headline, time_left
from gamenight_client.tui.widgets import Board, TopBar
from gamenight_protocol import screens
from gamenight_protocol.commands import Open
from gamenight_protocol.limits import MAX_BOARDS
from gamenight_protocol.text import printable

TABLE_COLUMNS, TABLE_ROWS = 39, 11
"""The least that a live table needs, frame and all."""
COLUMNS_FOR_AN_ASIDE = 82
SIDE_COLUMNS = (29, 46)
FRAME_COLUMNS, FRAME_ROWS = 4, 2
SCOREBOARD_ROWS = 8
MOST_PLAYERS_NAMED = 8
BANNER_ROWS = 2
ROWS_FOR_PODIUM_AND_TABLE = 24


class TablePanel(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="table")
        self._board, self._aside, self._line = Board(), Static(classes="aside"), Static()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._board, self._aside)
        yield self._line

    def show(self, board: screens.Board, position: Position) -> None:
        players = (" v " if len(position.names) == 2 else ", ").join(position.names)
        is_crowd = not 0 < len(position.names) <= MOST_PLAYERS_NAMED
        self.border_title = Content(board.title if is_crowd else f"{board.title}: {players}")
        self.border_subtitle = Content(board.room)
        picture = self._board.show_match(position)
        self._aside.display = bool(picture.aside) and self.size.width >= COLUMNS_FOR_AN_ASIDE
        put(self._aside, stacked(picture.aside))
        self.set_class(bool(position.state.result), "over")

    def show_banner(self, banner: screens.Banner, position: Position) -> None:
        news = "" if position.state.result else position.latest_news
        line = Content.assemble((headline(banner), "bold"), "  ", (news, MUTED))
        if clock := banner.clock:
            columns = self.size.width - 2
            timed = spread(line, time_left(clock), columns)
            line = stacked([timed, fit(clock.text, columns, MUTED)])
        self._line.styles.height = 2 if clock else "auto"
        put(self._line, line)


class ProjectorPage(Page):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._capacity = 0
        """How many boards the server was last asked for."""
        self._panels = [TablePanel() for _ in range(MAX_BOARDS)]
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

    @property
    def _big(self) -> screens.BigScreen:
        return cast(screens.BigScreen, self._model.main)

    def keys(self) -> list[Key]:
        return [Key("q", self.app.exit, "quit", once=True)]

    def draw(self) -> None:
        model = self._model
        invitation = Content.assemble("Join in: ", (model.join_line, "bold"))
        self.query_one(TopBar).show(model, invitation, model.client.welcome.page or "")
        side = min(max(self.size.width // 4, SIDE_COLUMNS[0]), SIDE_COLUMNS[1])
        self.query_one("#side").styles.width = side
        columns, rows = self.size.width - side, self.size.height - (3 if self._big.alert else 2)
        table = Space(columns - FRAME_COLUMNS, rows - FRAME_ROWS - BANNER_ROWS)
        is_wide = any(needs_more_width(position.scene, table) for _, position in self._tables())
        self.query_one("#side").display = not is_wide
        self._draw_tables(columns, rows - self._draw_stage(columns, rows))
        self._draw_side(side, rows)

    def draw_clocks(self) -> None:
        for panel, (board, position) in zip(self._panels, self._tables(), strict=False):
            panel.show_banner(board.banner or self._model.banner_of(position), position)

    def _tables(self) -> list[tuple[screens.Board, Position]]:
        known = self._model.positions
        return [(board, known[board.match]) for board in self._big.boards if board.match in known]

    def _draw_stage(self, columns: int, rows: int) -> int:
        """Above the tables, or in their place. Returns the rows that it keeps from them."""
        featured, tables = self._big.ceremony or self._big.tournament, self._tables()
        self._stage.border_title = Content(featured.title if featured else "")
        self._stage.display = bool(featured or not tables)
        most = max(min(rows // 2, rows - TABLE_ROWS) - FRAME_ROWS, 2)
        kept = len(self._stage_lines(columns - FRAME_COLUMNS, most)) + FRAME_ROWS if featured else 0
        self._stage.styles.height = kept if tables else "1fr"
        return kept

    async def _ask_for_boards(self, capacity: int) -> None:
        try:
            await self._model.client.send(Open("big", boards=capacity))
        except Interrupted:
            self._capacity = 0  # The next drawing asks again.

    def _draw_tables(self, columns: int, rows: int) -> None:
        most_across, most_down = max(1, columns // TABLE_COLUMNS), max(1, rows // TABLE_ROWS)
        if (capacity := min(MAX_BOARDS, most_across * most_down)) != self._capacity:
            self._capacity = capacity
            self.attempt(self._ask_for_boards(capacity))
        shown = self._tables()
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
                panel.show(*shown[place])

    def _draw_side(self, columns: int, rows: int) -> None:
        shown, waiting = self._big, self._big.rooms
        across = max(ASIDE_COLUMNS, columns - FRAME_COLUMNS)
        lines = [lists.room_line(room, across, names=False) for room in waiting[: rows // 5]]
        if len(waiting) > len(lines) > 0:
            lines[-1] = Content.styled(f"and {len(waiting) - len(lines) + 1} more", MUTED)
        self._rooms.display = bool(lines)
        put(self._rooms, stacked(lines))
        welcoming = not (shown.tournament or shown.ceremony or self._tables())
        spare = rows - SCOREBOARD_ROWS - (len(lines) + FRAME_ROWS if lines else 0)
        code = [] if welcoming else qr_code(self._model.client.welcome.page, columns, spare)
        self._code.display = bool(code)
        put(self._code, stacked(code))

    def _paint_stage(self, columns: int, rows: int) -> list[Content]:
        lines = self._stage_lines(columns, rows)
        return [BLANK] * ((rows - len(lines)) // 2) + lines

    def _stage_lines(self, columns: int, rows: int) -> list[Content]:
        featured, ceremony = self._big.tournament, self._big.ceremony
        if ceremony:
            lines = [
                centred(Content.styled(ceremony.headline, "bold $text-accent"), columns),
                BLANK,
            ]
            below = []
            if featured and rows >= ROWS_FOR_PODIUM_AND_TABLE:
                below = [BLANK, *tournament(featured, columns, rows // 2 - 1)]
            return [*lines, *podium(ceremony, columns, max(rows - 2 - len(below), 1)), *below]
        if featured:
            title = Content.styled(featured.banner.title, "bold $text-accent")
            return [title, *tournament(featured, columns, max(rows - 1, 1))]
        return [centred(line, columns) for line in self._welcome(columns, rows)]

    def _welcome(self, columns: int, rows: int) -> list[Content]:
        model = self._model
        name = [Content.styled("♠ ♥  G A M E   N I G H T  ♦ ♣", "bold $text-accent"), BLANK]
        ways = [Content.assemble(("In a terminal:  ", MUTED), (model.join_line, "bold"))]
        if page := model.client.welcome.page:
            ways.insert(0, Content.assemble(("On a phone:  ", MUTED), (printable(page), "bold")))
        if ssh := model.client.welcome.ssh:
            ways.append(
                Content.assemble(("Nothing installed:  ", MUTED), (printable(ssh.command), "bold"))
            )
        code = qr_code(page, columns, rows - len(name) - len(ways) - 1)
        lines = [*name, *code, *([BLANK] if code else []), *ways]
        if ssh and len(lines) < rows:  # The QR code matters more.
            lines.append(Content.styled(printable(ssh.fingerprint), MUTED))
        return lines

    def _paint_scores(self, columns: int, rows: int) -> list[Content]:
        return scoreboard(self._big.tonight, columns, rows)
