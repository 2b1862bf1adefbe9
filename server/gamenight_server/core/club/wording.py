"""Telling a guest what a match or a tournament has earned them."""

from typing import Final

from gamenight_protocol.wording import counted, sentences
from gamenight_server.core.club.points import MAX_EASY_POINTS, Award, Cut
from gamenight_server.core.world.club_journal import Placing

RULE: Final = (
    "A win earns 60 points for each minute that the game usually takes, and a lower place earns "
    "its share. Your best win over each rival tonight counts in full, and each further one a "
    "third less than the one before."
)
PRACTICE: Final = "No points: it was practice."
CALLED_OFF: Final = "No points: the match was called off."
ONLY_BOTS: Final = "No points: only matches against other people earn any."
PUT_OUT: Final = "No points: a player was put out of the match."

_CUTS: Final[dict[Cut, str]] = {
    "repeat": "Beating the same people again tonight earns less.",
    "short game": f"One short game earns at most {MAX_EASY_POINTS} in an evening.",
    "gave up": f"One rival's resigning earns at most {MAX_EASY_POINTS} in an evening.",
    "no rival": "Only bots were against you.",
}


def for_a_match(placing: Placing, award: Award, total: int) -> str:
    why = _CUTS[award.cut] if award.cut else ""
    if award.points:
        return sentences(f"+{counted(award.points, 'point')}, for {total:,} tonight.", why)
    if placing.gave_up:
        return "No points: you did not finish the match."
    return f"No points. {why}" if why else "No points: you finished ahead of no other person."


def for_a_prize(award: Award, total: int) -> str:
    return f"+{counted(award.points, 'point')} for your place on the podium, for {total:,} tonight."
