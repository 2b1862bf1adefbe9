"""A finished match, shown one position at a time."""

import sys
from dataclasses import dataclass, field
from typing import Any

from rich.console import Console
from rich.text import Text

from gamenight.replay.progress import states_of
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import Position
from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import MatchRecord, Move
from gamenight_protocol.scenes.facts import Facts, why_withdrawn
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import printable
from gamenight_server.games.rules import AnyRules
from gamenight_server.games.scenes import scene_for

PROMPT = "Enter: next, b: back, a move's number, e: end, q: quit > "


@dataclass
class Playback:
    """Position 0 is the deal, and position n follows move n."""

    rules: AnyRules
    record: MatchRecord
    seat: Seat | None = None
    """Whose eyes to see it through, if not a spectator's."""
    _states: list[Any] = field(init=False)

    def __post_init__(self) -> None:
        setup, result = self.record.setup, self.record.result
        seats = len(setup.players)
        if self.seat is not None and self.seat >= seats:
            raise GamenightError(f"--seat must be from 1 to {seats} for this match.")
        self._states = states_of(self.rules, self.record)
        over = not self.rules.to_act(self._states[-1])
        if result.aborted is None and not (over and self._result_follows()):
            raise GamenightError(
                "The record is damaged: its result does not follow from its moves."
            )

    @property
    def last(self) -> int:
        return len(self.record.moves)

    def screen(self, position: int, *, unicode: bool = True, width: int = 80) -> Text:
        viewer = self._viewer(position)
        now = self._position(position, viewer)
        before = self._position(position - 1, viewer) if position else None
        news = now.news_since(before)
        ending = [line for line in [*now.summary(), now.headline()] if line not in news]
        parts = [
            Text(self._heading(position), "bold"),
            *map(Text, news),
            picture(now.scene, unicode=unicode, width=width),
            *map(Text, ending if now.state.result else now.status()),
        ]
        return Text("\n").join(part for part in parts if part)

    def _result_follows(self) -> bool:
        verdict, result = self.rules.result(self._states[-1]), self.record.result
        return [*verdict.outcomes, *verdict.scores] == [*result.outcomes, *result.scores]

    def _heading(self, position: int) -> str:
        setup = self.record.setup
        if not position:
            players = ", ".join(setup.players)
            return printable(f"Match {setup.match}, {self.rules.spec.title}: {players}")
        mover = setup.players[self.record.moves[position - 1].seat]
        return printable(f"Move {position} of {self.last}: {mover}")

    def _viewer(self, position: int) -> Seat | None:
        # Of a race a spectator sees next to nothing, so follow whoever has just moved.
        if self.seat is None and position and len(self.rules.to_act(self._states[0])) > 1:
            return self.record.moves[position - 1].seat
        return self.seat

    def _position(self, position: int, viewer: Seat | None) -> Position:
        record, rules, state = self.record, self.rules, self._states[position]
        setup, spec, moves = record.setup, rules.spec, record.moves[:position]
        result = record.result if position == self.last else None
        decided = result if result and result.aborted is None else None
        made = [move for move in moves if not move.withdrew]
        withdrawn = [Withdrawal(move.seat, move.withdrew) for move in moves if move.withdrew]
        facts: Facts[Any] = Facts(
            seat=viewer,
            names=setup.players,
            to_act=rules.to_act(state),
            legal=(),
            turn=sum(move.seat == viewer for move in made),
            options=spec.read_options(setup.options),
            outcomes=decided.outcomes if decided else (),
            scores=decided.scores if decided else (),
            withdrawn=why_withdrawn(withdrawn),
            history=[Move(m.seat, spec.read_action(m.action)) for m in made if spec.hides_nothing],
        )
        view = rules.view(state, viewer)
        message = State(
            match=setup.match,
            players=setup.players,
            seat=viewer,
            view=as_sent(view),
            to_act=facts.to_act,
            turn=facts.turn,
            legal=(),
            seconds_left=None,
            result=result,
            withdrawn=withdrawn,
            scene=as_sent(scene_for(rules, view, facts, on_fault=lambda fault: None)),
        )
        return Position(message)


def step_through(playback: Playback) -> None:
    """At a terminal, wait after each position. Otherwise print them all."""
    console = Console()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        for position in range(playback.last + 1):
            _draw(console, playback, position)
        return
    current: int | None = 0
    while current is not None:
        _draw(console, playback, current)
        current = _ask(current, playback.last)


def _draw(console: Console, playback: Playback, position: int) -> None:
    unicode = console.encoding.startswith("utf")
    screen = playback.screen(position, unicode=unicode, width=console.width)
    if unicode:
        console.print(screen, end="\n\n", soft_wrap=True)
    else:
        print(f"{screen.plain}\n", flush=True)


def _ask(position: int, last: int) -> int | None:
    """The position to show next, or None to stop."""
    while True:
        try:
            typed = input(PROMPT.replace("next", "finish") if position == last else PROMPT)
        except (EOFError, KeyboardInterrupt):
            print()
            return None
        match typed.strip().lower():
            case "" | "n" | "next":
                return position + 1 if position < last else None
            case "b" | "back":
                return max(position - 1, 0)
            case "e" | "end":
                return last
            case "q" | "quit":
                return None
            case number if number.isdecimal() and len(number) < 10 and int(number) <= last:
                return int(number)
        print(f"Press Enter, or type b, e, q or a number from 0 to {last}.")
