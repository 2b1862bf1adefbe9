from statistics import median

import pytest

from gamenight_server.core.world import budgets
from gamenight_server.core.world.budgets import Budgets
from gamenight_server.core.world.reading_order import SLICE_SECONDS, ReadingOrder

MOVE_SECONDS = 0.0001


class Loop:
    """A server whose time passes only by what its clients cost."""

    def __init__(self):
        self.now = 0.0
        self.budgets = Budgets()
        self.order = ReadingOrder(lambda: self.now)

    def turn(self):
        now = self.now
        if not self.order.read(now):
            self.now += 0.001
        self.order.commit(lambda: None)
        self.order.answer(lambda: None, now)

    def run(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.turn()


class Client:
    def __init__(self, loop, cost, *, floods=False):
        self.loop, self.cost, self.floods = loop, cost, floods
        self.budget, self.served = loop.budgets.of(id(self), loop.now), 0
        if floods:
            loop.order.ask(self)

    def take_turn(self, now):
        self.loop.now += self.cost
        self.served += 1
        if self.floods:
            self.loop.order.ask(self)

    def wait_for_a_move(self):
        began, served = self.loop.now, self.served
        self.loop.order.ask(self)
        while self.served == served:
            self.loop.turn()
        return self.loop.now - began


@pytest.mark.parametrize("cost", [0.0002, 0.003, 0.05])
def test_twenty_floods_delay_a_move_by_about_one_command_and_are_all_served(cost):
    loop = Loop()
    ann, hogs = Client(loop, MOVE_SECONDS), [Client(loop, cost, floods=True) for _ in range(20)]
    waits = []
    for _ in range(50):
        loop.run(0.1)
        waits.append(ann.wait_for_a_move())
    assert median(waits) <= SLICE_SECONDS + cost + MOVE_SECONDS
    assert min(hog.served for hog in hogs) > 0.9 * loop.now / cost / 20 - 1


@pytest.mark.parametrize("players", [1, 2, 50, 400])
def test_players_at_full_speed_get_the_whole_server(players):
    loop = Loop()
    everyone = [Client(loop, MOVE_SECONDS, floods=True) for _ in range(players)]
    loop.run(1)
    assert sum(each.served for each in everyone) == pytest.approx(loop.now / MOVE_SECONDS)


def test_a_debtor_is_served_even_when_the_others_fill_the_server():
    loop = Loop()
    for _ in range(400):
        Client(loop, MOVE_SECONDS, floods=True)
    debtor = Client(loop, 0.05)
    assert max(debtor.wait_for_a_move() for _ in range(5)) < 0.3


def test_whoever_has_paid_off_a_debt_in_line_is_read_at_once():
    loop = Loop()
    crowd = [Client(loop, MOVE_SECONDS) for _ in range(200)]
    for each in crowd:
        each.budget.even_at = 1
        loop.order.ask(each)
    loop.turn()
    assert len(loop.order.debtors) > 150
    loop.now = 1
    loop.turn()
    assert [each.served for each in crowd] == [1] * 200


def test_while_the_disk_is_busy_a_flood_waits_and_a_move_is_read():
    loop = Loop()
    ann, hog = Client(loop, MOVE_SECONDS), Client(loop, 0.01, floods=True)
    for _ in range(100):
        loop.order.read(loop.now, disk="syncing")
    loop.order.ask(ann)
    loop.order.read(loop.now, disk="syncing")
    assert (ann.served, hog.served) == (1, 1)


def test_a_command_pays_for_its_answers_though_they_leave_after_others_are_read():
    def deliver():
        loop.now += 0.02

    loop = Loop()
    ann, hog = Client(loop, MOVE_SECONDS), Client(loop, MOVE_SECONDS)
    loop.order.ask(hog)
    loop.order.read(loop.now)
    loop.order.commit(lambda: None)
    loop.order.ask(ann)
    loop.order.read(loop.now, disk="syncing")
    loop.order.answer(deliver, loop.now)
    assert [round(each.budget.even_at) for each in (ann, hog)] == [0, 2]


def test_a_debt_outlasts_its_connection_and_is_paid_off_in_time():
    kept = Budgets()
    budgets.spend([(kept.of(7, now=0), 60)], scale=1, now=0)
    assert kept.of(7, now=1).even_at == budgets.MAX_DEBT_SECONDS
    assert kept.of(8, now=1).even_at == 1
