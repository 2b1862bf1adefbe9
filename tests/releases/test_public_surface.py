"""The names, flags and outputs that programs written against a release rely on."""

import asyncio
import json
from importlib import import_module
from urllib.request import ProxyHandler, build_opener

from scripts.freeze_release import surface
from scripts.freeze_release.saved_files import metric_names
from tests.releases.comparing import assert_same_shape
from tests.support.computers import printed_by, this_computer


def test_every_python_name_is_there_and_takes_the_same_arguments(release):
    released = release.read("python")
    today = surface.python_api(name for name in released if ":" in name)
    assert released.keys() - today.keys() == set()
    for name, old in released.items():
        if old:
            new = today[name]
            assert new["async"] == old["async"], name
            assert new["positional"][: len(old["positional"])] == old["positional"], name
            assert set(new["keywords"]) >= set(old["keywords"]), name
            assert set(new["required"]) <= set(old["required"]), name


def test_every_exported_name_is_still_exported(release):
    for module, _, name in (path.partition(":") for path in release.read("python")):
        if module in surface.EXPORTING:
            assert name in import_module(module).__all__


def test_every_subcommand_flag_and_variable_is_accepted_and_no_more_are_required(release):
    today = surface.command_line()
    for name, old in release.read("command").items():
        assert set(old["accepts"]) - set(today[name]["accepts"]) == set(), name
        assert set(today[name]["requires"]) - set(old["requires"]) == set(), name


async def test_json_output_has_every_key(release, tmp_path):
    released, data = release.read("outputs"), release.unpack("server", tmp_path)
    with this_computer(tmp_path / "home") as computer:
        host = computer.host(f"--data={data}", *(f"--plugin={file}" for file in release.plugins))
        for order, old in released["admin"].items():
            printed = await printed_by("admin", order, "--json", f"--data={data}")
            assert_same_shape(json.loads(printed), old, order)
        printed = await printed_by("standings", host.address, "--json")
        assert_same_shape(json.loads(printed), released["standings"], "standings")


async def test_a_load_report_has_every_field(release, server, tmp_path):
    released, file = release.read("outputs"), tmp_path / "load.json"
    with this_computer(tmp_path / "home") as computer:
        arguments = [*released["load_arguments"], server.address, f"--json={file}"]
        await asyncio.to_thread(computer.run, *arguments)
    assert_same_shape(json.loads(file.read_bytes()), released["load_report"], "report")


async def test_healthz_and_every_metric_are_served(release, server):
    def get(page):
        with build_opener(ProxyHandler({})).open(f"http://{server.address}/{page}") as response:
            return response.read().decode()

    released = release.read("outputs")
    assert await asyncio.to_thread(get, "healthz") == released["healthz"]
    served = metric_names(await asyncio.to_thread(get, "metrics"))
    assert set(released["metrics"]) - set(served) == set()
