"""The club's history, as tabs over tables whose rows lead on, and the replay of a match."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import read_scene
from gamenight_client.tui.drawing.layout import BLANK, MUTED, menu_line, pressing, spread, window
from gamenight_client.tui.drawing.lists import heading
from gamenight_client.tui.drawing.scoreboard import podium
from gamenight_client.tui.keys import Key
from gamenight_client.tui.pages.offers import offer_keys
from gamenight_client.tui.pages.sheets import Sheet
from gamenight_protocol.commands import Open
from gamenight_protocol.screens import ClubScreen, Offer, ReplayScreen, Table

PODIUM_ROWS = 8


def _paragraph(text: str, columns: int, style: str = MUTED) -> list[Content]:
    return Content.styled(text, style).wrap(max(columns, 1)) if text else []


class _HistorySheet(Sheet):
    def answers(self) -> list[Key]:
        """Esc goes back while there is a way back, and then closes."""
        names = "q" if any(offer.name == "back" for offer in self.shown.offers) else "escape q"
        close = Key(names, partial(self._actions.send, Open()), "close", once=True)
        offers = offer_keys(self.app, self._actions, self.shown.offers)
        return [*(replace(key, once=key.first == "escape") for key in offers), close]


class ClubSheet(_HistorySheet):
    shown: ClubScreen
    _title = ""
    _cursor = 0
    """It counts the rows that lead somewhere, and then the lines under the last."""

    def _ways(self) -> list[Offer]:
        return [row.offer for table in self.shown.tables for row in table.rows if row.offer]

    @property
    def _picked(self) -> int:
        return min(self._cursor, len(self._ways()) - 1)

    def draw(self) -> None:
        if self._title != self.shown.title:
            self._title, self._cursor = self.shown.title, 0
            self.query_one(".dialog").border_title = Content(self._title)
        super().draw()

    def lines(self, columns: int) -> list[Content]:
        """The tabs stay, and the rest follows the cursor."""
        shown, rows = self.shown, max(self.rows - 2, 1)
        tabs = Content(" ").join(map(self._tab, shown.tabs))
        lines = _paragraph(shown.warning, columns, "$text-accent")
        if shown.ceremony:
            lines += [
                heading(shown.ceremony.title),
                *podium(shown.ceremony, columns, PODIUM_ROWS),
                BLANK,
            ]
        places: list[int] = []
        for table in shown.tables:
            self._add_table(table, columns, lines, places)
        lines += _paragraph(shown.note, columns)
        # Past the last row, the cursor goes on down to whatever stands under it.
        places += range(places[-1] + rows // 2 if places else rows // 2, len(lines) - rows // 2 + 1)
        self._cursor = min(self._cursor, max(len(places) - 1, 0))
        visible = list(window(lines, places[self._cursor] if places and self._cursor else 0, rows))
        if visible and visible[-1] is not lines[-1] and rows > 2:
            visible[-1] = pressing("down", Content.styled("  ↓ more", MUTED))
        return [tabs.truncate(columns), BLANK, *visible]

    def _tab(self, tab: Offer) -> Content:
        style = "bold reverse" if tab.label == self.shown.tab else ""
        return pressing(
            tab.key, Content.assemble((tab.key, "bold $text-accent"), " ", (tab.label, style), " ")
        )

    def _add_table(
        self, table: Table, columns: int, lines: list[Content], places: list[int]
    ) -> None:
        heads = [column.short for column in table.columns]
        cells = [heads, *(row.figures for row in table.rows if row.figures)]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

        def aligned(figures: Sequence[str]) -> str:
            return "".join(
                f"  {each:>{width}}" for each, width in zip(figures, widths, strict=False)
            )

        if table.rows and (table.title or heads):
            lines.append(
                spread(heading(table.title), Content.styled(aligned(heads), MUTED), columns)
            )
        for row in table.rows:
            label = Content.assemble(
                (f"{row.place:>3} " if row.place else "", MUTED),
                (row.label, "bold $text-accent" if row.own else ""),
                (f"  {row.note}", MUTED),
            )
            picked = bool(row.offer) and len(places) == self._picked
            line = menu_line(
                spread(label, aligned(row.figures), columns - 2), columns, picked=picked
            )
            lines.append(pressing(f"row:{len(places)}", line) if row.offer else line)
            if row.offer:
                places.append(len(lines) - 1)
        lines += [*_paragraph(table.note, columns), Content()]

    def _move(self, rows: int) -> None:
        self._cursor = max(self._cursor + rows, 0)

    def keys(self) -> list[Key]:
        take, ways = self._actions.take, self._ways()
        keys = [
            Key("up", partial(self._move, -1), "move", "↑↓"),
            Key("down", partial(self._move, 1)),
            Key("pageup", partial(self._move, -self.rows)),
            Key("pagedown", partial(self._move, self.rows)),
            *(Key(tab.key, partial(take, tab)) for tab in self.shown.tabs),
            *(Key(f"row:{n}", partial(take, way), once=True) for n, way in enumerate(ways)),
        ]
        if ways:
            way = ways[self._picked]
            keys.append(Key("enter", partial(take, way), way.label.lower(), once=True))
        return keys + self.answers()


class ReplaySheet(_HistorySheet):
    shown: ReplayScreen

    def lines(self, columns: int) -> list[Content]:
        shown = self.shown
        more = "+" if shown.loading else ""
        step = f"Step {shown.step} of {shown.last_step}{more}" if shown.scene else ""
        lines = [spread(Content.styled(shown.about, MUTED), step, columns)]
        if shown.scene:
            drawn = picture(read_scene(shown.scene), unicode=True, width=columns)
            lines.append(Content.from_rich_text(drawn, self.app.console))
        return [*lines, *map(Content, shown.news)]
