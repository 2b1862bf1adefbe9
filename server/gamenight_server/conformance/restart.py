"""Whether a match replays in another process, as it must after a restart.

Python orders a set of strings differently in each process, which no check within one can see.
"""

import os
import subprocess
import sys
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Final

from gamenight_protocol.codec import encode
from gamenight_server.conformance.plan import plan
from gamenight_server.conformance.trials import Broken
from gamenight_server.games.rules import AnyRules
from gamenight_server.plugins import load_file

MATCHES: Final = 4
MOVES: Final = 200
HASH_SEEDS: Final = ("1", "2", "3")


def fingerprint(rules: AnyRules) -> str:
    digest = sha256()
    for trial in islice(plan(rules, MATCHES), MATCHES):
        state = trial.deal()
        for step in trial.play_on(state, MOVES):
            state = step.state
            digest.update(encode([step.move, step.shown]))
        if trial.is_over(state):
            digest.update(encode(tuple(rules.result(state))))
    return digest.hexdigest()


def replays_after_a_restart(rules: AnyRules, file: Path, timeout_seconds: float) -> None:
    expected = fingerprint(rules)
    for hash_seed in HASH_SEEDS:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, file, rules.spec.name],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout_seconds,
        )
        if child.returncode:
            last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Broken(f"The game failed in another process: {last_line}")
        if expected.encode() not in child.stdout:
            raise Broken(
                "The same seeds gave other matches in another process. Look for a loop over a "
                "set, a call of hash(), or a value drawn when the file is loaded."
            )


if __name__ == "__main__":
    _, path, name = sys.argv
    print(fingerprint(next(rules for rules in load_file(Path(path)) if rules.spec.name == name)))
