"""What can be told from the page's files, with no browser."""

import posixpath
import re

from gamenight.hosting.page_files import read_page
from gamenight_protocol.limits import MAX_CHAT_CHARACTERS, REVISION
from gamenight_server.catalog import BUILT_IN

FILES = {name: content.decode() for name, content in read_page().items()}


def imported_by(name):
    paths = re.findall(r'^(?!/).*from "(\.[^"]+)";$', FILES[name], re.MULTILINE)
    direct = {posixpath.normpath(posixpath.join(name, "..", path)) for path in paths}
    return direct.union(*map(imported_by, direct))


def test_the_page_expects_the_revision_of_the_server_that_serves_it():
    assert f"const REVISION = {REVISION};" in FILES["session/link.js"]


def test_just_what_the_lobby_needs_is_preloaded():
    preloaded = re.findall(r'"modulepreload" href="(.+)"', FILES["index.html"])
    assert set(preloaded) == imported_by("main.js")


def test_the_page_knows_no_game_by_name():
    words = {word.lower() for game in BUILT_IN for word in (game.name, game.info.title)}
    words -= {"hearts"}  # It is a suit too.
    assert [(n, w) for n, text in FILES.items() for w in words if w in text.lower()] == []


def test_the_page_stops_chat_at_the_limit_of_the_server():
    assert f"const MAX_CHAT_CHARACTERS = {MAX_CHAT_CHARACTERS};" in FILES["screens/chat.js"]
