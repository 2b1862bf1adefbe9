"""The rules of Quiz and Quips, their packs, and whole matches through the offline server."""

from random import Random

import pytest

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import State
from gamenight_server.catalog import BUILT_IN
from gamenight_server.games import Facts, Illegal, Seed, steps
from gamenight_server.games.quips.spec import Action as Quip
from gamenight_server.games.quiz.spec import Action as Pick
from gamenight_server.games.scenes import own_scene
from tests.support.guests import Guests
from tests.support.party import Party

GAMES = {game.name: game for game in BUILT_IN if game.name in ("quiz", "quips")}
QUIZ, QUIPS = GAMES["quiz"].rules, GAMES["quips"].rules
SEED = Seed(bytes(32))
SIZES = [("quiz", 1), ("quiz", 200), ("quips", 3), ("quips", 40)]


def deal(rules, seats, **options):
    options = rules.spec.options(**options)
    items = GAMES[rules.spec.name].packs["standard"][: rules.items_needed(options, seats)]
    return steps.deal(rules, options, seats, SEED, 0, items)


def until(rules, state, phase):
    while state.phase != phase:
        state = rules.time_up(state)
    return state


def at_the_vote(seats, **options):
    state = deal(QUIPS, seats, **options)
    for seat in range(seats):
        state = QUIPS.apply(state, seat, Quip(answer=f"joke {seat}"))
    return until(QUIPS, state, "vote")


def test_a_right_answer_earns_500_to_1000_points_by_speed():
    state = until(QUIZ, deal(QUIZ, 4), "answer")
    right = state.question.right
    for seat, choice, seconds in (0, right, 0), (1, right, 10), (2, right, 25), (3, right ^ 1, 0):
        assert not any(QUIZ.view(state, None).scores)
        state = QUIZ.apply_timed(state, seat, Pick(choice), seconds)
    view = QUIZ.view(state, 1)
    assert (view.phase, view.scores, view.counts[right]) == ("reveal", (1000, 750, 500, 0), 3)
    assert view.standing.place == 2


def test_a_resigner_loses_the_quiz_unless_their_play_is_over():
    state = until(QUIZ, deal(QUIZ, 2, questions=2), "answer")
    state = QUIZ.apply(state, 0, Pick(state.question.right))
    ended = until(QUIZ, QUIZ.withdraw(state, 0), "over")
    assert list(QUIZ.result_without(ended, [0]).outcomes) == ["loss", "win"]
    last = until(QUIZ, until(QUIZ, state, "read"), "reveal")
    assert QUIZ.withdraw(last, 0) == last


def test_votes_share_out_the_pot_and_can_be_changed_but_not_given_to_oneself():
    state = at_the_vote(3, rounds=1)
    number = state.on_show.index
    with pytest.raises(Illegal, match="your own"):
        QUIPS.open_move(QUIPS.view(state, 0), Quip(vote=number(0)))
    for voter, author in (0, 2), (0, 1), (1, 0), (2, 0):
        vote = QUIPS.open_move(QUIPS.view(state, voter), Quip(vote=number(author)))
        state = QUIPS.apply(state, voter, vote)
    assert list(QUIPS.result(until(QUIPS, state, "over")).scores) == [500, 250, 0]


def test_a_struck_answer_loses_its_text_and_votes_and_its_author_is_not_named():
    state = at_the_vote(3)
    author, voter, _ = state.on_show
    assert (QUIPS.author(state, 1), QUIPS.author(state, 4)) == (author, None)
    state = QUIPS.strike(QUIPS.apply(state, voter, Quip(vote=0)), author)
    assert voter in QUIPS.to_act(state)
    view = QUIPS.view(QUIPS.time_up(state), None)
    assert (view.answers[0], view.credits[0].author, view.credits[0].points) == ("", None, 0)


@pytest.mark.parametrize("seats", [3, 8, 9, 17, 40])
def test_heats_are_even_and_small_and_everyone_votes(seats):
    state = at_the_vote(seats)
    sizes = [len(heat.authors) for heat in state.heats]
    assert sum(sizes) == len(QUIPS.to_act(state)) == seats
    assert max(sizes) <= min(8, min(sizes) + 1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("name", "seats"), [("quiz", 1), ("quiz", 7), ("quips", 3), ("quips", 11)])
def test_whatever_happens_scenes_are_sound_and_twins_send_the_same_bytes(name, seats, seed):
    rules, luck = GAMES[name].rules, Random(seed)
    state, withdrawn = deal(rules, seats), {}
    names = [f"{seat:w>24}" for seat in range(seats)]
    while True:
        to_act, over = rules.to_act(state), steps.is_over(rules, state)
        outcomes, scores = rules.result(state) if over else ((), ())
        for viewer in None, luck.randrange(seats):
            view, twin = rules.view(state, viewer), rules.redeal(state, viewer, SEED.derive(seed))
            assert encode(rules.view(twin, viewer)) == encode(view)
            assert rules.deadline(twin) == rules.deadline(state)
            legal = rules.legal_actions(view) if viewer in to_act else ()
            known = {"outcomes": outcomes, "scores": scores, "withdrawn": withdrawn}
            facts = Facts(seat=viewer, names=names, to_act=(), legal=legal, **known)
            assert own_scene(rules, view, facts).news is not None
        if over:
            break
        roll, anyone = luck.random(), luck.randrange(seats)
        if roll < 0.02:
            state, withdrawn = rules.withdraw(state, anyone), withdrawn | {anyone: "resigned"}
        elif roll < 0.1:
            state = rules.strike(state, anyone)
        elif roll < 0.2 or not to_act:
            state = rules.time_up(state)
        else:
            seat = luck.choice(to_act)
            action = luck.choice(rules.legal_actions(rules.view(state, seat)))
            typed = state.phase == "write" and roll < 0.8
            state = rules.apply(state, seat, Quip(answer=f"{seat:x>80}") if typed else action)


@pytest.mark.parametrize(("name", "seats"), SIZES)
def test_a_whole_match_survives_a_crash_and_a_move_is_sent_to_no_other_seat(name, seats):
    names = [f"Guest {number}" for number in range(seats)]
    guests = Guests(*names)
    options = {"quiz": {"questions": 2}, "quips": {"rounds": 2}}[name]
    guests.sit_down(names[0], game=name, **options)
    # All come at once, since redrawing a large room after each arrival would be slow.
    for each in names[1:]:
        guests[each].say("go", room=guests[names[0]].main.room)
    guests.wait()
    for each in names:
        guests[each].say("ready")
    guests.wait()
    crashed = False
    for _ in range(200):
        if guests[names[0]].last(State) and guests[names[0]].last(State).result:
            break
        movers = [each for each in names if (state := guests[each].last(State)) and state.legal]
        before = guests[names[-1]].last(State)
        for each in movers:
            assert guests[names[-1]].last(State) is before
            state = guests[each].last(State)
            move = {"match": state.match, "turn": state.turn, "action": state.legal[0]}
            assert guests[each].ask("act", **move) == "ok"
        if movers and not crashed:
            guests.server.crash()
            crashed = True
            for each in names:
                # Past the first few, they return as programs, which are sent no screens.
                (Guests if each in names[:12] else Party).come_back(guests, each)
        guests.wait(0 if movers else 11)
    result = guests[names[0]].last(State).result
    assert crashed
    assert (result.aborted, len(result.places)) == (None, seats)


def test_the_packs_are_large_and_clean_and_length_does_not_give_the_answer_away():
    questions, prompts = (GAMES[name].packs["standard"] for name in ("quiz", "quips"))
    assert len({item[0] for item in questions}) == len(questions) > 300
    assert len(set(prompts)) == len(prompts) > 225
    for item in questions:
        QUIZ.check_item(item)
    longest = sum(len(right) > max(map(len, wrong)) for _, right, *wrong in questions)
    assert longest < len(questions) / 4
