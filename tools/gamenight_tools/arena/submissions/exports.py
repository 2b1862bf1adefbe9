"""Whose a file is, from the name that Moodle or Canvas gave it.

The shapes are those of Moodle's `mod/assign/classes/downloader.php` and of Canvas's
`lib/content_zipper.rb`.
"""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from gamenight_tools.arena.submissions.tree import Node

_MOODLE: Final = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
"""As in "Ann Lee_12_assignsubmission_file", a folder, or the same before a file's own name."""
_CANVAS: Final = re.compile(
    r"(?:(?P<name>(?!LATE_)[-\w\x80-\U0010ffff]*?)_)??(?:LATE_|late_)?(?P<id>anon_[^_]+|(?<=_)\d+)_"
    r"(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.S,
)
"""As in "leeann_LATE_12_3456_strategy.py", in which 12 is the student and 3456 the upload.

A name may hold any non-ASCII character, since `\\w` misses the vowel signs of Hindi and Thai.
"""


class Label(NamedTuple):
    name: str
    id: str
    file: str
    """This is the name that the student gave the file. For a folder it is empty."""


def labels(nodes: Sequence[Node]) -> dict[Node, Label]:
    """Label those of a folder's contents that were named by an export."""
    moodle = {node: found for node in nodes if (found := _MOODLE.fullmatch(node.name))}
    canvas = {node: found for node in nodes if (found := _CANVAS.fullmatch(node.name))}
    # Anyone might ask for names like hw_3_1_ann.py, so most must agree, and their numbers differ.
    others = [n for n in nodes if n not in canvas and (n.is_container or n.name.endswith(".py"))]
    numbers = {found.group("id", "upload") for found in canvas.values()}
    if len(others) >= len(canvas) or len(numbers) == 1 < len(canvas):
        canvas = {}
    return {
        node: Label(found["name"] or found["id"], found["id"] or "", found["file"] or "")
        for node, found in (canvas | moodle).items()
    }
