"""`gamenight admin`"""

import sys
from typing import Annotated

from typer import Argument, BadParameter, Exit, confirm

from gamenight.commands.flags import flag
from gamenight.commands.host import Data
from gamenight_protocol.terms import Order

AsJson = Annotated[bool, flag("AS_JSON", None, "Print JSON.", "--json")]
Yes = Annotated[bool, flag("YES", None, "Do not ask before what cannot be undone.", "--yes")]
_SUBJECTS = {
    "everyone": "GAME",
    "announce": "TEXT",
    "ban": "NAME",
    "unban": "NAME",
    "host": "NAME",
    "unhost": "NAME",
    "mute": "NAME",
    "unmute": "NAME",
    "kick": "NAME",
    "reclaim": "NAME",
    "rename": "NAME NEW",
    "merge": "NAME INTO",
    "forget": "NAME",
    "close": "CODE",
    "strike": "CODE NUMBER",
    "void": "MATCH",
    "cancel": "ID",
    "award": "ID NAME",
    "draw": "ID NAME",
    "replay": "ID NAME",
    "release": "ID",
}
_LISTS = {"NAME": "players", "CODE": "rooms", "MATCH": "matches", "ID": "tournaments"}
"""By the first word of a subject: the order that lists those."""
_FOR_GOOD = {
    "new-season": "End this season, and tonight's evening with it?",
    "merge": "Merge {names}, so that only the second name is left?",
    "forget": "Forget {names}, and take the name out of every result?",
}
"""What to ask first about the orders that cannot be undone."""


def admin(
    order: Annotated[Order, Argument(metavar="ORDER", help="One of the above.")],
    subject: Annotated[
        list[str] | None, Argument(help="Its TEXT, NAME, CODE, MATCH or ID.", show_default=False)
    ] = None,
    data: Data = None,
    as_json: AsJson = False,
    yes: Yes = False,
) -> None:
    """Look into or control the server that runs on this computer.

    \b
    status          connections, players, rooms and matches
    rooms           every room, unlisted ones too
    players         who is connected or seated, and from where
    matches [N]     the latest results with their numbers, or those before N
    tournaments     tonight's tournaments, with their ids
    bans            who is banned, and from where
    everyone GAME   seat all who are not in a match; settings may follow: timer=30
    host NAME       make a code that puts the controls on that player's screen,
                    until `unhost NAME`
    announce TEXT   tell everyone
    mute NAME       stop a player's chat and typed answers, until `unmute NAME`
    kick NAME       withdraw and disconnect a player
    ban NAME        kick a player and keep them out, until `unban NAME`
    admit [NAME]    let in a guest who waits at the door, or list them
    reclaim NAME    make a code that gets a player their name and seat back
    close CODE      close a room
    strike CODE N   take the answer that has this number off that room's screens
    lock            admit no new players, until `unlock`
    pause           stop every timer and house bot, until `resume`
    new-evening     show everyone the podium, and clear the scoreboard
    new-season      end the evening and the season
    rename NAME NEW give a member another name, in their results too
    merge NAME INTO make one member of two, who are the same person
    forget NAME     take a member's name out of the club's history
    void MATCH      strike a result
    cancel ID       call a tournament off
    award ID NAME   give a player their pairing in that tournament
    draw ID NAME    call their pairing a draw
    replay ID NAME  have their pairing played again
    release ID      let a round that the organiser holds begin
    """
    from gamenight.hosting import admin_key, orders
    from gamenight.tables import show_json

    if order in _SUBJECTS and order != "everyone" and not subject:  # The server lists its games.
        listing = "bans" if order == "unban" else _LISTS.get(_SUBJECTS[order].split()[0])
        finding = f" See `gamenight admin {listing}`." if listing else ""
        raise BadParameter(f"say `gamenight admin {order} {_SUBJECTS[order]}`.{finding}")
    if subject and order not in (*_SUBJECTS, "admit", "matches"):
        raise BadParameter(f"`gamenight admin {order}` takes nothing after it.")
    words = subject or []
    # Two arguments are two names, whatever spaces they hold.
    is_pair = order in ("rename", "merge") and len(words) == 2
    if order in _FOR_GOOD and not yes and sys.stdin and sys.stdin.isatty():
        question = _FOR_GOOD[order].format(names=(" into " if is_pair else " ").join(words))
        if not confirm(f"{question} That cannot be undone.", err=True):
            raise Exit(1)
    folder = admin_key.data_folder(data)
    report = orders.send(folder, order, ("\n" if is_pair else " ").join(words))
    if as_json:
        show_json(report)
    else:
        print(orders.in_words(report))
    if order == "forget" and (copies := orders.journal_copies(folder)):
        advice = "These copies of the journal may have it too. Delete those that you do not need:"
        print(advice, *copies, sep="\n  ", file=sys.stderr)
