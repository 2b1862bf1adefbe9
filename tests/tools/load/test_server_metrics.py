import asyncio
import socket
import ssl
from importlib.metadata import version

import pytest
import trustme
from prometheus_client import ProcessCollector

from gamenight_client.connection.address import Address
from gamenight_tools.load.reports import wording
from gamenight_tools.load.server_metrics import LoopLag, MetricsScraper, Scrape, figures_between
from gamenight_tools.load.workload import Target

LAG = "gamenight_event_loop_lag_seconds"
BUILD = 'gamenight_build_info{python="3.14.0",version="7.1"} 1.0'


def reading(at, moves, cpu, *more):
    lines = [f"gamenight_moves_total {moves}", f"process_cpu_seconds_total {cpu}", *more]
    return Scrape.parse("\n".join(lines), at)


def lags(total, *counts):
    edges = zip(("0.001", "0.01", "+Inf"), counts, strict=True)
    return [f"{LAG}_sum {total}", *(f'{LAG}_bucket{{le="{edge}"}} {n}' for edge, n in edges)]


async def watch(address, tls_ca=None):
    watching = MetricsScraper(Target(Address.parse(address), "sesame", tls_ca))
    watching.start(0, 100)
    return await asyncio.to_thread(watching.result)


def test_the_figures_are_those_of_the_window_alone():
    first = reading(10, 500, 7, *lags(60, 0, 0, 10))
    memory = "process_resident_memory_bytes 5e+07"
    last = reading(14, 10_500, 8, BUILD, memory, *lags(60.4, 190, 199, 210))
    server, note = figures_between(first, last)
    assert (server.version, server.python, server.moves, note) == ("7.1", "3.14.0", 10_000, None)
    assert (server.cpu_us_per_move, server.busy, server.memory_bytes) == (100, 0.25, 50_000_000)
    assert server.loop_lag_ms == LoopLag(samples=200, mean=2, p99_at_most=10, max_at_most=None)


def test_the_processes_of_the_bots_are_counted():
    bots = "gamenight_bots_cpu_seconds_total {}".format
    server, _ = figures_between(reading(0, 0, 1, bots(5)), reading(10, 9, 1.2, bots(7.3)))
    assert "25% of a core (23% in its bots' processes)" in wording.server(server)


@pytest.mark.parametrize(("moves", "created"), [(5, 1), (5000, 2)])
def test_a_restart_gives_no_figures_rather_than_wrong_ones(moves, created):
    first = reading(0, 100, 1, f"{LAG}_created 1")
    server, note = figures_between(first, reading(1, moves, 2, BUILD, f"{LAG}_created {created}"))
    assert (server.version, server.cpu_us_per_move, server.busy) == ("7.1", None, None)
    assert "restarted" in note


@pytest.mark.parametrize("has_proc", [True, False])
async def test_a_real_server_is_read_on_any_system_and_past_any_http_proxy(
    server, monkeypatch, has_proc
):
    if not has_proc:
        monkeypatch.setattr(ProcessCollector, "collect", lambda self: [])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        figures, note = await watch(server.address)
    assert (figures.version, figures.moves, note) == (version("gamenight"), 0, None)
    assert figures.memory_bytes > 10_000_000
    assert figures.busy is not None


async def test_tls_is_read_only_with_a_certificate_that_is_trusted(start_server, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    address = f"wss://127.0.0.1:{(await start_server(tls=context)).port}"
    assert (await watch(address, tmp_path / "ca.pem"))[0].version
    figures, note = await watch(address)
    assert figures is None
    assert "TLS failed" in note


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (b"HTTP/1.0 401 Unauthorized\r\n\r\n", "password"),
        (b"HTTP/1.0 404 Not Found\r\n\r\n", "HTTP 404"),
        (b"HTTP/1.0 302 Found\r\nLocation: /login\r\n\r\n", "HTTP 302"),
        (b"HTTP/1.0 200 OK\r\n\r\n<html>Welcome \xff</html>", "other than gamenight"),
        (b"HTTP/1.0 200 OK\r\n\r\ngamenight_moves_total NaN\n", "other than gamenight"),
        (b"HTTP/1.0 200 OK\r\n\r\n" + b"#" * 1_100_000, "too long"),
        (b"", "no answer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_behind_a_proxy_that_keeps_them_the_report_says_why(answer, why):
    asked = []

    async def proxy(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(answer)
        writer.close()

    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as listener:
        figures, note = await watch(f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/games/")
    assert figures is None
    assert why in note
    assert [request.split()[1] for request in asked] == [b"/games/metrics"]
    assert b"sesame" not in asked[0]
