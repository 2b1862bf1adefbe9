"""A player's line to a server. It outlives dropped connections and pairs answers with commands."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from gamenight_client.connection import dialling
from gamenight_client.connection.address import Address
from gamenight_client.connection.errors import CannotConnect, Disconnected, Interrupted
from gamenight_client.connection.events import Event, Reconnected, Reconnecting
from gamenight_client.connection.keyring import Keyring, new_secret
from gamenight_client.connection.recognising import Meeting, Route
from gamenight_client.connection.trust import KnownCertificates
from gamenight_protocol.codec import BadMessage, decode_message, encode_command
from gamenight_protocol.commands import Act, Command, Hello, Ready, Resign, ShowScenes
from gamenight_protocol.errors import FINAL_CLOSE_CODES, ErrorCode, GamenightError, Refused
from gamenight_protocol.limits import MAX_NAME_CHARACTERS, REVISION
from gamenight_protocol.messages import AnyMessage, Error, Notice, Ok, Screens, State, Welcome
from gamenight_protocol.text import printable

Decode: TypeAlias = Callable[[bytes], AnyMessage | None]

FIRST_RETRY_SECONDS = 0.2
LONGEST_RETRY_SECONDS = 3.0

_CLOSED = "The connection is closed."
_LASTING_OBSTACLES = ("version", "certificate")
_SAFE_TO_REPEAT = (Act, Ready, Resign)
# How a server refuses the copy of a command that it had already carried out.
ALREADY_DONE = {ErrorCode.STALE_TURN, ErrorCode.NOT_PLAYING, ErrorCode.NOT_ALLOWED}


def numbered_names(name: str) -> Iterator[str]:
    """Ann, Ann 2, Ann 3 and so on, each short enough to be a name."""
    yield name
    for number in count(2):
        suffix = f" {number}"
        yield name.strip()[: MAX_NAME_CHARACTERS - len(suffix)].rstrip() + suffix


@dataclass(slots=True)
class _Request:
    command: Command
    data: bytes
    answer: asyncio.Future[AnyMessage | None]
    sent: bool = False
    delayed: bool = False


class Link:
    connection_class = ClientConnection

    def __init__(
        self,
        address: Address,
        hello: Hello,
        keyring: Keyring,
        deliver: Callable[[Event], None],
        *,
        tls_ca: Path | None,
        certificates: KnownCertificates,
        keepalive_seconds: float | None,
        patience_seconds: float | None,
        scenes: bool,
        decode: Decode | None = None,
    ) -> None:
        self.ended: GamenightError | None = None
        self.server_id: str | None = None
        self.certificate: str | None = None
        self._address = address
        self._hello = hello
        self._keyring = keyring
        self._token = hello.token
        """The one in force. `hello` has it only for a server that has a right to it."""
        self._welcomed = False
        self._numbered_after = {ErrorCode.NAME_TAKEN}
        """After these refusals, the name is tried again with a number."""
        if hello.secret is None:  # Nobody is there to answer the question.
            self._numbered_after.add(ErrorCode.IS_THAT_YOU)
        if hello.code is not None:
            hello.secret = hello.secret or new_secret()
        self._listener = deliver
        self._route = Route(address, tls_ca, certificates, keepalive_seconds, self.connection_class)
        self._patience_seconds = patience_seconds
        self._scenes = scenes
        self._decode = decode or decode_message
        """For what follows the introduction."""
        self._socket: ClientConnection | None = None
        self._unanswered: dict[int, _Request] = {}
        self._ids = count(1)
        self._last_heard: AnyMessage | None = None

    @property
    def connected(self) -> bool:
        return self._socket is not None

    async def open(self) -> None:
        """Connect and say hello. By the time this returns, any room and state have arrived."""
        if self._hello.code is not None:
            # The code may be used up and its welcome lost. Only this link's secret can mend that.
            with suppress(CannotConnect):
                return await self._connect()
        return await self._connect()

    async def _connect(self) -> None:
        likely = [self._token] if self._token else []
        has_secret = bool(self._hello.password or self._hello.code)
        meeting = await self._route.meet(self._keyring, likely, has_secret=has_secret)
        if meeting.presented:
            self._route.certificates.remember(meeting.presented)
        self.certificate = meeting.presented.fingerprint if meeting.presented else None
        socket = meeting.socket
        try:
            async with asyncio.timeout(dialling.CONNECT_SECONDS):
                await self._introduce(meeting)
            self._socket = socket
        except TimeoutError:
            raise dialling.timed_out(self._address) from None
        except BadMessage:
            raise dialling.not_gamenight(self._address) from None
        except ConnectionClosed as closed:
            raise CannotConnect("busy", f"{_why(closed)} Try again shortly.") from None
        finally:
            if self._socket is None:
                socket.transport.abort()

    async def run(self) -> None:
        """Deliver what arrives, reconnecting as needed, until the line is over for good."""
        try:
            while self._socket is not None:
                try:
                    await self._listen(self._socket)
                except ConnectionClosed as closed:
                    self._socket = None
                    await self._recover(closed)
        except GamenightError as error:
            self._end(error)
        finally:
            self._end(Disconnected(_CLOSED))

    async def request(self, command: Command) -> AnyMessage | None:
        """Send a command, and return the message that came just before its `ok`.

        Raises `Refused` if the answer is an error.
        """
        if self.ended:
            raise self.ended
        command.id = id = next(self._ids)
        data = encode_command(command)
        answer: asyncio.Future[AnyMessage | None] = asyncio.get_running_loop().create_future()
        self._unanswered[id] = request = _Request(command, data, answer, delayed=not self.connected)
        try:
            await self._send(request)
            return await answer
        finally:
            self._unanswered.pop(id, None)

    def drop(self) -> None:
        if self._socket is not None:
            self._socket.transport.abort()

    async def close(self) -> None:
        self._end(Disconnected(_CLOSED))  # `run` may have been cancelled before it began
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close()

    async def _introduce(self, meeting: Meeting) -> None:
        socket, hello = meeting.socket, self._hello
        if not self._welcomed or meeting.server_id != self.server_id:
            hello.name = self._keyring.name
        names = numbered_names(hello.name)
        hello.id = last_id = 0
        hello.name = next(names)
        hello.token = meeting.token if hello.code is None else None
        await socket.send(encode_command(hello))
        while True:
            match message := await _receive(socket):
                case Ok():
                    if message.id == last_id:
                        return
                case State(scene=None) if last_id:
                    pass  # it is about to come again, with its scene
                case Error(code=ErrorCode.BAD_TOKEN) if hello.token:
                    hello.token = None
                    await socket.send(encode_command(hello))
                case Error() if message.code in self._numbered_after and hello.code is None:
                    hello.name = next(names)
                    await socket.send(encode_command(hello))
                case Error(code=ErrorCode.BAD_MESSAGE) if (
                    hello.screens or hello.secret or hello.visit
                ):
                    raise dialling.too_old(self._address)
                case Error():
                    raise Refused(message.code, printable(message.message))
                case Welcome():
                    self._note_welcome(meeting.server_id, message)
                    # The token is kept first, since it will be good once the host has upgraded.
                    if message.revision < REVISION:
                        raise dialling.too_old(self._address)
                    self._deliver(message)
                    if self._scenes:
                        last_id = -1
                        await socket.send(encode_command(ShowScenes(id=last_id)))
                case _:
                    self._deliver(message)

    def _note_welcome(self, server_id: str, welcome: Welcome) -> None:
        if self._hello.code is not None:
            self._keyring.become(server_id, welcome.name)
        self._keyring.keep(server_id, welcome.token)
        self._hello.name, self._hello.code, self._hello.secret = welcome.name, None, None
        self.server_id, self._token, self._welcomed = server_id, welcome.token, True

    async def _listen(self, socket: ClientConnection) -> None:
        """Handle each message that arrives, until `ConnectionClosed` is raised."""
        while True:
            data = await socket.recv(decode=False)
            try:
                self._hear(data)
            except Exception:
                socket.transport.abort()  # Nobody will read from it again.
                raise

    def _deliver(self, event: Event) -> None:
        """The next `hello` says where this connection left off."""
        viewing = self._hello.screens
        if viewing and isinstance(event, Screens):
            seen = event.viewing.seen if viewing.seen is None else viewing.seen
            self._hello.screens = replace(event.viewing, seen=seen)
        elif viewing and isinstance(event, Notice):
            self._hello.screens = replace(viewing, seen=event.number)
        self._listener(event)

    def _hear(self, data: bytes) -> None:
        message = self._decode(data)
        if (type(message) is Ok or type(message) is Error) and message.id is not None:
            self._settle(message.id, message)
        elif message is not None:
            self._last_heard = message
            self._deliver(message)

    def _settle(self, id: int, answer: Ok | Error) -> None:
        request = self._unanswered.pop(id, None)
        if request is None or request.answer.done():
            return
        overtaken = request.delayed and isinstance(request.command, _SAFE_TO_REPEAT)
        if isinstance(answer, Ok) or (overtaken and answer.code in ALREADY_DONE):
            request.answer.set_result(self._last_heard)
        else:
            request.answer.set_exception(Refused(answer.code, printable(answer.message)))

    async def _send(self, request: _Request) -> None:
        if self._socket is not None:
            request.sent = True
            with suppress(ConnectionClosed):  # `run` hears of it too, and decides what follows
                await self._socket.send(request.data)

    async def _recover(self, closed: ConnectionClosed) -> None:
        code = closed.rcvd.code if closed.rcvd else None
        if code in FINAL_CLOSE_CODES or self._patience_seconds == 0:
            raise Disconnected(_why(closed), code)
        for request in self._unanswered.values():
            request.delayed = True
            if request.sent and not isinstance(request.command, _SAFE_TO_REPEAT):
                _fail(request, Interrupted())
        self._deliver(Reconnecting(_why(closed)))
        token = self._token
        await self._reopen()
        waiting = list(self._unanswered.values())
        self._deliver(Reconnected(fresh_start=self._token != token))
        for request in waiting:
            if not request.answer.done():
                await self._send(request)

    async def _reopen(self) -> None:
        pause = FIRST_RETRY_SECONDS
        try:
            async with asyncio.timeout(self._patience_seconds):
                while not self.connected:
                    # The jitter keeps a restarted server from being met by everyone at once.
                    await asyncio.sleep(pause * random.uniform(0.5, 1))
                    pause = min(2 * pause, LONGEST_RETRY_SECONDS)
                    try:
                        await self.open()
                    except CannotConnect as error:
                        if error.obstacle in _LASTING_OBSTACLES:
                            raise Disconnected(str(error)) from None
        except TimeoutError:
            raise Disconnected(f"The server at {self._address} did not come back.") from None

    def _end(self, error: GamenightError) -> None:
        self.ended = self.ended or error
        for request in self._unanswered.values():
            _fail(request, self.ended)


async def _receive(socket: ClientConnection) -> AnyMessage:
    while (message := decode_message(await socket.recv(decode=False))) is None:
        pass
    return message


def _fail(request: _Request, error: GamenightError) -> None:
    if not request.answer.done():
        request.answer.set_exception(error)


def _why(closed: ConnectionClosed) -> str:
    return printable(closed.rcvd.reason if closed.rcvd else "") or "The connection was lost."
