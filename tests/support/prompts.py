"""A player with no front end, whose answers are given beforehand."""


class Answers:
    def __init__(self, names=(), passwords=(), agrees=True):
        self.names, self.passwords, self.agrees = list(names), list(passwords), agrees
        self.heard = []
        """All that was asked and told, in order."""

    async def ask_name(self, player, usual, problem):
        self.heard.append(problem or f"name {player}")
        return self.names.pop(0) if self.names else ""

    async def ask_password(self, *, again):
        self.heard.append("password again" if again else "password")
        return self.passwords.pop(0) if self.passwords else None

    async def confirm(self, question):
        self.heard.append(question.title)
        return self.agrees

    def offer_rules(self, game):
        self.heard.append(f"rules of {game.name}")

    def tell(self, text):
        self.heard.append(text)
