"""This machine's addresses and names. They are read from the system's own tables, so nothing is sent."""

import math
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, ip_address
from pathlib import Path

LOOPBACK = IPv4Address("127.0.0.1")
ROUTES = Path("/proc/net/route")
_HOTSPOTS = IPv4Network("10.42.0.0/16")
"""NetworkManager gives itself 10.42.x.1 on a network that it makes."""
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vboxnet|vmnet|lx[cd]br|cni|podman|bridge1\d\d|u?tun|tap|wg|tailscale|zt)|virtual|vpn",
    re.IGNORECASE,
)
_HOST_HEADER = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+?)\.?)(?::[0-9]{1,5})?")
_PRIVATE_DOMAINS = r"(?:-[0-9]+)?\.local|\.lan|\.home\.arpa|\.internal|\.localdomain"
"""Nobody can own a name under these. Avahi adds a number to a `.local` name that is taken."""


def local_name() -> str:
    """The name that the machine announces by multicast DNS, where it does."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def _default_routes() -> dict[str, int]:
    """The metric, by interface. Only Linux has this file."""
    with suppress(OSError):
        rows = [line.split() for line in ROUTES.read_text().splitlines()[1:]]
        return {name: int(metric) for name, _, _, _, _, _, metric, mask, *_ in reversed(rows) if not int(mask, 16)}
    return {}


def room_address() -> IPv4Address:
    """The address that a phone in the room is likeliest to reach."""
    import ifaddr

    routes = _default_routes()

    def doubts(found: tuple[ifaddr.Adapter, IPv4Address]) -> tuple[float, ...]:
        adapter, address = found
        is_gateway = address.packed[-1] == 1
        return (
            address.is_loopback,
            address.is_link_local,
            bool(_VIRTUAL.search(adapter.nice_name)),
            not (is_gateway and address in _HOTSPOTS),
            routes.get(adapter.name, math.inf),
            is_gateway,  # As a machine is for its virtual guests.
        )

    own = [(adapter, IPv4Address(it.ip)) for adapter in ifaddr.get_adapters() for it in adapter.ips if it.is_IPv4]
    return min(own, key=doubts)[1] if own else LOOPBACK


def is_own(host_header: str, reached_at: str) -> bool:
    """Whether a request is meant for this machine. Another site can point a name of its own here, and a viewer's
    browser would then let it read our answers."""
    found = _HOST_HEADER.fullmatch(host_header.lower())
    if not found:
        return False
    host = found["bracketed"] or found["plain"]
    try:
        address = ip_address(host)
    except ValueError:
        whole = socket.gethostname().lower()
        short = re.escape(whole.partition(".")[0])
        return host in ("localhost", whole) or bool(re.fullmatch(rf"{short}(?:{_PRIVATE_DOMAINS})?", host))
    if address.is_loopback or address.is_unspecified or host == reached_at:
        return True
    import ifaddr

    return any(host == (it.ip if it.is_IPv4 else it.ip[0]) for adapter in ifaddr.get_adapters() for it in adapter.ips)
