"""Asserts that only the right token or code lets someone in as a player, across crashes too."""

from collections import ChainMap

from gamenight_protocol import messages
from gamenight_protocol.recognition import hash_token
from gamenight_protocol.text import name_key
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS


class Doorkeeper:
    def __init__(self, server, tally):
        self._server, self._tally = server, tally
        self._token_hashes = ChainMap({}, {})
        """By player: since the last commit, and before it."""
        self._told = {}
        """When each code was told."""
        self._used = ChainMap({}, {})
        self.heirs = set()
        """Those into whom another was merged. They have both players' tokens."""
        self._tokens = set()
        self._secrets = {}
        """The hash of the token that each led to."""
        self._admitted = set()
        self._server_id = None

    def note_command(self, command):
        if command["type"] == "admin" and command["order"] == "admit":
            self._admitted.add(command["subject"].partition(" ")[0])

    def note_greeting(self, hello, player):
        before, secret = self._token_hashes.get(player.id), hello.get("secret")
        if secret and self._secrets.get(secret) == player.token_hash == before:
            self._tally["hellos said again"] += 1
        elif code := hello.get("code"):
            told_at = self._told[code]
            assert code not in self._used, "a code worked twice"
            assert self._server.now <= told_at + CODE_SECONDS + 1, "an old code worked"
            assert player.token_hash != before, "the old token stays"
            self._used[code] = player.id
            self._tally["reclaimed"] += 1
        elif player.id in self.heirs and hash_token(hello["token"] or "") == player.token_hash:
            self._tally["came back merged"] += 1
        elif before not in (None, player.token_hash):
            assert player.name in self._admitted, "somebody got in without the host's nod"
            self._tally["admitted"] += 1
        elif token := hello["token"]:
            assert hash_token(token) == before, "a revoked token worked"
        self._secrets[secret] = player.token_hash
        self._token_hashes[player.id] = player.token_hash

    def check_payload(self, message):
        match message:
            case messages.Welcome():
                self._tokens.add(message.token)
            case messages.ReclaimCode(code=code) | messages.Report(code=str(code)):
                self._told[code] = self._server.now
            case messages.Scoreboard(rows=rows) | messages.Report(players=[*rows]):
                _check_distinct([name_key(row.name) for row in rows])
            case messages.Standings():
                _check_distinct([(name_key(row.name), row.game) for row in message.standings])

    def after_flush(self):
        for facts in (self._token_hashes, self._used):
            facts.maps[1] |= facts.maps[0]
            facts.clear()
        self._server_id = self._server.hub.lobby.roster.server_id

    def after_crash(self):
        self._token_hashes.clear()
        self._used.clear()
        roster = self._server.hub.lobby.roster
        assert self._server_id in (None, roster.server_id), "the server has another id"
        assert not any(map(roster.codes.owner, self._used)), "a used code came back"
        for token in self._tokens:
            good = hash_token(token) in self._token_hashes.values()
            owner = roster.with_token(token)
            assert good or not owner or owner.id in self.heirs, "a revoked token came back"


def _check_distinct(rows):
    assert len(rows) == len(set(rows)), f"two rows look the same: {rows}"
