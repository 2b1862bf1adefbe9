import pytest

from gamenight_server.storage import store
from gamenight_server.storage.erasing import needs_erasing
from tests.support.hosting import ADMIN_KEY


@pytest.mark.parametrize(("small_bytes", "waits"), [(2**30, False), (0, True)])
async def test_a_large_journal_is_not_written_anew_while_a_guest_is_there(
    server, wire, monkeypatch, small_bytes, waits
):
    monkeypatch.setattr(store, "SMALL_JOURNAL_BYTES", small_bytes)
    host, ann, _ = await wire(), await wire("Ann"), await wire("Zebedee")
    await host.do("admin", key=ADMIN_KEY, order="forget", subject="Zebedee")
    for _ in range(3):
        await server.advance(store.CHECKPOINT_SECONDS)
        await ann.sync()
    server.server.store.wait()
    assert needs_erasing(server.server.store.database) == waits
