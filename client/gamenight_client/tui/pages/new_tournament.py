"""The form for a new tournament."""

from gamenight_client.evening_sentences import FORMATS
from gamenight_client.session.model import Model
from gamenight_client.tui.pages.form import Field, GameForm, numbers, timer_field
from gamenight_protocol.limits import MAX_SWISS_ROUNDS
from gamenight_protocol.messages import GameInfo


class NewTournament(GameForm):
    deed = "create"

    def __init__(self, game: GameInfo, model: Model) -> None:
        self._model = model
        self._formats = {name.lower(): format for format, name in FORMATS.items()}
        self._format = Field(
            "Format",
            "knock-out",
            "Losers drop out, all meet all, or equals meet.",
            list(self._formats),
        )
        self._best_of = Field("Best of", "1", "Matches for each pair.", ("1", "2", "3", "5", "7"))
        self._rounds = Field(
            "Rounds of a Swiss",
            "enough",
            "Enough is as many as a knock-out would have.",
            ("enough", *numbers(1, MAX_SWISS_ROUNDS)),
        )
        self._playing = Field("You play too", "yes", "If not, you only organise.", ("yes", "no"))
        self._timer = timer_field()
        before = (self._format, self._best_of, self._rounds, self._playing)
        super().__init__(f"A tournament of {game.title}", game, before, [self._timer])

    async def submit(self) -> None:
        client, format = self._model.client, self._formats[self._format.value]
        rounds, seconds = self._rounds.value, self._timer.value
        created = await client.create_tournament(
            self.game.name,
            format,
            options=self.options(),
            best_of=int(self._best_of.value),
            rounds=int(rounds) if format == "swiss" and rounds.isdecimal() else None,
            turn_seconds=int(seconds) if seconds.isdecimal() else 0,
        )
        if self._playing.value == "yes":
            await client.enter_tournament(created.tournament)
