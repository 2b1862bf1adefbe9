"""A conversation with a release's server, held again with today's."""

from tests.releases.comparing import assert_holds, assert_same_shape
from tests.support.hosting import ADMIN_KEY

DRAWN = ["token", "room", "commitment", "secret"]
"""These differ from run to run, but within a run each must stand for one value."""
TIMES = ["finished_at", "seconds_left", "ready_seconds_left", "uptime_seconds"]
PLACES = ["address", "addresses"]
WORDING = ["message", "done", "rules", "summary", "description"]


def assert_no_lower(new, old, where, special):
    assert new >= old, where


def assert_still_offered(new, old, where, special):
    offered = {game["name"]: game for game in new}
    assert_holds(offered, {game["name"]: game for game in old}, where, special)


async def test_every_message_still_comes_in_order_with_every_field(release, start_server, wire):
    server = await start_server(password="sesame")
    steps = release.read("conversation")
    heard = [each for step in steps.values() for some in step["heard"].values() for each in some]
    known_types = {message["type"] for message in heard}
    wires, todays = {}, {}

    def assert_consistent(new, old, where, special):
        assert_same_shape(new, old, where)
        assert todays.setdefault(old, new) == new, where

    special = (
        dict.fromkeys(DRAWN, assert_consistent)
        | dict.fromkeys(TIMES + PLACES + WORDING, assert_same_shape)
        | {"revision": assert_no_lower, "games": assert_still_offered}
    )
    for label, step in steps.items():
        if step["who"] not in wires:
            wires[step["who"]] = await wire(to=server)
        command = {
            field: todays.get(value, value) if isinstance(value, str | bytes) else value
            for field, value in step["sent"].items()
        }
        await wires[step["who"]].send(**command | ({"key": ADMIN_KEY} if "key" in command else {}))
        for who, messages in step["heard"].items():
            for old in messages:
                while (new := await wires[who].receive())["type"] not in known_types:
                    pass
                assert_holds(new, old, f"At step {label}, {who}'s {old['type']}", special)
        for who, code in step["closed"].items():
            socket = wires.pop(who).socket
            await socket.wait_closed()
            assert socket.close_code == code, label
