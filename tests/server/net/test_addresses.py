from ipaddress import ip_address, ip_interface
from types import SimpleNamespace

import ifaddr
import psutil
import pytest

from gamenight_server.net import addresses
from gamenight_server.net.addresses import Interface, lan_addresses, ranked


def offered(devices):
    parsed = {name: ip_interface(address) for name, address in devices.items()}
    interfaces = [Interface(name, a.ip, a.network.prefixlen) for name, a in parsed.items()]
    return [str(ip) for ip in ranked(interfaces)]


@pytest.mark.parametrize(
    ("internal", "vpn", "wifi"),
    [
        ("docker0", "wg0", "wlp3s0"),
        ("br-3f2a9c1b7d10", "tailscale0", "br0"),
        ("bridge100", "utun4", "en0"),
        ("Hyper-V Virtual Ethernet Adapter", "TAP-Windows Adapter V9", "Intel(R) Wi-Fi 6 AX201"),
        ("VirtualBox Host-Only Ethernet Adapter", "Wintun Tunnel", "Realtek PCIe GbE Controller"),
    ],
)
def test_the_lan_comes_before_a_vpn_and_virtual_networks_are_left_out(internal, vpn, wifi):
    devices = {internal: "192.168.56.1/24", vpn: "192.168.200.2/24", wifi: "172.20.10.3/28"}
    assert offered(devices) == ["172.20.10.3", "192.168.200.2"]


def test_a_vpn_with_a_name_of_its_own_is_known_by_its_lone_address():
    assert offered({"office": "192.168.9.2/32", "en0": "10.0.0.7/24"})[0] == "10.0.0.7"


def test_ipv4_comes_first_and_a_self_assigned_address_last():
    devices = {"en1": "169.254.3.4/16", "en2": "fd00::1/64", "en0": "10.0.0.7/24"}
    assert offered(devices) == ["10.0.0.7", "fd00::1", "169.254.3.4"]


def test_a_virtual_network_is_offered_when_there_is_no_other():
    assert offered({"Hyper-V Virtual Ethernet Adapter": "192.168.1.4/24"}) == ["192.168.1.4"]


@pytest.mark.parametrize(
    ("routed", "expected"),
    [
        ("10.0.0.7", ["10.0.0.7", "192.168.137.1", "10.8.0.2"]),
        ("172.16.0.4", ["172.16.0.4", "192.168.137.1", "10.0.0.7", "10.8.0.2"]),
        ("10.8.0.2", ["192.168.137.1", "10.0.0.7", "10.8.0.2"]),
    ],
)
def test_a_dead_adapter_is_left_out_and_the_default_route_comes_first_unless_a_vpn_has_it(
    monkeypatch, routed, expected
):
    windows = [
        ("Ethernet", "Realtek PCIe GbE Controller", "192.168.1.9"),
        ("Local Area Connection* 2", "Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1"),
        ("vEthernet (Shared)", "Hyper-V Virtual Ethernet Adapter", "172.16.0.4"),
        ("Wi-Fi", "Intel(R) Wi-Fi 6 AX201", "10.0.0.7"),
        ("Office", "Wintun Tunnel", "10.8.0.2"),
    ]
    adapters = [ifaddr.Adapter("", kind, [ifaddr.IP(ip, 24, name)]) for name, kind, ip in windows]
    devices = {name: SimpleNamespace(isup=name != "Ethernet") for name, _, _ in windows}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: devices)
    monkeypatch.setattr(addresses, "_default_source", lambda: ip_address(routed))
    assert [str(ip) for ip in lan_addresses(None)] == expected


@pytest.mark.parametrize("bind", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_nobody_else_can_reach_a_server_on_loopback(bind):
    assert lan_addresses(bind) == []
