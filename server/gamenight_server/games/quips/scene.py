"""Quips on a phone and on the big screen. An answer keeps its number from unveiling to reveal."""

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
    Prompt,
    Scene,
    Text,
    TextInput,
    counted,
    leaders_table,
    standing_in_words,
    winner_in_words,
)
from gamenight_server.games.quips.spec import MAX_ANSWER_CHARACTERS, Action, Credit, View

COVER = Grid([[Cell("HA", "yellow"), Cell("HA", "red"), Cell("!", "blue")]], "tiles")

_STRUCK_OUT = "(struck out)"
_ANSWER = TextInput("answer", "Your answer", MAX_ANSWER_CHARACTERS)

# News is numbered by round, then by heat, then by these steps.
_PER_ROUND, _PER_HEAT = 1000, 100
_ASKED, _SENT, _HEAT, _UNVEILED, _VOTED, _CREDITED, _STANDINGS = 1, 2, 3, 10, 30, 50, 999


def scene(view: View, facts: Facts[Action]) -> Scene:
    match view.phase:
        case "write":
            return _writing(view, facts)
        case "unveil":
            return _unveiling(view)
        case "vote":
            return _voting(view, facts)
        case "reveal":
            return _reveal(view, facts)
    return _leaders(view, facts)


def _writing(view: View, facts: Facts[Action]) -> Scene:
    can_write = facts.seat is not None and facts.seat not in facts.withdrawn
    prompt = Prompt(view.prompt or "Everyone is writing. Look at your own screen!", _round(view))
    asked = f"{prompt.caption}: {prompt.text}"
    sent = [f"Your answer: {view.written}"] if view.written else []
    news = [_news(view, _ASKED, asked)]
    if sent:
        news.append(_news(view, _SENT, "Your answer is in. You can change it while others write."))
    # One button, without its text, so that writing one's own stays the obvious thing to do.
    safety = [Choice(action, "Use a safety answer", ["safety"]) for action in facts.legal[:1]]
    return Scene(
        [prompt, *(Text(each, "accent") for each in sent), *_progress(view, "Answers in")],
        status=[asked, *sent],
        news=news,
        choices=safety,
        form=Form("Change my answer" if sent else "Send", [_ANSWER]) if can_write else None,
        banner="Answer sent" if sent else "Write something funny" if can_write else "Writing",
        question="What is your answer?" if facts.legal else "",
    )


def _unveiling(view: View) -> Scene:
    # Nothing marks the viewer's own yet, since a neighbour may be reading along.
    answers = [
        Answer(text or _STRUCK_OUT, emphasis="last" if number == len(view.unveiled) else None)
        for number, text in enumerate(view.unveiled, start=1)
    ]
    return Scene(
        [_prompt(view), Answers(answers)],
        status=[_asked(view), *_numbered(view.unveiled)],
        news=_unveiled_news(view),
        banner="Here come the answers",
    )


def _voting(view: View, facts: Facts[Action]) -> Scene:
    can_vote = facts.seat is not None and facts.seat not in facts.withdrawn
    answers = [
        Answer(
            text or _STRUCK_OUT,
            note="Yours" if number == view.own else "",
            colour="muted" if number == view.own or not text else None,
            chosen=number == view.voted,
            action=Action(vote=number) if can_vote and text and number != view.own else None,
        )
        for number, text in enumerate(view.answers)
    ]
    notes = [] if view.own is None else [f"Number {view.own + 1} is yours."]
    news = _unveiled_news(view)
    if view.voted is not None:
        notes.append(f"You voted for number {view.voted + 1}.")
        news.append(_news(view, _VOTED + view.voted, notes[-1]))
    return Scene(
        [_prompt(view), Answers(answers), *_progress(view, "Votes in")],
        status=[_asked(view), *_numbered(view.answers), *notes],
        news=news,
        banner="Vote for the best" if view.voted is None else "Vote cast. You can still change it",
        question="Which number gets your vote?" if facts.legal else "",
    )


def _reveal(view: View, facts: Facts[Action]) -> Scene:
    cast, most = sum(c.votes for c in view.credits), max(c.votes for c in view.credits)
    answers = [
        Answer(
            text or _STRUCK_OUT,
            note="" if credit.author is None else facts.names[credit.author],
            figure=f"{_votes(credit)}, +{credit.points:,}" if credit.votes else _votes(credit),
            share=credit.votes / max(cast, 1),
            chosen=number == view.own,
            emphasis="win" if credit.votes == most > 0 else None,
        )
        for number, (text, credit) in enumerate(zip(view.answers, view.credits, strict=True))
    ]
    credited = {
        number: f"{answers[number].note} gets {_votes(credit)} and {credit.points:,} points for: "
        f"{answers[number].text}"
        for number, credit in enumerate(view.credits)
        if credit.author is not None
    }
    favourites = [each.note for each in answers if each.emphasis]
    banner = "It is a tie" if favourites else "Nobody voted"
    if len(favourites) == 1:
        banner = f"{favourites[0]} wins {'every vote' if most == cast > 1 else 'the vote'}!"
    return Scene(
        [_prompt(view), Answers(answers)],
        status=[_asked(view), *credited.values()],
        news=[_news(view, _CREDITED + number, text) for number, text in credited.items()],
        banner=banner,
    )


def _leaders(view: View, facts: Facts[Action]) -> Scene:
    is_over = view.phase == "over"
    caption = "Final scores" if is_over else f"After round {view.round + 1} of {view.rounds}"
    own = [view.standing] if view.standing else []
    lines = [standing_in_words(each, facts) for each in dict.fromkeys([*view.leaders, *own])]
    news = News(view.round * _PER_ROUND + _STANDINGS, " ".join(lines), minor=True)
    return Scene(
        [
            leaders_table(view.leaders, facts, caption),
            *(Text(standing_in_words(each, facts), "accent") for each in own),
        ],
        status=lines,
        news=[] if is_over else [news],
        banner="" if is_over else "The leaders",
        headline=winner_in_words(facts) if is_over else "",
        summary=lines if is_over else None,
    )


def _round(view: View) -> str:
    double = ", double points" if view.round + 1 == view.rounds > 1 else ""
    return f"Round {view.round + 1} of {view.rounds}{double}"


def _prompt(view: View) -> Prompt:
    heat = f", heat {view.heat + 1} of {view.heats}" if view.heats > 1 else ""
    return Prompt(view.prompt, _round(view) + heat)


def _asked(view: View) -> str:
    return f"{_prompt(view).caption}: {view.prompt}"


def _numbered(answers: tuple[str, ...]) -> list[str]:
    return [f"{number}: {text or _STRUCK_OUT}" for number, text in enumerate(answers, start=1)]


def _unveiled_news(view: View) -> list[News]:
    answers = enumerate(_numbered(view.unveiled or view.answers), start=_UNVEILED)
    return [_news(view, _HEAT, _asked(view)), *(_news(view, step, text) for step, text in answers)]


def _news(view: View, step: int, text: str) -> News:
    return News(view.round * _PER_ROUND + view.heat * _PER_HEAT + step, text, minor=True)


def _votes(credit: Credit) -> str:
    return counted(credit.votes, "vote")


def _progress(view: View, label: str) -> list[Figure]:
    if view.done is None:
        return []
    return [
        Figure(label, view.done, f"{view.playing} playing", share=min(view.done / view.playing, 1))
    ]
