"""Guests who are one person all evening, though they lose their storage and change devices."""

import re

from gamenight_protocol import messages
from tests.simulation.actors import Actor
from tests.support.hosting import ADMIN_KEY


class Regular(Actor):
    def __init__(self, luck, company, competitive, name):
        super().__init__(luck, company, competitive)
        self.name, self.bot, self.is_guest, self.keeps_name = name, False, True, True
        self.player_id = self.claim_number = None
        self._secret = luck.randbytes(16).hex()
        self._spare_token = None

    def change_device(self):
        """The other one may be new, or may have a token that has since been replaced."""
        self.token, self._spare_token = self.luck.choice([None, self._spare_token]), self.token
        self._secret = self.luck.randbytes(16).hex()

    def hear(self, message):
        match message:
            case messages.Welcome():
                assert message.name == self.name, "a person lost their name"
                assert self.player_id in (None, self.line.player_id), "a person has two rows"
                self.player_id, self.code, self.claim_number = self.line.player_id, None, None
                self._secret = self.luck.randbytes(16).hex()
            case messages.Error(code="is_that_you" | "moved"):
                found = re.search(r"number is (\d+)", message.message)
                self.claim_number = found and found[1]
            case messages.Error(code="name_taken" | "bad_name"):
                raise AssertionError(f"a person was refused their name: {message}")
        super().hear(message)

    def next_command(self):
        if not self.line.welcomed and self.claim_number:
            order, subject = self.luck.choice(
                [("admit", f"{self.name} {self.claim_number}"), ("reclaim", self.name)]
            )
            self.claim_number = None
            return {"type": "admin", "key": ADMIN_KEY, "order": order, "subject": subject}
        return super().next_command()

    def _fields(self, kind):
        if kind != "hello":
            return super()._fields(kind)
        proof = {"code": self.code} if self.code else {"token": self.token}
        return {"name": self.name, "secret": self._secret, "screens": {"receipts": True}} | proof
