"""A disk that confirms a commit when the simulation says so, unless the power goes first."""

from contextlib import closing

from gamenight_server.storage import files
from gamenight_server.storage.journal import Disk
from gamenight_server.storage.mark import Mark


class SlowDisk(Disk):
    confirmed = True

    def __init__(self, folder):
        self._folder = folder

    def note_commit(self, number, began):
        assert self.confirmed, "a commit began before the last one was confirmed"
        self.confirmed = False

    def confirm(self):
        self.confirmed = True

    def image(self, database):
        """What has been written: the database or, in a folder, its files."""
        if not self._folder:
            return database.serialize()
        paths = (self._folder / name for name in (files.FILE_NAME, files.LOG_NAME))
        return {path: path.read_bytes() for path in paths}

    def lose_power(self, database, synced, written, luck):
        """Go back to the synced image. In a folder, some later sectors may have got through."""
        self.confirmed = True
        if not self._folder:
            database.deserialize(synced)
            return
        with closing(Mark(self._folder)) as mark:
            mark.set(0)  # it is not synced, so it may be as old as this
        for path in synced:
            path.write_bytes(_torn(synced[path], written[path], luck))


def _torn(old, new, luck):
    """With any of the new sectors but one."""
    torn = bytearray(old.ljust(len(new), b"\0"))
    changed = [at for at in range(0, len(new), 512) if new[at : at + 512] != torn[at : at + 512]]
    for at in luck.sample(changed, luck.randrange(len(changed) or 1)):
        torn[at : at + 512] = new[at : at + 512]
    return torn
