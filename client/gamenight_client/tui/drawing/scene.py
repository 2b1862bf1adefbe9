"""Any scene on the full screen: its nodes from the top down, each as large as there is room for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, zip_longest
from textwrap import wrap

from textual.content import Content

from gamenight_client.scenes.signs import SIDES
from gamenight_client.tui.drawing.answers import draw_answers, draw_prompt
from gamenight_client.tui.drawing.grids import draw_grid
from gamenight_client.tui.drawing.hands import draw_hands
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    BLANK,
    FELT_TONES,
    INKS,
    MUTED,
    TONES,
    Picture,
    Space,
    fit,
    in_middle,
    spread,
    widest,
)
from gamenight_protocol.scenes.scene import (
    Answers,
    Cards,
    Dice,
    Figure,
    Grid,
    Group,
    Leaf,
    Prompt,
    Scene,
    Text,
    leaves,
)

WIDEST_TEXT_COLUMNS = 70
NOTE_COLUMNS = 5
GAP = "  "
TOO_SMALL = "Enlarge the window to see it all"


def draw_scene(
    scene: Scene, space: Space, *, best_score: int | None = None, footer: Sequence[Content] = ()
) -> Picture:
    """The footer goes beneath the table."""
    groups = [node if isinstance(node, Group) else Group("", [node]) for node in scene.table]
    felt = any(_kind(group) == "hands" for group in groups)
    sections = [(kind, list(run)) for kind, run in groupby(groups, partial(_kind, felt=felt))]
    width = max(1, min(space.width - 2, WIDEST_TEXT_COLUMNS))
    drawn = [_words(run, width, felt) if kind == "words" else [] for kind, run in sections]
    if is_staged(scene):
        drawn = [[in_middle(line, widest(block)) for line in block] for block in drawn]
    drawn += [list(footer)] if footer else []
    pictures = [place for place, (kind, _) in enumerate(sections) if kind in ("boards", "hands")]
    lists = [place for place, (kind, _) in enumerate(sections) if kind == "answers"]
    # Beside a picture, a list is as short as it can be, and the gaps give way too.
    gaps = 0 if pictures and lists else len(sections) - 1
    for done, place in enumerate(lists):
        left = 1 if pictures else (space.height - sum(map(len, drawn)) - gaps)
        share = replace(space, height=left // (len(lists) - done))
        drawn[place] = _lists(sections[place][1], share, felt)
    hands = [place for place in pictures if sections[place][0] == "hands"]
    boards = [place for place in pictures if place not in hands]
    if hands:
        # Larger cards are worth more than the gaps.
        left = (space.height - sum(map(len, drawn))) * len(hands) // len(pictures)
        runs = [sections[place][1] for place in hands]
        for place, table in zip(hands, draw_hands(runs, replace(space, height=left)), strict=True):
            drawn[place] = table
    for done, place in enumerate(boards):
        left = space.height - sum(map(len, drawn)) - gaps
        share = replace(space, height=max(1, left // (len(boards) - done)))
        drawn[place] = _boards(sections[place][1], share, felt)
    across = max(map(widest, drawn), default=0)
    lines: list[Content] = []
    is_tight = sum(map(len, drawn)) + len(drawn) - 1 > space.height
    for block in drawn:
        margin = 0 if felt else (across - widest(block)) // 2
        lines += [BLANK] if lines and not is_tight else []
        lines += [line.pad_left(margin) for line in block]
    if cramped := len(lines) > space.height or across > space.width:
        lines.insert(0, Content.styled(TOO_SMALL, "bold reverse"))
    ink = FELT_TONES[None] if felt else ""
    lines = [line.stylize_before(ink) for line in lines]
    return Picture(lines, _aside(scene, best_score), felt, cramped=cramped)


def is_staged(scene: Scene) -> bool:
    """Whether it is mostly text to be read, as in a game for a whole room."""
    return any(isinstance(node, Prompt | Answers) for node in leaves(scene))


def needs_more_width(scene: Scene, space: Space) -> bool:
    """Whether what stands beside it should give way. Cards and boards shrink instead."""
    return is_staged(scene) and draw_scene(scene, space).cramped


def aside_in_brief(scene: Scene, columns: int) -> list[Content]:
    """Its figures on one line, for when there is no room beside the table."""
    figures = [
        Content.styled(f"{each.label}: {each.value} {each.note}".rstrip(), INKS[each.colour])
        for each in scene.aside
        if isinstance(each, Figure)
    ]
    return [Content("   ").join(figures).truncate(columns, ellipsis=True)] if figures else []


def _lists(groups: Sequence[Group], space: Space, felt: bool) -> list[Content]:
    share = replace(space, height=space.height // len(groups))
    lines: list[Content] = []
    for group in groups:
        lines += [_title(group)] if group.title else []
        for node in group.nodes:
            if isinstance(node, Answers):
                lines += draw_answers(node, share)
            else:
                lines += _words([Group("", [node])], min(space.width, WIDEST_TEXT_COLUMNS), felt)
    return lines


def _kind(group: Group, *, felt: bool = False) -> str:
    """At a card table, a player who holds no cards still has a place among the hands."""
    if any(isinstance(node, Grid) for node in group.nodes):
        return "boards"
    if any(isinstance(node, Cards | Dice) for node in group.nodes):
        return "hands"
    if any(isinstance(node, Answers) for node in group.nodes):
        return "answers"
    return "hands" if felt and (group.note or group.muted) else "words"


def _boards(groups: Sequence[Group], space: Space, felt: bool) -> list[Content]:
    """In whichever arrangement shows them largest; if none fits, in the shortest."""
    layouts = [_abreast(groups, across, space, felt) for across in range(1, len(groups) + 1)]
    narrow = [lines for lines in layouts if widest(lines) <= space.width] or layouts[:1]
    fitting = [lines for lines in narrow if len(lines) <= space.height]
    if not fitting:
        return min(narrow, key=len)
    return max(fitting, key=lambda lines: sum(line.cell_length for line in lines))


def _abreast(groups: Sequence[Group], across: int, space: Space, felt: bool) -> list[Content]:
    rows = [groups[start : start + across] for start in range(0, len(groups), across)]
    width = (space.width - len(GAP) * (across - 1)) // across
    share = replace(space, width=width, height=(space.height + 1) // len(rows) - 1)
    lines: list[Content] = []
    for row in rows:
        boards = [_board(group, share, felt) for group in row]
        widths = list(map(widest, boards))
        lines += [BLANK] * bool(lines) + [
            Content(GAP).join(map(fit, parts, widths))
            for parts in zip_longest(*boards, fillvalue=BLANK)
        ]
    return lines


def _board(group: Group, space: Space, felt: bool) -> list[Content]:
    grids = [node for node in group.nodes if isinstance(node, Grid)]
    others = [node for node in group.nodes if not isinstance(node, Grid)]
    height = (space.height - bool(group.title) - len(others)) // len(grids)
    lines = [line for grid in grids for line in draw_grid(grid, replace(space, height=height))]
    width = widest(lines)
    if _kind(rest := Group("", others)) == "hands":
        (below,) = draw_hands([[rest]], replace(space, height=1))
    else:
        below = _words([rest], width, felt)
    return [*([fit(_title(group), width)] if group.title else []), *lines, *below]


def _title(group: Group) -> Content:
    title = f"▶ {group.title}" if group.active else group.title
    note = f"  {group.note}" if group.note else ""
    return Content.assemble((title, MUTED if group.muted else "bold"), (note, MUTED))


def _words(groups: Sequence[Group], width: int, felt: bool) -> list[Content]:
    figures = [node for group in groups for node in group.nodes if isinstance(node, Figure)]
    margin = min(width // 2, max((Content(each.label).cell_length for each in figures), default=0))
    lines: list[Content] = []
    for before, group in zip([None, *groups], groups, strict=False):
        lines += [BLANK] if before and (before.title or group.title) else []
        lines += [_title(group)] if group.title else []
        lines += [line for node in group.nodes for line in _paragraph(node, margin, width, felt)]
    return lines


def _paragraph(node: Leaf, margin: int, width: int, felt: bool) -> list[Content]:
    tones = FELT_TONES if felt else TONES
    if isinstance(node, Text):
        lines = [line.plain.rstrip() for line in Content(node.text).wrap(width)] or [""]
        return [Content.styled(line, tones.get(node.colour, "bold")) for line in lines]
    if isinstance(node, Prompt):
        return draw_prompt(node, width)
    if isinstance(node, Answers):
        return draw_answers(node, Space(width, 1))
    if not isinstance(node, Figure):
        return []
    if node.share is not None:
        bar = "━" * max(1, int((width - 8) * node.share))
        name = spread(Content.styled(node.label, "bold"), node.note, width)
        return [name, Content.assemble((bar, "$accent"), f" {node.value}")]
    label = fit(node.label, margin, tones["accent" if node.active else "muted"])
    value = wrap(f"{node.value} {node.note}", max(8, width - margin - len(GAP))) or [""]
    style = f"bold {tones.get(node.colour, '')}"
    return [
        Content.assemble(" " * margin if row else label, GAP, (line, style))
        for row, line in enumerate(value)
    ]


def _aside(scene: Scene, best_score: int | None) -> list[Content]:
    nodes = list(scene.aside)
    if best_score is not None:
        first = nodes[0] if nodes else None
        after_the_score = isinstance(first, Figure) and first.label.casefold() == "score"
        nodes.insert(after_the_score, Figure("Best score", best_score))
    sides = [len(str(n.value)) for n in nodes if isinstance(n, Figure) and n.colour in SIDES]
    return [
        line
        for node in nodes
        for line in (
            [_figure(node, max(sides, default=0))]
            if isinstance(node, Figure)
            else _paragraph(node, 0, ASIDE_COLUMNS, felt=False)
        )
    ]


def _figure(figure: Figure, badge_columns: int) -> Content:
    label = Content(f"{figure.label} ◀" if figure.active else figure.label)
    if look := SIDES.get(figure.colour or ""):
        label = Content.styled(f"{'▶' if figure.active else ' '} {figure.label}", "bold")
        badge = f" {look.sign} {figure.value!s:<{badge_columns}} "
        value = Content.styled(badge, f"{look.ink} on {look.paint}")
    else:
        value = Content.styled(str(figure.value), "" if figure.colour == "muted" else "bold")
    note = f" {figure.note:>{NOTE_COLUMNS}}" if figure.note else ""
    end = (value + note).truncate(ASIDE_COLUMNS - 2, ellipsis=True)
    style = MUTED if figure.colour == "muted" else TONES.get(figure.colour, "")
    return spread(label, end, ASIDE_COLUMNS).stylize_before("" if look else style)
