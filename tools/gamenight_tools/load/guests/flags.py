"""Which of the load tester's flags go with `--guests`."""

from pathlib import Path

from gamenight_tools.load.workload import Workload


def unfit_for_guests(workload: Workload, address: str | None, tls_ca: Path | None) -> str | None:
    """Return a sentence that says why these flags cannot be run, or None if they can."""
    tournament, everyone = workload.tournament, workload.everyone
    if not workload.guests:
        return "--tournament and --everyone need --guests." if tournament or everyone else None
    encrypted = tls_ca or (address or "").strip().lower().startswith("wss://")
    has_settings = workload.options or workload.players or workload.bots
    problems = {
        "--guests uses plain ws://, as the page does on a LAN. Leave out wss:// and --tls-ca.": (
            encrypted
        ),
        "--guests make random moves, and get no view for a --bot to read.": workload.bot,
        "--guests sleep and return by themselves, so leave out --churn.": workload.churn,
        "--guests all come to play, so leave out --spectators.": workload.spectators,
        "--tournament needs from 2 entrants up to the number of --clients.": (
            tournament == 1 or tournament > workload.clients
        ),
        "Give --tournament or --everyone, but not both.": tournament and everyone,
        "--everyone needs one --game, and takes no --option, --players or --bots.": (
            everyone and (workload.game.strip().lower() == "all" or has_settings)
        ),
        f"Below --rate {workload.slowest_pace:.3g}, these guests' turns would run out.": (
            workload.rate and workload.rate < 0.99 * workload.slowest_pace
        ),
    }
    return next((sentence for sentence, applies in problems.items() if applies), None)
