"""Keeps its own account of the scoreboard and the tournaments, and holds the server to it."""

import re
from collections import Counter
from contextlib import suppress

from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Report, Tournament
from gamenight_protocol.records import MatchRecord
from gamenight_server.core.room.room import ROOM_CLOSED
from tests.simulation import recount
from tests.simulation.history import HONEST_RULES

WORTH = {"win": 2, "draw": 1, "loss": 0}


class Referee:
    def __init__(self, server, tally):
        self.voided = set()
        self.merges = {}
        """Those that the server has accepted since its last commit."""
        self._server = server
        self._tally = tally
        self._results = {}
        """By match id: its game, its usual seconds, and each person's finish if it counts."""
        self._heirs = {}
        """Whom each player was merged into, in order."""
        self._recounted_at = None
        self._played = {}
        """By match id, for those played to their end at a tournament's table: whose, and which."""
        self._winners = {}
        """For the same matches: the name of who won, or None."""
        self._set_aside = set()
        self._voids_seen = 0
        self._scoreboard = self._scoreboard_read_at = None
        self._committed = self._look()

    def note_command(self, command):
        """A replay may set aside what its pairing has played so far."""
        if command["type"] == "replay_pairing":
            id, name = command["tournament"], command["name"]
        elif command.get("order") == "replay":
            id, _, name = command["subject"].partition(" ")
        else:
            return
        if director := self._server.hub.evening.tournaments.open.get(int(id)):
            with suppress(Refused):
                _, pairing = director.tournament.pairing_of(name)
                self._set_aside.update(match for match, _ in pairing.matches)
                # One that ended after a walk-out was played there too, but never counted.
                table = int(id), pairing.room
                self._set_aside.update(m for m, at in self._played.items() if at == table)

    def note_report(self, message):
        if type(message) is Report and (void := re.match(r"Match (\d+),", message.done or "")):
            self.voided.add(int(void[1]))
            self._tally["voided"] += 1

    def after_flush(self, histories):
        for match, history in histories.items():
            if history.match.result and match not in self._results:
                self._note_result(history, history.moves, history.match.result)
        self._heirs |= self.merges
        self._tally["merged"] += len(self.merges)
        self.merges.clear()
        before, self._committed = self._committed, self._look()
        self._check_scoreboard()
        for id, tournament in self._committed["tournaments"].items():
            self._check_rounds(tournament, before["tournaments"].get(id))
            self._check_matches(id)
            self._check_totals(tournament)
        self._voids_seen = self._voids()

    def after_crash(self, unattended):
        """Those matches had nobody left but programs that watched, so a restart ends them."""
        self._scoreboard_read_at = self._recounted_at = None
        self.merges.clear()
        for history in unattended:
            results = self._server.hub.world.journal.results
            if encoded := results.encoded_record(history.setup.match):
                record = decode(encoded, type=MatchRecord)
                self._note_result(history, record.moves, record.result)
                self._committed["scoreboard"] = self._look()["scoreboard"]
                self._check_scoreboard()
        assert self._look() == self._committed, "a tournament or the scoreboard came back changed"
        self._tally["tournaments recovered"] += any(
            each.phase == "playing" for each in self._committed["tournaments"].values()
        )

    def check_standings(self):
        """Recount all evenings' wins, draws and losses from the matches that stand."""
        events = (self._event(match, 0) for match in self._standing(self._results))
        members = self._server.hub.world.journal.members
        counted = Counter(
            (each.player, each.outcome)
            for event in events
            for each in event.finishes
            if members.names([each.player])
        )
        shown = Counter()
        for row in self._server.hub.world.journal.results.standings(1000, page=1):
            counts = {"win": row.wins, "draw": row.draws, "loss": row.losses}
            shown.update({(row.player, outcome): count for outcome, count in counts.items()})
        assert shown == counted, "the standings do not add up"

    def _look(self):
        evening = self._server.hub.evening
        tournaments = {
            id: decode(encode(director.describe()), type=Tournament)
            for id, director in evening.tournaments.open.items()
        }
        # It is read from the tables, so it is the same until something is written.
        now = evening.scoreboard.evening, self._server.database.total_changes
        if now != self._scoreboard_read_at:
            self._scoreboard, self._scoreboard_read_at = evening.scoreboard.describe(), now
        return {"tournaments": tournaments, "scoreboard": self._scoreboard}

    def _note_result(self, history, moves, result):
        match = history.setup.match
        people = {seat: player for seat, player in history.players.items() if not player.bot}
        withdrawn = {(move.seat in people, move.withdrew) for move in moves}
        removed = {move.seat for move in moves if move.withdrew == "removed"} & people.keys()
        ids = {seat: player.id for seat, player in people.items() if seat not in removed}
        spoiled = history.practice or result.aborted or (True, "closed") in withdrawn
        spoiled = spoiled or len(ids) < (3 if removed else 2)
        spec = HONEST_RULES[history.setup.game].spec
        seconds = 60 * spec.minutes
        for option, usual in spec.usual_options.items():
            seconds *= min(1, (history.setup.options[option] or usual) / usual)
        finishes = [] if spoiled else recount.finishes_in(spec, result, ids, moves)
        self._results[match] = spec.name, max(10, round(seconds)), finishes
        cut_short = {why for _, why in withdrawn} & {"left", "removed", "closed"}
        if history.tournament and not (cut_short or result.aborted == ROOM_CLOSED):
            self._played[match] = history.tournament, history.setup.room
            worth = [WORTH[outcome] for outcome in result.outcomes]
            for move in moves:
                if move.withdrew == "resigned":
                    worth[move.seat] = -1
                    break
            best = history.setup.players[worth.index(max(worth))]
            self._winners[match] = best if worth[0] != worth[1] else None

    def _voids(self):
        """Counted on the disk, since the report of one may come later or be lost."""
        results = self._server.hub.world.journal.results
        return sum(results.summary(match).voided for match in self._played)

    def _event(self, match, evening):
        return recount.Event(evening, *self._results[match]).after(self._heirs)

    def _events(self):
        """The journal gives their order, their evenings and tournaments' places, and no more."""
        query = "SELECT id, evening, placings FROM contests ORDER BY position"
        rows = self._server.database.execute(query).fetchall()
        counting = {id for id in self._standing(self._results) if self._event(id, 0).finishes}
        assert {id for id, *_ in rows if id > 0} == counting, "the scoreboard does not add up"
        return [
            self._event(id, evening)
            if id > 0
            else recount.Event(
                evening, None, 0, [recount.Finish(p, (n,), None) for p, n, *_ in decode(placings)]
            )
            for id, evening, placings in rows
        ]

    def _standing(self, matches):
        return [match for match in matches if match not in self.voided]

    def _check_scoreboard(self):
        """Once the server has done counting, every evening, season and rating must add up."""
        database, evening = self._server.database, self._server.hub.evening
        history, tonight = evening.history, evening.scoreboard.evening
        shown = self._committed["scoreboard"]
        state = len(self._results), len(self.voided), len(self._heirs), tonight, shown
        if history.counting or state == self._recounted_at:
            return
        self._recounted_at, events = state, self._events()
        points, in_seasons = recount.points(events), Counter()
        stored = database.execute("SELECT evening, player, points FROM scoreboards")
        assert Counter({(e, p): n for e, p, n in stored}) == points, "an evening does not add up"
        for (number, player), earned in points.items():
            in_seasons[history.evening(number).season, player] += earned
        stored = database.execute("SELECT season, player, points FROM season_totals")
        assert Counter({(s, p): n for s, p, n in stored}) == in_seasons, "a season does not add up"
        tonights = sorted((n for (e, _), n in points.items() if e == tonight and n), reverse=True)
        assert [row.points for row in shown.rows if row.points] == tonights, "it does not add up"
        self._tally["scoreboard rows"] += len(shown.rows)
        for (game, player), rating in recount.ratings(events).items():
            _, latest = (history.rating_over_time(player, game) or [(0, 0)])[-1]
            assert abs(latest - rating) < 0.501, "a rating does not add up"

    def _check_rounds(self, tournament, before):
        pairs = [[list(each.players) for each in round] for round in tournament.rounds]
        earlier = (
            [[list(each.players) for each in round] for round in before.rounds] if before else []
        )
        if pairs[: len(earlier)] != earlier and self._voids() > self._voids_seen:
            earlier.pop()
            self._tally["rounds taken back"] += 1
        assert pairs[: len(earlier)] == earlier, "a round was paired anew"
        assert len(pairs) <= tournament.planned_rounds, "a round too many was paired"
        for round in pairs:
            names = [name for pair in round for name in pair]
            assert len(names) == len(set(names)), "somebody was paired twice in a round"
        for round in tournament.rounds[:-1]:
            assert all(each.decided for each in round), "a round began before the last had ended"
        rooms = self._server.hub.lobby.rooms.values()
        tables = {room.code for room in rooms if room.settings.tournament == tournament.tournament}
        paired = {each.room for round in tournament.rounds[-1:] for each in round}
        assert tables <= paired, "a table has no pairing"
        if tournament.phase == "finished" and not tournament.cancelled:
            self._tally[f"{tournament.format} finished"] += 1

    def _check_matches(self, id):
        rounds = self._server.hub.evening.tournaments.open[id].tournament.rounds
        counted = [match for round in rounds for each in round for match, _ in each.matches]
        # A ruling replaces a forfeit, but a match that ended after the walk-out stays uncounted.
        pairings = (each for round in rounds for each in round)
        given_up = {each.room for each in pairings if each.forfeited or each.walked_out}
        played = [
            match
            for match, (tournament, room) in self._played.items()
            if tournament == id
            and (match in counted or not (room in given_up or match in self._set_aside))
        ]
        assert sorted(self._standing(counted)) == sorted(self._standing(played)), (
            "a tournament's result was lost or doubled"
        )
        self._tally["tournament matches"] += len(counted)

    def _check_totals(self, shown):
        """Recount from the matches that stand. Only forfeits and rulings are taken as stored."""
        tournament = self._server.hub.evening.tournaments.open[shown.tournament].tournament
        names, points = [each.name for each in tournament.entrants], Counter()
        for pairing in (each for round in tournament.rounds for each in round if each.decided):
            players = [names[seed] for seed in pairing.seeds]
            standing = self._standing(match for match, _ in pairing.matches)
            wins = Counter(self._winners[match] for match in standing)
            if len(players) < 2 and shown.format != "swiss":
                continue
            if pairing.forfeited or len(players) < 2:
                best = [names[seed] for seed in pairing.seeds if seed not in pairing.forfeited]
            elif pairing.ruled:
                best = players if pairing.winner is None else [names[pairing.winner]]
            else:
                most = max(wins[name] for name in players)
                best = [name for name in players if standing and wins[name] == most]
            if shown.format == "knockout" and len(best) == 2:
                best = [names[min(pairing.seeds)]]
            points.update(dict.fromkeys(best, WORTH["win" if len(best) == 1 else "draw"]))
        totals = Counter({row.name: row.points for row in shown.standings})
        assert totals == points, "a tournament's totals do not add up"
