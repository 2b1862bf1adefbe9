"""One person is one player, on whichever phone."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.hosting import ADMIN_KEY

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def order(wire, order, subject):
    host = await wire()
    await host.do("admin", key=ADMIN_KEY, order=order, subject=subject)
    return host.last("report")


async def is_in(tab, name):
    await expect(tab.button(re.compile(name))).to_be_visible()
    await tab.sees("Connect 4")


async def types_code(tab, code):
    await tab.page.get_by_text("Already playing on another device?").click()
    await tab.fills("Code", code)


async def changes_name(tab, name):
    await tab.taps(re.compile(name), "Change name")


async def test_a_new_phone_is_asked_and_the_host_lets_it_in(visit, wire):
    await (await wire("Bob")).socket.close()
    phone = await visit("bob")
    await phone.sees("Is that you?")
    await phone.page.reload()
    await phone.signs_in("bob")
    await phone.sees("gamenight admin admit Bob")
    await order(wire, "admit", "Bob")
    await is_in(phone, "Bob")


async def test_the_question_takes_a_code_after_a_wrong_one_or_else_another_name(visit, wire):
    await wire("Bob")
    phone, namesake = await visit("Bob"), await visit("Bob")
    await phone.fills("Code", "3333-3333")
    await phone.taps("Use the code")
    await phone.sees("That code is wrong")
    await phone.fills("Code", (await order(wire, "reclaim", "Bob"))["code"])
    await phone.taps("Use the code")
    await is_in(phone, "Bob")
    await namesake.taps("No, pick another name")
    for name, reason in [("Host", "pass for the host"), ("\u0412ob", "pass for Bob")]:
        await namesake.signs_in(name)
        await namesake.sees(reason)
    await namesake.signs_in("Bobby")
    await is_in(namesake, "Bobby")


async def test_a_phone_that_was_off_is_told_of_the_move_and_can_come_back(visit, wire, server):
    old = await visit("Ann")
    await is_in(old, "Ann")
    await old.page.goto("about:blank")
    await (await wire()).do("hello", name="", code=(await order(wire, "reclaim", "Ann"))["code"])
    await old.page.goto(f"http://{server.address}/")
    await old.sees("You have moved to another device")
    assert "nobody" in (await order(wire, "admit", ""))["done"]
    await old.taps("Come back here")
    await old.sees("Is that you?")
    await order(wire, "admit", "Ann")
    await is_in(old, "Ann")


async def test_a_code_outlasts_the_question_for_a_password(visit, wire, server):
    await wire("Ann")
    await server.restart(password="sesame")
    phone = await visit()
    await types_code(phone, (await order(wire, "reclaim", "Ann"))["code"])
    await phone.taps("Let's play")
    await phone.page.get_by_label("Password").fill("sesame")
    await phone.taps("Let's play")
    await is_in(phone, "Ann")


@pytest.mark.parametrize("mishap", ["double tap", "reload"])
async def test_a_code_whose_welcome_never_came_still_signs_her_in(visit, wire, mishap):
    ann = await wire("Ann")
    code, lines = (await order(wire, "reclaim", "Ann"))["code"], []

    def lose_the_first_answers(line):
        far = line.connect_to_server()
        if not lines:
            far.on_message(lambda _: None)
        lines.append(line)

    phone = await visit()
    await phone.page.route_web_socket(re.compile(""), lose_the_first_answers)
    await phone.page.reload()
    await types_code(phone, code)
    await phone.taps("Let's play")
    await asyncio.wait_for(ann.socket.wait_closed(), 20)
    if mishap == "reload":
        await phone.page.reload()
        await types_code(phone, code)
    await phone.taps("Let's play")
    await is_in(phone, "Ann")


async def test_a_borrowed_phone_asks_before_it_takes_a_code(visit, wire):
    await wire("Ann")
    code = (await order(wire, "reclaim", "Ann"))["code"]
    phone = await visit("Bob")
    for answer, name in [("Stay Bob", "Bob"), ("Use the code", "Ann")]:
        await changes_name(phone, "Bob")
        await types_code(phone, code)
        await phone.taps("Let's play")
        await phone.sees("This device is signed in as Bob")
        await phone.taps(answer)
        await is_in(phone, name)


async def test_a_change_of_name_can_be_cancelled_even_after_a_refusal(visit, wire):
    await wire("Ann")
    phone = await visit("Bob")
    await changes_name(phone, "Bob")
    await phone.taps("Cancel")
    await changes_name(phone, "Bob")
    await phone.signs_in("Ann")
    await phone.sees("Someone here is called Ann")
    await phone.taps("Cancel")
    await is_in(phone, "Bob")
