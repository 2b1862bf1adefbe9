"""The small types that commands, messages, records and rules all speak in."""

from typing import Literal, TypeAlias, get_args

Seat: TypeAlias = int
"""An index, from 0, into the players of a match."""

Level: TypeAlias = Literal["easy", "normal", "hard"]
Outcome: TypeAlias = Literal["win", "loss", "draw"]
Phase: TypeAlias = Literal["waiting", "playing"]
WithdrawalReason: TypeAlias = Literal["resigned", "left", "timeout", "removed", "closed"]
LeavingReason: TypeAlias = Literal["left", "removed", "closed"]
Format: TypeAlias = Literal["knockout", "round_robin", "swiss"]
TournamentPhase: TypeAlias = Literal["entering", "playing", "finished"]

LEVELS: tuple[Level, ...] = get_args(Level)
FORMATS: dict[Format, str] = {
    "knockout": "knock-out",
    "round_robin": "round robin",
    "swiss": "Swiss",
}

SteeringOrder: TypeAlias = Literal[
    "everyone", "announce", "pause", "resume", "mute", "unmute", "ban", "unban"
]
"""The orders that can be undone and give nothing away, which a host's phone may give too."""

Order: TypeAlias = Literal[
    SteeringOrder,
    "status",
    "rooms",
    "players",
    "matches",
    "tournaments",
    "bans",
    "host",
    "unhost",
    "kick",
    "close",
    "lock",
    "unlock",
    "new-evening",
    "new-season",
    "rename",
    "merge",
    "forget",
    "strike",
    "void",
    "reclaim",
    "admit",
    "cancel",
    "award",
    "draw",
    "replay",
    "release",
]
"""What the host can tell the server to do."""
