"""The forms for a room and for a tournament. Each ends in one of the ordinary commands."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS, MAX_SWISS_ROUNDS
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.screens import Field
from gamenight_protocol.terms import FORMATS, LEVELS, Level
from gamenight_protocol.wording import capitalised, counted
from gamenight_server.core.commands import entering, owner, tournament
from gamenight_server.core.commands.fields import YES_OR_NO, Fields
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.room.settings import check_range, game_called


class Form(NamedTuple):
    title: str
    deed: str
    """The label of its button."""
    game: str
    fields: list[Field]
    step: Step


def filled_in(sender: Sender, name: commands.FormName, values: Mapping[str, str]) -> Form:
    """Raises `Refused` unless it could be submitted as it stands."""
    fields = Fields(values)
    form = _FORMS[name](sender, fields)
    fields.check_all_read()
    return form


def submit(sender: Sender, command: commands.Submit) -> Step:
    step = filled_in(sender, command.form, command.values).step

    def close_and_step() -> None:
        sender.session.show(None)
        step()

    return close_and_step


def _create(sender: Sender, fields: Fields) -> Form:
    game = _game(sender, fields)
    table = _table(fields, game)
    listings = {"yes": "Everyone", "no": "By code only"}
    listed = fields.pick("listed", "Who can find it", "yes", listings, "Friends can use its code.")
    step = entering.create(sender, commands.Create(**table, unlisted=listed == "no"))
    return Form(f"A new room for {game.title}", "Open the room", game.name, fields.shown, step)


def _quick_match(sender: Sender, fields: Fields) -> Form:
    game = _game(sender, fields)
    step = entering.quick_match(sender, commands.QuickMatch(**_table(fields, game), gather=True))
    return Form(f"A quick match of {game.title}", "Play", game.name, fields.shown, step)


def _alone(sender: Sender, fields: Fields) -> Form:
    """For those at one keyboard, with house bots for company and no timer."""
    game = _game(sender, fields)
    counts = {count: str(count) for count in range(1, game.max_seats + 1)}
    people = fields.pick("people", "People", 1, counts, hidden=True)
    options = fields.options(game.options, {})
    least, most = max(game.min_seats - people, 0), game.max_seats - people
    bots = _bots(fields, min(max(game.house_bots + 1 - people, least), most), least, most)
    level = _level(fields, game, "normal")
    command = commands.Create(game.name, options, None, bots, level, 0, unlisted=True)
    return Form(game.title, "Play", game.name, fields.shown, entering.create(sender, command))


def _change(sender: Sender, fields: Fields) -> Form:
    """Whatever can stay as the room has it, does."""
    room = owner.room_to_change(sender)
    now, game = room.settings, _game(sender, fields, room.settings.game)
    levels = [member.level for member in room.seating.seats if member.level][: game.max_seats - 1]
    same_game, level = game.name == now.game, levels[0] if levels else now.level
    seats = now.max_seats if same_game and now.min_seats == now.max_seats else None
    options = now.options if same_game else {}
    command = commands.ChangeGame(
        **_table(fields, game, options, seats, len(levels), level, now.turn_seconds)
    )
    kept = [*levels, *[level] * command.bots][: command.bots] if command.level == level else ()
    step = owner.change_game(sender, command, kept)
    return Form(f"Change to {game.title}", "Change the game", game.name, fields.shown, step)


def _tournament(sender: Sender, fields: Fields) -> Form:
    game = _game(sender, fields, suits=lambda game: game.min_seats <= 2 <= game.max_seats)
    formats = {format: capitalised(name) for format, name in FORMATS.items()}
    help = "Losers drop out, all meet all, or equals meet."
    format = fields.pick("format", "Format", "knockout", formats, help, reshapes=True)
    counts = range(1, MAX_SWISS_ROUNDS + 1) if format == "swiss" else ()
    help = "Enough is as many as a knock-out would have."
    rounds = fields.number("rounds", "Rounds", None, counts, help, unset="enough")
    best_of = fields.number("best_of", "Best of", 1, (1, 2, 3, 5, 7), "Matches for each pair.")
    options = fields.options(game.options, {})
    seconds = _timer(fields, game, DEFAULT_TURN_SECONDS)
    plays = fields.pick("play", "You play too", "yes", YES_OR_NO, "If not, you only organise.")
    command = commands.CreateTournament(game.name, format, options, best_of, rounds, seconds)
    step = tournament.create(sender, command, entering=plays == "yes")
    return Form(f"A tournament of {game.title}", "Open for entries", game.name, fields.shown, step)


def _game(
    sender: Sender, fields: Fields, usual: str = "", suits: Callable[[GameInfo], bool] = bool
) -> GameInfo:
    games = {name: game.info for name, game in sender.world.games.items() if suits(game.info)}
    name = fields.game(games, usual or next(iter(games or sender.world.games)))
    game = game_called(name, sender.world).info
    fields.reserve(game.options.get("properties", {}))
    return game


def _table(
    fields: Fields,
    game: GameInfo,
    options: Mapping[str, Any] | None = None,
    seats: int | None = None,
    bots: int = 0,
    level: Level = "normal",
    turn_seconds: float = DEFAULT_TURN_SECONDS,
) -> dict[str, Any]:
    """The arguments of a `RoomRequest`, given their usual values."""
    sizes = range(game.min_seats, game.max_seats + 1) if game.min_seats < game.max_seats else ()
    help, seats = "How many play, counting bots.", seats if sizes else None
    return {
        "game": game.name,
        "options": fields.options(game.options, options or {}),
        "seats": fields.number("players", "Seats", seats, sizes, help, unset="any"),
        "bots": _bots(fields, bots, 0, game.max_seats - 1),
        "level": _level(fields, game, level),
        "turn_seconds": _timer(fields, game, turn_seconds),
    }


def _bots(fields: Fields, usual: int, least: int, most: int) -> int:
    help = "Computer players to play against."
    bots: int = fields.number("bots", "Bots", usual, range(least, most + 1), help)
    if bots < least:
        raise Refused(ErrorCode.BAD_OPTIONS, f"That needs at least {counted(least, 'bot')} here.")
    check_range("The number of house bots", bots, least, most)
    return bots


def _level(fields: Fields, game: GameInfo, usual: Level) -> Level:
    levels = {level: capitalised(level) for level in LEVELS}
    hidden = game.random_bots or game.max_seats == 1
    return fields.pick("level", "Bots' level", usual, levels, "How well they play.", hidden=hidden)


def _timer(fields: Fields, game: GameInfo, usual: float) -> float:
    help = "Whoever takes longer is withdrawn from the match."
    if game.deadlines:
        help = "For turns that the game does not time with a countdown of its own."
    lengths, label = (15, 30, DEFAULT_TURN_SECONDS, 120, 300), "Time for a turn"
    return fields.number("timer", label, usual or None, lengths, help, unset="none", unit="s") or 0


_FORMS: dict[commands.FormName, Callable[[Sender, Fields], Form]] = {
    "create": _create,
    "quick_match": _quick_match,
    "alone": _alone,
    "change": _change,
    "tournament": _tournament,
}
HANDLERS: Handlers = {commands.Submit: submit}
