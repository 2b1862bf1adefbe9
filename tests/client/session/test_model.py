"""What the model holds, and what it takes for news."""

import asyncio

import pytest

from gamenight_client import Disconnected, Reconnected, Reconnecting
from gamenight_client.session.news import MatchChanged
from gamenight_protocol.commands import Ping
from gamenight_server.storage.backup import back_up, restore


async def waiting(model, kind):
    """The news of this kind among all that is waiting."""
    news = []
    while model.has_news:
        news.append(await anext(model))
    return [each for each in news if isinstance(each, kind)]


async def up_to(model, kind):
    async with asyncio.timeout(15):
        news = [await anext(model)]
        while not isinstance(news[-1], kind):
            news.append(await anext(model))
    return news


@pytest.fixture
async def match(sit_down, connect):
    """Ann's actions and Bob's client, in a Connect 4 match where Ann is to move."""
    ann, bob = await sit_down(game="connect4"), await connect("Bob")
    await bob.quick_match("connect4")
    await bob.ready()
    await up_to(ann.model, MatchChanged)
    return ann, bob


async def test_a_match_that_had_ended_is_news_again_on_a_restored_server(match, server, tmp_path):
    ann, bob = match
    back_up(server.settings.data, tmp_path / "night")
    await bob.resign()
    await up_to(ann.model, MatchChanged)
    restore(tmp_path / "night", tmp_path / "restored")
    await server.restart(data=tmp_path / "restored")
    await up_to(ann.model, MatchChanged)
    assert ann.model.my_turn


async def test_the_model_is_ahead_of_the_news_and_each_item_keeps_its_own_moment(sit_down):
    ann = await sit_down(game="2048", solo=True)
    first = ann.model.state
    await ann.move(first.legal[0], first)
    second = ann.model.state
    await ann.take(ann.offer("leave"))
    assert (ann.model.room, ann.model.state, second.turn) == (None, None, 1)
    dealt, moved, *_ = await waiting(ann.model, MatchChanged)
    assert (dealt.before, dealt.state, moved.state) == (None, first, second)
    assert moved.before is dealt.position


async def test_a_rematch_has_no_state_before_it(sit_down):
    ann = await sit_down(game="2048", solo=True)
    await ann.take(ann.offer("new"))
    firsts = [news.before is None for news in await waiting(ann.model, MatchChanged)]
    assert firsts == [True, False, True]


async def test_a_result_sent_again_on_reconnecting_is_no_news(match):
    ann, _ = match
    await ann.take(ann.offer("resign"))
    assert (await waiting(ann.model, MatchChanged))[-1].state.result
    ann.model.client.drop()
    news = await up_to(ann.model, Reconnected)
    await ann.send(Ping())
    assert not any(isinstance(each, MatchChanged) for each in news)
    assert await waiting(ann.model, MatchChanged) == []
    assert ann.model.state.result


async def test_while_reconnecting_the_allowance_and_then_the_timer_run_down(match, server):
    model = match[0].model
    await server.stop()
    await up_to(model, Reconnecting)
    server.now += 45
    assert model.banner.clock.seconds_left == pytest.approx(315)
    server.now += 345
    assert (model.banner.clock.seconds_left, model.playing) == (0, True)


async def test_between_matches_the_time_left_is_that_for_getting_ready(match, server):
    ann, bob = match
    await ann.take(ann.offer("resign"))
    assert ann.model.banner.clock is None
    await bob.list_rooms()
    await bob.ready()
    await ann.send(Ping())
    server.now += 10
    assert ann.model.banner.clock.seconds_left == pytest.approx(50)


async def test_a_room_that_a_reconnection_does_not_lead_back_to_is_left(match, server, tmp_path):
    ann, _ = match
    await server.restart(data=tmp_path / "another")
    await up_to(ann.model, Reconnected)
    await ann.send(Ping())
    assert (ann.model.room, ann.model.state) == (None, None)


async def test_the_news_ends_with_the_reason_when_the_connection_is_over(sit_down, connect):
    model = (await sit_down()).model
    await connect("Ann", token=model.client.welcome.token)
    for _ in range(2):
        with pytest.raises(Disconnected):
            await up_to(model, MatchChanged)
