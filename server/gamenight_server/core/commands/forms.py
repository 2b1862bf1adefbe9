"""The forms for a room and for a tournament. Each ends in one of the ordinary commands."""

from collections.abc import Callable, Mapping

from gamenight_protocol import commands
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS, MAX_SWISS_ROUNDS
from gamenight_protocol.terms import FORMATS
from gamenight_protocol.wording import capitalised
from gamenight_server.core.commands import entering, host_forms, owner, tournament
from gamenight_server.core.commands.fields import YES_OR_NO, Fields
from gamenight_server.core.commands.form_parts import (
    Form,
    bots_field,
    game_field,
    level_field,
    table_fields,
    timer_field,
)
from gamenight_server.core.commands.sender import Handlers, Sender, Step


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
    game = game_field(sender.world, fields)
    table = table_fields(fields, game)
    listings = {"yes": "Everyone", "no": "By code only"}
    listed = fields.pick("listed", "Who can find it", "yes", listings, "Friends can use its code.")
    step = entering.create(sender, commands.Create(**table, unlisted=listed == "no"))
    return Form(f"A new room for {game.title}", "Open the room", game.name, fields.shown, step)


def _quick_match(sender: Sender, fields: Fields) -> Form:
    game = game_field(sender.world, fields)
    step = entering.quick_match(
        sender, commands.QuickMatch(**table_fields(fields, game), gather=True)
    )
    return Form(f"A quick match of {game.title}", "Play", game.name, fields.shown, step)


def _alone(sender: Sender, fields: Fields) -> Form:
    """For those at one keyboard, with house bots for company and no timer."""
    game = game_field(sender.world, fields)
    counts = {count: str(count) for count in range(1, game.max_seats + 1)}
    people = fields.pick("people", "People", 1, counts, hidden=True)
    options = fields.options(game.options, {})
    least, most = max(game.min_seats - people, 0), game.max_seats - people
    bots = bots_field(fields, min(max(game.house_bots + 1 - people, least), most), least, most)
    level = level_field(fields, game, "normal")
    command = commands.Create(game.name, options, None, bots, level, 0, unlisted=True)
    return Form(game.title, "Play", game.name, fields.shown, entering.create(sender, command))


def _change(sender: Sender, fields: Fields) -> Form:
    """Whatever can stay as the room has it, does."""
    room = owner.room_to_change(sender)
    now, game = room.settings, game_field(sender.world, fields, room.settings.game)
    levels = [member.level for member in room.seating.seats if member.level][: game.max_seats - 1]
    same_game, level = game.name == now.game, levels[0] if levels else now.level
    seats = now.max_seats if same_game and now.min_seats == now.max_seats else None
    options = now.options if same_game else {}
    command = commands.ChangeGame(
        **table_fields(fields, game, options, seats, len(levels), level, now.turn_seconds)
    )
    ways, help = {"no": "Queue", "yes": "Split up"}, "Take turns here, or open more tables."
    all_fit = len(room.seating.clients) + len(room.seating.queue) <= game.max_seats
    command.split = (
        fields.pick("split", "Too many to seat", "no", ways, help, hidden=all_fit) == "yes"
    )
    kept = [*levels, *[level] * command.bots][: command.bots] if command.level == level else ()
    step = owner.change_game(sender, command, kept)
    return Form(f"Change to {game.title}", "Change the game", game.name, fields.shown, step)


def _tournament(sender: Sender, fields: Fields) -> Form:
    game = game_field(
        sender.world, fields, suits=lambda game: game.min_seats <= 2 <= game.max_seats
    )
    formats = {format: capitalised(name) for format, name in FORMATS.items()}
    help = "Losers drop out, all meet all, or equals meet."
    format = fields.pick("format", "Format", "knockout", formats, help, reshapes=True)
    counts = range(1, MAX_SWISS_ROUNDS + 1) if format == "swiss" else ()
    help = "Enough is as many as a knock-out would have."
    rounds = fields.number("rounds", "Rounds", None, counts, help, unset="enough")
    best_of = fields.number("best_of", "Best of", 1, (1, 2, 3, 5, 7), "Matches for each pair.")
    options = fields.options(game.options, {})
    seconds = timer_field(fields, game, DEFAULT_TURN_SECONDS)
    plays = fields.pick("play", "You play too", "yes", YES_OR_NO, "If not, you only organise.")
    command = commands.CreateTournament(game.name, format, options, best_of, rounds, seconds)
    step = tournament.create(sender, command, entering=plays == "yes")
    return Form(f"A tournament of {game.title}", "Open for entries", game.name, fields.shown, step)


_FORMS: dict[commands.FormName, Callable[[Sender, Fields], Form]] = {
    "create": _create,
    "quick_match": _quick_match,
    "alone": _alone,
    "change": _change,
    "tournament": _tournament,
    **host_forms.FORMS,
}
HANDLERS: Handlers = {commands.Submit: submit}
