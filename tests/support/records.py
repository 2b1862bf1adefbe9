"""Records of matches played straight through the rules, and the commands that read them."""

from msgspec import to_builtins
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.fairness import Seed
from gamenight_protocol.records import NOBODY, MatchRecord, Move, Result, Setup
from gamenight_server.games import steps
from gamenight_server.games.rules import is_shipped
from gamenight_server.packs import standard_items


def record_of(rules, players=("Ann", "Zoë 张"), **options):
    """A match of random moves, which is the same every time."""
    seated = max(len(players), rules.spec.min_seats)
    secret, entropies = bytes(range(32)), [bytes([seat]) * 32 for seat in range(seated)]
    players = [*players, *(f"Guest {seat}" for seat in range(len(players), len(entropies)))]
    chosen = rules.spec.read_options(options)
    items = standard_items(rules)[: rules.items_needed(chosen, len(players))]
    name, shipped = rules.spec.name, is_shipped(rules)
    setup = Setup(7, "CFGH", name, 1, options, players, 0, secret, entropies, items, shipped)
    seed = Seed.of_match(secret, entropies)
    state, moves = steps.deal(rules, chosen, seated, seed, 0, items), []
    while not steps.is_over(rules, state):
        if not (seats := rules.to_act(state)):
            state = rules.time_up(state)
            moves.append(Move(NOBODY, event="deadline"))
            continue
        seat = seed.choice(seats, "mover", len(moves))
        action = seed.choice(rules.legal_actions(rules.view(state, seat)), "move", len(moves))
        state = rules.apply(state, seat, action)
        moves.append(Move(seat, to_builtins(action)))
    verdict = rules.result(state)
    result = Result(*map(list, verdict), secret, entropies, None, verdict.places, verdict.teams)
    return MatchRecord(setup, moves, result, 1_700_000_000)


def run_command(*arguments):
    """The exit code, and all that was said."""
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    if isinstance(result.exception, GamenightError):
        return 1, f"{result.output}{result.exception}"
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return result.exit_code, result.output
