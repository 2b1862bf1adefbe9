"""The club's history and its replays, a page at a time. The sheet stays open between commands."""

import asyncio

from gamenight_client.plain import listings
from gamenight_client.plain.context import Context
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import read_scene
from gamenight_client.session.screens import offers_in
from gamenight_protocol.commands import ClubTopic, Open
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.screens import ClubScreen, Offer, ReplayScreen, TournamentScreen
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, meanings

LOADING_POLL_SECONDS = 0.1


async def show(context: Context, _: str = "", *, topic: ClubTopic) -> None:
    await context.actions.send(Open("club", topic=topic))
    await _print(context)


async def obey(context: Context, typed: str) -> None:
    """Follow the tab, row or offer that was typed. With nothing typed, show the page again."""
    if not isinstance(context.model.sheet, ClubScreen | ReplayScreen):
        await context.actions.send(Open("club", topic="season"))
    if typed:
        await context.actions.take(_meant(context, typed))
    await _print(context)


def _meant(context: Context, typed: str) -> Offer:
    # The sheet's own offers come first, so that a member called Next cannot hide the next page.
    offers = list(offers_in(context.model.sheet))
    words = {n: (folded(offer.subject or offer.name),) for n, offer in enumerate(offers)}
    found = [offers[n] for n in meanings(typed, words)]
    if len({words[offers.index(offer)] for offer in found}) > 1:
        names = dict.fromkeys(offer.subject or offer.name for offer in found)
        raise GamenightError(f"Do you mean {listed(names, 'or')}?")
    if not found:
        raise GamenightError(f"{excerpt(typed)!r} is not on this page. Type club to see it again.")
    return found[0]


async def _print(context: Context) -> None:
    while (
        isinstance(sheet := context.model.sheet, ReplayScreen) and sheet.loading and not sheet.scene
    ):
        await asyncio.sleep(LOADING_POLL_SECONDS)
        if not context.client.connected:
            return
    if isinstance(sheet, ClubScreen):
        _print_page(context, sheet)
    elif isinstance(sheet, ReplayScreen):
        _print_step(context, sheet)
    elif isinstance(sheet, TournamentScreen):
        context.screen.say(*listings.tournament(sheet))
        await context.actions.send(Open())


def _print_page(context: Context, sheet: ClubScreen) -> None:
    say = context.screen.say
    say(f"{sheet.title}:", style="bold")
    say(sheet.warning, *(listings.ceremony(sheet.ceremony) if sheet.ceremony else ()))
    say(*(line for table in sheet.tables for line in listings.table(table)), sheet.note)
    rows = [offer.subject for offer in offers_in(sheet.tables)]
    words = [offer.name for offer in sheet.offers] + [folded(tab.label) for tab in sheet.tabs]
    say(f"Type club and then {listed(words, 'or')}.")
    say(f"To open a row, name it: club {rows[0]}" if rows else "")


def _print_step(context: Context, sheet: ReplayScreen) -> None:
    say = context.screen.say
    more = " or more" if sheet.loading else ""
    step = f", step {sheet.step} of {sheet.last_step}{more}" if sheet.scene else ""
    say(f"{sheet.title}{step}: {sheet.about}.", style="bold")
    say(*sheet.news)
    if sheet.scene:
        scene = read_scene(sheet.scene)
        context.screen.show(
            picture(scene, unicode=context.screen.unicode, width=context.screen.width)
        )
        say(*(() if scene.headline else scene.status))
    say(f"Type club and then {listed((offer.name for offer in sheet.offers), 'or')}.")
