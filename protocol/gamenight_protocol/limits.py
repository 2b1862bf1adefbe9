"""The constants that both ends of a connection must agree on."""

from typing import Final

SUBPROTOCOL: Final = "gamenight.v1"
JSON_SUBPROTOCOL: Final = "gamenight.v1.json"
PROTOCOL_HEADER: Final = "Gamenight-Protocol"  # in refused handshakes: the versions spoken
REHEARSAL_QUERY: Final = "rehearsal"  # in a WebSocket's URL: to play apart from the club
REHEARSAL_HEADER: Final = "Gamenight-Rehearsal"  # in the answer, if that is granted
REHEARSAL_KEY: Final = "rehearsal"  # for the host's orders there, unless there is a password
REVISION: Final = 4
DEFAULT_PORT: Final = 2121
SERVICE_TYPE: Final = "_gamenight._tcp.local."  # as announced by multicast DNS

MAX_COMMAND_BYTES: Final = 16 * 1024
MAX_NESTING_LEVELS: Final = 64
MAX_NAME_CHARACTERS: Final = 24
MAX_CHAT_CHARACTERS: Final = 500

DEFAULT_TURN_SECONDS: Final = 60
MAX_TURN_SECONDS: Final = 24 * 60 * 60

MAX_BOARDS: Final = 9

MAX_ENTRANTS: Final = 256
MAX_BEST_OF: Final = 25
MAX_SWISS_ROUNDS: Final = 20

ROOM_CODE_LENGTH: Final = 4
# No look-alikes (0 O Q D, 1 I L, 2 Z, 5 S, 8 B, U V), and no vowels with which to spell words.
ROOM_CODE_ALPHABET: Final = "34679CFGHJKMNPRTWXY"

DEFAULT_MAX_CONNECTIONS: Final = 20_000
DEFAULT_MAX_ROOMS: Final = 20_000
DEFAULT_MAX_SPECTATORS: Final = 200
