import os
import shutil
from contextlib import closing

import pytest

from gamenight_protocol.messages import State
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.match.restoring import SECRETS_SHOWN
from gamenight_server.storage import backup, files
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.errors import JournalError
from tests.server.storage.test_damage import flip, held_in
from tests.support.offline_server import OfflineServer
from tests.support.party import Party
from tests.support.wire import seat_and_start


@pytest.fixture
def party(tmp_path):
    party = Party("Ann", "Bob", folder=tmp_path / "data")
    yield party
    party.server.database.close()


def go_back_to(file, party):
    """Restore the backup in place of the party's data folder, and come back."""

    def swap():
        shutil.rmtree(folder := file.with_name("data"))
        restored.append(restore(file, folder))

    restored = []
    party.server.crash(swap)
    party.come_back(*party.lines)
    return restored[0]


@pytest.mark.parametrize("game", ["simple21", "blackjack", "2048"])
def test_a_restored_match_that_hid_anything_is_called_off_and_kept(party, tmp_path, game):
    party.sit_down("Ann", "Bob", game)
    before = party.begin("Ann", "Bob")
    back_up(tmp_path / "data", tmp_path / "night")
    assert go_back_to(tmp_path / "night", party) == ((2, 1, 0), 1)
    after = party["Ann"].last(State)
    assert (after.match, after.view, after.result.aborted) == (1, before.view, SECRETS_SHOWN)
    assert party["Ann"].ask("get_record", match=1) == "ok"
    assert not party.scoreboard().rows
    assert party.begin("Ann", "Bob").result is None


def test_a_restored_match_that_hides_nothing_goes_on(party, tmp_path):
    party.sit_down("Ann", "Bob", "connect4")
    before = party.begin("Ann", "Bob")
    back_up(tmp_path / "data", tmp_path / "night")
    go_back_to(tmp_path / "night", party)
    assert party["Ann"].last(State) == before


def test_a_restored_room_does_not_deal_from_a_secret_that_has_been_shown_since(party, tmp_path):
    party.sit_down("Ann", "Bob", "simple21")
    party["Ann"].ask("ready")
    back_up(tmp_path / "data", tmp_path / "night")
    shown = party.room_of("Ann").commitment
    go_back_to(tmp_path / "night", party)
    assert party.room_of("Ann").commitment != shown
    assert not any(seat.ready for seat in party.room_of("Ann").seats)


def test_a_tournaments_match_that_a_restore_calls_off_is_played_again(party, tmp_path):
    party.start("swiss", game="simple21")
    party.begin("Ann", "Bob")
    back_up(tmp_path / "data", tmp_path / "night")
    go_back_to(tmp_path / "night", party)
    party.wait(5)
    ((pairing,),) = party.tournament.rounds
    assert (pairing.decided, pairing.draws) == (False, 0)
    assert party.begin("Ann", "Bob").match == 2


def test_a_match_is_called_off_even_if_its_game_was_missing_at_the_first_start(party, tmp_path):
    party.sit_down("Ann", "Bob", "simple21")
    party.begin("Ann", "Bob")
    back_up(tmp_path / "data", tmp_path / "night")
    restore(tmp_path / "night", tmp_path / "new")
    for games in [], BUILT_IN:
        with closing((server := OfflineServer(folder=tmp_path / "new", games=games)).database):
            server.hub.flush()
            assert (len(server.hub.lobby.rooms), server.hub.lobby.matches_running) == (
                bool(games),
                0,
            )


async def test_a_backup_of_a_stopped_server_brings_its_matches_back(server, wire, tmp_path_factory):
    ann, bob, elsewhere = await wire("Ann"), await wire("Bob"), tmp_path_factory.mktemp("safe")
    await seat_and_start([ann, bob], "simple21")
    await server.stop()
    back_up(server.settings.data, elsewhere / "night")
    assert os.name == "nt" or (elsewhere / "night").stat().st_mode & 0o777 == 0o600
    assert restore(elsewhere / "night", elsewhere / "new") == ((2, 1, 0), 0)
    await server.start(data=elsewhere / "new")
    assert (await wire("Ann", token=ann.token)).state == ann.state


def test_a_share_that_refuses_chmod_takes_a_backup(copy_of, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    folder = copy_of("killed")
    monkeypatch.setattr(os, "chmod", refuse)
    back_up(folder, tmp_path / "night")
    assert restore(tmp_path / "night", tmp_path / "new").holdings.players == 20


@pytest.mark.parametrize(("gib", "cause"), [(3, "not written by"), (65, "the limit for a backup")])
def test_a_huge_file_that_is_no_backup_is_refused_without_being_copied(
    tmp_path, gib, cause, monkeypatch
):
    with (tmp_path / "film").open("wb") as file:
        file.truncate(gib * 1024**3)
    monkeypatch.delattr(files, "copy_privately")
    with pytest.raises(JournalError, match=cause):
        restore(tmp_path / "film", tmp_path / "new")


async def test_a_copy_that_a_checkpoint_overtook_is_made_again(
    server, wire, tmp_path_factory, monkeypatch
):
    await wire("Ann")
    store, copy_journal, held_off = server.server.store, files.copy_journal, []

    def copy_during_a_checkpoint(folder, to):
        copy_journal(folder, to)
        held_off.append(backup.is_being_copied(folder))
        if len(held_off) == 1:
            store.database.execute("PRAGMA wal_checkpoint(RESTART)")
            store.journal().prove_writable()
            store.wait()

    monkeypatch.setattr(files, "copy_journal", copy_during_a_checkpoint)
    assert back_up(server.settings.data, tmp_path_factory.mktemp("safe") / "night")[0].players == 1
    assert held_off == [False, True]


@pytest.mark.parametrize("how", ["killed", "stopped"])
def test_a_backup_holds_every_row(copy_of, tmp_path, how):
    back_up(copy_of(how), tmp_path / "night")
    restore(tmp_path / "night", tmp_path / "new")
    assert held_in(tmp_path / "new") == held_in(copy_of(how))


@pytest.mark.parametrize("at", [0, 5000, -40, -1])
def test_a_damaged_backup_is_refused(copy_of, tmp_path, at):
    back_up(copy_of("stopped"), tmp_path / "night")
    flip(tmp_path / "night", at)
    with pytest.raises(JournalError, match="is damaged"):
        restore(tmp_path / "night", tmp_path / "new" / "data")
    assert list(tmp_path.iterdir()) == [tmp_path / "night"]


def test_nothing_is_overwritten(copy_of, tmp_path):
    back_up(folder := copy_of("stopped"), tmp_path / "night")
    with pytest.raises(JournalError, match="exists already"):
        back_up(folder, tmp_path / "night")
    with pytest.raises(JournalError, match="holds a journal already"):
        restore(tmp_path / "night", folder)
    with pytest.raises(JournalError, match="a file of its own"):
        back_up(folder, folder / files.LOG_NAME)


def test_a_file_that_appears_meanwhile_is_not_overwritten(copy_of, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "sync_file", lambda _: (tmp_path / "night").write_text("another's"))
    with pytest.raises(JournalError, match="exists"):
        back_up(copy_of("stopped"), tmp_path / "night")
    assert (tmp_path / "night").read_text() == "another's"


def test_a_name_that_cannot_be_looked_up_gets_a_sentence(tmp_path):
    with pytest.raises(JournalError, match="There is no file"):
        restore(tmp_path / ("long" * 100), tmp_path / "new")
