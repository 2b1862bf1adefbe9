"""Taking the server's offers, and the little that a terminal does by itself: arriving, quitting."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol, cast

from gamenight_client.session.launch import Launch
from gamenight_client.session.model import Model
from gamenight_protocol import commands
from gamenight_protocol.codec import validate
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import GameInfo, State
from gamenight_protocol.options import parse_options, spell
from gamenight_protocol.screens import Confirmation, Offer, RoomScreen
from gamenight_protocol.wording import sentences

GOODBYE_SECONDS = 1
SAVING = Confirmation("Quit?", "The match is saved for next time.")


class Prompts(Protocol):
    """How a front end puts questions to the player."""

    async def ask_name(self, player: int, usual: str, problem: str) -> str: ...

    async def ask_password(self, *, again: bool) -> str | None:
        """None if there is nobody to ask."""

    async def ask_code(self, question: str) -> str | None:
        """None if there is nobody to ask. It is cancelled if the host lets the player in."""

    async def confirm(self, question: Confirmation) -> bool: ...

    def offer_rules(self, game: GameInfo) -> None:
        """The player answers with `accept_rules`, or by leaving."""

    def tell(self, text: str) -> None: ...


class Quit(Exception):
    """Ends the front end. Its text, if any, is the last thing to tell the player."""


class Actions:
    def __init__(self, launch: Launch, model: Model, prompts: Prompts) -> None:
        self.launch = launch
        self.model = model
        self.quitting = False
        self._players, self._client = model.players, model.client
        self._prompts = prompts
        self._under_way: list[Offer] = []

    def offer(self, name: str) -> Offer | None:
        """Of the room, or else of the lobby."""
        offers = (self.model.room or self.model.main).offers
        return next((offer for offer in offers if offer.name == name), None)

    async def take(self, offer: Offer, *, ask: bool = True, **fields: Any) -> None:
        """Send its command, with these fields added. Taken again meanwhile, it is passed over."""
        if offer in self._under_way:
            return
        self._under_way.append(offer)
        try:
            if not (ask and offer.confirm) or await self._prompts.confirm(offer.confirm):
                await self.send(validate(offer.command | fields, cast(Any, commands.AnyCommand)))
                if offer.then_ready:
                    await self.get_ready()
        finally:
            self._under_way.remove(offer)

    async def send(self, command: commands.Command) -> None:
        """For everyone at this keyboard, where it concerns them all."""
        if isinstance(command, commands.Submit) or (
            isinstance(command, commands.Open) and command.screen == "form"
        ):
            self._apply_flags(command)
        match command:
            case commands.Ready():
                await self.get_ready()
            case commands.Leave():
                await self._players.leave()
            case commands.Resign():
                await self.model.mover.send(command)
            case commands.Submit(form="alone"):
                await self._client.send(command)
                await self._players.follow()
            case _:
                await self._client.send(command)

    def _apply_flags(self, command: commands.Submit | commands.Open) -> None:
        """They give a form its usual values. On a server of one's own, each table is for one."""
        launch, usual = self.launch, dict[str, str]()
        if launch.solo and command.form in ("create", "quick_match"):
            command.form = "alone"
        if command.form in ("create", "quick_match", "alone"):
            usual["level"] = launch.level
        if launch.solo and command.form == "alone":
            usual["people"] = str(launch.people)
            if launch.bots is not None:
                usual["bots"] = str(launch.bots)
            if launch.game == command.values.get("game"):
                usual |= self._options_asked_for()
        command.values = usual | command.values

    async def play(self, form: commands.FormName, values: Mapping[str, str]) -> None:
        """Sit down at a table with these settings, and get ready."""
        await self.send(commands.Submit(form, dict(values)))
        await self.get_ready()

    async def arrive(self, *, or_queue: bool = True) -> bool:
        """Go where the flags say, unless a match comes first. Tells whether a seat was resumed."""
        launch, model = self.launch, self.model
        game = self._client.game(launch.game) if launch.game else None
        options = self._options_asked_for()
        if model.room and self._stays(model.room, game, options):
            # Someone who comes back to a result is asked about the rematch, as usual.
            if game and model.state is None:
                await self.get_ready()
            return True
        await self._players.leave()
        if launch.room:
            await self.send((commands.Go if or_queue else commands.Join)(launch.room))
        elif game:
            counts = {"players": launch.seats, "bots": launch.bots}
            given = {name: str(count) for name, count in counts.items() if count is not None}
            await self.play("quick_match", {"game": game.name, **given, **options})
        return False

    def _options_asked_for(self) -> dict[str, str]:
        if self.launch.game is None:
            return {}
        options = parse_options(self._client.game(self.launch.game).options, self.launch.options)
        return {name: spell(value) for name, value in options.items()}

    def _stays(self, room: RoomScreen, game: GameInfo | None, options: dict[str, str]) -> bool:
        if self.launch.solo:
            codes = {each.room and each.room.room for each in self._players.clients}
            return room.playing and codes == {room.room}
        if self._cost_of_leaving:
            return True
        if self.launch.room:
            return self.launch.room.strip().upper() == room.room
        current = self._client.room.options if self._client.room else {}
        has_options = all(spell(current.get(name)) == text for name, text in options.items())
        return game is None or (game.name == room.game and has_options)

    async def get_ready(self) -> None:
        """If that is on offer. Rules that need consent are shown first."""
        if self.model.room and self.model.room.consent and self.offer("ready"):
            self._prompts.offer_rules(self.model.game)
        else:
            await self.accept_rules()

    async def accept_rules(self) -> None:
        if not self.offer("ready"):
            return
        for client in self._players.clients:
            try:
                await client.ready(entropy=not self.launch.seeded)
            except Refused as refusal:
                if refusal.code != ErrorCode.STALE_TURN:
                    raise
                # The room drew a new secret as we spoke, and we have heard of it by now.
                await client.ready(entropy=not self.launch.seeded)

    async def move(self, action: object, state: State) -> None:
        await self._players.viewer(state).act(action, state)

    async def quit(self, *, at_once: bool = False) -> None:
        """Raises `Quit` unless the player thinks better of it.

        `at_once` asks nothing, and so gives up no match that could be returned to.
        """
        model, saved, cost = self.model, self.launch.resumable, self._cost_of_leaving
        if cost and not at_once:
            question = SAVING if saved else Confirmation("Quit?", cost.text)
            if not await self._prompts.confirm(question):
                return
        self.quitting = True
        keep = cost is not None and (saved or (at_once and not self.launch.solo))
        if self._client.connected and not keep:
            with suppress(GamenightError, TimeoutError):  # The server will notice by itself.
                await asyncio.wait_for(self._players.leave(), GOODBYE_SECONDS)
        if keep and saved:
            raise Quit("Your game is saved. The same command takes it up again.")
        if self.launch.solo or model.room is None or model.room.role != "seated":
            raise Quit
        farewell = sentences("Your seat is kept.", self.launch.way_back)
        if model.playing and not keep:
            raise Quit(f"The server could not be told that you give up. {farewell}")
        raise Quit(farewell)

    @property
    def _cost_of_leaving(self) -> Confirmation | None:
        return leave.confirm if (leave := self.offer("leave")) else None
