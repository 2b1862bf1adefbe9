"""A player's tokens, by the server that issued them."""

import secrets
from collections.abc import Sequence

from gamenight_protocol.recognition import MAX_HINTS


def new_secret() -> str:
    """Make the `secret` of a `hello`, which stands in for a token until there is one."""
    return secrets.token_hex(20)


class Keyring:
    """Tokens are filed by the server's id. Under None is one whose server's id is not known."""

    def __init__(self, name: str, token: str | None = None, server_id: str | None = None) -> None:
        self.name = name
        """What to be called on the server last asked about."""
        self._tokens = {server_id: [token]} if token else {}
        self._visited: set[str | None] = set()
        self._replaceable: dict[str | None, str] = {}

    def tokens_for(self, server_id: str | None) -> Sequence[str]:
        """The likeliest first. Any server may prove that it issued the one under None."""
        tokens = [*self._tokens.get(None, ()), *self._tokens.get(server_id, ())]
        return list(dict.fromkeys(tokens))[:MAX_HINTS]

    def keep(self, server_id: str | None, token: str) -> None:
        """Earlier tokens stay too, for whoever failed to prove them may have been an impostor."""
        if server_id is None:
            self._tokens[None] = [token]
            return
        if self._tokens.get(None) == [token]:
            del self._tokens[None]
        earlier = self._tokens.get(server_id, [])
        if server_id in self._visited and token not in earlier:
            # Or an impostor could crowd them out, by hanging up and issuing one after another.
            earlier = [each for each in earlier if each != self._replaceable.get(server_id)]
            self._replaceable[server_id] = token
        self._visited.add(server_id)
        self._tokens[server_id] = list(dict.fromkeys([token, *earlier]))[:MAX_HINTS]

    def become(self, server_id: str, name: str) -> None:
        """A code has made this the keyring of another player."""
        self.name = name
