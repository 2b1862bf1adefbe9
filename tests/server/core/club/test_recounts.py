"""The host's changes to the past, far closer together than in the simulation."""

from collections import Counter
from random import Random

import pytest

from gamenight_server.core.club.history import ALL
from gamenight_server.core.evening import scoreboard
from tests.simulation import recount
from tests.support.party import Party

STEPS = {"play": 16, "merge": 3, "void": 2, "forget": 1, "new-evening": 1, "crash": 2, "check": 3}


def check(party, events, evenings):
    history = party.server.hub.evening.history
    while history.counting:
        party.server.hub.flush()
    shown = Counter()
    for evening in range(1, evenings + 1):
        shown.update({(evening, r.player): r.points for r in history.rows("evening", evening, ALL)})
    assert shown == recount.points(events)
    assert sum(row.points for row in history.rows("season", 1, ALL)) == shown.total()
    ratings = recount.ratings(events)
    for game in history.rated_games():
        for each in history.ratings(game, ALL):
            assert each.rating == round(ratings[game, each.player])


@pytest.mark.parametrize("seed", range(6))
def test_points_and_ratings_equal_a_recount_whatever_interrupts_the_last_one(seed, monkeypatch):
    monkeypatch.setattr(scoreboard, "MAX_STEPS_PER_SPELL", (1, 3, 200)[seed % 3])
    luck, party = Random(seed), Party(*"ABCDEFGHI")
    ids = {name: line.session.player.id for name, line in party.lines.items()}
    events, heirs, evening = {}, {}, 1
    for step in [*luck.choices(list(STEPS), list(STEPS.values()), k=50), "check"]:
        one, other = luck.sample(list(party.lines), 2)
        party.server.advance(2)
        match step:
            case "play":
                game, seconds = luck.choice([("connect4", 300), ("liars-dice", 900)])
                party.sit_down(one, other, game)
                finishes = [
                    recount.Finish(ids[one], (0,), "win"),
                    recount.Finish(ids[other], (1,), "loss", gave_up=True),
                ]
                events[party.beat(one, other)] = recount.Event(evening, game, seconds, finishes)
                for name in (one, other):
                    party[name].ask("leave")
            case "merge" if len(party.lines) > 3:
                assert "are now" in party.order("merge", f"{one} {other}")
                heirs[ids[one]] = ids[other]
                del party.lines[one]
            case "forget" if len(party.lines) > 3:
                assert "forgotten" in party.order("forget", one)
                del party.lines[one]
            case "void" if events:
                match = luck.choice(list(events))
                assert "is void" in party.order("void", match)
                del events[match]
            case "new-evening":
                party.order("new-evening")
                evening += 1
            case "crash":
                party.crash()
            case "check":
                check(party, [each.after(heirs) for each in events.values()], evening)
