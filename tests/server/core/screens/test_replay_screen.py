from pathlib import Path
from random import Random

import pytest

from gamenight_client.scenes.position import as_text
from gamenight_protocol.codec import encode
from gamenight_protocol.messages import State
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.screens import replays
from gamenight_server.plugins import load_games
from tests.support.guests import GuestPeer, Guests
from tests.support.party_play import seated

ROOT = Path(__file__).parents[4]


def play_out(party, most_moves=None):
    """At random. After so many moves, everyone resigns."""
    luck, moves = Random(0), 0
    while not (state := party.organiser.last(State)).result:
        movers = [guest for guest in party if guest.last(State).legal]
        if moves == most_moves:
            for guest in party:
                guest.ask("resign", match=state.match)
        if movers and moves != most_moves:
            mover = luck.choice(movers)
            mover.move(luck.choice(mover.last(State).legal))
        party.server.advance(0.1 if movers else 5)
        party.server.hub.flush()
        moves += 1
    return state.match


def replayed(party, match, **opening):
    viewer = GuestPeer(party.server, f"Viewer {party.server.hub.connections}")
    assert viewer.ask("open", screen="replay", number=match, **opening) == "ok"
    while viewer.sheet.loading:
        party.server.hub.flush()
    return viewer


def all_steps(viewer):
    sheets = [viewer.sheet]
    while viewer.offer("next"):
        viewer.take("next")
        sheets.append(viewer.sheet)
    return sheets


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_a_replay_begins_and_ends_as_the_match_did(game, monkeypatch):
    monkeypatch.setattr(replays, "MAX_KEPT_STATES", 3)
    party = seated(game.name, max(game.rules.spec.min_seats, 2))
    last = party.organiser.last
    first = last(State)
    viewer = replayed(party, play_out(party, most_moves=8), seat=first.seat)
    assert viewer.sheet.scene["status"] == first.scene["status"]
    viewer.take("last")
    assert viewer.sheet.scene["table"] == as_text(last(State).scene["table"])
    assert last(State).scene["headline"] in viewer.sheet.news


def test_a_loaded_plug_in_is_replayed_move_by_move():
    party = seated("tictactoe", 2, games=load_games([ROOT / "examples" / "tictactoe.py"]))
    sheets = all_steps(replayed(party, play_out(party)))
    assert len(sheets) == 1 + sum(guest.last(State).turn for guest in party)
    assert all(sheet.news for sheet in sheets[1:])


def test_without_a_seat_it_shows_what_a_spectator_saw():
    party = seated("hearts", 4)
    watcher = GuestPeer(party.server, "Watcher")
    watcher.ask("go", room=party.organiser.main.room, watch=True)
    seen = watcher.last(State).scene["table"]
    assert replayed(party, play_out(party, most_moves=2)).sheet.scene["table"] == seen


def test_a_running_match_cannot_be_replayed():
    party = seated("hearts", 4)
    match = party.organiser.last(State).match
    assert party.organiser.ask("open", screen="replay", number=match, seat=1) == "no_such_match"
    assert party.organiser.sheet is None


def test_what_was_struck_out_is_in_no_step(monkeypatch):
    party = seated("quips", 3)
    while not party.organiser.last(State).legal:
        party.wait(5)
    for guest, text in zip(party, ["kind", "rude", "witty"], strict=True):
        guest.move({"answer": text})
    while b"rude" not in encode(party["Guest 2"].last(State).scene):
        party.wait(2)
    party.order("mute", "Guest 1")
    match = play_out(party)
    monkeypatch.setattr(replays, "MAX_MOVES_PER_SPELL", 1)
    viewer = replayed(party, match, step=3)
    viewer.take("first")
    all_steps(viewer)
    shown = encode(viewer.heard)
    assert b"witty" in shown
    assert b"rude" not in shown


def test_a_long_match_is_loaded_over_several_flushes_and_few_are_kept(monkeypatch):
    monkeypatch.setattr(replays, "MAX_MOVES_PER_SPELL", 1)
    monkeypatch.setattr(replays, "MAX_REPLAYS", 1)
    party = Guests("Ann", "Bob")
    for _ in range(2):
        party.friendly("Ann", "Bob", party.draw)
    for match, guest in enumerate(party, 1):
        guest.ask("open", screen="replay", number=match)
    assert [(guest.sheet.loading, bool(guest.sheet.scene)) for guest in party] == [
        (True, True),
        (True, False),
    ]
    for _ in range(100):
        party.server.hub.flush()
    assert [guest.sheet.last_step for guest in party] == [42, 42]


def test_a_forgotten_member_leaves_a_replay_that_was_loaded():
    party = Guests("Ann", "Bobby")
    replayed(party, match := party.friendly("Ann", "Bobby"))
    party.order("forget", "Bobby")
    party.wait(1)
    assert b"Bobby" not in encode(all_steps(replayed(party, match)))


def test_a_match_whose_game_is_not_loaded_says_so():
    party = Guests("Ann", "Bob")
    match = party.friendly("Ann", "Bob")
    party.server._games.pop("connect4")
    party.server.crash()
    sheet = replayed(party, match).sheet
    assert (sheet.scene, sheet.news[-1]) == (None, "The host has not loaded its game.")
