"""Werewolf on a screen. All that is secret stands in one small line, which can be covered."""

from collections import Counter
from typing import Final

from msgspec.structs import replace

from gamenight_server.games import (
    Answer,
    Answers,
    Card,
    Cards,
    Choice,
    Facts,
    Figure,
    News,
    Prompt,
    Scene,
    Seat,
    Text,
    counted,
    listed,
)
from gamenight_server.games.werewolf.spec import Action, Event, Role, View, is_playing, moves

COVER = Cards([Card(), Card("Wolf", colour="red"), Card()])

MOST_VISIONS_SHOWN: Final = 8
MOST_VOTERS_NAMED: Final = 2
_FIRST_SECRET_NEWS: Final = 1_000_000
_FIRST_PACK_NEWS: Final = 2_000_000
_ROLES: Final[dict[Role | None, str]] = {
    "wolf": "a wolf",
    "seer": "the seer",
    "doctor": "the doctor",
    "villager": "a villager",
}
_TASKS: Final[dict[Role | None, str]] = {
    "wolf": "By night, pick your victim.",
    "seer": "By night, pick whom to look at.",
    "doctor": "By night, pick whom to guard.",
    "villager": "By night, pick your suspect.",
}


def scene(view: View, facts: Facts[Action]) -> Scene:
    prompt, offered = _prompt(view, facts), moves(view)
    secret = [_secret(view, facts)] if is_playing(view) else []
    players = [_player(view, facts, seat, offered) for seat in range(len(view.alive))]
    asking = "Who should go?" if view.phase == "day" else "Whom do you pick?"
    return Scene(
        [prompt, *(Text(line, "muted") for line in secret), Answers(players)],
        aside=_counts(view),
        status=[f"{prompt.caption}. {prompt.text}", *secret, *_status(view, facts)],
        news=[*(_news(view, facts, each) for each in view.events), *_secret_news(view, facts)],
        choices=_choices(view),
        banner=_banner(view),
        question=f"{asking} Give a player's number." if offered else "",
        hint=asking if offered else "",
        headline=_headline(view, facts) if view.phase == "over" else "",
        summary=_summary(view, facts) if view.phase == "over" else (),
    )


def _banner(view: View) -> str:
    if view.seat is not None and not view.alive[view.seat]:
        return "You are out. Watch, and say nothing"
    day = "Last chance to change your vote" if view.last_call else "Talk, and vote"
    titles = {"roles": "The roles are dealt", "night": "Night falls", "day": day}
    return titles.get(view.phase, view.phase.capitalize())


def _prompt(view: View, facts: Facts[Action]) -> Prompt:
    when = f"{view.phase.capitalize()} {view.night}"
    match view.phase:
        case "roles":
            wolves = counted(view.cast.count("wolf"), "wolf", "wolves")
            return Prompt(f"This village hides {wolves}.", "Keep your screen to yourself")
        case "night":
            return Prompt("The village sleeps. Everyone picks a player, in silence.", when)
        case "day":
            return Prompt("All votes are in." if view.last_call else "Who is a wolf?", when)
        case "over":
            return Prompt(_headline(view, facts), "The end", "accent")
    text = _sentence(view, facts, view.events[-1])
    if view.victim is None:
        return Prompt(text, when)
    return Prompt(text, when, "good" if view.roles[view.victim] == "wolf" else "bad")


def _secret(view: View, facts: Facts[Action]) -> str:
    if not view.showing:
        return "Your secret is covered."
    names, known = facts.names, "You know nothing of the others."
    if view.pack:
        pack = (
            names[wolf] if pick is None else f"{names[wolf]} (picks {names[pick]})"
            for wolf, pick in view.pack
        )
        known = f"With you: {listed(pack)}."
    elif view.role == "wolf":
        known = "You hunt on your own."
    elif visions := [(seat, wolf) for seat, wolf in view.visions if view.alive[seat]]:
        # Wolves come last, so that they are never among those that are left out.
        visions = sorted(visions, key=lambda vision: vision[1])[-MOST_VISIONS_SHOWN:]
        known = listed(f"{names[s]} is {'a' if wolf else 'no'} wolf" for s, wolf in visions) + "."
    return f"You are {_ROLES[view.role]}. {_TASKS[view.role]} {known}"


def _secret_news(view: View, facts: Facts[Action]) -> list[News]:
    """For whoever has no picture. The numbers come only from what the viewer knows."""
    if not view.showing:
        return []
    if view.pick is None:
        own = News(_FIRST_SECRET_NEWS + facts.turn, _secret(_without_picks(view), facts), True)
    else:
        own = News(_FIRST_SECRET_NEWS + facts.turn, f"You pick {facts.names[view.pick]}.", True)
    seats = len(view.alive)
    pack = [
        News(
            _FIRST_PACK_NEWS + (view.night * seats + wolf) * seats + pick,
            f"{facts.names[wolf]} picks {facts.names[pick]}.",
            minor=True,
        )
        for wolf, pick in view.pack
        if pick is not None
    ]
    return [own, *pack]


def _without_picks(view: View) -> View:
    return replace(view, pack=tuple((wolf, None) for wolf, _ in view.pack))


def _voters(view: View, facts: Facts[Action], target: Seat | None) -> list[str]:
    votes = zip(facts.names, view.votes, strict=True)
    return [name for name, vote in votes if vote and vote.target == target]


def _player(view: View, facts: Facts[Action], seat: Seat, offered: list[Action]) -> Answer:
    name, role, voters = facts.names[seat], view.roles[seat], _voters(view, facts, seat)
    figure = counted(len(voters), "vote") if voters else ""
    share = len(voters) / sum(map(bool, view.votes)) if voters else None
    if role or not view.alive[seat]:
        fate = "survived" if view.alive[seat] else "out"
        return Answer(
            name,
            f"{role}, {fate}" if role else "has left",
            figure,
            share,
            "red" if role == "wolf" else "good" if view.alive[seat] else "muted",
            emphasis="last" if seat == view.victim else None,
        )
    if len(voters) > MOST_VOTERS_NAMED:
        voters[MOST_VOTERS_NAMED:] = [f"{len(voters) - MOST_VOTERS_NAMED} more"]
    own = None if view.seat is None else view.votes[view.seat]
    return Answer(
        f"{name} (you)" if seat == view.seat else name,
        f"from {listed(voters)}" if voters else "",
        figure,
        share,
        chosen=seat == (own.target if own else view.pick),
        action=next((action for action in offered if action.target == seat), None),
    )


def _choices(view: View) -> list[Choice]:
    if not is_playing(view):
        return []
    cover = Choice(Action("hide"), "Cover my secret", ("hide", "secret"), ("s",))
    show = Choice(Action("show"), "Show my secret", ("show", "secret"), ("s",))
    nobody = Choice(Action("vote"), "Vote for nobody", ("nobody",), ("n",))
    return [*([nobody] if view.phase == "day" else []), cover if view.showing else show]


def _hidden_roles(view: View) -> Counter[Role | None]:
    """Those who have just left still count, since their roles are not yet known."""
    fates = zip(view.roles, view.alive, strict=True)
    return Counter[Role | None](view.cast) - Counter(role for role, alive in fates if not alive)


def _counts(view: View) -> list[Figure]:
    left = _hidden_roles(view)
    figures = [Figure("Alive", sum(view.alive)), Figure("Wolves", left["wolf"], colour="red")]
    figures += [
        Figure(role.capitalize(), "alive" if left[role] else "out")
        for role in view.cast
        if role in ("seer", "doctor")
    ]
    if view.phase in ("day", "dusk"):
        figures.append(Figure("Votes cast", sum(map(bool, view.votes))))
        figures.append(Figure("For nobody", view.votes.count(Action("vote"))))
    return figures


def _status(view: View, facts: Facts[Action]) -> list[str]:
    wolves = counted(_hidden_roles(view)["wolf"], "wolf", "wolves")
    lines = [f"{sum(view.alive)} alive, with {wolves}."]
    for seat, name in enumerate(facts.names):
        if view.alive[seat]:
            votes = len(_voters(view, facts, seat))
            lines.append(f"{seat + 1}. {name}{', ' + counted(votes, 'vote') if votes else ''}.")
    if nobody := view.votes.count(Action("vote")):
        lines.append(f"{counted(nobody, 'vote')} for nobody.")
    dead = (seat for seat, role in enumerate(view.roles) if role and not view.alive[seat])
    return lines + [f"{facts.names[seat]}, {_ROLES[view.roles[seat]]}, is out." for seat in dead]


def _news(view: View, facts: Facts[Action], event: Event) -> News:
    return News(event.number, _sentence(view, facts, event), minor=event.kind == "vote")


def _sentence(view: View, facts: Facts[Action], event: Event) -> str:
    if event.seat is None:
        return {
            "night": f"Night {event.night} falls.",
            "quiet": "The doctor was in time: nobody died tonight.",
            "day": f"Day {event.night}: talk, and vote.",
            "spared": "The village does not agree on anyone, so nobody is out.",
        }[event.kind]
    name = facts.names[event.seat]
    if event.kind == "vote":
        target = "nobody" if event.target is None else facts.names[event.target]
        return f"{name} votes for {target}."
    fate = {"killed": "was taken in the night", "out": "is voted out", "left": "has gone"}
    return f"{name} {fate[event.kind]}, and was {_ROLES[view.roles[event.seat]]}."


def _headline(view: View, facts: Facts[Action]) -> str:
    wolves = [facts.names[seat] for seat, role in enumerate(view.roles) if role == "wolf"]
    who = f"The {'wolves were' if len(wolves) > 1 else 'wolf was'} {listed(wolves)}."
    return {
        "village": f"The village wins: no wolf is left. {who}",
        "wolves": f"The wolves win: they equal the rest. {who}",
        None: f"Nobody wins: the village has stopped hunting. {who}",
    }[view.winner]


def _summary(view: View, facts: Facts[Action]) -> list[str]:
    lines = []
    for seat, role in enumerate(view.roles):
        fate = ", and survived" if view.alive[seat] else ""
        line = f"{facts.names[seat]} was {_ROLES[role]}{fate}"
        if role == "villager" and view.hunches[seat]:
            line += f". They suspected a wolf on {counted(view.hunches[seat], 'night')}"
        lines.append(f"{line}.")
    return lines
