from typer.testing import CliRunner

from gamenight.app import app
from tests.support.rules import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "spoof.py"


def test_the_example_game_passes_every_check():
    result = CliRunner().invoke(app, ["check", str(EXAMPLE)])
    assert result.exit_code == 0
    assert result.output.count("\n  ok ") == 6


def test_a_leak_fails_the_command_and_names_the_field(tmp_path):
    leaky = tmp_path / "leaky.py"
    leaky.write_text(EXAMPLE.read_text().replace("None if state.waiting else ", ""))
    result = CliRunner().invoke(app, ["check", str(leaky), "--matches", "2"])
    assert result.exit_code == 1
    assert "failed   Nothing hidden" in result.output
    assert "`all_coins`" in result.output
