"""A form, as it stands with the values given so far."""

from gamenight_protocol.commands import Open, Submit
from gamenight_protocol.screens import FormScreen, Offer
from gamenight_server.core.commands.forms import filled_in
from gamenight_server.core.screens.guest import Guest


def form_screen(guest: Guest, opened: Open) -> FormScreen:
    form = filled_in(guest, opened.form, opened.values)
    command, starts = Submit(opened.form, opened.values), opened.form in ("alone", "quick_match")
    submit = Offer(
        "submit", form.deed, command, "enter", place="main", confirm=form.confirm, then_ready=starts
    )
    return FormScreen(title=form.title, game=form.game, fields=form.fields, offers=[submit])
