"""What can be wrong with a data folder."""

from gamenight_protocol.errors import GamenightError


class JournalError(GamenightError):
    """The journal cannot be read or written."""


class FolderInUse(JournalError):
    """Another server has the journal open."""
