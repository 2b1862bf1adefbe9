"""The core's limits and waiting times. docs/limits.md lists them for hosts."""

from typing import Final

from gamenight_server.core.world.rates import Rate

GATHERING_SECONDS: Final = 5
READY_SECONDS: Final = 60
PAUSE_SECONDS: Final = 5 * 60
ALLOWANCE_SECONDS: Final = 5 * 60
SECONDS_ON_RETURN: Final = 10
SHORTEST_TURN_SECONDS: Final = 5
HOLDING_UP_SECONDS: Final = 30
OWNER_AWAY_SECONDS: Final = 60
ABANDONED_SECONDS: Final = 60 * 60
ABANDONED_PRACTICE_SECONDS: Final = 2 * 60

LISTING_INTERVAL_SECONDS: Final = 1
BIG_SCREEN_INTERVAL_SECONDS: Final = 0.25
MAX_TIMED_SCREENS_AT_ONCE: Final = 40
MOST_IN_A_SMALL_PARTY: Final = 100
MAX_LISTED: Final = 100
MAX_MOVES_OUT_OF_TURN: Final = 1_000
MOST_IN_A_SMALL_ROOM: Final = 12
MAX_BARRED: Final = 100
MAX_REPORTED: Final = 20_000
MAX_GUESTS_TO_PICK: Final = 500
PEOPLE_MOVED_AT_ONCE: Final = 12
SUMMONS_SECONDS: Final = 5 * 60

MAX_CHAT_LINES_KEPT: Final = 30
MAX_NOTICES_KEPT: Final = 10
MAX_INBOXES: Final = 2_000

ABANDONED_TOURNAMENT_SECONDS: Final = 8 * 60 * 60
EVENING_GAP_SECONDS: Final = 8 * 60 * 60
MAX_SCOREBOARD_ROWS: Final = 256
MAX_TOURNAMENTS: Final = 32
MAX_ORGANISED: Final = 8
MAX_PAST_LISTED: Final = 3
MAX_TIE_BREAK_MATCHES: Final = 3
BUSY_ENTRANT_SECONDS: Final = 5 * 60
CALL_AGAIN_SECONDS: Final = 1
RESULT_SECONDS: Final = 5
PROGRAMS_RESULT_SECONDS: Final = 0.5
MAX_PAST_ROUNDS_BYTES: Final = 512 * 1024
TABLES_AT_ONCE: Final = 8
TABLES_SPELL_SECONDS: Final = 0.003
PAIRING_EDGES_PER_STEP: Final = 80_000
UPDATE_BYTES_PER_SECOND: Final = 4_000_000

CHAT: Final = Rate("chat lines", burst=20, per_second=2)
PAUSES: Final = Rate("pauses", burst=50, per_second=1)
RULINGS: Final = Rate("rulings", burst=50, per_second=1)
ORDERS: Final = Rate("orders", burst=20, per_second=1)
LOBBY_NEWS: Final = Rate("new rooms told to the lobby", burst=3, per_second=0.5)
ARRIVALS: Final = Rate("arrivals in one room", burst=500, per_second=10)
TIMED_SCREENS: Final = Rate("lobbies and tournaments drawn again", burst=40, per_second=200)
UPDATES: Final = Rate("updates of a scoreboard or a tournament", burst=20, per_second=5)
WRONG_GUESSES: Final = Rate("wrong passwords, keys or codes", burst=10, per_second=0.5)
WRONG_GUESSES_PER_ADDRESS: Final = Rate("wrong guesses at one address", burst=100, per_second=1)

ARRIVING_REST_SECONDS: Final = 1
GUESSING_REST_SECONDS: Final = 1
MAX_SUSPECT_ADDRESSES: Final = 1_000
