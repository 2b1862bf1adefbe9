"""Changing what a widget shows, at no more cost than the change needs."""

from collections.abc import Hashable, Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.visual import Visual
from textual.widgets import Static


def put(label: Static, content: Content) -> None:
    """Set a label. The page is laid out again only if the label's size may have changed."""
    before = label.content
    if not isinstance(before, Content):
        label.update(content)
    elif not before.is_same(content):
        shapes = [[cell_len(line) for line in text.plain.split("\n")] for text in (before, content)]
        fits = bool(before and content) and max(map(max, shapes)) <= label.size.width
        stays = fits and len(shapes[0]) == len(shapes[1]) and not label.styles.is_auto_width
        label.update(content, layout=not stays)


class Rows(Static):
    """Many lines, of which a move or a key changes few. Only those are painted and sent again."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._lines: Sequence[Content] = ()
        self._painted: dict[Hashable, dict[int, list[Strip]]] = {}
        """What each line looks like, at each width that has been tried."""
        self._rows: dict[int, list[Strip]] = {}
        """All the lines together, by width."""
        self._look: object = None

    def show(self, lines: Sequence[Content]) -> None:
        width, widest = self.size.width, self._widest()
        before = self._rows_at(width) if width else []
        self._lines, self._rows = list(lines), {}
        self._painted = {key: self._painted.get(key, {}) for key in map(_key, lines)}
        after = self._rows_at(width) if width else []
        is_resized = self.styles.is_auto_width and widest != self._widest()
        if not width or is_resized or len(after) != len(before):
            self.refresh(layout=True)
        elif changed := [y for y, row in enumerate(after) if row is not before[y]]:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return self._widest()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows_at(width)) if width else 0

    def render_line(self, y: int) -> Strip:
        rows = self._rows_at(self.size.width)
        return rows[y] if y < len(rows) else Strip.blank(self.size.width, self.rich_style)

    def _widest(self) -> int:
        return max((line.get_optimal_width({}, 0) for line in self._lines), default=0)

    def _rows_at(self, width: int) -> list[Strip]:
        look = (self.visual_style, self.styles.text_wrap, self.app.theme, self.app.size)
        if look != self._look:
            self._look, self._painted, self._rows = look, {}, {}
        if width not in self._rows:
            self._rows[width] = [row for line in self._lines for row in self._paint(line, width)]
        return self._rows[width]

    def _paint(self, line: Content, width: int) -> list[Strip]:
        by_width = self._painted.setdefault(_key(line), {})
        if width not in by_width:
            by_width[width] = Visual.to_strips(self, line, width, None, self.visual_style)
        return by_width[width]


def _key(line: Content) -> Hashable:
    """Contents are equal if their text is, whatever their colours."""
    return line.plain, tuple(line.spans)
