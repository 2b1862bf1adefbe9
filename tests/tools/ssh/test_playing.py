import getpass
import re

from gamenight_client import Client
from gamenight_client.tui.pages.lobby import LobbyPage
from gamenight_tools.ssh import full_screen
from gamenight_tools.ssh.service import CRASHED
from gamenight_tools.ssh.terminal import MAX_COLUMNS

HOST = "127.0.0.1"


async def test_a_guest_plays_by_keys_and_mouse_and_a_key_returns_them_to_their_seat(
    ssh, monkeypatch, tmp_path
):
    monkeypatch.setattr(getpass, "getuser", lambda: "hostlogin")
    ann = ssh.terminal(key=(key := ssh.key("ann")))
    await ann.answer("your name", "Ann")
    async with Client(ssh.server.address, name="Bob") as bob:
        await ann.sees("Connect 4")
        room = await bob.create("connect4")
        await bob.ready()
        await ann.sees(room.room)
        ann.click("J code")
        await ann.answer("go on", room.room)
        await ann.sees(f"room {room.room}")
        await ann.sees("Enter I'm ready")
        ann.click("Enter I'm ready")
        await ann.until(lambda: bob.state)
        if bob.my_turn:
            await bob.act(bob.state.legal[0])
        await ann.sees("Your turn")
        ann.type("4")
        await ann.until(lambda: bob.my_turn)
        ann.type("\x03")
        assert "Your seat is kept" in await ann.ended()
        assert ann.process.returncode == 0
        assert b"ostlogin" not in ann.raw
        assert not (tmp_path / "home").exists()
        await ssh.terminal(key=key).sees(f"room {room.room}")


async def test_the_big_screen_invites_and_follows_the_window_up_to_a_limit(ssh, monkeypatch):
    def width():
        return len(window.lines[1].rstrip())

    monkeypatch.setattr(full_screen, "MAX_PASTE_CHARACTERS", 500)
    window = ssh.terminal("watch", size=(100, 20))
    await window.sees(f"ssh -p {ssh.port} {HOST}")
    await window.sees(ssh.server.server.ssh.fingerprint)
    window.resize(MAX_COLUMNS + 20, 8)
    await window.until(lambda: width() == MAX_COLUMNS)
    window.raw = b""
    window.type("\x1b[48;50;1000;0;0t\x14")  # This claims a window's size, and swaps the theme.
    await window.until(lambda: b"\x1b[8;1H" in window.raw)
    assert b"\x1b[9;1H" not in window.raw
    window.type("\x1b[200~" + "x" * 1000)
    assert "too much to paste" in await window.ended()


async def test_a_crash_ends_one_session_and_shows_nothing_of_the_host(ssh, monkeypatch, caplog):
    def crash(self):
        raise ValueError("a secret")

    bob = ssh.terminal("plain")
    await bob.answer("your name", "Bob")
    monkeypatch.setattr(LobbyPage, "draw", crash)
    ann = ssh.terminal()
    await ann.answer("your name", "Ann")
    assert CRASHED in await ann.ended()
    assert not re.search(rb"secret|Traceback|\.py", ann.raw + bob.raw)
    assert "a secret" in caplog.text
    await bob.answer("Type a game", "who")
    await bob.sees("Here: Bob")


async def test_the_password_is_asked_of_everyone_and_does_not_show(start_ssh):
    ssh = await start_ssh(password="sesame")
    ann, screen = ssh.terminal("plain", key=(key := ssh.key("ann"))), ssh.terminal("plain+watch")
    await ann.answer("your name", "Bob\x15Anx\x7f\x1b[Dn")
    await ann.answer("It does not show", "wrong")
    await ann.answer("That password is wrong", "sesame")
    await ann.answer("Type a game", "who")
    await ann.sees("Here: Ann.")
    await screen.answer("It does not show", "sesame")
    await screen.sees("Join in")
    for window in (ann, screen):
        window.type("\x03")
        assert "sesame" not in await window.ended()
    for user in ("guest", "watch"):
        refused = await ssh.run(f"{user}@{HOST}", key=key, typed="sesame\n")
        assert refused.returncode == 1
        assert "only at a terminal" in refused.stdout
