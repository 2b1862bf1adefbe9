"""The owner picks the room's next game, and then its settings."""

from gamenight_client.session.actions import Actions
from gamenight_client.tui.pages.dialogs import Choose
from gamenight_client.tui.pages.new_room import RoomForm
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import spell


class ChooseGame(Choose):
    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._games = {game.title: game for game in actions.model.client.welcome.games}
        super().__init__("Which game next?", list(self._games), self._open_form)

    def _open_form(self, title: str) -> None:
        self.app.push_screen(ChangeGame(self._games[title], self._actions))


class ChangeGame(RoomForm):
    """It starts from how the room is now."""

    deed = "go on"

    def __init__(self, game: GameInfo, actions: Actions) -> None:
        offered = ("seats", "bots", "level", "timer")
        super().__init__(f"Change to {game.title}", game, actions, offered)
        now, table = actions.next_table(game), self._table
        for name, value in (now.options or {}).items():
            self._options[name].value = spell(value)
        table["seats"].value = str(now.seats or table["seats"].value)
        table["bots"].value = str(now.bots)
        table["timer"].value = f"{now.turn_seconds:g}" if now.turn_seconds else "none"
        if not game.random_bots:
            table["level"].value = now.level

    async def submit(self) -> None:
        await self._actions.change_game(self.settings())
