"""Where `replay` and `verify` get a finished match from, and the rules to go with it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from time import localtime, strftime

from gamenight.home import home
from gamenight.replay.proof import first_mismatch
from gamenight.tables import table
from gamenight.visit import visitor
from gamenight_client.saved.receipts import read_receipts
from gamenight_client.saved.record_file import load_record
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.messages import MatchSummary
from gamenight_protocol.records import MatchRecord
from gamenight_server.games.rules import is_built_in
from gamenight_tools.replay.playback import OtherMatch, Playback


@dataclass(frozen=True)
class Archive:
    """A server's finished matches."""

    address: str
    password: str | None
    tls_ca: Path | None

    async def server_id(self) -> str | None:
        async with visitor(self.address, self.password, self.tls_ca) as client:
            return client.server_id

    async def page(self, before: int | None) -> Sequence[MatchSummary]:
        async with visitor(self.address, self.password, self.tls_ca) as client:
            return await client.matches(before)

    async def record(self, match: int) -> MatchRecord:
        async with visitor(self.address, self.password, self.tls_ca) as client:
            return await client.record(match)


def usual_address() -> str:
    """Return the server that was last played on from this computer, or else this computer."""
    latest = next(read_receipts(home() / "receipts"), None)
    return latest.terms.address if latest else "localhost"


def listing(matches: Sequence[MatchSummary], address: str, before: int | None) -> str:
    if not matches:
        return f"{address} has no {'finished' if before is None else 'older'} matches."
    rows = [
        (
            each.match,
            strftime("%Y-%m-%d %H:%M", localtime(each.finished_at)),
            each.game,
            _describe_players(each),
        )
        for each in matches
    ]
    lines = [table([("Match", "Finished", "Game", "Players"), *rows]), ""]
    lines.append(f"Step through one: gamenight replay {address} --match {matches[0].match}")
    if (oldest := matches[-1].match) > 1:
        lines.append(f"List older ones:  gamenight replay {address} --before {oldest}")
    return "\n".join(lines)


def as_file(source: str) -> Path | None:
    """Return the path, if a file was meant rather than a server."""
    if "://" in source:
        return None
    path = expanded(source)
    is_path = source.lower().endswith(".json") or "/" in source or "\\" in source
    return path if is_path or os.path.isfile(path) else None  # noqa: PTH113 (never raises)


def saved_record(file: Path, match: int | None) -> MatchRecord:
    record = load_record(file)
    if match not in (None, record.setup.match):
        raise GamenightError(f"{file} holds match {record.setup.match} only. Leave out --match.")
    return record


def check_plugin(playback: Playback) -> None:
    """An edit can change the deal and keep the result, which only a player's receipt shows."""
    record = playback.record
    if is_built_in(playback.rules):
        return
    commitment = commitment_to(record.setup.secret)
    kept = read_receipts(home() / "receipts")
    if receipt := next((each for each in kept if each.terms.commitment == commitment), None):
        if problem := first_mismatch(record, playback.states, receipt):
            raise OtherMatch(problem)
    elif record.result.aborted is not None:
        print(
            "Warning: this match was called off, so there is no result to check the replay "
            "against. If the game's file has been edited since, this is not what was played.",
            file=sys.stderr,
        )


def _describe_players(match: MatchSummary) -> str:
    if match.aborted:
        return f"{', '.join(match.players)} (called off)"
    seats = zip(match.players, match.outcomes, match.scores, strict=False)
    told = ", ".join(f"{name} ({outcome}, {score})" for name, outcome, score in seats)
    return f"Void: {told}" if match.voided else told
