"""The form for a new room."""

from gamenight_client.session.actions import Actions, RoomSettings
from gamenight_client.session.launch import Launch
from gamenight_client.tui.pages.form import Field, GameForm, numbers, timer_field
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.terms import LEVELS


class NewRoom(GameForm):
    def __init__(self, game: GameInfo, actions: Actions) -> None:
        launch = actions.launch
        self._actions = actions
        self._table = _table_fields(game, launch)
        offered = ("bots", "level") if launch.solo else self._table
        heading = game.title if launch.solo else f"A new room for {game.title}"
        super().__init__(heading, game, after=[self._table[name] for name in offered])

    async def submit(self) -> None:
        seats, bots, level, timer, listed = (field.value for field in self._table.values())
        settings = RoomSettings(
            self.game.name,
            next((each for each in LEVELS if each == level), self._actions.launch.level),
            self.options(),
            int(seats) if seats.isdecimal() else None,
            int(bots),
            int(timer) if timer.isdecimal() else 0,
        )
        await self._actions.create(settings, unlisted=listed == "no")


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
