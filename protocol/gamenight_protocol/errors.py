"""The ways in which a server says no."""

from enum import IntEnum, StrEnum, auto


class GamenightError(Exception):
    """Something went wrong that is not a bug. The text is a sentence that says what to do."""


class ErrorCode(StrEnum):
    BAD_MESSAGE = auto()
    HELLO_FIRST = auto()
    BAD_NAME = auto()
    NAME_TAKEN = auto()
    IS_THAT_YOU = auto()
    MOVED = auto()
    ASK_THE_HOST = auto()
    BAD_TOKEN = auto()
    BAD_CODE = auto()
    BAD_PASSWORD = auto()
    UNKNOWN_GAME = auto()
    BAD_OPTIONS = auto()
    NO_SUCH_ROOM = auto()
    NO_SUCH_PLAYER = auto()
    NO_SUCH_MATCH = auto()
    NO_SUCH_TOURNAMENT = auto()
    NO_SUCH_ROUND = auto()
    ROOM_FULL = auto()
    ALREADY_IN_ROOM = auto()
    NOT_IN_ROOM = auto()
    NOT_PLAYING = auto()
    STALE_TURN = auto()
    NOT_YOUR_TURN = auto()
    ILLEGAL_ACTION = auto()
    NOT_ALLOWED = auto()
    RATE_LIMITED = auto()
    SERVER_FULL = auto()
    INTERNAL = auto()


class Refused(GamenightError):
    """A command was refused, and changed nothing. A newer server may use codes unknown here."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class CloseCode(IntEnum):
    DEADLINE = 1008
    TOO_LARGE = 1009
    RESTARTING = 1012
    REPLACED = 4001
    REMOVED = 4002
    TOO_SLOW = 4003


FINAL_CLOSE_CODES = frozenset({CloseCode.TOO_LARGE, CloseCode.REPLACED, CloseCode.REMOVED})
"""After these a client must not reconnect by itself."""
