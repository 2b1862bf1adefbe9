"""Folders of strategies, and arenas run on them."""

import io
import json
import time
import zipfile
from contextlib import suppress
from textwrap import dedent

import psutil

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import State
from gamenight_tools.arena.isolation.scratch import Program
from gamenight_tools.arena.run import Arena
from gamenight_tools.arena.submissions.discovery import find_submissions

STATE = encode(State(1, ["a", "b"], 0, {}, [0], 0, [{"move": "take"}, {"move": "pass"}], 1, None))
FIRST = "def choose(state): return state.legal[0]"
LAST = "def choose(state): return state.legal[-1]"
RANDOM = "import random\ndef choose(state): return random.choice(state.legal)"
CRASHES = "def choose(state): return 1 / 0"
HANGS = "def choose(state):\n    while True: pass"


def stops_at(total, first="pass"):
    """A strategy for Simple 21, which does `first` before each move."""
    move = f"'take' if state.view['total'] < {total} else 'pass'"
    return f"import os, sys, time\ndef choose(state):\n    {first}\n    return {{'move': {move}}}\n"


def hand_in(folder, files):
    for name, source in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source if isinstance(source, bytes) else dedent(source).encode())
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, source in files.items():
            archive.writestr(name, source)
    return content.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "My homework"}, *code]})


def program(source, **others):
    files = {"bot.py": source} | others
    return Program({name: dedent(text).encode() for name, text in files.items()}, "bot.py")


def play_under(supervisor, folder, strategies, **flags):
    hand_in(folder, {f"{name}.py": source for name, source in strategies.items()})
    arena = Arena(paths=[folder], **{"matches": 10, "seed": 1, "move_seconds": 20} | flags)
    return arena.play(arena.contest(find_submissions([folder])), supervisor)


def by_name(ranking):
    return {standing.name: standing for standing in ranking.standings}


def record(standing):
    return standing.tally["win"], standing.tally["draw"], standing.tally["loss"]


def survivors(processes, seconds=10):
    """Those that do not end. One that has been killed may take a moment to."""
    deadline = time.monotonic() + seconds
    while (left := list(filter(_is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return left


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
