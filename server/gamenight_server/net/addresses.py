"""Which of this computer's addresses friends can reach, the likeliest first."""

import os
import re
import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import TypeAlias

import ifaddr

Ip: TypeAlias = IPv4Address | IPv6Address

# Linux and macOS have short device names; Windows has descriptions such as "TAP-Windows Adapter".
_INTERNAL_NAMES = re.compile(
    r"^(docker|br-[0-9a-f]{12}|virbr|vboxnet|vmnet|vnic|lxcbr|lxdbr|incusbr|podman|cni|flannel"
    r"|bridge1\d\d)|virtualbox|vmware|hyper-v virtual|vethernet",
    re.IGNORECASE,
)
_VPN_NAMES = re.compile(
    r"^(u?tun|tap|wg|ppp|zt|ipsec|nordlynx|feth|ham\d)"
    r"|vpn|tunnel|tailscale|zerotier|wireguard|wintun|hamachi|anyconnect|pangp|fortinet",
    re.IGNORECASE,
)
_CONTAINER_NAMES = re.compile(r"(eth|tap)\d+")
_CONTAINER_FILES = (Path("/.dockerenv"), Path("/run/.containerenv"))
_NOBODY = ("192.0.2.1", 9)  # This address is reserved for documentation.
_HOME_RANGES = [ip_network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


class Reach(IntEnum):
    LAN = 0
    VPN = 1
    CABLE = 2  # self-assigned, for want of a router
    INTERNAL = 3  # shared only with this computer's own containers and virtual machines


@dataclass(frozen=True)
class Interface:
    name: str
    ip: Ip
    prefix_bits: int
    is_up: bool = True
    has_default_route: bool = False

    @property
    def reach(self) -> Reach:
        # Windows calls a real network virtual too, if it is shared with Hyper-V.
        if _INTERNAL_NAMES.search(self.name) and not self.has_default_route:
            return Reach.INTERNAL
        if _VPN_NAMES.search(self.name) or (self.ip.version, self.prefix_bits) == (4, 32):
            return Reach.VPN
        return Reach.CABLE if self.ip.is_link_local else Reach.LAN


def lan_addresses(bind: str | None) -> list[Ip]:
    """Where others can reach a server bound to `bind`. Empty if they cannot, or we cannot tell."""
    bound = _resolve(bind) if bind else [ip_address("0.0.0.0"), ip_address("::")]
    versions = {ip.version for ip in bound if ip.is_unspecified}
    if not versions:
        return [ip for ip in bound if not ip.is_loopback]
    if in_container():
        return []
    return ranked(interface for interface in _interfaces() if interface.ip.version in versions)


def serves_everywhere(bind: str | None) -> bool:
    return not bind or any(ip.is_unspecified for ip in _resolve(bind))


def is_from_this_computer(accepted: socket.socket, peer: str) -> bool:
    with suppress(OSError, ValueError):
        return ip_address(peer).is_loopback or peer == accepted.getsockname()[0]
    return False


def ranked(interfaces: Iterable[Interface]) -> list[Ip]:
    def rank(interface: Interface) -> tuple[int, ...]:
        elsewhere = [interface.ip not in block for block in _HOME_RANGES]
        return (interface.reach, interface.ip.version, not interface.has_default_route, *elsewhere)

    best_first = sorted((interface for interface in interfaces if interface.is_up), key=rank)
    # A shared network without a router still looks internal, so these are a last resort.
    outward = [interface for interface in best_first if interface.reach != Reach.INTERNAL]
    return list(dict.fromkeys(interface.ip for interface in outward or best_first))


def in_container() -> bool:
    """Whether our addresses are a container's own, which no other computer can reach."""
    # A container on its host's network sees the host's devices, the engine's bridge among them.
    if not all(_CONTAINER_NAMES.fullmatch(interface.name) for interface in _interfaces()):
        return False
    if os.environ.get("container"):  # noqa: SIM112 - the convention is lower case
        return True
    with suppress(OSError):
        # The files say nothing about a network namespace that was made inside the container.
        same_network = Path("/proc/1/ns/net").samefile("/proc/self/ns/net")
        return same_network and any(path.exists() for path in _CONTAINER_FILES)
    return False


def _interfaces() -> Sequence[Interface]:
    try:
        adapters = ifaddr.get_adapters()
    except OSError:
        return []
    down, outward = _devices_that_are_down(), _default_source()
    found = [
        Interface(
            adapter.nice_name,
            ip := ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0]),
            entry.network_prefix,
            is_up=entry.nice_name not in down,
            has_default_route=ip == outward,
        )
        for adapter in adapters
        for entry in adapter.ips
    ]
    return [interface for interface in found if _can_be_typed_elsewhere(interface.ip)]


def _devices_that_are_down() -> set[str]:
    """An unplugged adapter keeps its address, and ifaddr lists it like any other."""
    import psutil

    with suppress(OSError):
        return {name for name, device in psutil.net_if_stats().items() if not device.isup}
    return set()


def _default_source() -> Ip | None:
    """Connecting a UDP socket sends nothing, but makes the system choose a route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_NOBODY)
        return ip_address(probe.getsockname()[0])
    return None


def _can_be_typed_elsewhere(ip: Ip) -> bool:
    # A link-local IPv6 address needs the name of a device on the friend's own computer.
    return not (ip.is_loopback or ip.is_unspecified or (ip.version == 6 and ip.is_link_local))


def _resolve(host: str) -> list[Ip]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return sorted({ip_address(entry[4][0]) for entry in found}, key=lambda ip: (ip.version, ip))
