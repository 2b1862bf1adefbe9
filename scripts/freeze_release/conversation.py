"""Records a conversation that uses every command, and in which chance decides no move."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, get_args

from gamenight_protocol.commands import AnyCommand, Order
from gamenight_protocol.limits import MAX_COMMAND_BYTES
from gamenight_protocol.messages import AnyMessage
from scripts.freeze_release.driving import Connection, Host, Release, to_json


class Recorder:
    def __init__(self, host: Host) -> None:
        self.key = host.admin_key
        self.steps: list[dict[str, Any]] = []
        self._open: dict[str, Connection] = defaultdict(host.connect)

    def say(self, who: str, type: str, **fields: Any) -> dict[str, Any]:
        """Returns the sender's latest message of each type."""
        sender = self._open[who]
        sent = sender.ask(type, **fields)
        heard, closed = {}, {}
        for name, connection in list(self._open.items()):
            connection.catch_up()
            if connection.unread:
                heard[name], connection.unread = connection.unread, []
            if close := connection.socket.protocol.close_rcvd:
                closed[name] = close.code
                del self._open[name]
        self.steps.append(to_json({"who": who, "sent": sent, "heard": heard, "closed": closed}))
        return sender.latest


def record(release: Release, data: Path) -> dict[str, Any]:
    with release.host(data, "--password=sesame") as host:
        recorder = Recorder(host)
        _arrive(recorder)
        _play(recorder)
        _keep_order(recorder)
    steps = recorder.steps
    heard = [message for step in steps for some in step["heard"].values() for message in some]
    used = {each["type"] for each in [*heard, *(step["sent"] for step in steps)]}
    used |= {step["sent"].get("order") for step in steps}
    kinds = {kind.__struct_config__.tag for kind in get_args(AnyCommand) + get_args(AnyMessage)}
    if missing := (kinds | set(get_args(Order))) - used:
        sys.exit(f"Add these to {Path(__file__).name}: {', '.join(sorted(missing))}.")
    return {f"{number} {step['sent']['type']}": step for number, step in enumerate(steps, 1)}


def _arrive(recorder: Recorder) -> None:
    say = recorder.say
    say("ann", "list")
    say("ann", "hello", name="Ann", password="wrong")
    say("ann", "hello", name="", password="sesame")
    say("ann", "hello", name="Ann", password="sesame", token="0" * 40)
    token = say("ann", "hello", name="Ann", password="sesame")["welcome"]["token"]
    say("ann again", "hello", name="Ann", password="sesame", token=token)
    say("ann", "hello", name="Ann", password="sesame", token=token)
    say("bob", "hello", name="Ann", password="sesame")
    say("bob", "hello", name="Bob", password="sesame")
    say("cat", "hello", name="Cat", password="sesame", bot=True)
    say("ann", "list", follow=True)
    say("bob", "chat", text="Anyone?")
    say("ann", "list")
    say("ann", "chat", words="No such field.")
    say("ann", "leave")
    say("ann", "create", game="no such game")
    say("ann", "create", game="2048", options={"size": 99})
    say("ann", "join", room="AAAA")


def _play(recorder: Recorder) -> None:
    say = recorder.say
    terms = {"game": "connect4", "options": {"first": "red"}, "seats": 2, "turn_seconds": 90}
    room = say("ann", "quick_match", bots=0, level="easy", **terms)["room"]
    say("cat", "list")
    say("bob", "quick_match", **terms)
    say("bob", "create", game="connect4")
    say("cat", "join", room=room["room"])
    say("cat", "watch", room=room["room"])
    say("ann", "act", match=1, turn=0, action={"column": 0})
    say("ann", "ready", commitment=room["commitment"], entropy=bytes(range(32)))
    match = say("bob", "ready")["state"]["match"]
    say("bob", "act", match=match, turn=0, action={"column": 0})
    say("ann", "act", match=match, turn=5, action={"column": 0})
    for turn in range(3):
        say("ann", "act", match=match, turn=turn, action={"column": 0})
        say("bob", "act", match=match, turn=turn, action={"column": 0})
    say("ann", "act", match=match, turn=3, action={"column": 0})
    say("cat", "chat", text="That column is full.")
    say("bob", "resign", match=match)
    say("bob", "remove", name="Ann")
    say("ann", "remove", name="Nobody")
    say("ann", "remove", name="Cat")
    say("bob", "leave")
    say("ann", "add_bot", level="hard")
    say("bob", "list_matches")
    say("bob", "list_matches", before=match)
    say("bob", "get_record", match=match)
    say("bob", "get_record", match=match + 1)
    say("bob", "get_standings")


def _keep_order(recorder: Recorder) -> None:
    say = recorder.say

    def order(order: str, **subject: str) -> None:
        say("host", "admin", key=recorder.key, order=order, **subject)

    terms = {"seats": 4, "bots": 1, "level": "easy", "unlisted": True, "practice": True}
    room = say("bob", "create", game="blackjack", **terms)["room"]["room"]
    say("cat", "join", room=room)
    for name in ("status", "rooms", "players", "lock", "unlock"):
        order(name)
    order("announce", subject="Last round.")
    order("mute", subject="Bob")
    say("bob", "chat", text="Hello?")
    order("unmute", subject="Bob")
    order("close", subject=room)
    order("kick", subject="Bob")
    say("cat", "chat", text="x" * MAX_COMMAND_BYTES)
