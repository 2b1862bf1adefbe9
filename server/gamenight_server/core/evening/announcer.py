"""What a tournament's people are told, wherever they are."""

from collections.abc import Iterable, Iterator, Mapping

from gamenight_protocol import messages
from gamenight_protocol.wording import capitalised, listed, sentences
from gamenight_server.core.evening import wording
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.world.journal import StoredEntrant, StoredPairing
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

MOST_ENTRANTS_REPORTED = 16
"""In a larger tournament, each entrant hears only of their own pairings."""


class Announcer:
    def __init__(
        self, world: World, tournament: Tournament, players: Mapping[int | None, Player]
    ) -> None:
        stored = tournament.stored
        self.title = wording.title(world.title_of(stored.settings.game), stored.format)
        self._notices, self._tournament, self._players = world.notices, tournament, players
        self.forget_untold()

    def forget_untold(self) -> None:
        """Take it that all have heard of the results so far."""
        self._announced = {pairing for pairing in self._tournament.current if pairing.decided}

    @property
    def round_name(self) -> str:
        tournament = self._tournament
        number, planned = len(tournament.rounds), tournament.planned_rounds
        return capitalised(wording.round_name(tournament.stored.format, number, planned))

    def tell(self, player: Player, text: str, *, urgent: bool = False) -> None:
        self._notices.tell(player, f"{self.title}: {text}", urgent=urgent)

    def tell_all(self, text: str) -> None:
        """Unlike news, this is kept for those who are away."""
        for player in self.followers():
            self.tell(player, text)

    def report(self, text: str, but: Iterable[Player] = ()) -> None:
        """News for all who take part, whose screens of the tournament then change too."""
        left_out = set(but)
        hearers = (player for player in self.followers() if player not in left_out)
        self._notices.report(hearers, f"{self.title}: {text}")
        if len(self._tournament.entrants) <= MOST_ENTRANTS_REPORTED:
            for player in self._players.values():
                self._notices.redraw(player.session)

    def followers(self) -> Iterator[Player]:
        """The organiser, and the entrants who have not left."""
        gone = {each.player for each in self._tournament.entrants if each.left}
        gone.discard(self._tournament.stored.organiser)
        return (player for id, player in self._players.items() if id not in gone)

    def new_organiser(self, heir: Player, former: Player | None) -> None:
        self.tell(heir, "The organiser has gone, so you organise it now.", urgent=True)
        if former:
            self.tell(former, f"You were away, so {heir.name} organises it now.")
        self.report(f"{heir.name} is the organiser.")

    def new_round(self) -> None:
        self._announced.clear()
        self.report(f"It is time for {self.round_name.lower()}.")

    def seated(self, pairing: StoredPairing) -> None:
        described = self._tournament.describe_pairing(pairing)
        for _, player in self._players_in(pairing):
            text = wording.pairing_in_words(described, player.name)
            self.tell(player, f"{self.round_name}. {text}", urgent=True)
        self._report_to_others(pairing, described)

    def replayed(self, pairing: StoredPairing) -> None:
        for _, player in self._players_in(pairing):
            self.tell(player, "Your pairing is to be played again, from the start.")
        names = listed(self._tournament.entrants[seed].name for seed in pairing.seeds)
        self.report(f"{names} play their pairing again.")

    def reopened(self, pairing: StoredPairing) -> None:
        self._announced.discard(pairing)

    def results(self) -> None:
        """Tell of the pairings that have been decided since the last call."""
        for pairing in self._tournament.current:
            if pairing.decided and pairing.seeds and pairing not in self._announced:
                self._announced.add(pairing)
                self._result(pairing)

    def ended(self, whole: messages.Tournament) -> None:
        entrants = {each.name: each for each in whole.standings}
        for player in self.followers():
            entrant = entrants.get(player.name)
            ending = wording.ending(whole, player.name)
            placing = wording.placing(entrant, whole) if entrant else ""
            self.tell(player, sentences(ending, wording.tie_break(whole, player.name), placing))

    def _result(self, pairing: StoredPairing) -> None:
        described = self._tournament.describe_pairing(pairing)
        is_knockout = self._tournament.stored.format == "knockout"
        for entrant, player in self._players_in(pairing):
            out = "You are out." if is_knockout and described.winner != entrant.name else ""
            self.tell(player, sentences(wording.pairing_in_words(described, entrant.name), out))
        self._report_to_others(pairing, described)

    def _report_to_others(self, pairing: StoredPairing, described: messages.Pairing) -> None:
        if len(self._tournament.entrants) <= MOST_ENTRANTS_REPORTED:
            paired = [player for _, player in self._players_in(pairing)]
            others = (player for player in self.followers() if player not in paired)
            self._notices.report(others, f"{self.title}: {wording.pairing_in_words(described)}")

    def _players_in(self, pairing: StoredPairing) -> Iterator[tuple[StoredEntrant, Player]]:
        for entrant in (self._tournament.entrants[seed] for seed in pairing.seeds):
            if not entrant.left and (player := self._players.get(entrant.player)):
                yield entrant, player
