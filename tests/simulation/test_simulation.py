"""Random evenings on the real core and journal.

`pytest tests/simulation --seeds 17` repeats one, and `python -m benchmarks.simulation` runs many.
"""

import re
from collections import Counter
from typing import get_args

import pytest
from msgspec.structs import replace

from gamenight_protocol.commands import AnyCommand
from gamenight_protocol.screens import Offer
from gamenight_protocol.terms import Format, WithdrawalReason
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.club.ratings import Ratings
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.tables import Tables
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.hub import Hub
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.core.match.match import Match
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room import queue
from gamenight_server.core.room.absence import Absence
from gamenight_server.core.room.announcer import Announcer
from gamenight_server.core.room.broadcast import Broadcast
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.screens import room_banner
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.world import reading_order
from gamenight_server.core.world.game import Game
from gamenight_server.games.simple21 import Simple21
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.players import SqlitePlayers
from gamenight_server.storage.results import SqliteResults
from gamenight_server.storage.tournaments import SqliteTournaments
from tests.simulation.actors import OPTIONS
from tests.simulation.seeds import run_seed


def simulate(seeds, **settings):
    tally = Counter()
    for seed in seeds:
        try:
            tally += run_seed(seed, **settings)
        except Exception as fault:
            fault.add_note(f"Seed {seed} failed. Repeat it: pytest tests/simulation --seeds {seed}")
            raise
    return tally


def test_nothing_is_lost_doubled_leaked_or_left_behind(seeds):
    assert simulate(seeds)["ok"]


def test_the_simulation_reaches_every_command_game_and_mishap(search):
    expected = [f"{command.__struct_config__.tag} ok" for command in get_args(AnyCommand)]
    expected += [f"{game} ended" for game in OPTIONS]
    expected += [*get_args(WithdrawalReason), "failed commits", "matches recovered", "stale_turn"]
    expected += ["reclaimed", "bad_code", "admitted", "is_that_you", "moved"]
    expected += [f"{format} finished" for format in get_args(Format)]
    expected += ["tournaments recovered", "tournament matches", "scoreboard rows", "voided"]
    expected += ["merged"]
    expected += ["waited through a match", "paused by the host", "went ahead of a flood"]
    expected += ["damage mended", "failed syncs", "commits lost", "flushes during a sync"]
    expected += [f"clock in the {where}" for where in ("banner", "state", "alert")]
    expected += [f"notices of a {what}" for what in ("seat", "turn", "pairing")] + ["featured"]
    expected += ["allowances spent", "forfeits on time", "tournaments played out"]
    expected += ["deadline", "struck", "made for a player"]
    missing, reached = set(expected), {}
    for seed in search:
        reached[seed] = set(+simulate([seed])) & set(expected)
        if not (missing := missing - reached[seed]):
            break
    assert not missing
    search.found(*few_that_reach_all(reached))


def few_that_reach_all(reached):
    missing = set().union(*reached.values())
    while missing:
        yield (best := max(reached, key=lambda seed: len(reached[seed] & missing)))
        missing -= reached[best]


def test_a_seed_gives_the_same_evening_every_time():
    assert run_seed(1) == run_seed(1) != run_seed(2)


def tell_before_committing(hub):
    hub.evening.catch_up()
    hub.lobby.save_changes()
    hub.world.outbox.seal()
    hub.world.journal.commit()


def tell_before_the_sync(hub):
    hub.world.outbox.deliver()


def commit_during_a_sync(hub, flush=Hub.flush):
    if not hub.world.journal.confirmed:
        hub.world.journal.commit()
    flush(hub)


def act_whatever_the_turn(turns, seat, command, muted, act=Turns.act):
    return act(turns, seat, replace(command, turn=turns.match.turns[seat]), muted)


def show_the_first_seat(match, seat, seconds_left, scene, state_for=Match.state_for):
    return state_for(match, seat or 0, seconds_left, scene)


def replay_all_but_the_last(log, match, moves=SqliteLog.moves):
    return moves(log, match)[:-1]


def offer_unchecked(guest, *fields, **details):
    return Offer(*fields, **details)


def send_without_redrawing(broadcast, player, payload, **_):
    broadcast._outbox.send(player.session, payload)


def stay_a_no_show(director, player):
    director.due = True


def never_start_again(tables, follow_attendance=Tables.follow_attendance):
    if tables.attended:
        follow_attendance(tables)


def credit_the_first_player(tournament, pairing, match, winner, add_match=Tournament.add_match):
    add_match(tournament, pairing, match, pairing.seeds[0])


def put_out_whoever_is_away(hub, tick=Hub.tick):
    tick(hub)
    for player in list(hub.lobby.room_of):
        room = hub.lobby.room_of.get(player)
        if room and not (player.present or room.settings.tournament):
            room.let_go(player)


def skip_the_contest(ratings, position, contest):
    ratings.position = position


def do_nothing(*_):
    pass


FAULTS = [
    (Hub, "flush", tell_before_committing, "told before it was committed"),
    (Hub, "deliver", tell_before_the_sync, "a power cut could still undo"),
    (Hub, "flush", commit_during_a_sync, "before the last one was confirmed"),
    (Turns, "act", act_whatever_the_turn, "applied twice"),
    (Match, "state_for", show_the_first_seat, "another seat's view"),
    (Turns, "play_due", do_nothing, "cannot end"),
    (SqliteLog, "add_move", do_nothing, "not in the journal"),
    (SqliteLog, "moves", replay_all_but_the_last, "came back changed"),
    (SqliteLog, "forget_moves", do_nothing, "left behind"),
    (Hub, "restart_clocks", do_nothing, "sleep timed somebody out|by being away"),
    (SqliteTournaments, "save_round", do_nothing, "came back changed"),
    (Tables, "match_ended", do_nothing, "result was lost"),
    (SqliteResults, "add_outcomes", do_nothing, "standings do not add up"),
    (SqliteEvenings, "add", do_nothing, "does not add up"),
    (Ratings, "add", skip_the_contest, "a rating does not add up"),
    (queue, "rotate", lambda *_: queue.Reseating(), "played on while"),
    (Pause, "active", False, "during a pause"),
    (SqliteLog, "set_paused", do_nothing, "host's pause"),
    (SqlitePlayers, "forget_code", do_nothing, "used code came back"),
    (reading_order, "spend", do_nothing, "waited behind a flood"),
    (Guest, "offer", offer_unchecked, "an offer was refused"),
    (room_banner, "_ready_clock", do_nothing, "a clock is not shown"),
    (Announcer, "reseated", do_nothing, "without a notice"),
    (Broadcast, "_send_about_room", send_without_redrawing, "a stale screen"),
    (Absence, "extend", lambda *_, ready: None, "by being away"),
    (Deadlines, "postpone_ready", do_nothing, "forfeited by being away"),
    (Hub, "tick", put_out_whoever_is_away, "lost their place by being away"),
    (Director, "follow_presence", stay_a_no_show, "back in vain"),
    (Tables, "follow_attendance", never_start_again, "though its people are back"),
    (Tournament, "add_match", credit_the_first_player, "tournament's totals do not add up"),
    (Seating, "any_present", True, "nobody was there"),
    (Roster, "owner_of", do_nothing, "two rows|refused their name"),
    (Roster, "named", None, "the server logged"),
]


def find_fault(search, complaint, **settings):
    """One fault may break several promises, so an evening that breaks another is passed over."""
    other = None
    for seed in search:
        try:
            simulate([seed], **settings)
        except AssertionError as fault:
            if re.search(complaint, str(fault)):
                search.found(seed)
                return fault
            other = fault
    raise AssertionError(f"No evening ended in {complaint!r}.") from other


@pytest.mark.parametrize(
    ("part", "name", "broken", "complaint"),
    FAULTS,
    ids=[f"{name}: {complaint}" for _, name, _, complaint in FAULTS],
)
def test_a_broken_server_is_caught(part, name, broken, complaint, monkeypatch, search):
    monkeypatch.setattr(part, name, broken)
    assert "--seeds" in find_fault(search, complaint).__notes__[0]


def test_a_game_that_shows_a_hidden_card_is_caught(search):
    class Leaky(Simple21):
        def view(self, state, viewer):
            return replace(super().view(state, viewer), hands=state.hands())

    assert find_fault(search, "not what the viewer may see", games=[*BUILT_IN, Game(Leaky())])
