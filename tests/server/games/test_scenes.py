from random import Random

import pytest

from gamenight_protocol.codec import as_sent, decode_message
from gamenight_protocol.limits import MAX_NAME_CHARACTERS
from gamenight_protocol.records import NOBODY, Move, Setup
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.match.match import Match
from tests.support.scenes import Table

OPTIONS = {"2048": [{"size": 3}, {"size": 8, "move_limit": 20}]}


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_a_built_in_games_scenes_are_as_they_would_be_if_the_server_checked_them(game, caplog):
    spec, luck = game.rules.spec, Random(1)
    as_a_plug_in = type("PlugIn", (type(game.rules),), {"__module__": __name__})()
    for number in range(2 if game.info.deadlines else 12):
        seats = (spec.min_seats, min(spec.max_seats, 20))[number % 3 == 0]
        names = [str(seat).ljust(MAX_NAME_CHARACTERS, "W") for seat in range(seats)]
        options = as_sent(spec.read_options(luck.choice(OPTIONS.get(spec.name, [{}]))))
        secret = luck.randbytes(32)
        count = game.rules.items_needed(spec.read_options(options), seats)
        items = game.packs.get("standard", ())[:count]
        setup = Setup(1, "", spec.name, 1, options, names, number, secret, [secret] * seats, items)
        twins = Match(game.rules, setup), Match(as_a_plug_in, setup)
        for match in twins:
            match.deal()
        while True:
            for viewer in (None, 0, *twins[0].to_act[-1:]):
                trusted, checked = (decode_message(m.state_for(viewer, 0, True)) for m in twins)
                assert trusted.scene == checked.scene
            if twins[0].result:
                break
            move = Move(NOBODY, event="deadline")
            if twins[0].to_act:
                seat = luck.choice(twins[0].to_act)
                move = Move(seat, luck.choice(twins[0].actions_of(seat)))
                move = Move(seat, withdrew="closed") if luck.random() < 0.02 else move
            for match in twins:
                match.play(move)
    assert not caplog.records


@pytest.mark.parametrize("game", ["connect4", "blackjack"])
def test_tables_in_the_same_position_each_get_their_own_names(game):
    tables = {name: Table(game, names=[name, "Bob"]) for name in ("Ann", "Eve")}
    for table in tables.values():
        table.match.play(Move(0, table.match.actions_of(0)[0]))
    for viewer in (0, 1, None):
        for name, table in tables.items():
            scene = str(decode_message(table.match.state_for(viewer, 0, True)).scene)
            assert [each for each in tables if each in scene] == [name]


def test_the_same_board_has_other_news_after_other_moves():
    for columns in ([0, 1, 2, 3], [2, 1, 0, 3]):
        table = Table("connect4").play(*({"column": column} for column in columns))
        told = table.seen_by(0).scene.news[0].text
        assert told == f"Ann (red) drops a chip in column {columns[2] + 1}, row 6."


def test_connect_4_tells_both_moves_that_a_player_can_have_missed():
    table = Table("connect4").play(*({"column": column} for column in (0, 3, 3, 3)))
    assert [(each.number, each.text) for each in table.seen_by(0).scene.news] == [
        (3, "Ann (red) drops a chip in column 4, row 5."),
        (4, "Bob (black) drops a chip in column 4, row 4."),
    ]
