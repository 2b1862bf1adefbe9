"""Taking the offer that a typed word stands for, and listing those of a screen."""

from collections.abc import Mapping, Sequence

from gamenight_client.plain import forms, listings
from gamenight_client.plain.context import Context
from gamenight_client.session.screens import offers_in
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.screens import Offer, RoomScreen, Screen, TournamentScreen
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, sentences


def by_name(screen: Screen) -> dict[str, list[Offer]]:
    named: dict[str, list[Offer]] = {}
    for offer in offers_in(screen):
        named.setdefault(offer.name, []).append(offer)
    return named


def refusals(screen: Screen) -> Mapping[str, str]:
    return screen.refusals if isinstance(screen, RoomScreen | TournamentScreen) else {}


def usages(screen: Screen) -> dict[str, tuple[str, str]]:
    """By name: what to type, and what that does."""
    lines = {}
    for name, offers in by_name(screen).items():
        first, argument = offers[0], "|".join(offer.subject for offer in offers if offer.subject)
        label = "" if folded(first.label) == first.subject else listings.sentence(first.label)
        if first.field:
            argument = "TEXT" if first.field.name == "subject" else first.field.name.upper()
        elif "form" in first.command:
            argument = "NAME" if _is_about_a_guest(first) else "GAME"
        elif argument and not first.subject:
            argument = f"[{argument}]"
        elif first.place == "menu" and isinstance(screen, TournamentScreen):
            # A ruling is offered for each pairing, which is too many to list.
            argument, label = "NAME", label.replace(f" {first.subject}.", " NAME.")
        cost = first.confirm.text if first.confirm else ""
        lines[name] = (f"{name} {argument}".strip(), sentences(label, cost))
    return lines


async def take(context: Context, screen: Screen, name: str, typed: str = "") -> None:
    offer, fields = _pick(context, screen, name, typed), {}
    if _is_about_a_guest(offer):
        await forms.submit_for_guest(context, typed, offer.command["form"])
        return
    if "form" in offer.command:
        await forms.submit(context, typed, offer.command["form"])
        return
    if offer.field:
        fields[offer.field.name] = typed or await context.prompts.ask(f"{offer.field.label}?")
    if name == "ready":
        await context.actions.accept_rules()  # The dialogue has shown any that need consent.
    elif name == "new" and offer.confirm:
        # An empty line is enough to ask for this, so even a script must confirm it.
        if await context.prompts.agrees(offer.confirm):
            await context.actions.take(offer, ask=False)
    else:
        await context.actions.take(offer, ask=True, **fields)
    if offer.command["type"] == "open" and isinstance(context.model.sheet, TournamentScreen):
        context.screen.say(*listings.tournament(context.model.sheet))


def _is_about_a_guest(offer: Offer) -> bool:
    return "name" in offer.command.get("values", ())


def _pick(context: Context, screen: Screen, name: str, typed: str) -> Offer:
    """Raises `GamenightError`, with the server's reason if it has given one."""
    offers, wanted = by_name(screen).get(name, []), folded(typed)
    if found := _with_subject(offers, name, wanted, context.launch.level):
        return found[-1]
    reasons = {folded(about): reason for about, reason in refusals(screen).items()}
    if offers and f"{name} {wanted}" not in reasons:
        problem = f"{excerpt(typed)!r} is not on offer. " if typed else ""
        word = f"t {name}" if isinstance(screen, TournamentScreen) else name
        choices = listed((f"{word} {each.subject}" for each in offers if each.subject), "or")
        raise GamenightError(f"{problem}Type {choices}.")
    usual = reasons.get(name, f"You cannot use {name} now.")
    raise GamenightError(reasons.get(f"{name} {wanted}", usual))


def _with_subject(offers: Sequence[Offer], name: str, wanted: str, level: str) -> Sequence[Offer]:
    if name == "bot":  # As in "add a hard bot".
        wanted = " ".join(word for word in wanted.split() if word not in ("a", "an", "bot"))
    if exact := [offer for offer in offers if folded(offer.subject) == wanted]:
        return exact[:1]
    if aliased := [offer for offer in offers if offer.alias and folded(offer.alias) == wanted]:
        return aliased[:1]
    if name == "remove":  # Of those who can be removed, only a house bot goes without a question.
        return [each for each in offers if not each.confirm and wanted in ("", "bot", "a bot")]
    if name == "bot":
        levels = [each for each in offers if each.subject.startswith(wanted or level)]
        return levels or ([] if wanted else offers)
    if len(offers) == 1 and not wanted:
        return offers
    return [each for each in offers if not each.subject][:1]
