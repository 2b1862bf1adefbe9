"""A program in a seat: it plays a strategy, match after match, and keeps the tally."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Final, TypeAlias

from gamenight_client.bots.strategy import StrategyFailed
from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Event, Reconnected, Reconnecting
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Left, Room, SeatInfo, State, Tournament
from gamenight_protocol.terms import Outcome
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed

QUIET_SECONDS: Final = 5
_REMOVED: Final = "You were removed from room {}."

Choose: TypeAlias = Callable[[State], Any]
"""Returns a move, or raises `StrategyFailed`."""


@dataclass
class Scorecard:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    scores: list[int] = field(default_factory=list)

    def add(self, state: State) -> str:
        """Count a seated player's final state, and tell it in a line."""
        assert state.result is not None
        assert state.seat is not None
        if state.result.aborted:
            raise GamenightError(f"The match was called off: {printable(state.result.aborted)}")
        outcome = state.result.outcomes[state.seat]
        self.outcomes[outcome] += 1
        self.scores.append(state.result.scores[state.seat])
        scores = zip(state.players, state.result.scores, strict=True)
        table = ", ".join(f"{printable(name)} {score}" for name, score in scores)
        late = any(gone.seat == state.seat and gone.reason == "timeout" for gone in state.withdrawn)
        return f"Match {len(self.scores)}: {outcome}{', out of time' * late} ({table})"

    def __str__(self) -> str:
        played = len(self.scores)
        if not played:
            return "No match was finished."
        wins, draws, losses = self.outcomes["win"], self.outcomes["draw"], self.outcomes["loss"]
        return (
            f"{counted(played, 'match', 'matches')}: {counted(wins, 'win')} "
            f"({wins / played:.0%}), {counted(draws, 'draw')}, "
            f"{counted(losses, 'loss', 'losses')}. Mean score {sum(self.scores) / played:,.1f}."
        )


def seat_of(room: Room, name: str) -> SeatInfo | None:
    """This client's place in the next match. A house bot may have the same name."""
    return next((seat for seat in room.seats if seat.name == name and seat.level is None), None)


def should_get_ready(client: Client) -> bool:
    """Whether the room waits for this client, and the last match's result has arrived."""
    room, state = client.room, client.state
    if room is None or room.phase != "waiting" or not client.connected:
        return False
    if state is not None and state.result is None:
        return False
    seat = seat_of(room, client.name)
    return seat is not None and not seat.ready


def was_overtaken(latest: State | None, answered: State, refusal: Refused) -> bool:
    """Whether a move was refused only because the match had moved on before it arrived."""
    if latest is answered or refusal.code in (ErrorCode.BAD_MESSAGE, ErrorCode.INTERNAL):
        return False
    if latest is None or latest.withdrawn or len(answered.to_act) > 1:
        return True
    if refusal.code == ErrorCode.STALE_TURN:  # A deadline has passed, if the turn shows it.
        return latest.turn != answered.turn
    return latest.legal != answered.legal  # A seat whose turn was private has ended the phase.


async def play_matches(
    client: Client,
    choose: Choose,
    say: Callable[[str], None],
    *,
    entropy: bool = True,
    tournament: int | None = None,
) -> AsyncIterator[State]:
    """Play on in the client's room, and yield the final state of each of its matches.

    In a `tournament`, play wherever the server seats the client, until it is out or all is over.
    Otherwise it raises `GamenightError` if the room changes to another game, since `choose` is
    written for one.
    """
    scored = told = None
    game = client.room.game if client.room and tournament is None else None
    async for event in _events(client, say):
        match event:
            case State() if event.result and event.seat is not None and event.match != scored:
                scored, told = event.match, None
                yield event
            case Reconnecting():
                say(f"{event.reason} Reconnecting...")
            case Reconnected(fresh_start=True):
                raise GamenightError("The server came back without the room. Run the bot again.")
            case Tournament() if event.tournament == tournament:
                if verdict := _verdict(event, client.name):
                    say(verdict)
                    return
            case Left() if tournament is None:
                fate = "Room {} has closed." if event.reason == "closed" else _REMOVED
                raise GamenightError(fate.format(printable(event.room)))
            case Room() if game and event.game != game:
                raise GamenightError(f"Room {printable(event.room)} has changed to another game.")
        if game and client.room and client.room.game != game:
            continue  # The change is still in the queue, perhaps behind a result to count.
        state = client.state
        if state and client.my_turn:
            await _move(client, choose, state)
        elif state and state.seat is not None and state.match != scored:
            continue  # promise no further match before this one, perhaps the last, is counted
        elif client.room:
            if (wait := _waiting_for(client, client.room)) and wait != told:
                say(wait)
            told = wait
            if should_get_ready(client):
                await _get_ready(client, entropy)


def _verdict(tournament: Tournament, name: str) -> str:
    """Empty while there is more to play."""
    entry = next((each for each in tournament.standings if each.name == name), None)
    if entry is None:
        raise GamenightError(f"The organiser has taken {name} off the list.")
    if tournament.cancelled:
        raise GamenightError("The tournament was cancelled.")
    if tournament.phase != "finished":
        return "You are out." if entry.out else ""
    winners = printable(listed(tournament.winners))
    won = f"{winners} {'share' if len(tournament.winners) > 1 else 'wins'} the tournament."
    return f"{won} You are in place {entry.place}, with {counted(entry.points, 'point')}."


async def _events(client: Client, say: Callable[[str], None]) -> AsyncIterator[Event]:
    """The client's events. If a rival is long about a move, it says whose turn it is, once."""
    told = None

    def remark() -> None:
        nonlocal told
        state = client.state
        if state and state is not told and state.to_act and not state.legal and client.connected:
            told = state
            say(f"Waiting for {listed(printable(state.players[s]) for s in state.to_act)} to move.")

    events = aiter(client)
    while True:
        timer = asyncio.get_running_loop().call_later(QUIET_SECONDS, remark)
        try:
            event = await anext(events, None)
        finally:
            timer.cancel()
        if event is None:
            return
        yield event


async def _move(client: Client, choose: Choose, state: State) -> None:
    action = choose(state)
    try:
        await client.act(action, state)
    except Refused as refusal:
        if not was_overtaken(client.state, state, refusal):
            raise StrategyFailed(f"The server refused {action!r}: {refusal}", state) from None


async def _get_ready(client: Client, entropy: bool) -> None:
    with suppress(Refused):  # the room changed meanwhile, and the event that says so is on its way
        await client.ready(entropy=entropy)


def _waiting_for(client: Client, room: Room) -> str | None:
    code = printable(room.room)
    if room.phase == "playing":
        watching = client.state is not None and client.state.seat is None
        return f"Waiting for the match in room {code} to end." if watching else None
    if (missing := room.min_seats - len(room.seats)) > 0:
        return (
            f"Waiting in room {code} for {counted(missing, 'more player')}: "
            f"gamenight join {client.address} --room {code}"
        )
    people = [printable(seat.name) for seat in room.seats if not seat.ready and not seat.bot]
    return f"Waiting for {listed(people)} to get ready." if people else None
