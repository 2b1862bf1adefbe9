import io
import re
import ssl

import pyte
import pytest
import segno
import trustme

from gamenight.hosting.invitation import Invitation, qr_lines, read_advertised
from gamenight.hosting.page_files import FOLDER, read_page
from gamenight_client import Address, Client
from tests.support.computers import this_computer
from tests.support.http import fetch

LINK = "http://192.168.1.20:2121/"


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("advertise", "link"),
    [
        ("192.168.1.20", "http://192.168.1.20:4000/"),
        ("[fd00::20]:80", "http://[fd00::20]/"),
        ("wss://Den.example/games/", "https://den.example/games/"),
        ("wss://küche.example:8443/für", "https://xn--kche-0ra.example:8443/f%C3%BCr/"),
    ],
)
def test_the_link_is_spelled_as_a_browser_would(advertise, link):
    advertised = read_advertised(advertise, secure=False)
    invitation = Invitation.to("127.0.0.1", 4000, secure=False, advertised=advertised)
    assert invitation.link == link


def test_the_qr_code_is_black_on_white_whatever_the_colours_of_the_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed("\r\n".join(qr_lines(LINK, Terminal())))
    for row, modules in enumerate(segno.make_qr(LINK).matrix_iter(border=4)):
        cells = [screen.buffer[row // 2][column] for column in range(len(modules))]
        inked = "█▄" if row % 2 else "█▀"
        seen = [cell.fg if cell.data in inked else cell.bg for cell in cells]
        assert seen == ["000000" if dark else "ffffff" for dark in modules]


def test_a_log_gets_no_colours_and_no_qr_code_that_it_cannot_spell():
    assert set("".join(qr_lines(LINK, io.TextIOWrapper(io.BytesIO(), "utf-8")))) == set("█▀▄ ")
    assert qr_lines(LINK, io.TextIOWrapper(io.BytesIO(), "cp1252")) == []


def test_only_files_that_a_browser_needs_are_handed_over(tmp_path):
    for name in ["index.html", "a/b.js", "types.d.ts", "._index.html", ".cache/c.js", "x.py"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert read_page(tmp_path) == {"index.html": b"index.html", "a/b.js": b"a/b.js"}


def test_comments_and_indentation_are_left_out_and_every_line_keeps_its_number(tmp_path):
    code = b'"http://b", "/* c */", d / e * f);\n'
    script = b"// One.\n  /**\n   * Two.\n   */\n  a(/** @type {B} */" + code
    (tmp_path / "a.js").write_bytes(script)
    assert read_page(tmp_path) == {"a.js": b"\n\n\n\na(" + code}


async def test_host_prints_the_link_and_serves_the_page_there_over_tls(tmp_path):
    authority, certificate, trust = trustme.CA(), tmp_path / "cert", ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    authority.configure_trust(trust)
    with this_computer(tmp_path) as computer:
        banner = computer.host("--tls-cert", certificate).banner
        port = int(re.search(r"https://127\.0\.0\.1:(\d+)/\n", banner)[1])
        assert (await fetch(port, "/", ssl=trust)).body == (FOLDER / "index.html").read_bytes()
    assert "gamenight join" in banner.splitlines()[0]
    assert "█" in banner


async def test_no_web_turns_the_page_off(tmp_path):
    with this_computer(tmp_path) as computer:
        server = computer.host("--no-web")
        assert (await fetch(Address.parse(server.address).port, "/")).status == 426
        async with Client(server.address, name="Ann") as ann:
            assert ann.welcome.page is None
    assert "http" not in server.banner
    assert "█" not in server.banner
