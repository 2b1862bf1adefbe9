"""What the arena and a strategy's process say to each other. Nothing is ever unpickled."""

from collections.abc import Callable
from typing import IO, Annotated, Any, Final, Literal, TypeAlias, TypeVar

from msgspec import DecodeError, Meta, Struct
from msgspec.msgpack import Decoder

from gamenight_protocol.codec import encode
from gamenight_tools.arena.isolation.confinement import Confinement

T = TypeVar("T")

MAX_MESSAGE_BYTES: Final = 2**26
_LENGTH_BYTES: Final = 4

Cause: TypeAlias = Literal[
    "exception", "illegal", "exit", "memory", "disk", "timeout", "load", "retired"
]


class Line(Struct, frozen=True):
    """A place in a strategy's own code."""

    file: str
    number: int
    source: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}"


class Failure(Struct, frozen=True, tag=True):
    cause: Cause
    message: str
    trace: tuple[Line, ...] = ()
    """The innermost call comes last."""

    def __str__(self) -> str:
        return f"{self.trace[-1]}: {self.message}" if self.trace else self.message


class Load(Struct, tag=True):
    file: bytes
    scratch: bytes
    confinement: Confinement
    seed: bytes | None
    """This seeds the strategy's `random`."""


class Choose(Struct, tag=True):
    state: bytes
    """It is encoded as a server would send it."""
    seed: bytes | None


class Started(Struct, tag=True):
    pid: int


class Busy(Struct, tag=True):
    """A slow process sends this, so that its line is known if it must be killed."""

    trace: tuple[Line, ...]


class Done(Struct, tag=True):
    choice: Annotated[int, Meta(ge=0)]
    """This is an index into the legal moves, or 0 in answer to `Load`."""
    seconds: Annotated[float, Meta(ge=0, le=10**6)]
    unlisted: dict[Any, Any] | None = None
    """A move that is not among the legal ones, in place of `choice`. The game may accept it."""
    trace: tuple[Line, ...] = ()
    """The line that returned an unlisted move."""


Request: TypeAlias = Load | Choose
Reply: TypeAlias = Started | Busy | Done | Failure

as_request: Callable[[bytes], Request] = Decoder(Request).decode
as_reply: Callable[[bytes], Reply] = Decoder(Reply).decode


def send(pipe: IO[bytes], message: Request | Reply) -> None:
    data = encode(message)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    pipe.flush()


def receive(pipe: IO[bytes], decode: Callable[[bytes], T]) -> T | None:
    """Return None if the other end has gone, or has sent something invalid."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    try:
        return decode(pipe.read(length)) if length <= MAX_MESSAGE_BYTES else None
    except (DecodeError, UnicodeError, RecursionError):
        return None
