"""The games for a whole room in the line client, where each thing is read out once."""

import re

import pytest


@pytest.fixture
async def server(start_server):
    return await start_server(seed=3, data=None)


async def reach(server, guest, words):
    if ", with " not in guest.text:
        await guest.sees(", with ")
    for _ in range(100):
        if words in guest.text:
            return
        await server.advance(1)
    raise AssertionError(guest.text)


async def test_a_question_its_choices_and_its_answer_are_each_read_once(terminal, server):
    ann = terminal(name="Ann", game="quiz", solo=True, seeded=True, bots=29)
    await reach(server, ann, "Which answer")
    await ann.answers(r"1: .*\n2: .*\n(.*\n)*Pick an answer\. You have", "9")
    await ann.answers("You cannot pick 9", "1")
    await ann.sees("You picked|The answer is")
    await reach(server, ann, "Question 2 of 10")
    assert "Quiz, with 30 players." in ann.text
    assert ann.text.count("Question 1 of 10") == ann.text.count("The answer is") == 1
    assert len(ann.text.partition("30 players")[2].splitlines()) < 29, (
        "fewer lines than there are other players"
    )


async def test_a_line_is_an_answer_unless_it_has_a_slash(terminal, server, connect):
    bob = await connect("Bob")
    room = (await bob.create("quips", seats=3, bots=1)).room
    ann = terminal(name="Ann", room=room)
    await ann.answers("Press Enter", "")
    await bob.ready()
    await ann.answers("What is your answer", "/who")
    await ann.answers("Seated: ", "x" * 81)
    await ann.answers("the limit is 80", "leave \x1b[2Jme alone")
    await ann.answers("Your answer is in", "quit")
    await ann.sees("Your answer: quit")
    await reach(server, ann, "Which number gets your vote")
    assert len(re.findall(r"^\d: quit$", ann.text, re.MULTILINE)) == 1
    assert "\x1b" not in ann.text


async def test_the_owner_strikes_an_answer_by_its_number(terminal, server, connect):
    ann, bob = terminal(name="Ann"), await connect("Bob")
    await ann.answers("Type a game", "create quips players=3 bots=1")
    await bob.join((await ann.sees(r"type: join (\w+)"))[1])
    await bob.ready()
    ann.type("ready")
    await ann.answers("What is your answer", "Polite")
    await ann.sees("Your answer is in")
    await bob.act({"answer": "Rude"})
    await reach(server, ann, "Which number gets your vote")
    number = (await ann.sees(r"(\d): Rude"))[1]
    ann.type(f"strike {number}")
    await ann.answers("struck", "look")
    await ann.sees(r"\d: \(struck out\)")


async def test_a_clue_and_its_number_go_on_one_line_or_two(terminal, server):
    ann = terminal(name="Ann", game="clues", solo=True, seeded=True)
    await ann.sees("Choose the teams")
    if "You are the captain" not in ann.text:
        ann.type("captain")
        await ann.sees("Ann is now the")
    ann.type("ready")
    await ann.sees("The trap|thinking")
    await reach(server, ann, "What is your clue")
    ann.type("zebrafish 12")
    await ann.answers("a number from 1 to 9", "zebrafish")
    await ann.answers("How many words it fits, 1 to 9", "2")
    await ann.sees("the clue ZEBRAFISH 2")


async def test_a_pick_can_be_changed_and_a_secret_covered(terminal, server):
    ann = terminal(name="Ann", game="werewolf", solo=True, seeded=True)
    await reach(server, ann, "Whom do you pick")
    ann.type("2")
    await ann.answers("You pick Manny", "moe")
    await ann.answers("You pick Moe", "hide")
    await ann.sees("Your secret is covered")


async def test_the_votes_of_a_crowd_do_not_keep_interrupting(terminal, server):
    ann = terminal(name="Ann", game="werewolf", solo=True, seeded=True, bots=23)
    await reach(server, ann, "Who should go")
    await ann.sees("More are moving. Type look")
    assert ann.text.count(" votes for ") < 12


async def test_a_crowd_that_gets_ready_is_not_counted_down_aloud(terminal, connect):
    bob, cat, dan = [await connect(name) for name in ("Bob", "Cat", "Dan")]
    room = (await bob.create("quips", seats=14, bots=10)).room
    await cat.join(room)
    await dan.join(room)
    ann = terminal(name="Ann", room=room)
    await ann.answers("Press Enter", "")
    await ann.sees("Waiting for Bob, Cat and Dan")
    await bob.ready()
    await ann.sees("Bob is ready")
    await cat.ready()
    await ann.sees("Cat is ready")
    assert ann.text.count("to be ready") == 1
