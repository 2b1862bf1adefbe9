"""A guest's line to the server. It sends what the page's `session/link.js` sends, and when."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any, TypeAlias, cast

import msgspec
from msgspec import Raw, Struct
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import Opcode
from websockets.typing import Origin, Subprotocol

from gamenight_client.connection import dialling
from gamenight_client.connection.errors import CannotConnect
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.limits import JSON_SUBPROTOCOL, REHEARSAL_HEADER
from gamenight_protocol.text import printable
from gamenight_tools.load.guests.page_socket import PageSocket
from gamenight_tools.load.workload import PATIENCE_SECONDS, Target

QUIET_SECONDS = 10
_NO_REHEARSAL = (
    "The server holds no rehearsal, so guests would go into the club's history. "
    "Upgrade it, or let its proxy pass on the URL's query."
)


class Heard(Struct):
    """As much of any message as a guest looks at. The rest is skipped, or kept as it came."""

    type: str
    id: int | None = None
    code: str = ""
    message: str = ""
    token: str = ""
    number: int = 0
    main: dict[str, Raw] = {}
    sheet: dict[str, Raw] | None = None
    viewing: dict[str, Any] = {}
    match: int = 0
    turn: int = 0
    seat: int | None = None
    players: Raw = Raw()
    legal: Sequence[Raw] = ()
    result: dict[str, Any] | None = None


OnAnswer: TypeAlias = Callable[[Refused | None], None]
_decode = msgspec.json.Decoder(Heard).decode


class PageLink:
    def __init__(
        self,
        target: Target,
        name: str,
        deliver: Callable[[Heard], None],
        count_bytes: Callable[[int], None],
        on_drop: Callable[[str], None],
    ) -> None:
        self.unanswered: dict[int, OnAnswer | None] = {}
        self._url = target.address.url
        self._target = target
        self._hello = {"type": "hello", "name": name, "secret": secrets.token_hex(16)}
        if target.password:
            self._hello["password"] = target.password
        self._deliver, self._count_bytes, self._on_drop = deliver, count_bytes, on_drop
        self._viewing: dict[str, Any] = {}
        self._socket: PageSocket | None = None
        self._listening: asyncio.Task[None] | None = None
        self._arrival: asyncio.Future[None] | None = None
        self._ids = count(1)
        self._heard_at = 0.0
        self._ping_timer: asyncio.TimerHandle | None = None

    @property
    def connected(self) -> bool:
        """Whether the server has welcomed us, and has sent all that we missed."""
        return self._socket is not None and self._arrival is None

    async def open(self) -> None:
        self._socket = socket = await self._dial()
        socket.count_with(self._count_bytes)
        self._arrival = asyncio.get_running_loop().create_future()
        self._listening = asyncio.create_task(self._listen(socket))
        self.send(self._hello | {"screens": self._viewing}, partial(self._arrive, final=False))
        try:
            await asyncio.wait_for(self._arrival, PATIENCE_SECONDS)
        except BaseException as error:
            self.hang_up()
            if isinstance(error, TimeoutError):
                raise dialling.timed_out(self._target.address) from None
            raise
        finally:
            self._arrival = None
        self._ping_when_quiet()

    def send(self, command: dict[str, Any], on_answer: OnAnswer | None = None) -> None:
        if self._socket:
            self.unanswered[id := next(self._ids)] = on_answer
            self._socket.post(msgspec.json.encode(command | {"id": id}), Opcode.TEXT)

    def ping(self, *, hidden: bool = False, on_answer: OnAnswer | None = None) -> None:
        self.send({"type": "ping", "hidden": hidden}, on_answer)

    def hang_up(self) -> None:
        socket, self._socket = self._socket, None
        self.unanswered.clear()
        if self._ping_timer:
            self._ping_timer.cancel()
        if socket:
            socket.transport.close()

    async def _dial(self) -> PageSocket:
        try:
            socket = await connect(
                self._url,
                subprotocols=[Subprotocol(JSON_SUBPROTOCOL)],
                proxy=None,
                origin=Origin(f"http://{self._target.address.authority}"),
                open_timeout=PATIENCE_SECONDS,
                ping_interval=None,
                max_size=dialling.MAX_MESSAGE_BYTES,
                create_connection=PageSocket,
            )
        except (OSError, EOFError, WebSocketException) as error:
            raise dialling.explain(error, self._target.address) from error
        if not (socket.response and REHEARSAL_HEADER in socket.response.headers):
            socket.transport.abort()
            raise CannotConnect("version", _NO_REHEARSAL)
        return cast(PageSocket, socket)

    async def _listen(self, socket: PageSocket) -> None:
        try:
            await socket.listen(partial(self._hear, socket))
        except (ConnectionClosed, msgspec.DecodeError) as error:
            if socket is self._socket:
                self.hang_up()
                reason = printable(str(error))
                if self._arrival:
                    self._arrive(CannotConnect("busy", reason))
                else:
                    self._on_drop(reason)

    def _hear(self, socket: PageSocket, data: bytes) -> None:
        if socket is not self._socket:
            return
        self._heard_at, heard = perf_counter(), _decode(data)
        match heard.type:
            case "ok" | "error":
                if on_answer := self.unanswered.pop(heard.id or 0, None):
                    refused = heard.type == "error"
                    on_answer(Refused(heard.code, printable(heard.message)) if refused else None)
            case "notice":
                self._viewing["seen"] = heard.number
            case "screen":
                seen = self._viewing.get("seen") or heard.viewing.get("seen")
                self._viewing = heard.viewing | {"seen": seen}
            case "welcome":
                self._hello.pop("secret", None)
                self._hello["token"] = heard.token
                self.ping(on_answer=self._arrive)
        self._deliver(heard)

    def _arrive(self, failure: GamenightError | None, *, final: bool = True) -> None:
        if self._arrival:
            with suppress(asyncio.InvalidStateError):
                if failure:
                    self._arrival.set_exception(failure)
                elif final:
                    self._arrival.set_result(None)

    def _ping_when_quiet(self) -> None:
        wait = self._heard_at + QUIET_SECONDS - perf_counter()
        if wait <= 0:
            self.ping()
            wait = QUIET_SECONDS
        self._ping_timer = asyncio.get_running_loop().call_later(wait, self._ping_when_quiet)
