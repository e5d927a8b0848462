"""Where the display listens, and the address that its viewers type."""

import errno
import os
import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from narrator.errors import Worded

_LOOPBACK = IPv4Address("127.0.0.1")
_FORM = re.compile(r"(?:\[?(?P<host>.*?)\]?:)?(?P<port>[0-9]{1,5})")
_FIRST_PASSED_DESCRIPTOR = 3
_CAUSES = {
    errno.EADDRINUSE: "in_use",
    errno.EADDRNOTAVAIL: "not_ours",
    errno.EACCES: "not_allowed",
    errno.EAFNOSUPPORT: "no_network",
}


@dataclass(frozen=True, slots=True)
class ViewersLink:
    url: str
    qr_code: tuple[tuple[bool, ...], ...]
    """Rows of modules, True for dark, with the light border that a scanner needs."""
    is_local: bool
    """Only this machine can open it."""


@dataclass(frozen=True, slots=True)
class Address:
    host: IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        """`[ADDRESS:]PORT`. A host's name is refused, since looking it up would use the network."""
        found = _FORM.fullmatch(text.strip().lower().removeprefix("http://").removesuffix("/")[:100])
        try:
            if found and 0 < int(found["port"]) < 2**16:
                host = _LOOPBACK if found["host"] in (None, "", "localhost") else ip_address(found["host"])
                return cls(host, int(found["port"]))
        except ValueError:
            pass
        raise Worded("display.problems.bad_address", text=repr(text[:60]))

    @classmethod
    def of(cls, listener: socket.socket) -> "Address":
        host, port, *_ = listener.getsockname()
        return cls(ip_address(host), port)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.host.version == 4 else f"[{self.host}]:{self.port}"

    def listen(self) -> socket.socket:
        family = socket.AF_INET if self.host.version == 4 else socket.AF_INET6
        both = family == socket.AF_INET6 and self.host.is_unspecified and socket.has_dualstack_ipv6()
        try:
            return socket.create_server((str(self.host), self.port), family=family, dualstack_ipv6=both)
        except OSError as error:
            key = f"display.problems.{_CAUSES.get(error.errno or 0, 'failed')}"
            raise Worded(key, address=str(self.host), port=self.port, reason=os.strerror(error.errno or 0)) from error

    def link(self) -> ViewersLink:
        """For a display on every address, it names the one that the machine has on the room's network just now."""
        import segno

        host = _own_address() if self.host.is_unspecified else self.host
        url = f"http://{Address(host, self.port)}/"
        rows = tuple(tuple(map(bool, row)) for row in segno.make_qr(url).matrix_iter())
        return ViewersLink(url, rows, host.is_loopback)


def _own_address() -> IPv4Address:
    """Read from the list of interfaces, so nothing is sent."""
    import ifaddr

    own = [IPv4Address(it.ip) for adapter in ifaddr.get_adapters() for it in adapter.ips if it.is_IPv4]
    # Routers and hotspots mostly give out 192.168.x.x or 10.x.x.x, and the bridges of containers 172.x.x.x.
    usual = {192: 0, 10: 1}
    return min(own, key=lambda it: (it.is_loopback, it.is_link_local, usual.get(it.packed[0], 2)), default=_LOOPBACK)


def is_passed() -> bool:
    """Whether systemd has opened the port for this process, as it does on the Pi: see sd_listen_fds(3)."""
    return (os.environ.get("LISTEN_PID"), os.environ.get("LISTEN_FDS")) == (str(os.getpid()), "1")


def passed_listener() -> socket.socket:
    """A copy, so that the display can be closed and opened again."""
    return socket.socket(fileno=os.dup(_FIRST_PASSED_DESCRIPTOR))
