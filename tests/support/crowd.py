"""More past players than one message can list."""

from gamenight_server.core.world.journal import StoredPlayer


def add_crowd(server, names):
    """Each has won one match tonight and set a best score, the first of them the highest."""
    journal = server.hub.world.journal
    for rank, name in enumerate(names):
        id = journal.players.new_id()
        journal.players.save(StoredPlayer(id, id.to_bytes(32, "little"), name, False, False, False))
        journal.results.add_outcomes("connect4", {id: "win"})
        journal.results.add_score(id, id, "2048", "", len(names) - rank)
        add_win(journal, id, id, 2)
    journal.commit()
    server.hub.evening.scoreboard.audience.changed()


def add_win(journal, match, player, points):
    """On the first evening, over nobody."""
    journal.evenings.add_points([(match, player, 1, "win", points)])


def guests(count):
    return [f"Guest {number}" for number in range(1, count + 1)]


async def resigned_match(winner, loser):
    """Between two clients, at Connect 4."""
    await loser.join((await winner.create("connect4")).room)
    await winner.ready()
    await loser.ready()
    await loser.resign()
