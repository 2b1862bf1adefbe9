import shutil
from contextlib import closing

import pytest

from gamenight_server.core.world.club_journal import Contest, Placing, StoredEvening
from gamenight_server.core.world.journal import StoredCode, StoredMove, StoredPlayer
from gamenight_server.storage.store import Store
from tests.server.storage.test_backlog import ROOM


@pytest.fixture(scope="session")
def _evening(tmp_path_factory):
    """Twenty commits, as `kill -9` leaves them, and as Ctrl-C does."""
    root = tmp_path_factory.mktemp("evening")
    with closing(Store(root / "stopped")) as store:
        journal = store.journal()
        journal.log.save_room(ROOM)
        journal.evenings.set_current(1, 5)
        journal.evenings.save(StoredEvening(1, 1, 2, 5))
        for number in range(1, 21):
            id, match = journal.players.new_id(), journal.log.new_match_id()
            player = StoredPlayer(id, bytes([id]) * 32, f"P{id}", False, False, False)
            journal.players.save(player)
            journal.players.note_visit(player, 5)
            journal.players.replace_token(id, bytes([100 + id]) * 32, player.token_hash)
            journal.players.save_code(StoredCode(id, f"code {id}", 5))
            journal.results.add_outcomes("connect4", {id: "win"})
            journal.results.add_score(match, id, "2048", "", 100 * id)
            journal.evenings.add(Contest(match, 1, "connect4", 3, [Placing(id, 1, "win")]), {id: 3})
            journal.members.add_seats(match, {0: id})
            journal.members.add_entrants(id, {id: player.name})
            journal.tournaments.save_round(id, 0, [])
            journal.log.add_move(
                1 + number % 2, (number + 1) // 2, StoredMove(0, f"move {number}.")
            )
            journal.commit()
        store.wait()
        shutil.copytree(root / "stopped", root / "killed")
    return root


@pytest.fixture
def copy_of(_evening, tmp_path_factory):
    return lambda name: shutil.copytree(_evening / name, tmp_path_factory.mktemp(name) / "data")
