"""What one SSH session shows, and to which player.

A guest's user name may hold `plain`, `watch`, `new`, `nokey` or a return code. Any other word is
their own login, and is passed over.
"""

from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Final

from gamenight_client.connection.address import Address
from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Event
from gamenight_client.connection.keyring import Keyring
from gamenight_client.plain import app as line_client
from gamenight_client.plain import watch
from gamenight_client.plain.prompts import LinePrompts
from gamenight_client.saved.identities import FALLBACK_NAME
from gamenight_client.session.launch import Launch
from gamenight_protocol.commands import Viewing
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Welcome
from gamenight_tools.ssh import full_screen
from gamenight_tools.ssh.guests import KnownGuests, as_code, new_code
from gamenight_tools.ssh.handover import Setup
from gamenight_tools.ssh.lines import at_lines
from gamenight_tools.ssh.terminal import Terminal

_NO_COMMANDS: Final = "This server runs no commands and copies no files. To play, run:"
_NO_TERMINAL: Final = "This server has a password, and asks for it only at a terminal. Add -t."


@dataclass(frozen=True)
class _Door(Address):
    """A client dials the door with its ticket, but a guest is shown the address that they know."""

    shown: str = ""

    def __str__(self) -> str:
        return self.shown


class Visit:
    def __init__(self, terminal: Terminal, setup: Setup, guests: KnownGuests) -> None:
        self.has_signed_in = False
        self._terminal, self._setup, self._guests = terminal, setup, guests
        self._words = terminal.words
        door = Address.parse(f"ws://127.0.0.1:{setup.door_port}{setup.ticket(terminal.address)}")
        self._address = _Door(**vars(door), shown=str(Address(setup.host, setup.port)))
        given = next(filter(None, map(self._known_code, self._words)), None)
        self._code = given or (None if terminal.key else new_code())

    async def run(self) -> None:
        """Raises `GamenightError` with the last thing to tell the guest."""
        terminal = self._terminal
        if terminal.has_command:
            raise GamenightError(f"{_NO_COMMANDS} {self._command()}")
        in_lines = "plain" in self._words or not terminal.is_capable
        try:
            await (self._watch(in_lines) if "watch" in self._words else self._play(in_lines))
        except Refused as refusal:
            if refusal.code == ErrorCode.BAD_PASSWORD:
                raise GamenightError(_NO_TERMINAL) from None
            raise

    def say_how_to_return(self) -> None:
        if self._code and self._guests.players_of(self._proof):
            self._terminal.write(f"{self._how_to_return()}\n")

    @property
    def usual_name(self) -> str:
        return next((known.name for known in self._guests.players_of(self._proof)), FALLBACK_NAME)

    def token_of(self, name: str) -> str | None:
        return self._guests.token_of(self._proof, name)

    def return_by(self, typed: str) -> bool:
        """If this is a guest's return code, be that guest from now on."""
        if code := self._known_code(typed):
            self._code = code
        return code is not None

    @property
    def _proof(self) -> bytes:
        return self._code.encode() if self._code else self._terminal.key or b""

    def _known_code(self, typed: str) -> str | None:
        code = as_code(typed)
        return code if code and self._guests.players_of(code.encode()) else None

    def _command(self, *words: str) -> str:
        user = f"{'+'.join(words)}@" if words else ""
        return f"ssh -p {self._setup.port} {user}{self._setup.host}"

    def _how_to_return(self) -> str:
        words = ["plain"] if "plain" in self._words else []
        return f"To come back as the same player, run: {self._command(*words, self._code or '')}"

    async def _play(self, in_lines: bool) -> None:
        proof, known = self._proof, self._guests.players_of(self._proof)
        # A key's second terminal may be a second person, or one whose first has lost its Wi-Fi.
        is_doubtful = "new" in self._words or (not self._code and self._guests.present[proof])
        name = known[0].name if len(known) == 1 and not is_doubtful else None
        launch = _Launch(address=self._address, name=name, on_client=[self._observe], visit=self)
        if self._code:  # The same command would make a new player. `say_how_to_return` follows.
            launch = replace(launch, way_back="")

        def reminder() -> str:
            return (
                f"You have no SSH key. {self._how_to_return()}" if self._code and not known else ""
            )

        if reminder():  # It is said now, so that it stays on the terminal if the Wi-Fi drops.
            self._terminal.write(f"{reminder()}\n")
        self._guests.present += Counter([proof])
        try:
            if in_lines:
                async with at_lines(self._terminal) as prompts:
                    await line_client.run(launch, prompts.keyboard, prompts.screen)
            else:
                await full_screen.play(self._terminal, launch, reminder)
        finally:
            self._guests.present -= Counter([proof])

    def _observe(self, client: Client) -> None:
        def note(event: Event) -> None:
            if isinstance(event, Welcome):
                self.has_signed_in = True
                self._guests.keep(self._proof, event.name, event.token)

        client.observers.append(note)

    async def _watch(self, in_lines: bool) -> None:
        async with at_lines(self._terminal) as prompts:
            password = await self._learn_password(prompts)
            self.has_signed_in = True
            if in_lines:
                await watch.run(self._spectator(password), None, prompts.screen)
        if self.has_signed_in and not in_lines:
            await full_screen.project(self._terminal, self._spectator(password))

    async def _learn_password(self, prompts: LinePrompts) -> str | None:
        password = None
        while True:
            try:
                async with self._spectator(password):
                    return password
            except Refused as refusal:
                if refusal.code != ErrorCode.BAD_PASSWORD:
                    raise
                if (password := await prompts.ask_password(again=bool(password))) is None:
                    raise

    def _spectator(self, password: str | None) -> Client:
        return Client(
            self._address, name="Spectator", bot=True, password=password, screens=Viewing()
        )


@dataclass(frozen=True, kw_only=True)
class _Launch(Launch):
    """It reads nothing of the host's own: neither their login name nor their saved tokens."""

    visit: Visit

    @property
    def usual_name(self) -> str:
        return self.visit.usual_name

    async def check_address(self) -> None:
        pass

    def _client(self, name: str, stack: AsyncExitStack, *, guest: bool) -> Client:
        if self.code and self.visit.return_by(self.code):
            return replace(self, code=None)._client(self.usual_name, stack, guest=guest)
        return super()._client(name, stack, guest=guest)

    def _keyring(self, name: str, stack: AsyncExitStack, *, guest: bool) -> Keyring:
        return Keyring(name, self.visit.token_of(name))
