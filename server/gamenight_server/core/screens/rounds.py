"""As many of a tournament's rounds as fit on a screen, as a bracket or as lists of pairs."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from msgspec import Raw
from msgspec.msgpack import decode

from gamenight_protocol.commands import DecidePairing, Go, ReplayPairing
from gamenight_protocol.messages import Pairing, Tournament
from gamenight_protocol.screens import Confirmation, Offer, Pair, Rival, Round
from gamenight_protocol.wording import capitalised, listed
from gamenight_server.core.evening.wording import pairing_in_words, round_name
from gamenight_server.core.screens.guest import Guest, made

MOST_PAIRS = 32
_RULING = "That ends their pairing, and any match that is under way."


class Rounds:
    """Rounds are counted from 1. `span` says which of the entrants the screen has room for."""

    def __init__(self, guest: Guest, whole: Tournament, wanted: int | None, span: slice) -> None:
        self._guest, self._whole = guest, whole
        paired = len(whole.rounds)
        self.current = self._pairings(paired) if paired else []
        self.last = min(wanted or paired, paired)
        widest_in_a_bracket = whole.planned_rounds - MOST_PAIRS.bit_length() + 2
        self.is_bracket = whole.format == "knockout" and self.last >= max(widest_in_a_bracket, 1)
        if self.is_bracket:
            self.first, self.last = max(widest_in_a_bracket, 1), paired
            self.shown = self._bracket()[self.first - 1 :]
        else:
            fitting = max(2 * MOST_PAIRS // max(len(whole.standings), 1), 1)
            self.first = max(self.last - fitting + 1, 1)
            self.shown = [self._list(number, span) for number in range(self.first, self.last + 1)]

    def _pairings(self, number: int) -> list[Pairing]:
        encoded = cast(Raw, self._whole.rounds[number - 1])
        key = ("round", self._whole.tournament, number)
        return self._guest.shared(key, lambda: decode(encoded, type=list[Pairing]))

    def _round(self, number: int, pairs: Sequence[Pair]) -> Round:
        whole = self._whole
        name = round_name(whole.format, number, whole.planned_rounds).removeprefix("the ")
        return Round(capitalised(name), pairs, number == len(whole.rounds))

    def _list(self, number: int, span: slice) -> Round:
        """The guest's own pairing comes first, on every page."""
        pairings, me = self._pairings(number), self._guest.player.name
        own = [each for each in pairings if me in each.players]
        others = [each for each in pairings[span.start // 2 : span.stop // 2] if each not in own]
        return self._round(number, [self._pair(each, number) for each in own + others])

    def _bracket(self) -> list[Round]:
        """The rounds to come are there too, with the winners so far in their places."""
        whole, rounds = self._whole, []
        slots: Sequence[Pairing | None] = self._pairings(1)
        for number in range(1, whole.planned_rounds + 1):
            winners = [each.winner if each else None for each in slots]
            feeders = list(zip(winners[::2], winners[1::2], strict=False))
            if number > len(whole.rounds):
                slots = [None] * len(feeders)
                pairs = [Pair([self._to_come(name) for name in names]) for names in feeders]
            else:
                # A pairing that nobody has reached is not stored, so each is found by its players.
                of = {name: each for each in self._pairings(number) for name in each.players}
                if number > 1:
                    slots = [of.get(one or "") or of.get(other or "") for one, other in feeders]
                shown = slots if number >= self.first else ()
                pairs = [self._pair(each, number) if each else Pair(()) for each in shown]
            rounds.append(self._round(number, pairs))
        return rounds

    def _to_come(self, name: str | None) -> Rival:
        return Rival(name or "", own=name == self._guest.player.name)

    def _pair(self, pairing: Pairing, number: int) -> Pair:
        guest, players, me = self._guest, pairing.players, self._guest.player.name
        live = bool(pairing.room and not pairing.decided and self._whole.phase == "playing")
        watch = None
        if live and pairing.room and me not in players:
            label, command = f"Watch {' against '.join(players)}", Go(pairing.room, watch=True)
            watch = guest.offer("watch", label, command, key="w", subject=pairing.room)
        rivals = [_rival(pairing, side, me) for side in range(len(players))]
        offers = made([watch, *self._rulings(pairing, number)])
        return Pair(rivals, pairing_in_words(pairing, me), _note(pairing), live, offers)

    def _rulings(self, pairing: Pairing, number: int) -> list[Offer | None]:
        """For the organiser. A pairing that is decided is only offered for a replay."""
        whole, players, id = self._whole, pairing.players, self._whole.tournament
        if whole.organiser != self._guest.player.name or number < len(whole.rounds):
            return []
        offer, both = partial(self._guest.offer, place="menu"), listed(players)
        offer_for_both = partial(offer, subject=players[0], alias=players[-1])
        offers = []
        if not pairing.decided:
            for name in players:
                label = f"Award it to {name}"
                award = DecidePairing(id, name, round=number)
                confirm = Confirmation(f"{label}?", _RULING)
                offers.append(offer("award", label, award, key="a", subject=name, confirm=confirm))
            draw = DecidePairing(id, players[0], draw=True, round=number)
            confirm = Confirmation(f"Give {both} a draw?", _RULING)
            offers.append(offer_for_both("draw", "Call it a draw", draw, key="d", confirm=confirm))
        replay = ReplayPairing(id, players[0], number)
        confirm = Confirmation(f"Have {both} play again?", "What they have played is set aside.")
        offers.append(offer_for_both("replay", "Replay it", replay, key="r", confirm=confirm))
        return offers


def _rival(pairing: Pairing, side: int, me: str) -> Rival:
    name, played = pairing.players[side], sum(pairing.wins) + pairing.draws
    # A drawn match is worth a half to each, as in chess.
    whole, half = divmod(2 * pairing.wins[side] + pairing.draws, 2)
    score = f"{whole or ''}½" if half else str(whole)
    if not played and (pairing.decided or not pairing.room):
        score = ""
    if name in pairing.forfeited:
        return Rival(name, score, "forfeited", name == me)
    if pairing.winner:
        return Rival(name, score, "won" if name == pairing.winner else "lost", name == me)
    drew = pairing.ruled or (pairing.decided and played)
    return Rival(name, score, "drew" if drew else None, name == me)


def _note(pairing: Pairing) -> str:
    if pairing.forfeited:
        return "forfeit"
    if pairing.ruled:
        return "ruling" if pairing.winner else "ruled draw"
    if len(pairing.players) == 1:
        return "bye"
    if not pairing.decided:
        return "" if pairing.room else "waits"
    if pairing.winner is None:
        return "draw" if pairing.draws or any(pairing.wins) else "void"
    return "on seeding" if len(set(pairing.wins)) == 1 else ""
