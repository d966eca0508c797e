"""Where other devices can reach this machine."""

import ipaddress
import socket

import psutil

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "tap")


def local_addresses() -> list[str]:
    """The IPv4 addresses of the interfaces that are up, the likeliest first. Nothing is sent to find them."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(VIRTUAL), address.is_link_local, not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == socket.AF_INET
        and not (address := ipaddress.ip_address(entry.address)).is_loopback
    ]
    return [address for *_, address in sorted(found)]
