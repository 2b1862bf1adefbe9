"""The games for a whole room on the full screen, at 80 by 24."""

import pytest

from tests.support.screens import playing, projector


@pytest.fixture
async def server(start_server):
    return await start_server(seed=3)


async def reach(server, user, phase):
    await user.until(lambda: user.state)
    for _ in range(100):
        if phase in user.text or phase in user.app.model.position.banner.title:
            return await user.sees(phase)
        await server.advance(1)
        await user.app.model.client.list_rooms()  # The answer comes after any new state.
    raise AssertionError(user.text)


async def with_company(connect, game, count):
    """They never move, so no phase ends early. Ann takes the last seat."""
    company = [await connect(f"Guest {number}") for number in range(count)]
    room = (await company[0].create(game, seats=count + 1)).room
    for guest in company[1:]:
        await guest.join(room)
    for guest in company:
        await guest.ready(entropy=False)
    return company, room


async def test_a_digit_answers_a_question_and_enter_alone_does_not(server):
    async with playing(server, game="quiz", solo=True) as ann:
        await reach(server, ann, "Pick an answer")
        await ann.sees("Question 1 of 10", "1-4 pick")
        await ann.press("enter")
        assert ann.app.model.my_turn
        await ann.move("2")
        await ann.sees("Right answer", " 2  ✓")


async def test_letters_are_text_in_a_form_and_a_draft_outlives_a_restart(server, connect):
    (bob, _), room = await with_company(connect, "quips", 2)
    async with playing(server, room=room) as ann:
        await ann.sees("Ready")
        await ann.press("enter")
        await ann.sees("Your answer:", "Enter send")
        ann.hammer(*"quit [b]r")
        await ann.sees("Your answer: quit [b]r")
        await bob.act({"answer": "Mine"})
        before = ann.state
        await server.restart()
        await ann.until(lambda: ann.state is not before and not ann.app.model.reconnecting)
        await ann.type("z")
        await ann.sees("Answer sent", "Your answer: quit [b]rz", "Enter change my answer")
        await ann.type("better")
        await ann.until(lambda: "Your answer: better" in ann.app.model.position.scene.status)


async def test_a_sentence_that_the_deadline_cuts_off_does_not_become_commands(server):
    async with playing(server, game="quips", solo=True) as ann:
        await ann.sees("Enter send")
        ann.hammer(*"too s")
        await ann.sees("too s")
        await reach(server, ann, "Vote for the best")
        await ann.until(lambda: "Your answer:" not in ann.text)
        page = ann.app.screen
        ann.hammer(*"low")
        await ann.pilot.pause(0)
        assert ann.app.screen is page


async def test_a_refused_clue_is_kept_and_secret_colours_have_signs(server):
    async with playing(server, game="clues", solo=True) as ann:
        await ann.sees("Choose the teams")
        if "be the captain" in ann.text:
            await ann.move("b")
        await ann.press("enter")
        await reach(server, ann, "Give your team a clue")
        await ann.sees("the trap", "neutral", "One word:", "to find")
        assert "Enlarge" not in ann.text
        grid = ann.app.model.position.scene.table[1]
        word = next(cell.text for row in grid.rows for cell in row if cell.secret)
        ann.hammer(*word.lower(), "enter", "2", "enter")
        await ann.until(lambda: ann.app._notifications)
        await ann.sees(f"One word: {word.lower()}")


async def test_a_village_of_24_fits_and_a_pick_can_be_changed(server, connect):
    _, room = await with_company(connect, "werewolf", 23)
    async with playing(server, room=room) as ann:
        await ann.sees("Ready", "more")
        await ann.press("enter")
        await reach(server, ann, "Night falls")
        await ann.sees("Guest 0", "24 Ann (you)", "You are ")
        assert "Enlarge" not in ann.text
        await ann.type("12")
        await ann.sees("12 ✓ Guest 11")
        await ann.type("3")
        await ann.sees("3 ✓ Guest 2")
        await ann.press("s")
        await ann.sees("Your secret is covered.")


async def test_the_projector_shows_the_question_of_a_crowd_that_it_has_no_names_for(
    server, connect
):
    company, room = await with_company(connect, "quiz", 29)
    last = await connect("Zoe")
    await last.join(room)
    await last.ready(entropy=False)
    async with projector(server) as screen:
        await screen.sees("Quiz", "Question 1 of 10")
        await server.advance(8)
        await screen.sees("Answers in", company[0].state.view["choices"][0])


async def test_the_lobby_suggests_games_and_every_game_can_be_reached(server):
    async with playing(server) as ann:
        await ann.sees("To play now", "5 min", "↓ more")
        await ann.press(*["down"] * (len(ann.app.model.main.games) - 1))
        await ann.sees("More games", "▶ Werewolf")
