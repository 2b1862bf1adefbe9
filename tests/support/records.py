"""Records of matches played straight through the rules, and the commands that read them."""

from msgspec import to_builtins
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.fairness import Seed
from gamenight_protocol.records import MatchRecord, Move, Result, Setup


def record_of(rules, players=("Ann", "Zoë 张"), **options):
    """A match of random moves, which is the same every time."""
    secret, entropies = bytes(range(32)), [bytes([seat]) * 32 for seat in range(len(players))]
    setup = Setup(7, "CFGH", rules.spec.name, 1, options, list(players), 0, secret, entropies)
    seed = Seed.of_match(secret, entropies)
    state, moves = rules.start(rules.spec.read_options(options), len(players), seed, 0), []
    while seats := rules.to_act(state):
        seat = seed.choice(seats, "mover", len(moves))
        action = seed.choice(rules.legal_actions(rules.view(state, seat)), "move", len(moves))
        state = rules.apply(state, seat, action)
        moves.append(Move(seat, to_builtins(action)))
    outcomes, scores = map(list, rules.result(state))
    return MatchRecord(setup, moves, Result(outcomes, scores, secret, entropies), 1_700_000_000)


def run_command(*arguments):
    """The exit code, and all that was said."""
    result = CliRunner().invoke(app, [str(argument) for argument in arguments])
    if isinstance(result.exception, GamenightError):
        return 1, f"{result.output}{result.exception}"
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return result.exit_code, result.output
