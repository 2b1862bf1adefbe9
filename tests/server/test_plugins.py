import pytest

from gamenight_client import Reconnected, State
from gamenight_protocol.errors import GamenightError
from gamenight_server import catalog
from gamenight_server.plugins import load_games
from tests.support.rules import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "spoof.py"
SOURCE = EXAMPLE.read_text()
BUILT_IN = [game.name for game in catalog.BUILT_IN]


def names(*files):
    return [game.name for game in load_games(files)]


def test_a_file_adds_its_game_once_however_often_it_is_named():
    assert names(EXAMPLE, EXAMPLE.parent / ".." / "examples" / "spoof.py") == [*BUILT_IN, "spoof"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("random.py", SOURCE.encode()),
        ("my game.py.txt", SOURCE.replace("\n", "\r\n").encode("utf-8-sig")),
        (
            "lazy.py",
            SOURCE.replace("from typing", "from __future__ import annotations\nfrom typing"),
        ),
    ],
    ids=["named like a library", "saved by Notepad", "with lazy annotations"],
)
def test_a_file_loads_however_it_is_named_or_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert names(tmp_path / name)[-1] == "spoof"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (SOURCE, "def (", r"SyntaxError.*line 1"),
        (SOURCE, "\nimport nowhere", "line 2: ModuleNotFoundError"),
        (SOURCE, "raise SystemExit(3)", "SystemExit: 3"),
        (SOURCE, "x = 1", "defines no subclass"),
        ("def withdraw", "def resign", "Spoof lacks withdraw"),
        ("spec = Spec", "about = Spec", "needs `spec"),
        ('name="spoof"', 'name="connect4"', "already a game named 'connect4'"),
        ('name="spoof"', 'name="My Game"', "must be 1 to 32"),
        ('title="Spoof"', "title=None", "title"),
        ("min_seats=2", "min_seats=9", "min_seats <= max_seats"),
        (")] = 3", ")]", "every option needs a default"),
        ("guess: int", 'guess: "Missing"', "Missing"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_file_is_named_with_the_reason(tmp_path, old, new, reason):
    file = tmp_path / "broken.py"
    file.write_text(SOURCE.replace(old, new))
    with pytest.raises(GamenightError, match=rf"broken\.py cannot be loaded: .*{reason}"):
        load_games([file])


def test_a_cover_is_checked_when_the_plug_in_is_loaded(tmp_path):
    def offered(cover):
        file = tmp_path / f"{len(cover)}.py"
        source = SOURCE.replace("    spec = Spec", f"    cover = {cover}\n    spec = Spec")
        file.write_text(f"from gamenight_server import games\n{source}")
        return load_games([file])[-1].info.cover

    assert offered("games.Dice([games.Die(3)])").dice[0].face == 3
    with pytest.raises(GamenightError, match="its cover cannot be drawn"):
        offered("print")
    with pytest.raises(GamenightError, match=r"its cover cannot be drawn.*face"):
        offered("games.Dice([games.Die(-1)])")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GamenightError, match=r"gone\.py cannot be loaded: there is no such file"):
        load_games([tmp_path / "gone.py"])


@pytest.mark.parametrize("target", ["pub_games", "pub_games:Spoof"])
def test_an_installed_game_is_offered_and_a_broken_one_is_logged(
    tmp_path, monkeypatch, caplog, target
):
    (tmp_path / "pub_games.py").write_text(SOURCE)
    metadata = tmp_path / "pub_games-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: pub-games\nVersion: 1.0\n")
    points = f"[gamenight.games]\ndarts = no_such_module\nspoof = {target}\n"
    (metadata / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path)
    assert names() == [*BUILT_IN, "spoof"]
    assert "darts (no_such_module): ModuleNotFoundError" in caplog.text


async def test_a_plugin_gets_a_bot_spectators_and_recovery_for_free(start_server, connect):
    server = await start_server(games=load_games([EXAMPLE]))
    ann, bob, eve = [await connect(name, to=server) for name in ("Ann", "Bob", "Eve")]
    room = await ann.create("spoof", seats=3, options={"most_coins": 5})
    await bob.join(room.room)
    await ann.add_bot()
    await eve.watch(room.room)
    await bob.ready()
    await ann.ready()
    await ann.act({"guess": 15})
    await eve.list_rooms()
    assert (eve.state.view["your_coins"], eve.state.view["guesses"][0]) == (None, 15)
    coins = ann.state.view["your_coins"]
    await server.restart()
    async for event in bob:
        if isinstance(event, Reconnected):
            break
    await bob.list_rooms()
    await bob.act({"guess": 0})
    async for event in bob:
        if isinstance(event, State) and event.result:
            break
    assert (event.view["all_coins"][0], event.view["guesses"][:2]) == (coins, [15, 0])
    assert event.view["guesses"][2] is not None


def test_a_file_saved_as_utf_16_is_told_how_to_be_saved(tmp_path):
    (tmp_path / "wide.py").write_text(SOURCE, encoding="utf-16")
    with pytest.raises(GamenightError, match="save it as UTF-8"):
        names(tmp_path / "wide.py")
