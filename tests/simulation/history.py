"""One match as the simulation knows it: replayed apart from the server, through honest rules."""

from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol.codec import as_sent
from gamenight_protocol.fairness import Seed
from gamenight_protocol.records import MatchRecord
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.world.game import Game
from gamenight_server.games import steps
from gamenight_server.packs import with_standard_pack
from tests.support.offline_server import Disk
from tests.support.rules import example

HERD = with_standard_pack(Game(example("herd")))
"""The example has typed moves, deadlines, private turns and a pack."""
HONEST_RULES = {game.name: game.rules for game in (*BUILT_IN, HERD)}


class History:
    def __init__(self, room):
        self.match = room.rounds.latest.match
        self.setup = setup = self.match.setup
        self.code, self.practice = room.code, room.settings.practice
        self.tournament = room.settings.tournament
        self.players = {member.seat: member.player for member in room.seating.clients.values()}
        self.moves = []
        self.committed = 0
        """How many of the moves came before the latest commit."""
        self._rules = rules = HONEST_RULES[setup.game]
        seed = Seed.of_match(setup.secret, setup.entropies)
        options = rules.spec.read_options(setup.options)
        self._states = [
            steps.deal(rules, options, len(setup.players), seed, setup.round, setup.items)
        ]

    def catch_up(self):
        """Replay the server's new moves, and yield each with its seat's count of turns."""
        rules = self._rules
        for made in self.match.moves[len(self.moves) :]:
            move, state = replace(made, action=as_sent(made.action)), self._states[-1]
            action = rules.spec.read_action(move.action) if move.is_action else None
            if move.is_action:
                view, on_turn = rules.view(state, move.seat), move.seat in rules.to_act(state)
                listed = on_turn and action in rules.legal_actions(view)
                assert listed or rules.open_move(view, action) == action, f"{move} is illegal"
            self._states.append(steps.advance(rules, state, replace(move, action=action)))
            yield move, len(self.actions_of(move.seat))
            self.moves.append(move)

    def is_made_by_the_house(self, move):
        """Whether the move that `catch_up` has come to is a stand-in's, or a time-out's."""
        if any(each.withdrew and each.seat == move.seat for each in self.moves):
            return True
        view = self._rules.view(self._states[-2], move.seat)
        return move.action == as_sent(self._rules.move_on_timeout(view))

    def go_back_to_the_commit(self):
        del self.moves[self.committed :], self._states[self.committed + 1 :]

    def actions_of(self, seat, after=None):
        """One for each of the seat's turns. A deadline takes a turn too, with None."""
        moves = self.moves[:after] if seat is not None else ()
        return [
            m.action for m in moves if m.event == "deadline" or (m.seat == seat and m.is_action)
        ]

    def seat_of(self, player_id):
        return next((seat for seat, player in self.players.items() if player.id == player_id), None)

    def place_of(self, message, earliest):
        """After how many moves, `earliest` or more, the honest rules would send this state."""
        for count in range(earliest, len(self._states)):
            if self._would_send(message, count):
                return count
        raise AssertionError(f"this is not what the viewer may see: {message}")

    def stored_moves(self, database):
        """From the record, or else from the moves of running matches."""
        disk = Disk(database)
        if record := disk.records.get(self.setup.match):
            return list(decode(record, type=MatchRecord).moves)
        return disk.moves.get(self.setup.match, [])

    def _would_send(self, message, count):
        rules, state, seat = self._rules, self._states[count], message.seat
        withdrawals = [(move.seat, move.withdrew) for move in self.moves[:count] if move.withdrew]
        if message.turn != len(self.actions_of(seat, count)):
            return False
        if [(each.seat, each.reason) for each in message.withdrawn] != withdrawals:
            return False
        aborted = bool(message.result and message.result.aborted)
        to_act = () if aborted else rules.to_act(state)
        if rules.spec.private_turns:
            to_act = tuple(each for each in to_act if each == seat)
        if seat in dict(withdrawals):  # A house bot may be standing in.
            to_act = tuple(each for each in to_act if each != seat)
        is_over = aborted or steps.is_over(rules, state)
        if tuple(message.to_act) != to_act or bool(message.result) != is_over:
            return False
        view = rules.view(state, seat)
        legal = as_sent(rules.legal_actions(view)) if seat in to_act else []
        return (message.view, list(message.legal)) == (as_sent(view), legal)
