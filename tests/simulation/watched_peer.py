"""A connection whose messages the witness reads when sealed, and its actor when they arrive."""

from collections import deque

from gamenight_protocol.codec import decode_message
from tests.simulation.usher import Seen
from tests.support.offline_server import OfflinePeer


class WatchedPeer(OfflinePeer):
    def __init__(self, server, actor):
        super().__init__(server.hub)
        self.actor = actor
        self.welcomed = self.deaf = False
        self.unanswered, self.places = {}, {}
        self.name = self.player_id = self.greeted_as = self.room = self.state = None
        self.greeted_with = None
        self.seen = Seen()
        self._disk = server.disk
        self._for_the_witness, self._sealed, self._arrived = [], deque(), []

    def note_sealed(self, payloads):
        assert not self.hub.world.journal.has_changes, "something was told before it was committed"
        read = [(payload, decode_message(payload)) for payload in map(bytes, payloads)]
        self._for_the_witness += read
        self._sealed += read

    def take_payloads(self):
        payloads, self._for_the_witness = self._for_the_witness, []
        return payloads

    def send(self, payloads):
        assert self._disk.confirmed, "something was told that a power cut could still undo"
        for payload in payloads:
            sealed, message = self._sealed.popleft()
            assert payload == sealed, "payloads came out of order"
            if self.close_code is None:
                self._arrived.append(message)

    def close(self, code, reason):
        assert not self._sealed, "the close overtook a payload"
        super().close(code, reason)

    def let_the_actor_hear(self):
        assert not self._sealed, "a payload was kept back after its commit was confirmed"
        if self._arrived and self.actor.line is self and not self.deaf:
            self.welcomed = self.name is not None
            for message in self._arrived:
                self.actor.hear(message)
        self._arrived.clear()


def watch_outbox(outbox):
    def seal_and_show(seal=outbox.seal):
        seal()
        for session, payloads in outbox.sealed.queues.items():
            if type(session.peer) is WatchedPeer:
                session.peer.note_sealed(payloads)

    outbox.seal = seal_and_show
