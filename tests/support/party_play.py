"""Playing a game that has deadlines, on its rules alone or through the offline server."""

from random import Random

from gamenight_protocol.messages import State
from gamenight_server.games import BotTurn, Facts, Seed
from gamenight_server.games.scenes import own_scene
from gamenight_server.games.steps import is_over
from tests.support.guests import Guests

MAX_STEPS = 3000


def seed_of(number):
    return Seed(number.to_bytes(32))


def scene_of(rules, state, seats, viewer):
    """It is held to all that a plug-in's scene is, with names of the greatest length."""
    view, to_act = rules.view(state, viewer), rules.to_act(state)
    outcomes, scores = rules.result(state) if is_over(rules, state) else ((), ())
    facts = Facts(
        seat=viewer,
        names=[f"Player {seat}".ljust(24, "x") for seat in range(seats)],
        to_act=to_act,
        legal=rules.legal_actions(view) if viewer in to_act else (),
        outcomes=outcomes,
        scores=scores,
    )
    return own_scene(rules, view, facts)


def states_of_a_match(rules, state, seats, number, *, bots=False, leaving=0.0):
    random = Random(number)
    for step in range(MAX_STEPS):
        yield state
        if is_over(rules, state):
            return
        if random.random() < leaving:
            state = rules.withdraw(state, gone := random.randrange(seats))
            assert gone not in rules.to_act(state)
        elif to_act := rules.to_act(state):
            view = rules.view(state, seat := random.choice(to_act))
            legal = rules.legal_actions(view)
            if bots:
                turn = BotTurn(state.options, seat, view, legal, seed_of(step), level="normal")
            action = rules.choose_for_bot(turn) if bots else random.choice(legal)
            assert action in legal
            state = rules.apply(state, seat, action)
        else:
            state = rules.time_up(state)
    raise AssertionError("The match does not end.")


def check_scenes_and_secrets(rules, states, seats):
    for step, state in enumerate(states):
        for viewer in (None, step % seats, *rules.to_act(state)[:1]):
            scene_of(rules, state, seats, viewer)
            twin = rules.redeal(state, viewer, seed_of(step))
            assert rules.view(twin, viewer) == rules.view(state, viewer)


def seated(game, seats, **settings):
    names = [f"Guest {seat}" for seat in range(seats)]
    guests = Guests(*names, **settings)
    guests.sit_down(*names, game=game)
    guests.begin(*names)
    return guests


def result_through_a_crash(guests, crash_at_step):
    random = Random(0)
    for step in range(MAX_STEPS):
        if step == crash_at_step:
            before = [guest.last(State).scene for guest in guests]
            guests.server.crash()
            assert [guests.come_back(name).last(State).scene for name in guests.lines] == before
        if result := guests.organiser.last(State).result:
            assert step > crash_at_step
            return result
        if movers := [guest for guest in guests if guest.last(State).legal]:
            mover = random.choice(movers)
            mover.move(random.choice(mover.last(State).legal))
        else:
            guests.wait(5)
    raise AssertionError("The match does not end.")
