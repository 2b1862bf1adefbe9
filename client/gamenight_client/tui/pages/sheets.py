"""The sheets that are only read: the podium, and a tournament seen from a table."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from gamenight_client.session.actions import Actions
from gamenight_client.session.screens import offers_in
from gamenight_client.tui.drawing.scoreboard import podium
from gamenight_client.tui.drawing.tournament import tournament
from gamenight_client.tui.keys import Key
from gamenight_client.tui.pages.dialogs import TextDialog
from gamenight_client.tui.pages.offers import offer_keys
from gamenight_client.tui.pages.tournament import LOOKS
from gamenight_client.tui.status import headline
from gamenight_protocol.commands import Open
from gamenight_protocol.screens import (
    Offer,
    PodiumScreen,
    Screen,
    TournamentScreen,
)


class Sheet(TextDialog):
    columns = 78
    shown: Screen

    def __init__(self, actions: Actions, heading: str) -> None:
        super().__init__(heading, self.lines)
        self._actions = actions

    def lines(self, columns: int) -> list[Content]:
        raise NotImplementedError

    def offers(self) -> Sequence[Offer]:
        return self.shown.offers

    def answers(self) -> list[Key]:
        close = partial(self._actions.send, Open())
        offers = offer_keys(self.app, self._actions, self.offers(), LOOKS)
        return [Key("escape enter t q", close, "close", once=True), *offers]


class PodiumSheet(Sheet):
    shown: PodiumScreen

    def __init__(self, actions: Actions, shown: PodiumScreen) -> None:
        super().__init__(actions, shown.ceremony.headline)

    def lines(self, columns: int) -> list[Content]:
        return podium(self.shown.ceremony, columns, self.rows)


class TournamentSheet(Sheet):
    shown: TournamentScreen

    def __init__(self, actions: Actions, shown: TournamentScreen) -> None:
        super().__init__(actions, shown.title)

    def offers(self) -> Sequence[Offer]:
        """An organiser who plays can rule on the other tables without leaving their own."""
        rulings = [offer for offer in offers_in(self.shown.rounds) if offer.place == "menu"]
        return [*self.shown.offers, *rulings]

    def lines(self, columns: int) -> list[Content]:
        above = Content.styled(headline(self.shown.banner), "$text-accent").wrap(max(columns, 1))
        return [*above, *tournament(self.shown, columns, max(self.rows - len(above), 1))]
