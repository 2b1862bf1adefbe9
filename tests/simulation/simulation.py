"""One seed's evening: random commands and mishaps, and then everyone goes home."""

import logging
import sqlite3
from itertools import count
from random import Random
from unittest.mock import patch

from gamenight_client.session.screens import offers_in
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
from gamenight_server.core.evening import scoreboard
from gamenight_server.core.world import limits
from gamenight_server.core.world.namesakes import with_number
from gamenight_server.storage.errors import JournalError
from tests.simulation import bad_disk
from tests.simulation.actors import Actor
from tests.simulation.entrants import Entrant
from tests.simulation.hogs import Hogs
from tests.simulation.regulars import Regular
from tests.simulation.slow_disk import SlowDisk
from tests.simulation.watched_peer import WatchedPeer, watch_outbox
from tests.simulation.witness import BotFault, Witness
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer, OfflineServer

STEPS = 250
MOST_ROUNDS_TO_FINISH = 500
PAUSES_SECONDS = (0.05, 0.5, 1, 1, 1, 2, 10, 30, 61, 301)


class Simulation:
    def __init__(self, seed, folder=None, **settings):
        self.luck = luck = Random(seed)
        small = {"max_rooms": luck.choice([2, 9]), "max_spectators": luck.choice([1, 9])}
        self.disk = SlowDisk(folder)
        self.server = OfflineServer(seed, folder, disk=self.disk, **small | settings)
        self.witness = Witness(self.server)
        watch_outbox(self.server.hub.world.outbox)
        self.actors = []
        competitive = luck.random() < 0.5
        self.actors += [Actor(luck, self.actors, competitive) for _ in range(luck.randint(2, 5))]
        names = luck.sample(["Rex", "Rhea"], luck.randint(0, 2))
        self.actors += [Regular(luck, self.actors, competitive, name) for name in names]
        self.lines, self._hung_up = [], []
        self._disk_luck = Random(f"disk {seed}") if folder else None
        self._hogs = Hogs(self.server, self.lines, self._send, self._flush)
        self._ids = count()
        self._flush_chance = luck.choice([0.3, 0.7, 1])
        self._slow_sync_chance = luck.choice([0, 0.2, 0.6])
        self._steps_per_spell = luck.choice([1, 3, 200])
        """With few, a crash often comes in the middle of a recount."""
        mishaps = luck.choice([0.3, 1, 2])
        self._weights = {
            self._command: 100,
            self._take_an_offer: 15,
            self._let_a_bot_answer: 15,
            self._wait: 6,
            self._tidy_the_members: 2,
            self._call_a_break: 0.3,
            self._drop: 3 * mishaps,
            self._drop_everyone: 0.3 * mishaps,
            self._walk_out: 2 * mishaps,
            self._put_a_phone_down: 2 * mishaps,
            self._connect_again: mishaps,
            self._stop_hearing: mishaps,
            self._sleep: mishaps,
            self._flood: mishaps,
            self._crash: 0.5 * mishaps,
            self._cut_the_power: 0.7 * mishaps,
            self._fail_the_disk: 0.5 * mishaps,
        }

    def run(self, steps=STEPS):
        """Raises `AssertionError` at the first fault. Returns a count of what happened."""
        log = logging.getLogger("gamenight")
        before = log.level, log.propagate, log.handlers
        log.setLevel(logging.INFO)
        log.propagate, log.handlers = False, [self.witness]
        spell = patch.object(scoreboard, "MAX_STEPS_PER_SPELL", self._steps_per_spell)
        spell.start()
        try:
            self._flush()
            for step in self.luck.choices(*zip(*self._weights.items(), strict=True), k=steps):
                step()
                if self.luck.random() < self._flush_chance:
                    self._flush(sync=self.luck.random() >= self._slow_sync_chance)
            self._mend_the_disk()
            self._flush()
            self._order("resume")
            if self.luck.random() < 0.6:
                self._finish_every_match()
            if self.luck.random() < 0.6:
                self._come_back_to_the_tournaments()
            self._go_home()
        finally:
            spell.stop()
            log.setLevel(before[0])
            log.propagate, log.handlers = before[1:]
            self.server.database.close()
        return self.witness.tally

    def _command(self):
        eager = [actor for actor in self.actors if actor.on_turn]
        actor = self.luck.choice(eager if eager and self.luck.random() < 0.5 else self.actors)
        if actor.line is None:
            self._connect(actor)
            return
        command = actor.next_command()
        for _ in range(2 if self.luck.random() < 0.08 else 1):
            self._send(actor.line, command)

    def _take_an_offer(self):
        """A guest gets their screens afresh, and at once sends one of the offers on them."""
        guests = [line for line in self.lines if line.session.player and line.session.viewing]
        if not guests:
            return
        line = self.luck.choice(guests)
        self._send(line, {"type": "ping"})
        self._flush()
        if line not in self.lines or not line.session.player:
            return
        screens, errors = line.seen.screens, self.server.hub.world.counters.errors
        offers = [each for each in offers_in([screens.main, screens.sheet]) if not each.field]
        if offers:
            name = self.luck.choice(sorted({offer.name for offer in offers}))
            offer = self.luck.choice([offer for offer in offers if offer.name == name])
            before = errors.copy()
            self._send(line, offer.command)
            assert (errors - before).keys() <= {"rate_limited"}, f"an offer was refused: {offer}"
            self.witness.tally[f"offer {name}"] += 1

    def _send(self, line, command):
        if self.luck.random() < 0.9:
            command = command | {"id": next(self._ids)}
        errors = self.server.hub.world.counters.errors
        errors_before = errors.total()
        self.witness.note_command(line, command)
        self.witness.referee.note_command(command)
        self.witness.doorkeeper.note_command(command)
        line.say(**command)
        if command["type"] in ("hello", "ping") and line.session.player:
            self.witness.attendance.note_return(line.session.player)
        if not line.greeted_as and (player := line.session.player):
            line.greeted_as, line.greeted_with = player, player.token_hash
            self.witness.doorkeeper.note_greeting(command, player)
            self.witness.attendance.note_arrival(player)
        self.witness.after_step(refused=errors.total() > errors_before)

    def _connect(self, actor):
        """As a real client does: say hello, and send again what may not have arrived."""
        actor.line = WatchedPeer(self.server, actor)
        self.lines.append(actor.line)
        self._send(actor.line, actor.hello())
        if actor.sent[-1]["type"] in ("act", "ready", "resign"):
            self._send(actor.line, actor.sent[-1])

    def _connect_again(self):
        """While the old connection is half open, and now and then from another device."""
        actor = self.luck.choice(self.actors)
        if actor.keeps_name:
            actor.change_device()
        elif self.luck.random() < 0.2:
            actor.token = None
        self._connect(actor)

    def _tidy_the_members(self):
        """The host merges, forgets or renames someone who has played, but never a regular."""
        played = [id for (id,) in self.server.database.execute("SELECT player FROM seats")]
        names = self.server.hub.world.journal.members.names(played)
        regulars = {actor.name for actor in self.actors if actor.keeps_name}
        if len(ids := [id for id in sorted(names) if names[id] not in regulars]) < 2:
            return
        player, other = self.luck.sample(ids, 2)
        order, second = self.luck.choice(
            [("merge", with_number(other, names[other]))] * 4
            + [("forget", ""), ("rename", f"Member {self.luck.randrange(100)}")]
        )
        host, errors = OfflinePeer(self.server.hub), self.server.hub.world.counters.errors
        subject, before = f"{with_number(player, names[player])} {second}".strip(), errors.total()
        host.say("admin", key=ADMIN_KEY, order=order, subject=subject)
        host.hang_up()
        if order == "merge" and errors.total() == before:
            self.witness.referee.merges[player] = other
            self.witness.doorkeeper.heirs.add(other)
        self.witness.after_step()

    def _call_a_break(self):
        """The host pauses the evening, and may restart the server meanwhile."""
        self._order("pause")
        self._play_a_little()
        if self.luck.random() < 0.5:
            self._crash()
        self._order("resume")

    def _flood(self):
        if (went_ahead := self._hogs.flood(self.luck)) is not None:
            self.witness.tally.update({"floods": 1, "went ahead of a flood": went_ahead})

    def _stop_hearing(self):
        if self.lines:
            self.luck.choice(self.lines).deaf = True

    def _drop(self):
        if self.lines:
            self._hang_up(
                self.luck.choice([line for line in self.lines if line.deaf] or self.lines)
            )

    def _drop_everyone(self):
        for line in list(self.lines):
            self._hang_up(line)
        self._flush()
        self._wait(self.luck.choice([75, 150, 400]))

    def _walk_out(self):
        """Everyone at a table goes, with a clock running, for longer than anyone is waited for."""
        if timed := [room for room in self._running() if room.rounds.running.turn_seconds]:
            clients = self.luck.choice(timed).seating.clients
            for line in [line for line in self.lines if line.session.player in clients]:
                self._hang_up(line)
            for seconds in (limits.ALLOWANCE_SECONDS, 2 * DEFAULT_TURN_SECONDS):
                self._flush()
                self._wait(seconds)

    def _put_a_phone_down(self):
        """Or pick it up again."""
        if self.lines:
            line = self.luck.choice(self.lines)
            self._send(line, {"type": "ping", "hidden": not line.session.hidden})

    def _pick_every_phone_up(self):
        for line in [line for line in self.lines if line.session.hidden]:
            self._send(line, {"type": "ping"})

    def _hang_up(self, line):
        self.lines.remove(line)
        self._hung_up.append(line)
        line.deaf = True
        if line.actor.line is line:
            line.actor.line = None
        line.hang_up()
        self.witness.after_step()

    def _let_a_bot_answer(self):
        if thoughts := self.server.thoughts:
            situation, answer = thoughts.pop(self.luck.randrange(len(thoughts)))
            answer(BotFault() if self.luck.random() < 0.02 else self.luck.choice(situation.legal))
            self.witness.after_step()

    def _wait(self, seconds=None):
        seconds = seconds or self.luck.choice(PAUSES_SECONDS)
        self.witness.attendance.before_waiting(seconds)
        self.server.advance(seconds)
        self.witness.attendance.after_waiting()
        self.witness.after_step()

    def _sleep(self):
        timeouts = self.witness.tally["timeout"]
        self.server.now += 600
        self.server.hub.restart_clocks()
        self.witness.after_sleep()
        self._wait(0.1)
        assert self.witness.tally["timeout"] == timeouts, "the host's sleep timed somebody out"

    def _crash(self):
        """The system still writes out a commit that it had been handed, but nobody hears of it."""
        self.witness.tally["crashes"] += 1
        self._mend_the_disk()
        if self._disk_luck:
            tally = self.witness.tally
            tally[bad_disk.damage_a_copy(self.server.database, self._disk_luck)] += 1
            if self._disk_luck.random() < 0.3:
                bad_disk.fail_a_sync(self.server.database)
                tally["failed syncs"] += 1
        self._restart(self.disk.confirm)

    def _cut_the_power(self):
        """It goes during a sync, while play goes on. The witness knows the commit before that."""
        self._mend_the_disk()
        self._flush()
        hub, database = self.server.hub, self.server.database
        synced = self.disk.image(database)
        self._play_a_little()
        hub.flush()
        self.witness.after_step()
        written = self.disk.image(database)
        self.witness.tally.update({"power cuts": 1, "commits lost": not self.disk.confirmed})
        if self.disk.confirmed:
            self._tell_the_witness()
        else:
            self._play_a_little()
            hub.flush()
        self._restart(lambda: self.disk.lose_power(database, synced, written, self.luck))

    def _play_a_little(self):
        steps = self._command, self._let_a_bot_answer, self._wait, self._drop
        for step in self.luck.choices(steps, (12, 2, 1, 1), k=self.luck.randint(1, 4)):
            step()

    def _restart(self, meanwhile):
        self.lines.clear()
        self._hung_up.clear()
        for actor in self.actors:
            actor.line = None
        self.server.crash(meanwhile)
        watch_outbox(self.server.hub.world.outbox)
        self.witness.after_crash()
        self._flush()

    def _fail_the_disk(self):
        """From the next write on, or only at the commit."""
        if self.luck.random() < 0.5:
            self.server.database.execute("PRAGMA query_only = ON")
        else:
            self.server.database.set_authorizer(_refuse_commits)

    def _mend_the_disk(self):
        self.server.database.set_authorizer(None)
        self.server.database.execute("PRAGMA query_only = OFF")

    def _flush(self, *, sync=True):
        """Without `sync`, the disk stays busy with this commit, or with the one before."""
        if sync:
            self._sync()
        disk_was_free = self.disk.confirmed
        try:
            self.server.hub.flush()
        except JournalError:
            self.witness.tally["failed commits"] += 1
            self._crash()
            return
        if disk_was_free:
            self._tell_the_witness()
        else:
            self.witness.tally["flushes during a sync"] += 1
        if sync or self.disk.confirmed:
            self._sync()

    def _tell_the_witness(self):
        while self._hung_up:  # an order stands even if its answer reaches nobody
            for _, message in self._hung_up.pop().take_payloads():
                self.witness.referee.note_report(message)
        self.witness.after_flush(self.lines)

    def _sync(self):
        self.disk.confirm()
        self.server.hub.deliver()
        for line in list(self.lines):
            line.let_the_actor_hear()
            if line.close_code:
                self._hang_up(line)

    def _order(self, order):
        host = OfflinePeer(self.server.hub)
        host.say("admin", key=ADMIN_KEY, order=order)
        host.hang_up()
        self.witness.after_step()
        self._flush()

    def _running(self):
        return [room for room in self.server.hub.lobby.rooms.values() if room.rounds.running]

    def _finish_every_match(self):
        """Those who are here play on. A match may be held up only where nobody is kept waiting."""
        for line in [line for line in self.lines if line.deaf or line.actor.line is not line]:
            self._hang_up(line)
        self._pick_every_phone_up()
        for _ in range(MOST_ROUNDS_TO_FINISH):
            while self.server.thoughts:
                self._let_a_bot_answer()
            self._flush()
            if not [room for room in self._running() if not _may_stand_still(room)]:
                return
            movers = [actor for actor in self.actors if actor.line and actor.line.welcomed]
            movers = [actor for actor in movers if actor.on_turn]
            for actor in movers:
                self._send(actor.line, actor.legal_move())
            if not movers:
                self._wait(DEFAULT_TURN_SECONDS / 10)
        raise AssertionError(f"a match cannot end, in {[room.code for room in self._running()]}")

    def _come_back_to_the_tournaments(self):
        """After an outage the entrants are all back, and play on until there is a final table."""
        tournaments = self.server.hub.evening.tournaments
        if not any(each.stored.phase == "playing" for each in tournaments.open.values()):
            return
        self._drop_everyone()
        self._flush()
        playing = [each for each in tournaments.open.values() if each.stored.phase == "playing"]
        people = {player: None for each in playing for player in each.players.values()}
        entrants = [Entrant(self.luck, each, self.witness.token_of(each)) for each in people]
        for entrant in entrants:
            if entrant.token:
                self._connect(entrant)
        self._flush()
        playing = [each for each in playing if all(p.present for p in each.players.values())]
        for _ in range(20 * MOST_ROUNDS_TO_FINISH):
            if all(each.stored.phase == "finished" for each in playing):
                cancelled = any(each.stored.cancelled for each in playing)
                assert not cancelled, "a tournament was cancelled, though its people are back"
                self.witness.tally["tournaments played out"] += len(playing)
                return
            self._release_every_round()
            self._play_on(entrants)
        raise AssertionError("a tournament cannot end, though its people are back")

    def _play_on(self, entrants):
        commands = [(each.line, each.next_command()) for each in entrants if each.line]
        commands = [(line, command) for line, command in commands if command]
        for line, command in commands:
            self._send(line, command)
        if not (commands or self.server.thoughts):
            self._wait(75)
            self._pick_every_phone_up()
        while self.server.thoughts:
            self._let_a_bot_answer()
        self._wait(0.2)
        self._flush()

    def _release_every_round(self):
        """As the host would, or a held tournament waits for ever."""
        for director in self.server.hub.evening.tournaments.open.values():
            if director.stored.held:
                director.set_held(False)

    def _finish_every_tournament(self):
        """With nobody left but house bots, who may have a round robin to play, a move at a time."""
        for _ in range(20 * MOST_ROUNDS_TO_FINISH):
            if not self.server.hub.evening.tournaments.open:
                return
            self._release_every_round()
            while self.server.thoughts:
                self._let_a_bot_answer()
            self._wait(limits.BUSY_ENTRANT_SECONDS)
            self._flush()
        raise AssertionError("a tournament cannot end")

    def _go_home(self):
        for line in list(self.lines):
            self._hang_up(line)
        self._flush()
        self._wait(limits.ABANDONED_SECONDS + 1)
        self._flush()
        self._finish_every_tournament()
        while self.server.hub.evening.history.counting:
            self._flush()
        assert not self.witness.histories, "a match never ended"
        self.witness.referee.check_standings()
        assert not (left := self.server.leftovers()), f"left behind: {left}"


def _may_stand_still(room):
    """Somebody has paused alone, or is absent and has no timer, or nobody is there."""
    seating = room.seating
    if room.pause.by and len(seating.clients) + len(seating.queue) <= 1:
        return True
    timed = room.settings.tournament or (
        room.settings.turn_seconds and seating.clients_in_match > 1
    )
    timed = timed and room.time.ticking
    absent = {member.seat for member in seating.clients.values() if not member.present}
    return not timed and absent.issuperset(room.rounds.running.match.to_act)


def _refuse_commits(action, word, *_):
    commits = [(sqlite3.SQLITE_TRANSACTION, "COMMIT"), (sqlite3.SQLITE_INSERT, "backlog")]
    return sqlite3.SQLITE_DENY if (action, word) in commits else sqlite3.SQLITE_OK
