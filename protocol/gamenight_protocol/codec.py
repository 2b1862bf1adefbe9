"""Between bytes and typed commands or messages.

`msgspec` allocates whatever length a list claims to have. So what a client sends is first skimmed,
which checks every claimed length against the bytes at hand and builds nothing. `msgpack` only
finds the words for a refusal, and only after that check: by itself it lets each of a thousand
nested lists claim all the bytes.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, get_args

import msgpack
import msgspec
from msgspec.structs import astuple

from gamenight_protocol.commands import AnyCommand, Command
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.limits import MAX_COMMAND_BYTES, MAX_NESTING_LEVELS
from gamenight_protocol.messages import AnyMessage
from gamenight_protocol.text import excerpt

T = TypeVar("T")
Bytes: TypeAlias = bytes | bytearray | memoryview

encode = msgspec.msgpack.Encoder().encode

_COMMAND_TAGS = [str(kind.__struct_config__.tag) for kind in get_args(AnyCommand)]
_MESSAGE_TAGS = {kind.__struct_config__.tag for kind in get_args(AnyMessage)}
_CONTAINERS = (dict, list, tuple)
_BINARY = (bytes,)  # or msgspec would take a base64 string where binary is due
TOO_DEEP = f"A message may nest at most {MAX_NESTING_LEVELS} levels deep."
_skim = msgspec.msgpack.Decoder(msgspec.Raw).decode
_read_command: Callable[[Bytes], AnyCommand] = msgspec.msgpack.Decoder(AnyCommand).decode
_message_decoder = msgspec.msgpack.Decoder(AnyMessage)


class BadCommand(Refused):
    """Bytes that are no command. `id` is the one that they carried, if it could be read."""

    def __init__(self, message: str, id: object = None) -> None:
        super().__init__(ErrorCode.BAD_MESSAGE, message)
        self.id = id if type(id) is int else None


class BadMessage(GamenightError):
    """The server sent something that breaks the protocol."""


def validate(value: object, kind: type[T]) -> T:
    """Plain maps and lists as the given type, strictly. Raises `msgspec.ValidationError`."""
    return msgspec.convert(value, kind, builtin_types=_BINARY)


def as_sent(value: object) -> Any:
    """A value as the other end would read it: plain maps, lists and scalars."""
    return msgspec.msgpack.decode(encode(value))


def encode_command(command: Command) -> bytes:
    """Raises `BadCommand` for what cannot be sent, or would get the connection closed."""
    try:
        data = encode(command)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise BadCommand(f"That cannot be sent: {excerpt(str(error))}.") from None
    if len(data) > MAX_COMMAND_BYTES:
        raise BadCommand(f"That is too long to send: the limit is {MAX_COMMAND_BYTES} bytes.")
    return data


def decode_command(data: Bytes) -> AnyCommand:
    """Raises `BadCommand`."""
    try:
        _skim(data)
        command = _read_command(data)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise _explain(data, error) from None
    # Each level costs a byte, so the moves that make up most traffic need no walk.
    if len(data) > MAX_NESTING_LEVELS and _nests_deeper(astuple(command), MAX_NESTING_LEVELS):
        raise BadCommand(TOO_DEEP, command.id)
    return command


def _explain(data: Bytes, error: Exception) -> BadCommand:
    """Read a refused command as plain data, for its `id` and for what a person would call wrong."""
    try:
        _skim(data)
        fields = msgpack.unpackb(data)
    except (msgpack.StackError, RecursionError):
        return BadCommand(TOO_DEEP)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError):
        return BadCommand("That is not one whole MessagePack value with string keys.")
    return explain_fields(fields, error, "a MessagePack map")


def explain_fields(fields: object, error: Exception, a_map: str) -> BadCommand:
    if type(fields) is not dict:
        return BadCommand(f"A message must be {a_map} with a `type`.")
    tag, id = fields.get("type"), fields.get("id")
    if _nests_deeper(fields, MAX_NESTING_LEVELS):
        return BadCommand(TOO_DEEP, id)
    if tag not in _COMMAND_TAGS:
        known = ", ".join(_COMMAND_TAGS)
        return BadCommand(f"`type` is {excerpt(repr(tag))}, but must be one of: {known}.", id)
    return BadCommand(f"That `{tag}` is malformed: {excerpt(str(error))}.", id)


def decode_message(data: bytes) -> AnyMessage | None:
    """The server's message, or None if its type is newer than this client."""
    try:
        message: AnyMessage = _message_decoder.decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if _has_unknown_type(data):
            return None
        problem = excerpt(str(error))
        raise BadMessage(f"The server sent a message that makes no sense: {problem}.") from None
    return message


def _has_unknown_type(data: bytes) -> bool:
    try:
        tag = msgpack.unpackb(data, strict_map_key=False)["type"]
    except (ValueError, TypeError, LookupError):
        return False
    return isinstance(tag, str) and tag not in _MESSAGE_TAGS


def _nests_deeper(value: object, levels: int) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if not isinstance(value, list | tuple):
        return False
    inner = [item for item in value if isinstance(item, _CONTAINERS)]
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in inner)
