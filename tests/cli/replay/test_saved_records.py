"""`replay` and `verify` on a file, with no server."""

import pytest
from msgspec.structs import replace

from gamenight_client.saved.record_file import save_record
from gamenight_protocol.records import Move
from gamenight_server.catalog import BUILT_IN
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.simple21 import Simple21
from gamenight_server.plugins import load_file
from gamenight_tools.replay import playback, states
from tests.support.records import record_of, run_command
from tests.support.rules import REPOSITORY

CONNECT4 = record_of(Connect4())
SPOOF = REPOSITORY / "examples" / "spoof.py"


@pytest.fixture
def saved(tmp_path):
    def save(record):
        save_record(record, tmp_path / "match.json")
        return tmp_path / "match.json"

    return save


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_every_game_is_replayed_from_the_deal_to_the_result(saved, game):
    record = record_of(game.rules, **({"move_limit": 12} if game.name == "2048" else {}))
    code, output = run_command("replay", saved(record))
    assert code == 0
    assert output.startswith(f"Match 7, {game.rules.spec.title}: Ann, Zoë 张")
    assert output.count(f" of {len(record.moves)}: ") == len(record.moves)


def test_a_replay_can_show_what_one_seat_saw(saved):
    file = saved(record_of(Simple21()))
    deals = [run_command("replay", file, *seat)[1].split("\n\n")[0] for seat in ([], ["--seat", 1])]
    assert ["You have" in deal for deal in deals] == [False, True]
    assert run_command("replay", file, "--seat", 3) == (
        1,
        "--seat must be from 1 to 2 for this match.",
    )


def test_names_stay_text(saved):
    file = saved(record_of(Connect4(), players=["[bold]x[/", "\x1b[2Jy"]))
    for command in ("replay", "verify"):
        output = run_command(command, file)[1]
        assert "[bold]x[/" in output
        assert "\x1b" not in output


def test_at_a_terminal_the_reader_steps_about(monkeypatch, capsys):
    typed = iter(["", "B ", "nonsense", "999", "5", "end", ""])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    playback.step_through(playback.Playback(Connect4(), CONNECT4))
    lines = capsys.readouterr().out.splitlines()
    headings = [line.split()[:2] for line in lines if line.startswith(("Match", "Move"))]
    assert [number for _, number in headings] == ["7,", "1", "7,", "5", str(len(CONNECT4.moves))]
    assert sum(line.startswith("Press Enter") for line in lines) == 2


def test_a_plugin_s_match_needs_its_file(saved):
    file = saved(record_of(load_file(SPOOF)[0]))
    assert "pass it as --plugin FILE" in run_command("replay", file)[1]
    assert "coins in all" in run_command("replay", file, "--plugin", SPOOF)[1]
    assert run_command("verify", file, "--plugin", SPOOF)[0] == 6


@pytest.mark.parametrize("secret", [CONNECT4.setup.secret, bytes(32)], ids=["true", "forged"])
def test_without_a_receipt_verify_claims_no_fair_deal(saved, secret):
    record = replace(with_setup(secret=secret), result=replace(CONNECT4.result, secret=secret))
    code, output = run_command("verify", saved(record))
    assert code == 6
    assert "does not prove a fair deal" in output
    assert "Verified" not in output


def with_moves(*moves):
    return replace(CONNECT4, moves=moves)


def with_setup(**changes):
    return replace(CONNECT4, setup=replace(CONNECT4.setup, **changes))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (with_moves(Move(1, {"column": 0})), "move 1 is impossible. It is made out of turn"),
        (with_moves(Move(0, {"column": 7})), "was not legal"),
        (with_moves(Move(0, "left")), "no action of this game"),
        (with_moves(Move(-1, withdrew="left")), "a seat that the match does not have"),
        (with_moves(*CONNECT4.moves, Move(0, {"column": 0})), "already over"),
        (with_moves(*CONNECT4.moves[:-1]), "moves"),
        (with_setup(players=["Ann"]), "cannot be played by 1"),
        (with_setup(entropies=[]), "0 entropies for 2 seats"),
        (with_setup(options={"first": "green"}), "First must be"),
        (with_setup(rules_version=2), "version 2 of the rules"),
        (replace(CONNECT4, result=replace(CONNECT4.result, scores=[1, 1])), "result"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("command", ["replay", "verify"])
def test_a_record_that_breaks_the_rules_is_refused_with_the_cause(saved, command, record, cause):
    code, output = run_command(command, saved(record))
    assert code == 1
    assert cause in output


@pytest.mark.parametrize("command", ["replay", "verify"])
def test_a_record_does_not_pass_for_another_match(saved, command):
    assert run_command(command, saved(CONNECT4), "--match", 7)[0] == (
        6 if command == "verify" else 0
    )
    code, output = run_command(command, saved(CONNECT4), "--match", 8)
    assert code == 1
    assert "holds match 7 only" in output


def edited_spoof(folder, old, new):
    (folder / "spoof.py").write_text(SPOOF.read_text().replace(old, new))
    return folder / "spoof.py"


def called_off(record, moves):
    result = replace(
        record.result, outcomes=["draw"] * 2, scores=[0, 0], aborted="The lights went."
    )
    return replace(record, moves=record.moves[:moves], result=result)


def test_a_plugin_edited_without_a_new_version_is_not_replayed(saved, tmp_path):
    file = saved(record_of(load_file(SPOOF)[0]))
    plugin = edited_spoof(tmp_path, 'Outcome = "win"', 'Outcome = "loss"')
    code, output = run_command("replay", file, "--plugin", plugin)
    assert (code, "Move 1" in output) == (1, False)
    assert "edited without a new `version`" in output


@pytest.mark.parametrize("moves", [0, 1])
@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_a_match_that_was_called_off_is_replayed_as_far_as_it_went(saved, game, moves):
    file = saved(called_off(record_of(game.rules), moves))
    for command, expected in [("replay", 0), ("verify", 6)]:
        code, output = run_command(command, file)
        assert (code, "The lights went." in output) == (expected, True)


def test_a_plugin_s_match_without_a_result_is_replayed_with_a_warning(saved):
    file = saved(called_off(record_of(load_file(SPOOF)[0]), 1))
    code, output = run_command("replay", file, "--plugin", SPOOF)
    assert (code, "no result to check the replay against" in output) == (0, True)


def test_the_fault_for_which_a_match_was_called_off_is_told_in_a_sentence(saved, tmp_path):
    file = saved(called_off(record_of(load_file(SPOOF)[0]), 0))
    plugin = edited_spoof(tmp_path, "return state.waiting[:1]", "return 1 / 0")
    code, output = run_command("replay", file, "--plugin", plugin)
    assert (code, "code failed after the deal: ZeroDivisionError" in output) == (1, True)


def test_a_long_match_is_shown_alike_from_a_few_of_its_states(saved, monkeypatch):
    file = saved(CONNECT4)
    from_all = run_command("replay", file)
    monkeypatch.setattr(states, "MAX_KEPT_STATES", 3)
    assert run_command("replay", file) == from_all


def test_a_dash_prints_the_record(saved):
    file = saved(CONNECT4)
    assert run_command("replay", file, "--save", "-") == (0, file.read_text())
