"""A release's examples, unchanged. Its plug-ins are also played in test_killed_server.py."""

import asyncio
import runpy

from tests.support.computers import printed_by


async def test_the_raw_client_plays_a_match(release, server, capsys):
    example = runpy.run_path(str(release.examples / "raw_client.py"))
    await asyncio.to_thread(example["play"], f"ws://{server.address}")
    assert "Result: " in capsys.readouterr().out


async def test_the_strategy_plays_its_matches(release):
    assert "3 matches" in await printed_by("bot", release.examples / "strategy.py", "--matches=3")


async def test_the_plug_ins_pass_the_check(release):
    assert release.plugins
    for plugin in release.plugins:
        assert "Passed." in await printed_by("check", plugin, "--matches=2")
