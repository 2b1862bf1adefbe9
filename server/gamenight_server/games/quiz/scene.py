"""Quiz on a phone and on the big screen: one thing at a time, and never a list of everyone."""

from gamenight_server.games import (
    Answer,
    Answers,
    Cell,
    Facts,
    Figure,
    Grid,
    News,
    Prompt,
    Scene,
    Text,
    leaders_table,
    standing_in_words,
    winner_in_words,
)
from gamenight_server.games.quiz.spec import Action, View

COVER = Grid(
    [[Cell("A", "red"), Cell("B", "blue")], [Cell("C", "yellow"), Cell("?", "green")]], "tiles"
)
SHORTEST_STREAK = 3
NEWS_PER_QUESTION = 10

_HOW_TO_PLAY = "Pick the right answer. The sooner you do, the more it scores."


def scene(view: View, facts: Facts[Action]) -> Scene:
    match view.phase:
        case "read":
            return _reading(view, facts)
        case "answer":
            return _answering(view, facts)
        case "reveal":
            return _reveal(view, facts)
        case "leaders":
            return _leaders(view, facts)
    return _ending(view, facts)


def _reading(view: View, facts: Facts[Action]) -> Scene:
    rules = [] if view.number else [Text(_HOW_TO_PLAY, "muted")]
    return Scene(
        [_prompt(view), *rules],
        _own_score(view),
        status=[_asked(view)],
        news=_news(view, facts),
        banner="Get ready",
    )


def _answering(view: View, facts: Facts[Action]) -> Scene:
    choices = [
        Answer(text, action=facts.if_legal(Action(number)), chosen=number == view.picked)
        for number, text in enumerate(view.choices)
    ]
    locked = [] if view.picked is None else [_locked_in(view.choices[view.picked])]
    return Scene(
        [_prompt(view), Answers(choices, "choices"), *_progress(view)],
        _own_score(view),
        status=[_asked(view), *_numbered_choices(view), *locked],
        news=_news(view, facts),
        banner="Locked in" if locked else "Pick an answer" if facts.legal else "Answers are open",
        question=f"Which answer, 1 to {len(choices)}?" if facts.legal else "",
    )


def _reveal(view: View, facts: Facts[Action]) -> Scene:
    choices = [
        Answer(
            text,
            note="Right answer" if number == view.right else "",
            figure=str(count),
            share=count / max(sum(view.counts), 1),
            colour="good" if number == view.right else "muted",
            chosen=number == view.picked,
            emphasis="win" if number == view.right else None,
        )
        for number, (text, count) in enumerate(zip(view.choices, view.counts, strict=True))
    ]
    verdict = _verdict(view)
    own = [Text(verdict, "good" if view.picked == view.right else "bad")] if view.standing else []
    counts = [f"{each.figure} chose {_sentence(each.text)}" for each in choices]
    return Scene(
        [_prompt(view), *own, Answers(choices, "choices")],
        _own_score(view),
        status=[_asked(view), _right_answer(view), verdict, *counts],
        news=_news(view, facts),
        banner=_got_it_right(view),
    )


def _leaders(view: View, facts: Facts[Action]) -> Scene:
    caption = f"After question {view.number + 1} of {view.questions}"
    own = [Text(standing_in_words(view.standing, facts), "accent")] if view.standing else []
    return Scene(
        [leaders_table(view.leaders, facts, caption), *own],
        status=_standings(view, facts),
        news=_news(view, facts),
        banner="One question to go" if view.number + 2 == view.questions else "The leaders",
    )


def _ending(view: View, facts: Facts[Action]) -> Scene:
    tally = [f"You got {view.right_answers} of {view.questions} right."] if view.standing else []
    own = [standing_in_words(view.standing, facts)] if view.standing and view.scores[1:] else []
    headline = winner_in_words(facts)
    if len(facts.names) == 1 and not facts.named("win"):
        headline = f"{facts.names[0]} scores {view.scores[0]:,} points."
    return Scene(
        [leaders_table(view.leaders, facts, "Final scores"), *map(Text, own + tally)],
        status=_standings(view, facts) + tally,
        news=_news(view, facts),
        headline=headline,
        summary=_standings(view, facts) + tally,
    )


def _news(view: View, facts: Facts[Action]) -> list[News]:
    """Of this question. A player's choices are in the status, which is read out on their turn."""
    told = {0: _asked(view)}
    if view.phase == "answer" and facts.seat is None:
        told |= dict(enumerate(_numbered_choices(view), start=1))
    if view.picked is not None and view.phase == "answer":
        told[5] = _locked_in(view.choices[view.picked])
    if view.counts:
        told[6] = _right_answer(view)
    if view.counts and view.standing:
        told[7] = f"{_verdict(view)} {_got_it_right(view)}"
    elif view.counts:
        told[7] = _got_it_right(view)
    if view.phase == "leaders":
        told[8] = " ".join(_standings(view, facts))
    first = view.number * NEWS_PER_QUESTION + 1
    return [News(first + step, text, minor=True) for step, text in told.items()]


def _prompt(view: View) -> Prompt:
    return Prompt(view.question, f"Question {view.number + 1} of {view.questions}")


def _asked(view: View) -> str:
    return f"Question {view.number + 1} of {view.questions}: {view.question}"


def _numbered_choices(view: View) -> list[str]:
    return [f"{number}: {_sentence(text)}" for number, text in enumerate(view.choices, start=1)]


def _locked_in(choice: str) -> str:
    return f"You picked {_sentence(choice)}"


def _right_answer(view: View) -> str:
    return f"The answer is {_sentence(view.choices[view.right or 0])}"


def _got_it_right(view: View) -> str:
    right = view.counts[view.right or 0]
    return f"{right} of {sum(view.counts)} got it right." if right else "Nobody got it right."


def _verdict(view: View) -> str:
    if view.standing is None:
        return _got_it_right(view)
    if view.picked != view.right:
        return "You gave no answer." if view.picked is None else "Not this time."
    streak = f" That is {view.streak} in a row!" if view.streak >= SHORTEST_STREAK else ""
    return f"Right! You get {view.standing.gain:,} points.{streak}"


def _progress(view: View) -> list[Figure]:
    if view.answered is None:
        return []
    share = min(view.answered / view.playing, 1)
    return [Figure("Answers in", view.answered, f"{view.playing} playing", share=share)]


def _own_score(view: View) -> list[Figure]:
    return [Figure("Your score", f"{view.standing.score:,}")] if view.standing else []


def _standings(view: View, facts: Facts[Action]) -> list[str]:
    own = [view.standing] if view.standing and view.standing not in view.leaders else []
    return [standing_in_words(each, facts) for each in (*view.leaders, *own)]


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
