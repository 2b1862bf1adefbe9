"""A match as a guest gets it: a scene with all its words, and a banner that says how it stands."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from gamenight_protocol.codec import encode
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.screens import Banner, Clock
from gamenight_protocol.terms import Outcome, Seat
from gamenight_protocol.wording import capitalised, listed
from gamenight_server.core.match.match import Match
from gamenight_server.games.narration import Narrator
from gamenight_server.games.rules import AnyRules, defines

_VERDICTS: dict[Outcome, str] = {"win": "You win!", "loss": "You lose", "draw": "A draw"}
_VERDICT_AFTER_A_NAME = re.compile(r"( \(.*?\))? (wins|loses)(?=[,.:!]| with | by | on )")


class TurnTimer(Struct, frozen=True, gc=False):
    seconds_left: float | None
    seconds: float
    allowance: float
    """The viewer's."""
    away: Sequence[Seat]


class Commentary:
    """A seat of None stands for the spectators."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._narrators: dict[Seat | None, Narrator] = defaultdict(Narrator)
        self._scenes: dict[Seat | None, tuple[object, Scene]] = {}

    def scene(self, seat: Seat | None) -> Scene:
        match = self._match
        revision = match.revision_for(seat)
        drawn_at, scene = self._scenes.get(seat, (None, None))
        if scene is None or drawn_at != revision:
            facts, aborted = match.facts_for(seat), match.result.aborted if match.result else None
            narrator, view = self._narrators[seat], match.view_of(seat)
            scene = narrator.narrate(match.scene_for(view, facts), view, facts, aborted)
            self._scenes[seat] = (revision, scene)
        return scene

    def forget_news(self) -> None:
        for narrator in self._narrators.values():
            narrator.forget_news()
        self._scenes.clear()

    def is_puzzle(self, seat: Seat | None) -> bool:
        """Whether it is played alone and fast, for a score. Nobody loses one of those."""
        return len(self._match.turns) == 1 and self.scene(seat).rapid

    def state(self, seat: Seat | None, timer: TurnTimer, *, view: bool) -> bytes:
        scene = self.scene(seat)
        banner = self.result(seat) or self._turn(seat, timer, scene.banner)
        return encode(self._match.state(seat, timer.seconds_left, scene, banner, view=view))

    def result(self, seat: Seat | None) -> Banner | None:
        if (result := self._match.result) is None:
            return None
        headline = self.scene(seat).headline
        if result.aborted is not None:
            return Banner("over", "Called off", headline)
        if seat is None:
            return Banner("over", headline)
        outcome = result.outcomes[seat]
        if outcome != "win" and self.is_puzzle(seat):
            return Banner("over", "Game over", capitalised(headline.removeprefix("Game over: ")))
        how = _how(self._match.setup.players[seat], headline)
        if outcome == "loss" and len(result.places) > 2 and not result.teams:
            return Banner("over", f"Place {result.places[seat]} of {len(result.places)}", how)
        return Banner("win" if outcome == "win" else "over", _VERDICTS[outcome], how)

    def _turn(self, seat: Seat | None, timer: TurnTimer, title: str) -> Banner:
        match, left = self._match, timer.seconds_left
        own = seat in match.legal
        if deadline := match.deadline:
            whoever = ", whoever has moved" if own else ""
            text = deadline.text or f"Then the game goes on{whoever}."
            clock = None if left is None else Clock(left, timer.seconds, text, own)
            usual = "Your turn" if own else "Waiting for the others"
            return Banner("turn" if own else "wait", title or usual, clock=clock)
        if match.spec.private_turns and not own:
            return Banner("wait", title or "Waiting for the others")
        for_you, for_them = _what_a_timeout_does(match.rules)
        if own:
            text = f"Move in time, or {for_you}."
            # The time that is left to someone who is away has their allowance in it already.
            spare = 0 if seat in timer.away else timer.allowance
            clock = None if left is None else Clock(left, timer.seconds, text, True, spare)
            return Banner("turn", title or "Your turn", clock=clock)
        names = listed(match.setup.players[each] for each in match.to_act)
        away = [match.setup.players[each] for each in timer.away]
        deed = "be back" if len(away) == len(match.to_act) else "move"
        text = f"{names} must {deed} in time, or {for_them}."
        clock = None if left is None else Clock(left, max(timer.seconds, left), text)
        title = title or (f"{names} to play" if seat is None else f"Waiting for {names}")
        detail = f"{listed(away)} {'are' if len(away) > 1 else 'is'} away." if away else ""
        return Banner("wait", title, detail, clock)


def _what_a_timeout_does(rules: AnyRules) -> tuple[str, str]:
    """As it is put to the player whose turn it is, and to the others."""
    if defines(rules, "move_on_timeout"):
        return rules.timeout_words or "a move is made for you", "a move is made for them"
    if rules.timeout_words:
        return rules.timeout_words, "get no more turns"
    return "you are withdrawn from the match", "be withdrawn from the match"


def _how(player: str, headline: str) -> str:
    """What the headline adds to the verdict. Of "Ann wins with 20." that is "With 20."."""
    opening = headline.startswith(player) and _VERDICT_AFTER_A_NAME.match(headline, len(player))
    return capitalised(headline[opening.end() :].lstrip(" ,.:!")) if opening else headline
