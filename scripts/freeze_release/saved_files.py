"""Leaves behind what users would: a killed server's folder, a player's home, and reports."""

import json
import re
import shutil
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from scripts.freeze_release.driving import Connection, Host, Release, to_json

SOLO = ["play", "2048", "--name=Ann", "--option=size=5"]
LOAD = ["load", "--game=connect4", "--clients=2", "--seconds=0.3", "--rate=100"]


class Evening:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.people: dict[str, Connection] = {}

    def arrive(self, name: str, **hello: Any) -> Connection:
        self.people[name] = person = self.host.connect()
        person.do("hello", name=name, **hello)
        return person

    def start(self, pair: Sequence[Connection], game: str, bots: int = 0, **terms: Any) -> None:
        pair[0].do("create", game=game, seats=2 + bots, bots=bots, **terms)
        pair[1].do("join", room=pair[0].latest["room"]["room"])
        for entropy, person in enumerate(pair, 1):
            commitment = person.latest["room"]["commitment"]
            person.do("ready", commitment=commitment, entropy=bytes([entropy]) * 32)

    def pair(self, label: str, game: str, bots: int = 0, **terms: Any) -> list[Connection]:
        pair = [self.arrive(f"{label} {number}") for number in (1, 2)]
        self.start(pair, game, bots, **terms)
        return pair


def _next_to_move(pair: Sequence[Connection]) -> Connection | None:
    """Waits for the house bots. None once the match is over."""
    while True:
        for person in pair:
            person.catch_up()
        if pair[0].latest["state"]["result"]:
            return None
        if asked := [person for person in pair if person.latest["state"]["legal"]]:
            return min(asked, key=lambda person: person.latest["state"]["turn"])
        pair[0].receive()


def _play(pair: Sequence[Connection], moves: int) -> None:
    while (person := _next_to_move(pair)) and moves:
        state, moves = person.latest["state"], moves - 1
        person.do("act", match=state["match"], turn=state["turn"], action=state["legal"][0])


def kill_a_busy_server(release: Release, data: Path, plugins: Sequence[str]) -> dict[str, Any]:
    """Returns what everyone had last been told. Ann plays from the release's home folder."""
    with release.host(data, *plugins) as host:
        release.run("join", host.address, "--game=simple21", "--bots=1", typed="Ann\npass\n")
        release.run("replay", host.address, f"--save={release.home / 'record.json'}")
        (token_file,) = release.home.glob("identities/*.json")
        evening = Evening(host)
        ann = evening.arrive("Ann", token=json.loads(token_file.read_bytes())["token"])
        _play(evening.pair("Finished", "2048", options={"move_limit": 12}), moves=24)
        connect4 = [ann, evening.arrive("Zoë 李")]
        evening.start(connect4, "connect4", options={"first": "red"})
        _play(connect4, moves=100)
        for person in connect4:
            person.do("ready")
        race = evening.pair("Race", "2048", options={"move_limit": 9}, turn_seconds=0)
        _play(race, moves=5)
        _play(connect4, moves=3)
        evening.arrive("Spectator").do("watch", room=ann.latest["room"]["room"])
        waiting = evening.arrive("Waiting")
        waiting.do("create", game="simple21", seats=4, bots=1, level="hard", unlisted=True)
        waiting.do("ready")
        evening.arrive("Muted").do("admin", key=host.admin_key, order="mute", subject="Muted")
        history = _history(ann)  # reading it sorts the backlog, so what follows stays unsorted
        running = [connect4, race, evening.pair("Practice", "connect4", practice=True)]
        evening.arrive("Robot", bot=True).do("create", game="connect4")
        for game in ann.latest["welcome"]["games"]:
            if game["name"] not in ("connect4", "2048"):
                running.append(evening.pair(game["name"], game["name"], bots=1))
        for pair in running:
            _play(pair, moves=2 if pair in (connect4, race) else 1)
        if not all(map(_next_to_move, running)) or not ann.latest["state"]["legal"]:
            sys.exit("By the luck of the deal, a match ended early. Run this again.")
        for person in evening.people.values():
            person.catch_up()
    _check_unsorted(data)
    people = {
        name: {kind: person.latest.get(kind) for kind in ("room", "state")}
        | {"token": person.latest["welcome"]["token"]}
        for name, person in evening.people.items()
    }
    return {"address": host.address, "history": to_json(history), "people": to_json(people)}


def _history(person: Connection) -> list[Any]:
    """Each question about finished matches, with its answer."""
    person.do("list_matches")
    questions: list[dict[str, Any]] = [{"type": "list_matches"}, {"type": "get_standings"}]
    for summary in person.latest["matches"]["matches"]:
        questions.append({"type": "get_record", "match": summary["match"]})
    history = []
    for question in questions:
        person.do(**question)
        history.append([question, person.unread[-2]])
    return history


def _check_unsorted(data: Path) -> None:
    copy = shutil.copytree(data, data.with_name("inspected"))
    logged = (copy / "journal.sqlite3-wal").stat().st_size
    with closing(sqlite3.connect(copy / "journal.sqlite3")) as journal:
        if not (logged and journal.execute("SELECT * FROM backlog").fetchone()):
            sys.exit("The killed server left no write-ahead log, or no backlog.")


def put_a_solo_game_aside(release: Release) -> dict[str, Any]:
    release.at_a_terminal(SOLO, [*"asdw" * 8, "leave", "yes"])
    # This takes over the first game's folder, so only the file of best scores has its score.
    release.at_a_terminal(["play", "connect4", "--name=Ann"], [])
    release.at_a_terminal(SOLO, [*"asdwas"])
    screen = release.at_a_terminal(SOLO, [])
    return {"arguments": SOLO, "numbers": re.findall(r"\d+", screen), "screen": screen}


def outputs(release: Release, scratch: Path, plugins: Sequence[str]) -> dict[str, Any]:
    """What programs read, from a server that has started on the killed one's folder."""
    data = shutil.copytree(scratch / "server", scratch / "restarted")
    with release.host(data, *plugins) as host:
        printed = {
            order: json.loads(release.run("admin", order, "--json", f"--data={data}"))
            for order in ("status", "rooms", "players", "unlock")
        }
        standings = release.run("standings", host.address, "--json")
        web = build_opener(ProxyHandler({}))
        health, metrics = (
            web.open(f"http://{host.address}/{page}").read().decode()
            for page in ("healthz", "metrics")
        )
        release.run(*LOAD, host.address, f"--json={scratch / 'load.json'}")
    return {
        "admin": printed,
        "standings": json.loads(standings),
        "healthz": health,
        "metrics": metric_names(metrics),
        "load_arguments": LOAD,
        "load_report": json.loads((scratch / "load.json").read_bytes()),
    }


def metric_names(page: str) -> list[str]:
    """With their labels and types. Those of the process depend on the system."""
    return re.findall(r"^(# TYPE gamenight_.*|gamenight_\S+)", page, re.MULTILINE)
