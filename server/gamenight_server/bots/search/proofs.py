"""What is certain about a position, given what is certain about its moves.

A proof is sound only where the state is known, no chance is to come, and one seat is to act. A win
in every deal tried so far proves nothing of the next deal, and a win that needs another move in
each deal cannot be had at all. So everywhere else, the search keeps to averages.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gamenight_protocol.terms import Seat
from gamenight_server.bots.search.playouts import SCORE_WORTH, WORTH, Worth


class Proof(NamedTuple):
    """How the match ends if every seat does its best for itself."""

    worth: Worth
    moves: int
    """The number of moves from the root of the search to that end."""

    def wins(self, seat: Seat) -> bool:
        return self.worth[seat] >= WORTH["win"] - SCORE_WORTH

    def loses(self, seat: Seat) -> bool:
        return self.worth[seat] <= WORTH["loss"] + SCORE_WORTH

    def length_preference(self, seat: Seat) -> int:
        """A winner prefers a short match, or it might loop. Others prefer time for a mistake."""
        return -self.moves if self.wins(seat) else self.moves


def prove(moves: Sequence[Proof | None], mover: Seat, bot: Seat) -> Proof | None:
    """A rival with equally good moves is taken to choose the one that is worst for the bot."""
    proven = [proof for proof in moves if proof]
    if not proven:
        return None
    best = max(
        proven,
        key=lambda proof: (proof.worth[mover], -proof.worth[bot], proof.length_preference(mover)),
    )
    # A rival's win that the bot would share settles nothing: the rival may have another.
    decisive = best.wins(mover) and (mover == bot or best.loses(bot))
    return best if decisive or len(proven) == len(moves) else None
