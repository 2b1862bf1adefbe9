"""A prompt, and a numbered list of answers in the roomiest layout that fits."""

from collections.abc import Iterator, Sequence
from itertools import product, zip_longest

from textual.content import Content

from gamenight_client.scenes.signs import SIDES
from gamenight_client.tui.drawing.layout import BLANK, INKS, MUTED, Space, fit, in_middle, widest
from gamenight_protocol.scenes.scene import Answer, Answers, Prompt

WIDEST_COLUMNS = 76
FEWEST_COLUMNS_ABREAST = 24
BAR_COLUMNS = 10
_CHOICE_LOOKS = [SIDES[side] for side in ("red", "blue", "yellow", "green")]
_MARKS = {"win": "★", "last": "»", None: " "}


def draw_prompt(prompt: Prompt, columns: int) -> list[Content]:
    caption = Content.styled(prompt.caption, MUTED).wrap(columns) if prompt.caption else []
    text = Content.styled(prompt.text, f"bold {INKS[prompt.colour or 'accent']}").wrap(columns)
    return [in_middle(line.rstrip(), columns) for line in (*caption, *text)]


def draw_answers(node: Answers, space: Space) -> list[Content]:
    """If no layout fits, the shortest."""
    columns = max(1, min(space.width - 2, WIDEST_COLUMNS))
    caption = [in_middle(Content.styled(node.caption, "bold"), columns)] if node.caption else []
    layouts = []
    for lines in _layouts(node, space, columns):
        if len(caption) + len(lines) <= space.height:
            return caption + lines
        layouts.append(lines)
    return caption + min(layouts, key=len)


def _layouts(node: Answers, space: Space, columns: int) -> Iterator[list[Content]]:
    rows = _rows(node, space, columns, bars=True)
    yield [line for row in rows for line in (BLANK, *row)][1:]
    yield [line for row in rows for line in row]
    counts = range(1, max(1, columns // FEWEST_COLUMNS_ABREAST) + 1)
    for cut_notes, across in product((False, True), counts):
        width = (columns - across + 1) // across
        rows = _rows(node, space, width, bars=False, cut_notes=cut_notes)
        down = max(1, -(-len(rows) // across))
        stacks = [
            [line for row in rows[start : start + down] for line in row]
            for start in range(0, len(rows), down)
        ]
        yield [Content(" ").join(parts) for parts in zip_longest(*stacks, fillvalue=BLANK)]


def _rows(
    node: Answers, space: Space, columns: int, *, bars: bool, cut_notes: bool = False
) -> list[list[Content]]:
    """An answer's text is always whole. Its note may be cut, so as to take no line of its own."""
    ends = _ends(node.answers, bars=bars and columns >= 4 * BAR_COLUMNS)
    rows = []
    for place, (answer, end) in enumerate(zip(node.answers, ends, strict=True)):
        start = _start(node, place, space)
        room = max(1, columns - start.cell_length - end.cell_length)
        note = Content.styled(f" · {answer.note}", MUTED) if answer.note else BLANK
        wrapped = (_words(answer) if cut_notes else _words(answer) + note).wrap(room) or [BLANK]
        if cut_notes:
            wrapped[-1] = wrapped[-1].rstrip() + note
        first, *rest = wrapped
        lines = [
            Content.assemble(start, fit(first.rstrip(), room), end),
            *(fit(line.rstrip().pad_left(start.cell_length), columns) for line in rest),
        ]
        if answer is space.pointer.piece:
            lines = [line.stylize_before("on $primary 25%") for line in lines]
        rows.append([space.pointer.clickable(answer, line) for line in lines])
    return rows


def _start(node: Answers, place: int, space: Space) -> Content:
    answer, number = node.answers[place], f"{place + 1:>{len(str(len(node.answers)))}}"
    mark = "▶" if answer is space.pointer.piece else _MARKS[answer.emphasis]
    if node.look == "choices" and space.colour and answer.colour != "muted":
        look = _CHOICE_LOOKS[place % len(_CHOICE_LOOKS)]
        badge = Content.styled(f" {number} ", f"bold {look.ink} on {look.paint}")
    elif node.look == "choices":
        badge = Content.styled(f" {number} ", MUTED)
    else:
        badge = Content.styled(number, MUTED if answer.action is None else "bold $text-accent")
    return Content.assemble((mark, "bold $text-accent"), " ", badge, " ")


def _words(answer: Answer) -> Content:
    weight = "" if answer.colour == "muted" else "bold"
    text = Content.styled(answer.text, f"{weight} {INKS[answer.colour]}".strip())
    tick = Content.styled("✓ ", "bold $text-accent") if answer.chosen else BLANK
    return tick + text


def _ends(answers: Sequence[Answer], *, bars: bool) -> list[Content]:
    """The bars and the figures, all of one width."""
    figures = [Content.styled(answer.figure, "bold") for answer in answers]
    columns = widest(figures)
    bars = bars and any(answer.share is not None for answer in answers)
    return [
        Content.assemble(
            _bar(answer) if bars else "",
            figure.pad_left(columns + 2 - figure.cell_length) if columns else "",
        )
        for answer, figure in zip(answers, figures, strict=True)
    ]


def _bar(answer: Answer) -> Content:
    full = max(1, round(BAR_COLUMNS * answer.share)) if answer.share else 0
    return Content.styled(f" {'▇' * full:<{BAR_COLUMNS}}", INKS[answer.colour or "accent"])
