import pytest
from typer.testing import CliRunner

from gamenight.app import app
from tests.support.rules import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "spoof.py"


@pytest.mark.parametrize("name", ["spoof.py", "tictactoe.py", "liars_dice.py"])
def test_each_example_game_passes_every_check(name):
    result = CliRunner().invoke(app, ["check", str(EXAMPLE.with_name(name)), "--matches", "5"])
    assert result.exit_code == 0
    assert result.output.count("\n  ok ") == 9


def test_a_leak_fails_the_command_and_names_the_field(tmp_path):
    leaky = tmp_path / "leaky.py"
    leaky.write_text(EXAMPLE.read_text().replace("None if state.waiting else ", ""))
    result = CliRunner().invoke(app, ["check", str(leaky), "--matches", "2"])
    assert result.exit_code == 1
    assert "failed   Nothing hidden" in result.output
    assert "`all_coins`" in result.output
