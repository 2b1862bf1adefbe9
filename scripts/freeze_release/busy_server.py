"""Plays an evening that leaves a row of every kind in the journal, and kills its server."""

import json
import shutil
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from scripts.freeze_release.driving import Connection, Host, Release, to_json

Pair = Sequence[Connection]


class Evening:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.people: dict[str, Connection] = {}
        self._admin = host.connect()

    def arrive(self, name: str, **hello: Any) -> Connection:
        self.people[name] = person = self.host.connect()
        person.do("hello", name=name, **hello)
        return person

    def order(self, order: str, subject: object = "") -> None:
        self._admin.do("admin", key=self.host.admin_key, order=order, subject=str(subject))

    def pair(self, label: str, game: str, bots: int = 0, **terms: Any) -> Pair:
        pair = [self.arrive(f"{label} {number}") for number in (1, 2)]
        _sit_down(pair, game, bots, **terms)
        return pair

    def reach_the_final(self, label: str) -> tuple[int, Pair]:
        """Plays a knock-out of three until its final has begun. Returns its id and finalists."""
        first, second, third = (self.arrive(f"{label} {number}") for number in (1, 2, 3))
        first.do("create_tournament", game="connect4", format="knockout")
        id = first.latest["tournament"]["tournament"]
        for person in (first, second, third):
            person.do("enter_tournament", tournament=id)
        first.do("start_tournament", tournament=id)
        for person in (second, third):
            person.wait_for("room")
        _get_ready([second, third])
        _play([second, third], moves=1)
        third.do("resign", match=third.latest["state"]["match"])
        second.wait_for("left")
        for person in (first, second):
            person.wait_for("room")
        _get_ready([first, second])
        return id, [first, second]


def kill_a_busy_server(
    release: Release, data: Path, backup: Path, plugins: Sequence[str]
) -> dict[str, Any]:
    """Returns what everyone had last been told, which is also what the backup holds."""
    with release.host(data, *plugins) as host:
        release.run("join", host.address, "--game=simple21", "--bots=1", typed="Ann\npass\n")
        release.run("replay", host.address, f"--save={release.home / 'record.json'}")
        (token_file,) = release.home.glob("identities/*.json")
        evening = Evening(host)
        ann = evening.arrive("Ann", token=json.loads(token_file.read_bytes())["token"])
        tournaments = [_finish_some_matches(evening)]
        connect4 = [ann, evening.arrive("Zoë 李")]
        _sit_down(connect4, "connect4", options={"first": "red"})
        _play(connect4, moves=100)
        _get_ready(connect4)
        _play(connect4, moves=3)
        race = evening.pair("Race", "2048", options={"move_limit": 9}, turn_seconds=0)
        _play(race, moves=5)
        id, final = evening.reach_the_final("Entrant")
        tournaments += [id, _wait_around(evening)]
        # Reading the history sorts the records. Rooms and moves stay in the backlog.
        history = _history(evening.arrive("Historian"), tournaments)
        for pair in (connect4, race, final):
            _play(pair, moves=2)
        running = [connect4, race, final, *_start_more_matches(evening)]
        if not all(map(_next_to_move, running)) or not ann.latest["state"]["legal"]:
            sys.exit("By the luck of the deal, a match ended early. Run this again.")
        evening.people["Historian"].do("get_reclaim_code")
        release.run("backup", str(backup), f"--data={data}")
        for person in evening.people.values():
            person.catch_up()
    _check_unsorted(data)
    people = {
        name: {kind: person.latest.get(kind) for kind in ("room", "state")}
        | {"token": person.latest["welcome"]["token"]}
        for name, person in evening.people.items()
    }
    return {
        "address": host.address,
        "history": to_json(history),
        "people": to_json(people),
        "earlier_podium": ann.latest["podium"]["rows"],
        "reclaim_code": evening.people["Historian"].latest["reclaim_code"],
    }


def _finish_some_matches(evening: Evening) -> int:
    """Plays an earlier evening, and the start of tonight. Returns the finished tournament's id."""
    # The room of a match this long keeps its last views in place of its moves.
    _play(evening.pair("Finished", "2048", options={"size": 6, "move_limit": 50}), moves=100)
    evening.order("new-evening")
    voided = evening.pair("Voided", "connect4")
    voided[1].do("resign", match=voided[1].latest["state"]["match"])
    evening.order("void", voided[1].latest["state"]["match"])
    id, (winner, loser) = evening.reach_the_final("Finalist")
    loser.do("resign", match=loser.latest["state"]["match"])
    winner.wait_for("left")
    return id


def _wait_around(evening: Evening) -> int:
    """Adds those who are not playing. Returns the id of a tournament that is open for entries."""
    code = evening.people["Ann"].latest["room"]["room"]
    evening.arrive("Spectator").do("watch", room=code)
    evening.arrive("Queueing").do("queue", room=code)
    waiting = evening.arrive("Waiting")
    waiting.do("create", game="simple21", seats=4, bots=1, level="hard", unlisted=True)
    evening.arrive("Removed").do("join", room=waiting.latest["room"]["room"])
    waiting.do("remove", name="Removed")
    waiting.do("ready")
    evening.arrive("Muted")
    evening.order("mute", "Muted")
    organiser = evening.arrive("Organiser")
    organiser.do("create_tournament", game="blackjack", format="swiss", rounds=3)
    id: int = organiser.latest["tournament"]["tournament"]
    organiser.do("add_entrant", tournament=id)
    return id


def _start_more_matches(evening: Evening) -> list[Pair]:
    evening.arrive("Robot", bot=True).do("create", game="connect4")
    paused = evening.pair("Paused", "connect4")
    pairs = [paused, evening.pair("Practice", "connect4", practice=True)]
    for game in paused[0].latest["welcome"]["games"]:
        if game["name"] not in ("connect4", "2048"):
            pairs.append(
                evening.pair(game["name"], game["name"], bots=min(game["max_seats"] - 2, 1))
            )
    for pair in pairs:
        _play(pair, moves=1)
    paused[0].do("pause")
    return pairs


def _sit_down(pair: Pair, game: str, bots: int = 0, **terms: Any) -> None:
    pair[0].do("create", game=game, seats=2 + bots, bots=bots, **terms)
    pair[1].do("join", room=pair[0].latest["room"]["room"])
    _get_ready(pair)


def _get_ready(pair: Pair) -> None:
    for entropy, person in enumerate(pair, 1):
        commitment = person.latest["room"]["commitment"]
        person.do("ready", commitment=commitment, entropy=bytes([entropy]) * 32)


def _next_to_move(pair: Pair) -> Connection | None:
    """Waits for the house bots. None once the match is over."""
    while True:
        for person in pair:
            person.catch_up()
        if pair[0].latest["state"]["result"]:
            return None
        if asked := [person for person in pair if person.latest["state"]["legal"]]:
            return min(asked, key=lambda person: person.latest["state"]["turn"])
        pair[0].receive()


def _play(pair: Pair, moves: int) -> None:
    while (person := _next_to_move(pair)) and moves:
        state, moves = person.latest["state"], moves - 1
        person.do("act", match=state["match"], turn=state["turn"], action=state["legal"][0])


def _history(person: Connection, tournaments: Sequence[int]) -> list[Any]:
    """Each question about results, with its answer."""
    person.do("list_matches")
    questions: list[dict[str, Any]] = [
        *({"type": type} for type in ("list_matches", "get_standings", "get_scoreboard")),
        *({"type": "get_tournament", "tournament": id} for id in tournaments),
    ]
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
