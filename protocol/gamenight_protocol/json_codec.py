"""The JSON subprotocol. It is translated at the edge, so all else knows only MessagePack."""

from typing import Any

import msgspec

from gamenight_protocol.codec import TOO_DEEP, BadCommand, Bytes, encode, explain_fields
from gamenight_protocol.commands import AnyCommand

_read_command = msgspec.json.Decoder(AnyCommand).decode
_IDS = range(-(2**63), 2**64)
_UNREADABLE = (ValueError, msgspec.DecodeError, OverflowError, RecursionError)


def command_from_json(text: Bytes) -> bytes:
    """The same command in MessagePack, for `decode_command` to judge. Raises `BadCommand`."""
    try:
        # Only the command's type knows which of its strings are base64.
        return encode(_read_command(text))
    except _UNREADABLE as error:
        raise _explain(text, error) from None


def message_as_json(message: Bytes) -> bytes:
    fields = msgspec.msgpack.decode(message)
    try:
        return msgspec.json.encode(fields)
    except TypeError:
        return msgspec.json.encode(_spelled(fields))


def _explain(text: Bytes, error: Exception) -> BadCommand:
    try:
        fields = msgspec.json.decode(text)
    except RecursionError:
        return BadCommand(TOO_DEEP)
    except _UNREADABLE:
        return BadCommand("That is not one whole JSON value.")
    refusal = explain_fields(fields, error, "a JSON object")
    # JSON's integers have no bounds, and the answer is made in MessagePack.
    return refusal if (refusal.id or 0) in _IDS else BadCommand(refusal.message)


def _spelled(value: Any) -> Any:
    """A plug-in's view may hold what JSON lacks, such as a pair for a key: that becomes text."""
    match value:
        case dict():
            return {_spelled_key(key): _spelled(item) for key, item in value.items()}
        case list() | tuple():
            return [_spelled(item) for item in value]
        case msgspec.msgpack.Ext():
            return value.data
    return value


def _spelled_key(key: object) -> str:
    plain = msgspec.to_builtins(_spelled(key))
    return plain if isinstance(plain, str) else msgspec.json.encode(plain).decode()
