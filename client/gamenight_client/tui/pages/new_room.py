"""The form for a new room."""

from collections.abc import Sequence

from gamenight_client.session.actions import Actions, RoomSettings
from gamenight_client.session.launch import Launch
from gamenight_client.tui.pages.form import Field, GameForm, numbers, timer_field
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.terms import LEVELS


class RoomForm(GameForm):
    def __init__(
        self, heading: str, game: GameInfo, actions: Actions, offered: Sequence[str]
    ) -> None:
        self._actions = actions
        self._table = _table_fields(game, actions.launch)
        super().__init__(heading, game, after=[self._table[name] for name in offered])

    def settings(self) -> RoomSettings:
        seats, bots, level, timer, _ = (field.value for field in self._table.values())
        return RoomSettings(
            self.game.name,
            next((each for each in LEVELS if each == level), self._actions.launch.level),
            self.options(),
            int(seats) if seats.isdecimal() else None,
            int(bots),
            0 if timer == "none" else int(timer) if timer.isdecimal() else float(timer),
        )


class NewRoom(RoomForm):
    def __init__(self, game: GameInfo, actions: Actions) -> None:
        if actions.launch.solo:
            super().__init__(game.title, game, actions, ("bots", "level"))
        else:
            offered = ("seats", "bots", "level", "timer", "listed")
            super().__init__(f"A new room for {game.title}", game, actions, offered)

    async def submit(self) -> None:
        await self._actions.create(self.settings(), unlisted=self._table["listed"].value == "no")


def _table_fields(game: GameInfo, launch: Launch) -> dict[str, Field]:
    seats = numbers(game.min_seats, game.max_seats)
    seats = ["any", *seats] if len(seats) > 1 else seats
    fewest = max(0, game.min_seats - launch.people) if launch.solo else 0
    usual = max(0, game.house_bots + 1 - launch.people) if launch.solo else 0
    bots = numbers(fewest, game.max_seats - launch.people)
    if game.random_bots:
        level = Field("Bots' level", "random", "This game's bots only move at random.", ["random"])
    else:
        level = Field("Bots' level", launch.level, "How well the bots play.", LEVELS)
    return {
        "seats": Field("Seats", seats[0], "How many play, counting bots.", seats),
        "bots": Field("Bots", str(usual), "Computer players to play against.", bots),
        "level": level,
        "timer": timer_field(),
        "listed": Field(
            "Show in the lobby", "yes", "If not, only its code leads to it.", ("yes", "no")
        ),
    }
