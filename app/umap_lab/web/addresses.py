"""Where other devices can reach this machine."""

import re
import socket
from ipaddress import IPv4Address

import psutil

# Adapters by their names on Linux, macOS and Windows
VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vnic|lxc|lxd|cni|u?tun|tap|wg|zt|ppp|ipsec|awdl|llw)"
    r"|vmnet|vmware|vbox|virtual|hyper-v|wsl|vpn|tailscale|zerotier",
    re.IGNORECASE,
)
WIRELESS = re.compile(r"^(wl|wi-?fi|wireless|en0$)", re.IGNORECASE)


def local_addresses() -> list[str]:
    """The IPv4 addresses of the adapters that are up, the likeliest first. Nothing is sent to find them."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    adapters = [
        (name, IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    adapters.sort(key=lambda adapter: _doubts_about(*adapter))
    return [str(address) for _, address in adapters if not address.is_loopback]


def _doubts_about(name: str, address: IPv4Address) -> tuple[bool, ...]:
    """Reasons to think that a phone in the room cannot reach this address, the gravest first."""
    # A laptop is the first host only on a network of its own making, whatever Windows calls the adapter.
    is_first_host = address.packed[-1] == 1
    return (
        address.is_link_local,
        bool(VIRTUAL.search(name)),
        not WIRELESS.search(name),
        is_first_host,
        not address.is_private,
    )
