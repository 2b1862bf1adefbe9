import shutil
from contextlib import closing

import pytest

from gamenight_protocol.records import Move
from gamenight_server.core.world.journal import StoredCode, StoredPlayer
from gamenight_server.storage.mark import Counter
from gamenight_server.storage.store import Store
from tests.server.storage.test_backlog import ROOM


@pytest.fixture(scope="session")
def _evening(tmp_path_factory):
    """Twenty commits, as `kill -9` leaves them once they are synced, and as Ctrl-C does."""
    root = tmp_path_factory.mktemp("evening")
    with closing(Store(root / "stopped", lambda seconds: None)) as store:
        journal = store.journal()
        journal.log.save_room(ROOM)
        for number in range(1, 21):
            id, match = journal.players.new_id(), journal.log.new_match_id()
            journal.players.save(StoredPlayer(id, bytes([id]) * 32, f"P{id}", False, False, False))
            journal.players.save_code(StoredCode(id, f"code {id}", 5))
            journal.results.add_outcome(id, "connect4", "win")
            journal.results.add_score(match, id, "2048", "", 100 * id)
            journal.evenings.add(1, match, id, "win", 3)
            journal.tournaments.save_round(id, 0, [])
            journal.log.add_move(1 + number % 2, (number + 1) // 2, Move(0, f"move {number}."))
            journal.commit()
        shutil.copytree(root / "stopped", root / "killed")
    with closing(Counter(root / "killed", "synced")) as synced:
        synced.set(20)
    return root


@pytest.fixture
def copy_of(_evening, tmp_path_factory):
    return lambda name: shutil.copytree(_evening / name, tmp_path_factory.mktemp(name) / "data")
