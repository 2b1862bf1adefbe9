"""A typed word takes an offer of the screen, or is answered by the server's reason."""

import re

import pytest

from gamenight_protocol.commands import Say
from gamenight_server.core.screens import room


async def test_an_offer_that_the_client_has_never_heard_of_is_listed_and_works(
    terminal, monkeypatch
):
    def offers(guest, _):
        return [guest.offer("wave", "Wave to everyone", Say("o/"))]

    monkeypatch.setattr(room, "_owners_offers", offers)
    text = await terminal("create connect4\nhelp\nwave\n", name="Ann").finished()
    assert re.search(r"(?s)wave +Wave to everyone.*\[chat\] Ann: o/", text)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("ready", "A match is under way"),
        ("resume", "Play is not paused"),
        ("new", "Others are playing too"),
        ("remove ann", "You cannot remove yourself"),
        ("remove bob", "Bob is playing in this match"),
        ("create 2048", "You are already in room"),
    ],
)
async def test_what_is_not_on_offer_is_answered_with_the_reason(terminal, connect, line, answer):
    ann, bob = terminal(name="Ann", game="connect4"), await connect("Bob")
    await ann.sees("Waiting for 1 more player")
    await bob.quick_match("connect4")
    await bob.ready()
    await ann.answers("Your turn", line)
    await ann.sees(answer)


async def test_every_setting_of_a_room_can_be_given_in_one_line(terminal, connect):
    ann = terminal(name="Ann")
    await ann.answers(
        "Type a game", "create 2048 size=5 Seats = 3 bots=1 level=h timer=30 unlisted"
    )
    await ann.sees(r"(?s)\(size 5\), 30 seconds.*Manny \(hard bot\).*1 more player.*Friends can")
    assert not (await (await connect("Bob")).list_rooms()).rooms


@pytest.mark.parametrize("game", ["2048", "blackjack"])
async def test_someone_who_plays_alone_can_start_again_or_resign(terminal, game):
    consent = "yes\n" if game == "blackjack" else ""
    script = f"{consent}new\nyes\nresign\nno\n"
    text = await terminal(script, name="Ann", game=game, solo=True).finished()
    assert (text.count(", with Ann."), text.count("Play again?")) == (2, 1)


async def test_recent_chat_is_shown_on_arriving_and_only_once(terminal, connect):
    bob = await connect("Bob")
    code = (await bob.create("connect4")).room
    await bob.chat("anyone?")
    script = f"join {code}\nleave\njoin {code}\n"
    text = await terminal(script, name="Ann").finished()
    assert text.count("Said here earlier:\n[chat] Bob: anyone?") == text.count("anyone?") == 1
