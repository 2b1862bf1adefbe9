"""Checking what a client asks of a new room."""

from gamenight_protocol.codec import as_sent
from gamenight_protocol.commands import Create, RoomRequest
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS, MAX_TURN_SECONDS
from gamenight_protocol.options import bad_option
from gamenight_protocol.text import excerpt
from gamenight_server.core.world.game import Game
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.world import World


def game_called(name: str, world: World) -> Game:
    if name not in world.games:
        problem = f"There is no game {excerpt(name)!r}. Choose from: {', '.join(world.games)}."
        raise Refused(ErrorCode.UNKNOWN_GAME, problem)
    return world.games[name]


def settings_from(request: RoomRequest, world: World) -> RoomSettings:
    """Raises `Refused`, naming the allowed values."""
    spec, guards = game_called(request.game, world).rules.spec, world.guards[request.game]
    guards.check_on_offer()
    options = guards.rules.run(spec.read_options, request.options or {})
    game = world.games[request.game]
    if game.rules.pack_format and options.pack not in game.packs:
        raise bad_option(game.info.options, "pack", options.pack)
    least, most = spec.min_seats, spec.max_seats
    if request.seats is not None:
        check_range(f"The number of players in {spec.title}", request.seats, least, most)
        least = most = request.seats
    check_range("The number of house bots", request.bots, 0, most - 1)
    turn_seconds = DEFAULT_TURN_SECONDS if request.turn_seconds is None else request.turn_seconds
    check_range("The turn timer, in seconds,", turn_seconds, 0, MAX_TURN_SECONDS)
    return RoomSettings(
        game=spec.name,
        options=as_sent(options),
        min_seats=least,
        max_seats=most,
        level=request.level,
        turn_seconds=turn_seconds,
        unlisted=isinstance(request, Create) and request.unlisted,
        practice=isinstance(request, Create) and request.practice,
    )


def check_range(what: str, value: float, least: int, most: int) -> None:
    if not least <= value <= most:
        allowed = f"{least}" if least == most else f"from {least} to {most}"
        raise Refused(ErrorCode.BAD_OPTIONS, f"{what} must be {allowed}, not {value}.")
