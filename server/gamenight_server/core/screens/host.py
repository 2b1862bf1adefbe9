"""The host's controls, which a guest who has them is offered in the lobby and in any room."""

from functools import partial

from gamenight_protocol.commands import BecomeHost, FormName, Open, Steer
from gamenight_protocol.screens import Field, Offer
from gamenight_server.core.screens.guest import Guest, made

KEY = "ctrl+k"
"""They all share it. It is no letter, which a game may have taken for a move."""
_CODE = Field("code", "The code from the host's computer")
_TEXT = Field("subject", "What to tell everyone")


def host_offers(guest: Guest) -> list[Offer]:
    roster, offer = guest.lobby.roster, partial(guest.offer, key=KEY, place="host")
    if guest.player not in roster.hosts:
        if not roster.hosts.is_invited(guest.player):
            return []
        return made([offer("host", "Enter the host's code", BecomeHost(""), field=_CODE)])

    def about_a_guest(form: FormName, label: str) -> Offer:
        # Any host may open these, and listing every guest each second to learn that would be slow.
        return Offer(form, label, Open("form", form=form, values={"name": ""}), KEY, place="host")

    if guest.world.host_pause.active:
        pausing = offer("resume-all", "Resume all games", Steer("resume"))
    else:
        pausing = offer("pause-all", "Pause all games", Steer("pause"))
    return made(
        [
            offer("everyone", "Send everyone to a game", Open("form", form="everyone")),
            pausing,
            offer("announce", "Announce", Steer("announce"), field=_TEXT),
            about_a_guest("mute", "Mute a guest"),
            about_a_guest("ban", "Ban a guest"),
            about_a_guest("unmute", "Unmute a guest") if roster.muted() else None,
            about_a_guest("unban", "Lift a ban") if any(roster.bans) else None,
        ]
    )
