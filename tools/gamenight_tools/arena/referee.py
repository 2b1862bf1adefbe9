"""Playing one leg under the server's rules, and judging its forfeits."""

import traceback
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Final, cast

from gamenight_protocol.codec import decode_message, encode
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import State
from gamenight_protocol.records import NOBODY, MatchRecord, Move
from gamenight_protocol.terms import Outcome, Seat
from gamenight_protocol.text import excerpt, printable
from gamenight_server.core.match.match import Match
from gamenight_tools.arena.contest import Contest, Leg
from gamenight_tools.arena.isolation.messages import Cause, Failure
from gamenight_tools.arena.isolation.supervisor import Closed, Supervisor
from gamenight_tools.arena.players import HousePlayer, has_moved, player_for
from gamenight_tools.arena.retirement import Strikes
from gamenight_tools.arena.scoresheet import FailedMove, Finish, Scoresheet

MAX_MOVES: Final = 20_000
"""A match is stopped here, since some games need never end, such as 2048 on a big board."""


class Referee:
    def __init__(
        self, contest: Contest, supervisor: Supervisor, leg: Leg, strikes: Sequence[Strikes]
    ) -> None:
        self.sheet = Scoresheet.of(leg)
        self._contest = contest
        self._players = [player_for(entrant, contest, supervisor) for entrant in leg.seats]
        self._strikes = strikes
        self._stopped = False

    def play(self) -> None:
        with ExitStack() as stack:
            for player in self._players:
                stack.enter_context(closing(player))
            for deal in self.sheet.leg.deals:
                try:
                    finishes = self._play_match(deal)
                except (GamenightError, Closed):
                    raise
                except (Exception, SystemExit) as error:
                    raise _game_failure(error, self._contest) from error
                self._strikes = list(map(Strikes.after, self._strikes, finishes))
                self.sheet.finishes.append(finishes)

    def stop(self) -> None:
        """Stop the leg from another thread. The supervisor ends the strategies' processes."""
        self._stopped = True
        for player in self._players:
            if isinstance(player, HousePlayer):
                player.close()

    def _play_match(self, deal: int) -> tuple[Finish, ...]:
        """After a forfeit the rival plays on, as on a server, and so may forfeit too."""
        match = self._new_match(deal)
        forfeits = self._forfeits_before_play()
        while _goes_on(match):
            seat = min(match.to_act, key=match.turns.__getitem__)  # In a race, the seats alternate.
            if seat not in forfeits and (failure := self._take_turn(match, seat, deal)):
                forfeits[seat] = failure.cause
            if seat in forfeits:
                match.play(
                    Move(seat, withdrew="timeout" if forfeits[seat] == "timeout" else "left")
                )
        for seat in range(len(self._players)):
            unproven = forfeits and seat not in forfeits and not has_moved(match, seat)
            if unproven and (failure := self._try_first_move(seat, deal)):
                forfeits[seat] = failure.cause
        cut_short = match.result is None
        while match.to_act:
            match.play(Move(match.to_act[0], withdrew="closed"))
        if match.result is None:
            match.call_off("It went on for too long.")
        finishes = tuple(
            self._judge(match, seat, forfeits, cut_short) for seat in range(len(self._players))
        )
        if cut_short:
            self.sheet.cut_short += 1
        self._record(match, finishes)
        return finishes

    def _new_match(self, deal: int) -> Match:
        match = Match(self._contest.game.rules, self._contest.setup(self.sheet.leg, deal))
        match.deal()
        return match

    def _try_first_move(self, seat: Seat, deal: int) -> Failure | None:
        """Where a withdrawal ends the match, one that can never move would win by sitting second.

        So it is asked for the move that it would have had, had its rival made the first legal one.
        """
        if self.sheet.leg.seats[seat].is_house:
            return None
        match = self._new_match(deal)
        while _goes_on(match):
            if seat in match.to_act:
                return self._take_turn(match, seat, deal)
            rival = match.to_act[0]
            _play(match, rival, match.legal[rival].actions[0])
        return None

    def _forfeits_before_play(self) -> dict[Seat, Cause]:
        return {
            seat: "retired" if strikes.retired else "load"
            for seat, strikes in enumerate(self._strikes)
            if strikes.retired or self.sheet.leg.seats[seat].load_failure
        }

    def _take_turn(self, match: Match, seat: Seat, deal: int) -> Failure | None:
        if self._stopped:
            raise Closed
        choice, notes = self._players[seat].choose(match, seat, deal), self.sheet.notes[seat]
        if not isinstance(choice, Failure):
            notes.seconds.append(choice.seconds)
            before = None if choice.is_listed else encode(match.view_of(seat))
            _play(match, seat, choice.action)
            if before is None or seat not in match.to_act or before != encode(match.view_of(seat)):
                return None
            # Or else a loser could offer a draw over and over, until the match is stopped as one.
            choice = Failure("illegal", "It made a move that changed nothing.")
        if notes.first_failure is None:
            state = decode_message(match.state_for(seat, self._contest.move_seconds))
            notes.first_failure = FailedMove(choice, cast(State, state))
        return choice

    def _judge(
        self, match: Match, seat: Seat, forfeits: dict[Seat, Cause], cut_short: bool
    ) -> Finish:
        assert match.result
        if seat in forfeits:
            return Finish("loss", 0, forfeits[seat])
        outcome: Outcome = match.result.outcomes[seat]
        if forfeits:
            outcome = "win"
        elif cut_short and not self._contest.solo:
            outcome = "draw"
        return Finish(outcome, match.result.scores[seat] if match.spec.keeps_best_scores else 0)

    def _record(self, match: Match, finishes: Sequence[Finish]) -> None:
        assert match.result
        self.sheet.match_hashes.add(hash(encode((match.moves, match.view_of(0)))))
        for finish, notes in zip(finishes, self.sheet.notes, strict=True):
            # Against the deck, even a win is lost to a rival's higher score.
            lost = finish.outcome == "loss" or self._contest.solo
            if lost and (notes.lost is None or finish.review_order < notes.lost[0].review_order):
                notes.lost = finish, MatchRecord(match.setup, match.moves, match.result, 0)


def _goes_on(match: Match) -> bool:
    """Whether somebody is to act, once the deadlines that wait for nobody have passed."""
    while match.deadline and not match.to_act and len(match.moves) < MAX_MOVES:
        match.play(Move(NOBODY, event="deadline"))
    return bool(match.to_act) and len(match.moves) < MAX_MOVES


def _play(match: Match, seat: Seat, action: Any) -> None:
    """The game is told that the move took no time, so that a seed gives the same ranking."""
    match.play(Move(seat, action, milliseconds=0 if match.deadline else None))


def _game_failure(error: BaseException, contest: Contest) -> GamenightError:
    place = traceback.extract_tb(error.__traceback__)[-1]
    # A house bot's process sends a whole traceback, whose last line says most.
    problem = excerpt(f"{type(error).__name__}: {error}".strip().rpartition("\n")[2])
    return GamenightError(
        f"The game's own code failed, so nobody can be ranked: {problem} "
        f"({printable(Path(place.filename).name)}, line {place.lineno}). "
        f"To see it again, use --seed {contest.seed}. `gamenight check` tests a game."
    )
