"""The pictures in the docs."""

from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path(__file__).parents[3] / "docs" / "screenshots"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def test_every_screenshot_tells_renderers_to_keep_its_spaces():
    wishes = {ElementTree.parse(path).getroot().get(SPACE) for path in FOLDER.glob("*.svg")}
    assert wishes == {"preserve"}
