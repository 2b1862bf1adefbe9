"""Clues on a screen: the teams, and then the clue above the board of words."""

from typing import Final, Literal

from gamenight_server.games import (
    Answer,
    Answers,
    Cell,
    Choice,
    Facts,
    Figure,
    Form,
    Grid,
    News,
    NumberInput,
    Prompt,
    Scene,
    Seat,
    Text,
    TextInput,
    counted,
    listed,
)
from gamenight_server.games.clues.spec import (
    DEFER,
    MAX_CLUE_CHARACTERS,
    MAX_NUMBER,
    MOST_CLUES_SHOWN,
    READY,
    SIDE,
    STOP,
    TEAMS,
    Action,
    Clue,
    Event,
    Owner,
    Team,
    View,
    other,
)

COVER = Grid(
    [[Cell("MOON", "red"), Cell("BANK")], [Cell("KEY"), Cell("WAVE", "blue")]], look="words"
)

MOST_POINTERS_NAMED: Final = 2
_COLOURS: Final[dict[Owner | None, Literal["red", "blue", "muted", "black"]]] = {
    "red": "red",
    "blue": "blue",
    "neutral": "muted",
    "trap": "black",
}
_OWNERS: Final[dict[Owner | None, str]] = {
    "red": "red",
    "blue": "blue",
    "neutral": "neutral",
    "trap": "the trap",
}
_FORM: Final = Form(
    "Give the clue",
    [
        TextInput("clue", "One word", MAX_CLUE_CHARACTERS),
        NumberInput("number", "How many words it fits", 1, MAX_NUMBER),
    ],
    Action("clue"),
)


def scene(view: View, facts: Facts[Action]) -> Scene:
    news = [News(e.number, _sentence(view, facts, e), e.kind == "point") for e in view.events]
    rosters = [_roster(view, facts, team) for team in TEAMS]
    if view.phase == "teams":
        players = [_player(view, facts, seat) for seat in range(len(view.teams))]
        return Scene(
            [Prompt("Sit with your team.", "Captains give the clues"), Answers(players)],
            aside=[Text(roster, team) for roster, team in zip(rosters, TEAMS, strict=True)],
            status=[
                *_own_part(view),
                *(f"{n}. {each.text}: {each.note}." for n, each in enumerate(players, start=1)),
            ],
            news=news,
            choices=_choices(view, facts),
            banner="Choose the teams",
            question="Ready? Or pick a player to swap places with.",
        )
    prompt = _prompt(view, facts)
    cells = [_cell(view, facts, word) for word in range(len(view.words))]
    clues = [_past_clue(view, clue) for clue in view.clues[-MOST_CLUES_SHOWN:]]
    return Scene(
        [
            prompt,
            Grid([cells[start : start + SIDE] for start in range(0, len(cells), SIDE)], "words"),
            *([Answers(clues, caption="Latest clues")] if clues else []),
        ],
        aside=[
            node
            for team, left, roster in zip(TEAMS, view.left, rosters, strict=True)
            for node in (
                Figure(team.capitalize(), left, "to find", team, active=team == view.team),
                Text(roster, team),
            )
        ],
        status=[
            f"{prompt.caption}: {prompt.text.rstrip('.')}.",
            *_own_part(view),
            *_status(view, facts),
        ],
        news=news,
        choices=_choices(view, facts),
        form=_FORM if view.is_giving_a_clue() and facts.legal else None,
        banner=_banner(view),
        question=_question(view),
        headline=_headline(view) if view.ending else "",
        summary=rosters if view.ending else (),
    )


def _roster(view: View, facts: Facts[Action], team: Team) -> str:
    names = (
        f"{facts.names[seat]} (captain)" if seat in view.captains else facts.names[seat]
        for seat in view.members(team)
    )
    return f"{team.capitalize()}: {listed(names)}."


def _own_part(view: View) -> list[str]:
    if view.seat is None or view.seat in view.gone:
        return []
    part = "the captain of" if view.seat in view.captains else "guessing for"
    return [f"You are {part} the {view.teams[view.seat]} team."]


def _player(view: View, facts: Facts[Action], seat: Seat) -> Answer:
    if seat in view.gone:
        return Answer(facts.names[seat], "has left", colour="muted")
    team, swap = view.teams[seat], Action("swap", seat=seat)
    return Answer(
        facts.names[seat],
        f"{team} captain" if seat in view.captains else f"{team} team",
        "" if seat in view.waiting else "ready",
        colour=team,
        chosen=seat == view.seat,
        action=swap if swap in view.swaps() else None,
    )


def _banner(view: View) -> str:
    if view.is_giving_a_clue():
        return "Give your team a clue"
    if view.is_guessing():
        return f"Your team, {view.team}, is guessing"
    doing = "captain is thinking" if view.phase == "clue" else "team is guessing"
    own = "" if view.seat is None else f". You are {view.teams[view.seat]}"
    return f"The {view.team} {doing}{own}"


def _question(view: View) -> str:
    if view.is_giving_a_clue():
        return "What is your clue, and how many words does it fit?"
    return "Point at a word, and guess when your team agrees." if view.is_guessing() else ""


def _spoken(clue: Clue) -> str:
    return f"{clue.text.upper() or '(struck out)'} {clue.number}"


def _prompt(view: View, facts: Facts[Action]) -> Prompt:
    if view.ending:
        return Prompt(_headline(view), "The end", view.winner)
    if view.phase == "clue":
        captain = facts.names[view.captains[TEAMS.index(view.team)]]
        return Prompt(f"{captain} is thinking of a clue.", f"Turn of {view.team}", view.team)
    clue = view.clues[-1]
    left = counted(clue.number + 1 - len(clue.guesses), "guess", "guesses")
    return Prompt(_spoken(clue), f"Clue for {view.team}, with up to {left} left", view.team)


def _pointers(view: View, facts: Facts[Action], word: int) -> str:
    names = [facts.names[seat] for seat, at in enumerate(view.pointing) if at == word]
    # The count comes first, because a narrow cell cuts the end off.
    count = f"({len(names)}) " if len(names) > 1 else ""
    if len(names) > MOST_POINTERS_NAMED:
        names[1:] = ["others"]
    return count + listed(names) if names else ""


def _cell(view: View, facts: Facts[Action], word: int) -> Cell:
    owner, found, pointers = view.owners[word], view.found[word], _pointers(view, facts, word)
    latest = found and view.clues[-1].guesses[-1:] == (word,)
    said = [view.words[word], _OWNERS.get(owner), "guessed" if found else None]
    shouted = view.words[word].upper()
    return Cell(
        # Capitals can be longer than the word, as SS is than its German letter.
        shouted if len(shouted) == len(view.words[word]) else view.words[word],
        _COLOURS.get(owner),
        note=pointers,
        secret=bool(owner) and not found,
        words=", ".join(filter(None, said)),
        emphasis=("win" if view.ending else "last") if latest else None,
        action=Action("point", word) if view.is_guessing() and not found else None,
    )


def _past_clue(view: View, clue: Clue) -> Answer:
    right = sum(view.owners[word] == clue.team for word in clue.guesses)
    return Answer(_spoken(clue), f"for {clue.team}", f"{right} found", colour=clue.team)


def _choices(view: View, facts: Facts[Action]) -> list[Choice]:
    if view.phase == "teams":
        offers = [
            Choice(READY, "Ready", ("ready",), ("y",), default=True),
            Choice(Action("captain"), "Be the captain", ("captain",), ("b",)),
            Choice(Action("swap"), "Join the other team", ("swap",), ("s",)),
        ]
        return [each for each in offers if each.action in (*facts.legal, *view.swaps())]
    if view.is_giving_a_clue():
        # These need no typing, so a captain who is stuck or muted can still play.
        return [
            Choice(each, "Pass", ("pass",), ("p",))
            if each == STOP
            else Choice(each, f"Spell it: {each.clue} {each.number}", ("spell",), ("s",))
            for each in dict.fromkeys([*facts.legal[:1], *facts.legal[-1:]])
        ]
    if view.seat is None or not view.is_guessing():
        return []
    guess = Choice(None, "Guess", ("guess",), ("g",), refusal="Point at a word first.")
    if (word := view.pointing[view.seat]) is not None:
        guess = Choice(Action("guess", word), f"Guess {view.words[word]}", ("guess",), ("g",))
    choices = [guess]
    if view.clues[-1].guesses:
        choices.append(Choice(STOP, "End our turn", ("stop", "pass"), ("s",)))
    if DEFER in facts.legal:
        choices.append(Choice(DEFER, "Leave it to the others", ("defer",), ("o",)))
    return choices


def _place(word: int) -> str:
    return f"{'abcde'[word % SIDE]}{word // SIDE + 1}"


def _status(view: View, facts: Facts[Action]) -> list[str]:
    lines = [f"Red has {view.left[0]} to find, and blue has {view.left[1]}."]
    in_play = [word for word, found in enumerate(view.found) if not found]
    for owner in (*_OWNERS, None):
        words = [
            view.words[word] if owner else f"{_place(word)} {view.words[word]}"
            for word in in_play
            if view.owners[word] == owner
        ]
        if words:
            lines.append(f"{_OWNERS.get(owner, 'in play').capitalize()}: {listed(words)}.")
    for word in in_play:
        if pointers := _pointers(view, facts, word):
            lines.append(f"Pointing at {view.words[word]}: {pointers}.")
    return lines


def _sentence(view: View, facts: Facts[Action], event: Event) -> str:
    name, team = "" if event.seat is None else facts.names[event.seat], event.team
    match event.kind:
        case "swap":
            return f"{name} joins the {team} team."
        case "captain":
            return f"{name} is now the {team} captain."
        case "clue":
            return f"{name} gives {team} the clue {_spoken(view.clues[event.about])}."
        case "point":
            return f"{name} points at {view.words[event.about]}."
        case "guess":
            owner = view.owners[event.about]
            verdict = "right" if owner == team else f"wrong, it is {_OWNERS[owner]}"
            return f"{name} guesses {view.words[event.about].upper()}: {verdict}."
        case "stop":
            return f"{name} ends the {team} team's turn."
    return f"The {team} team's time is up."


def _headline(view: View) -> str:
    if view.winner is None:
        return "Nobody wins: both teams have stopped guessing."
    why = "all its words are found"
    if view.ending == "trap":
        trap = view.words[view.owners.index("trap")].upper()
        why = f"{other(view.winner)} guessed the trap, {trap}"
    elif view.ending == "short":
        why = f"{other(view.winner)} has too few players left"
    return f"The {view.winner} team wins: {why}."
