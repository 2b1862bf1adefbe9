import gzip
import io
import socket

import pytest
import segno

from tests.support.http import UPGRADE, fetch

FILES = {"index.html": b"<!doctype html>", "scenes/cards.js": b"export const ace = 1;\n" * 50}
COMPUTER = socket.gethostname().partition(".")[0].lower()


@pytest.fixture
async def server(start_server):
    hosted = await start_server(page=FILES)
    hosted.server.publish("https://den.example/games/", advertised=True)
    return hosted


@pytest.mark.parametrize("base", ["/", "/games/"])
async def test_the_page_is_served_whether_or_not_a_proxy_strips_its_sub_path(server, base):
    index = await fetch(server.port, f"{base}?from=chat")
    script = await fetch(server.port, f"{base}scenes/cards.js")
    assert (index.body, index.headers.get_content_type()) == (FILES["index.html"], "text/html")
    assert script.body == FILES["scenes/cards.js"]
    assert script.headers.get_content_type() == "text/javascript"


async def test_the_sub_path_gets_the_slash_that_relative_links_need(server):
    answer = await fetch(server.port, "/games")
    assert (answer.status, answer.headers["Location"]) == (307, "/games/")


@pytest.mark.parametrize(
    "path",
    ["/scenes", "/scenes/", "/../index.html", "/%2e%2e/pyproject.toml", "//index.html", "/%00"],
)
async def test_nothing_but_its_own_files_is_served(server, path):
    assert (await fetch(server.port, path)).status == 404


@pytest.mark.parametrize(
    ("offer", "squeezed"),
    [("gzip, br", True), ("br;q=1, GZIP;q=0.5", True), ("gzip;q=0, br", False), ("br", False)],
)
async def test_a_file_is_compressed_for_whoever_can_read_that(server, offer, squeezed):
    answer = await fetch(server.port, "/scenes/cards.js", {"Accept-Encoding": offer})
    assert (answer.headers["Content-Encoding"] == "gzip") == squeezed
    assert (gzip.decompress(answer.body) if squeezed else answer.body) == FILES["scenes/cards.js"]


@pytest.mark.parametrize("path", ["/", "/scenes/cards.js"])
async def test_a_browser_must_ask_each_time_so_that_an_upgrade_mixes_no_files(server, path):
    assert (await fetch(server.port, path)).headers["Cache-Control"] == "no-cache"


async def test_a_file_is_sent_again_only_once_it_has_changed(server):
    kept = {"If-None-Match": f'"other", W/{(await fetch(server.port, "/")).headers["ETag"]}'}
    await server.restart()
    again = await fetch(server.port, "/", kept)
    assert (again.status, again.body) == (304, b"")
    await server.restart(page={"index.html": b"newer"})
    assert (await fetch(server.port, "/", kept)).body == b"newer"


@pytest.mark.parametrize("path", ["/", "/healthz", "/qr.svg", "/missing"])
async def test_head_has_the_length_and_no_body(server, path):
    head, whole = await fetch(server.port, path, method="HEAD"), await fetch(server.port, path)
    assert (head.status, head.body) == (whole.status, b"")
    assert int(head.headers["Content-Length"]) == len(whole.body) > 0


async def test_other_methods_are_refused(server):
    answer = await fetch(server.port, "/", method="DELETE")
    assert (answer.status, answer.headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize(
    ("host", "own"),
    [("10.0.0.5:2121", ["10.0.0.5:2121"]), ("a; script-src *", []), ("[fd00::5]:2121", [])],
)
async def test_the_policy_allows_only_its_own_files_and_websocket(server, host, own):
    policy = (await fetch(server.port, "/", {"Host": host})).headers["Content-Security-Policy"]
    rules = {name: sources for name, *sources in map(str.split, policy.split(";"))}
    sockets = [f"{scheme}://{name}" for name in [*own, "den.example"] for scheme in ("ws", "wss")]
    assert rules.pop("connect-src") == ["'self'", *sockets]
    assert rules["default-src"] == ["'none'"]
    assert {source for sources in rules.values() for source in sources} == {"'self'", "'none'"}


@pytest.mark.parametrize(
    ("origin", "host", "status"),
    [
        ("http://192.168.1.20:2121", "192.168.1.20:2121", 101),
        ("https://192.168.1.20", "192.168.1.20:443", 101),
        ("http://[fd00::5]:2121", "[fd00::5]:2121", 101),
        ("http://localhost:8000", "LOCALHOST:8000", 101),
        (f"http://{COMPUTER}.local:2121", f"{COMPUTER}.local:2121", 101),
        ("http://den.example:2121", "den.example:2121", 101),
        ("https://den.example", "127.0.0.1:2121", 101),
        ("http://den.example:8000", "den.example:2121", 403),
        ("http://192.168.1.20", "192.168.1.20:2121", 403),
        ("http://192.168.1.66:2121", "192.168.1.20:2121", 403),
        ("http://rebound.example:2121", "rebound.example:2121", 403),
        ("http://127.0.0.1.rebound.example", "127.0.0.1.rebound.example", 403),
        ("http://another-computer.local", "another-computer.local", 403),
        ("null", "localhost", 403),
    ],
)
async def test_only_its_own_page_may_connect(server, origin, host, status):
    answer = await fetch(server.port, "/", UPGRADE | {"Origin": origin, "Host": host})
    assert answer.status == status


async def test_a_qr_code_holds_the_link_whether_or_not_the_room_exists(server, wire):
    ann = await wire("Ann")
    await ann.do("create", game="connect4", unlisted=True)
    link, code = ann.last("welcome")["page"], ann.room["room"]
    assert link == "https://den.example/games/"
    for path, end in [("/qr.svg", ""), (f"/qr/{code}.svg", f"#{code}"), ("/qr/3333.svg", "#3333")]:
        expected = io.BytesIO()
        segno.make_qr(link + end, mask=2).save(expected, kind="svg", light="#fff", omitsize=True)
        assert (await fetch(server.port, path)).body == expected.getvalue()
    for path in ["/qr/33333.svg", "/qr/<b>3.svg", "/qr/http://elsewhere.example.svg"]:
        assert (await fetch(server.port, path)).status == 404


async def test_without_files_there_is_no_page_link_or_qr_code(start_server, wire):
    bare = await start_server()
    bare.server.publish("http://10.0.0.5:2121/", advertised=False)
    assert (await wire("Ann", to=bare)).last("welcome")["page"] is None
    assert [(await fetch(bare.port, path)).status for path in ("/", "/qr.svg")] == [426, 404]
