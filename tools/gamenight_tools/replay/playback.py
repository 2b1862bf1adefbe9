"""A finished match, shown one position at a time."""

import sys

from rich.console import Console
from rich.text import Text

from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import news_since, read_scene
from gamenight_client.terminal import can_draw
from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import printable
from gamenight_server.games.narration import Narrator
from gamenight_server.games.recorded_facts import RecordedFacts
from gamenight_server.games.rules import AnyRules, defines
from gamenight_server.games.scenes import scene_for
from gamenight_tools.replay.states import OTHER_RULES, States

PROMPT = "Enter: next, b: back, a move's number, e: end, q: quit > "


class OtherMatch(GamenightError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"This would not be the match that was played: {problem}\n{OTHER_RULES}")


class Playback:
    """The match as `seat` saw it, or else as a spectator did. Position n follows move n."""

    def __init__(self, rules: AnyRules, record: MatchRecord, seat: Seat | None = None) -> None:
        seats = len(record.setup.players)
        if seat is not None and seat >= seats:
            raise GamenightError(f"--seat must be from 1 to {seats} for this match.")
        self.rules, self.record, self.seat = rules, record, seat
        self.states = States(rules, record)
        self.last = self.states.last
        if problem := self.states.wrong_result():
            raise OtherMatch(problem)
        self._facts = RecordedFacts(rules, record.setup)
        for move in record.moves:
            self._facts.note(move)

    def screen(self, position: int, *, unicode: bool = True, width: int = 80) -> Text:
        viewer = self._viewer(position)
        narrator = Narrator()
        before = self._scene(position - 1, viewer, narrator) if position else Scene()
        scene = self._scene(position, viewer, narrator)
        news = news_since(scene, before, minor=position > 0)
        ending = [line for line in [*(scene.summary or ()), scene.headline] if line not in news]
        parts = [
            Text(self._heading(position), "bold"),
            *map(Text, news),
            picture(scene, unicode=unicode, width=width),
            *map(Text, ending if position == self.last else scene.status),
        ]
        return Text("\n").join(part for part in parts if part)

    def _heading(self, position: int) -> str:
        setup = self.record.setup
        if not position:
            players = ", ".join(setup.players)
            return printable(f"Match {setup.match}, {self.rules.spec.title}: {players}")
        move = self.record.moves[position - 1]
        what = "time is up" if move.event == "deadline" else setup.players[move.seat]
        if move.event == "struck":
            what = f"what {what} typed is struck out"
        return printable(f"Move {position} of {self.last}: {what}")

    def _viewer(self, position: int) -> Seat | None:
        # A spectator sees next to nothing of a race, so follow whoever has just moved.
        # A game for the whole room, though, is made to be watched.
        is_show = defines(self.rules, "deadline") or self.rules.spec.private_turns
        if self.seat is None and position and not is_show and len(self.states.to_act(0)) > 1:
            return self.record.moves[position - 1].seat
        return self.seat

    def _scene(self, position: int, viewer: Seat | None, narrator: Narrator) -> Scene:
        rules, result = self.rules, self.record.result if position == self.last else None
        facts = self._facts.at(position, viewer, self.states.to_act(position), result)
        view = self.states.view(position, viewer)
        scene = scene_for(rules, view, facts, on_fault=lambda fault: None)
        aborted = result.aborted if result else None
        return read_scene(as_sent(narrator.narrate(scene, view, facts, aborted)))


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
    unicode = can_draw(sys.stdout)
    screen = playback.screen(position, unicode=unicode, width=console.width)
    if unicode:
        console.print(screen, end="\n\n", soft_wrap=True)
    else:
        print(f"{screen.plain}\n", flush=True)


def _ask(position: int, last: int) -> int | None:
    """Return the position to show next, or None to stop."""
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
