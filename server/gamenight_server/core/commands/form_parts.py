"""What a form is, and the fields that several forms have."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gamenight_protocol.commands import RoomRequest
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.screens import Confirmation, Field
from gamenight_protocol.terms import LEVELS, Level
from gamenight_protocol.wording import capitalised, counted
from gamenight_server.core.commands.fields import Fields
from gamenight_server.core.commands.sender import Step
from gamenight_server.core.room.settings import check_range, game_called, settings_from
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.world import World


class Form(NamedTuple):
    title: str
    deed: str
    """The label of its button."""
    game: str
    fields: list[Field]
    step: Step
    confirm: Confirmation | None = None


def game_field(
    world: World, fields: Fields, usual: str = "", suits: Callable[[GameInfo], bool] = bool
) -> GameInfo:
    games = {name: game.info for name, game in world.games.items() if suits(game.info)}
    name = fields.game(games, usual or next(iter(games or world.games)))
    game = game_called(name, world).info
    fields.reserve(game.options.get("properties", {}))
    return game


def table_fields(
    fields: Fields,
    game: GameInfo,
    options: Mapping[str, Any] | None = None,
    seats: int | None = None,
    bots: int = 0,
    level: Level = "normal",
    turn_seconds: float = DEFAULT_TURN_SECONDS,
) -> dict[str, Any]:
    """The arguments of a `RoomRequest`, given their usual values."""
    return {
        "game": game.name,
        "options": fields.options(game.options, options or {}),
        "seats": _seats_field(fields, game, seats),
        "bots": bots_field(fields, bots, 0, game.max_seats - 1),
        "level": level_field(fields, game, level),
        "turn_seconds": timer_field(fields, game, turn_seconds),
    }


def settings_for_everyone(world: World, fields: Fields) -> RoomSettings:
    """Bots are not asked for, since each table gets those that it needs."""
    game = game_field(world, fields)
    request = RoomRequest(
        game.name,
        fields.options(game.options, {}),
        _seats_field(fields, game, None),
        level=level_field(fields, game, "normal"),
        turn_seconds=timer_field(fields, game, DEFAULT_TURN_SECONDS),
    )
    return settings_from(request, world)


def _seats_field(fields: Fields, game: GameInfo, usual: int | None) -> int | None:
    sizes = range(game.min_seats, game.max_seats + 1) if game.min_seats < game.max_seats else ()
    help, usual = "How many play, counting bots.", usual if sizes else None
    seats: int | None = fields.number("players", "Seats", usual, sizes, help, unset="any")
    return seats


def bots_field(fields: Fields, usual: int, least: int, most: int) -> int:
    help = "Computer players to play against."
    bots: int = fields.number("bots", "Bots", usual, range(least, most + 1), help)
    if bots < least:
        raise Refused(ErrorCode.BAD_OPTIONS, f"That needs at least {counted(least, 'bot')} here.")
    check_range("The number of house bots", bots, least, most)
    return bots


def level_field(fields: Fields, game: GameInfo, usual: Level) -> Level:
    levels = {level: capitalised(level) for level in LEVELS}
    hidden = game.random_bots or game.max_seats == 1
    return fields.pick("level", "Bots' level", usual, levels, "How well they play.", hidden=hidden)


def timer_field(fields: Fields, game: GameInfo, usual: float) -> float:
    help = "Whoever takes longer loses the turn or the match, depending on the game."
    if game.deadlines:
        help = "For turns that the game does not time with a countdown of its own."
    lengths, label = (15, 30, DEFAULT_TURN_SECONDS, 120, 300), "Time for a turn"
    return fields.number("timer", label, usual or None, lengths, help, unset="none", unit="s") or 0
