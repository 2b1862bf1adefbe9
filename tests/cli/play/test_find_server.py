"""Discovery runs only inside the network namespaces that these tests make."""

import io

import pytest

from gamenight.play.find_server import choose
from gamenight_client import Address, GamenightError
from gamenight_client.connection.discovery import FoundServer
from tests.support.computers import private_lan

SERVERS = [FoundServer(name, Address(f"{name}.test"), True) for name in ("attic", "den")]


@pytest.fixture
def lan(tmp_path):
    with private_lan(tmp_path) as lan:
        yield lan


def test_a_host_with_docker_vpn_and_wifi_offers_the_wifi_first_and_is_found_there(lan):
    laptop = lan.computer("172.20.0.5/24", "fd00::5/64")
    for device, address in [("docker0", "172.17.0.1/16"), ("tun0", "10.8.0.2/24")]:
        laptop.ip(f"link add {device} up type bridge", f"address add {address} dev {device}")
    server = laptop.host()
    port = Address.parse(server.address).port
    assert server.address == f"172.20.0.5:{port}"
    assert f"try: [fd00::5]:{port}, 10.8.0.2:{port}\n" in server.banner

    done = lan.computer("172.20.0.6/24").run("standings")
    assert f" at {server.address}." in done.stderr
    assert "No standings yet" in done.stdout


def test_a_friend_with_only_ipv6_is_given_the_address_that_they_can_reach(lan):
    server = lan.computer("192.168.1.5/24", "fd00::5/64").host()
    done = lan.computer("fd00::6/64").run("standings")
    assert f" at [fd00::5]:{Address.parse(server.address).port}." in done.stderr
    assert done.returncode == 0


def test_several_servers_are_offered_but_not_one_that_keeps_quiet(lan):
    laptop = lan.computer("192.168.1.5/24")
    first, second = laptop.host(), lan.computer("192.168.1.6/24").host()
    quiet = laptop.host("--no-announce", "--data", laptop.home / "quiet")
    done = lan.computer("192.168.1.7/24").run("standings")
    assert "Found 2 servers" in done.stderr
    assert [s.address in done.stderr for s in (first, second, quiet)] == [True, True, False]
    assert done.returncode == 1


def test_a_server_on_loopback_is_found_by_its_own_computer_and_others_get_advice(lan):
    laptop = lan.computer("192.168.1.5/24")
    laptop.host("--bind", "127.0.0.1", "--port", "2121")
    assert "No standings yet" in laptop.run("standings").stdout
    done = lan.computer("192.168.1.6/24").run("standings")
    assert "No server was found" in done.stderr
    assert done.returncode == 1


def test_a_server_that_is_heard_but_cannot_be_reached_gets_advice_on_firewalls(lan):
    lan.computer("192.168.1.5/24").host("--advertise", "192.168.1.5:9")
    assert "allow TCP port 9" in lan.computer("192.168.1.6/24").run("standings").stderr


def test_a_computer_with_no_network_can_host_and_join_itself(lan):
    alone = lan.computer()
    assert "on no network" in alone.host("--port", "2121").banner
    done = alone.run("standings")
    assert "No standings yet" in done.stdout
    assert "Traceback" not in done.stderr


def test_the_host_still_serves_where_multicast_fails(lan):
    laptop = lan.computer("192.168.1.5/24")
    hog = "import socket, time; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(('', 5353));"
    laptop.python("-c", f"{hog} print(flush=True); time.sleep(60)").stdout.readline()
    server = laptop.host()
    assert lan.computer("192.168.1.6/24").run("standings", server.address).returncode == 0
    server.terminate()
    assert "Cannot announce" in server.stderr.read()


def test_a_container_never_offers_its_own_address(lan):
    server = lan.computer("172.17.0.2/16", device="eth0").host(env={"container": "oci"})
    assert "172.17.0.2" not in server.banner
    assert "--advertise HOST" in server.banner


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def test_the_choice_of_server_is_asked_again_after_nonsense(monkeypatch):
    monkeypatch.setattr("sys.stdin", Keyboard("\n0\n3\n²\nden?\n 2 \n"))
    assert choose(SERVERS).name == "den"


@pytest.mark.parametrize("stdin", [io.StringIO("1\n"), Keyboard("")])
def test_with_nobody_to_choose_no_server_is_guessed(monkeypatch, stdin):
    monkeypatch.setattr("sys.stdin", stdin)
    with pytest.raises(GamenightError, match="Add the address"):
        choose(SERVERS)
    assert stdin.tell() == 0
