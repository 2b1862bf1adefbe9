"""Runs every check on every match of the plan, and gathers what they find."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final, Literal

from gamenight_protocol.text import excerpt
from gamenight_server.bots.search.guess import Unsearchable, can_be_searched
from gamenight_server.conformance import bots, open_moves, promises, scenes, secrets
from gamenight_server.conformance.plan import plan
from gamenight_server.conformance.restart import replays_after_a_restart
from gamenight_server.conformance.trials import Broken, Trial
from gamenight_server.conformance.watching import TIMEOUTS_PER_CHECK, Stuck, files_of, outcome_of
from gamenight_server.games.rules import AnyRules, defines

TIMEOUT_SECONDS: Final = 20.0
"""If one call into the game's code takes longer, it is taken to be stuck in a loop."""

ENDS: Final = "Matches end"
EXACT: Final = "Replays are exact"
SECRET: Final = "Nothing hidden shows in a view"
BOTS: Final = "House bots make legal moves, fairly"
SCENES: Final = "Scenes are well formed, and offer just the legal moves"
WORDS: Final = "Scenes have words for a screen reader"
OPEN: Final = "Open moves are checked, whatever is sent"
STRUCK: Final = "What is struck out stays unseen"
ITEMS: Final = "No item of a pack is sent before it is due"
CHECKS: Final[dict[str, Callable[[Trial], bool | None]]] = {
    ENDS: promises.matches_end,  # first, because it plays the match that the others look at
    EXACT: promises.replays_are_exact,
    "Every listed action applies": promises.actions_apply,
    "Withdrawal works at any point": promises.withdrawal_works,
    "Views survive the wire": promises.views_travel,
    SECRET: secrets.nothing_leaks,
    BOTS: bots.bots_move,
    SCENES: scenes.scenes_are_sound,
    WORDS: scenes.scenes_have_words,
}


@dataclass
class Finding:
    status: Literal["ok", "failed", "skipped"]
    detail: str = ""


def _checks_for(rules: AnyRules) -> dict[str, Callable[[Trial], bool | None]]:
    checks = dict(CHECKS)
    if rules.spec.hides_nothing:
        checks[SECRET] = bots.nothing_is_hidden
    if defines(rules, "open_move"):
        checks |= {OPEN: open_moves.open_moves_are_checked, STRUCK: open_moves.strikes_work}
    if rules.pack_format:
        checks[ITEMS] = secrets.items_wait_until_due
    return checks


def check(
    rules: AnyRules,
    matches: int,
    file: Path | None = None,
    timeout_seconds: float = TIMEOUT_SECONDS,
) -> dict[str, Finding]:
    """A finding for each promise. Given the game's file, it is also replayed in other processes."""
    suite = _Suite(rules, timeout_seconds)
    for trial in plan(rules, matches):
        if not suite.examine(trial):
            unsure = Finding("skipped", "Mend the failure first.")
            return dict.fromkeys(_checks_for(rules), unsure) | suite.failures
    if file and not suite.failures:
        restart = partial(
            replays_after_a_restart, rules, file, TIMEOUTS_PER_CHECK * timeout_seconds
        )
        suite.attempt(EXACT, restart, "after a restart")
    return suite.findings()


class _Suite:
    def __init__(self, rules: AnyRules, timeout_seconds: float) -> None:
        self._rules = rules
        self._timeout_seconds = timeout_seconds
        self._checks = _checks_for(rules)
        self._redealt = False
        self._cut_short = 0
        self.failures: dict[str, Finding] = {}

    def examine(self, trial: Trial) -> bool:
        """Return whether it makes sense to go on."""
        for promise, run in self._checks.items():
            if promise not in self.failures:
                outcome = self.attempt(promise, partial(run, trial), trial)
                if promise == SECRET and outcome is True:
                    self._redealt = True
                if ENDS in self.failures or isinstance(outcome, Stuck):
                    return False
        if len(trial.steps) == trial.max_moves:
            self._cut_short += 1
        return True

    def attempt(self, promise: str, run: Callable[[], object], where: object) -> object:
        outcome = outcome_of(run, self._rules, self._timeout_seconds)
        if isinstance(outcome, BaseException):
            self.failures[promise] = Finding("failed", f"{self._explain(outcome)}\nSeen: {where}.")
        return outcome

    def findings(self) -> dict[str, Finding]:
        findings = {promise: Finding("ok") for promise in self._checks}
        if self._cut_short:
            detail = f"Long ones with other options, which were cut short: {self._cut_short}."
            findings[ENDS] = Finding("ok", detail)
        if not (can_be_searched(self._rules) or defines(self._rules, "choose_for_bot")):
            searched = "" if defines(self._rules, "deadline") else "`hides_nothing`, `redeal` or "
            detail = f"They move at random. Give the game {searched}`choose_for_bot`."
            findings[BOTS] = Finding("skipped", detail)
        if self._rules.spec.hides_nothing:
            findings[SECRET] = Finding("ok", "The spec says that nothing is hidden.")
        elif not defines(self._rules, "redeal"):
            findings[SECRET] = Finding("skipped", "If the game hides anything, give it a `redeal`.")
        elif not self._redealt:
            findings[SECRET] = Finding("failed", "`redeal` never changed a state.")
        if not defines(self._rules, "scene"):
            findings[SCENES] = Finding("skipped", "It has no `scene`, so its looks are a guess.")
            for promise in findings.keys() & {WORDS, STRUCK, ITEMS}:
                findings[promise] = Finding("skipped")
        return findings | self.failures

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, Stuck):
            place = self._place(error.stack)
            return f"The game was still busy{place} after {self._timeout_seconds:g} s."
        what = str(error)
        if not isinstance(error, Broken | Unsearchable):
            place = self._place(traceback.extract_tb(error.__traceback__))
            what = f"{type(error).__name__}{place}: {excerpt(what)}"
        return "\n".join([what, *getattr(error, "__notes__", ())])

    def _place(self, stack: traceback.StackSummary) -> str:
        files = files_of(self._rules)
        own = [frame for frame in stack if frame.filename in files]
        return f" in `{own[-1].name}` at line {own[-1].lineno}" if own else ""
