"""Players who flood the server, read in the real order by a stopwatch that only they move."""

from collections import deque

from gamenight_server.core.world.budgets import Budgets
from gamenight_server.core.world.reading_order import ReadingOrder

FLOODS = (
    [{"type": "list"}, {"type": "get_standings"}, {"type": "nonsense"}],
    [{"type": "create", "game": "2048", "bots": 2}, {"type": "ready"}, {"type": "leave"}],
    [{"type": "show_scenes"}, {"type": "get_scoreboard"}, {"type": "list_matches"}],
)
HEAVY_SECONDS, LIGHT_SECONDS = 0.03, 0.0001


class Sender:
    def __init__(self, hogs, line, commands, cost):
        self.line, self.commands = line, deque(commands)
        self.budget = hogs.budgets.of(line.payer, hogs.server.now)
        self._hogs, self._cost = hogs, cost
        hogs.order.ask(self)

    def take_turn(self, now):
        if self.line not in self._hogs.lines:  # a crash has closed it
            self.commands.clear()
            return
        self._hogs.seconds += self._cost
        self._hogs.send(self.line, self.commands.popleft())
        if self.commands:
            self._hogs.order.ask(self)

    def fail(self):
        raise


class Hogs:
    def __init__(self, server, lines, send, flush):
        self.server, self.lines, self.send, self._flush = server, lines, send, flush
        self.seconds = 0.0
        self.budgets = Budgets()
        self.order = ReadingOrder(lambda: self.seconds)

    def flood(self, luck):
        """All players but one flood. Was that one seen to go first? None if too few are here."""
        lines = [line for line in self.lines if line.session.player]
        if len(lines) < 3:
            return None
        assert all(line.payer == line.session.player.id for line in lines), "a debt can be shed"
        calm, *greedy = luck.sample(lines, min(len(lines), 4))
        hogs = [Sender(self, line, luck.choice(FLOODS), HEAVY_SECONDS) for line in greedy]
        while any(len(hog.commands) == 3 for hog in hogs):
            self._read()
        sender, began = Sender(self, calm, [{"type": "list"}], LIGHT_SECONDS), self.seconds
        solvent = sender.budget.even_at <= self.server.now
        self._read()
        prompt = not sender.commands and self.seconds - began < 2 * HEAVY_SECONDS
        assert prompt or not solvent, "somebody waited behind a flood"
        for _ in range(3 * len(hogs) + 1):
            if any(each.commands for each in (sender, *hogs)):
                self._read()
        assert not any(each.commands for each in (sender, *hogs)), "a debtor was never read"
        return solvent

    def _read(self):
        self.order.read(self.server.now)
        self.order.commit(self._flush)
        self.order.answer(lambda: None, self.server.now)
