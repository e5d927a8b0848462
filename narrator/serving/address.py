"""Where a server listens, and the address that its visitors type."""

import errno
import os
import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal

from narrator.errors import Worded
from narrator.serving import machine

Service = Literal["display", "remote"]
"""It is also the table of a language that words its problems."""

_FORM = re.compile(r"(?:\[?(?P<host>.*?)\]?:)?(?P<port>[0-9]{1,5})")
_FIRST_PASSED_DESCRIPTOR = 3
_UNITS = {"display": "narrator.socket", "remote": "narrator-remote.socket"}
_CAUSES = {
    errno.EADDRINUSE: "in_use",
    errno.EADDRNOTAVAIL: "not_ours",
    errno.EACCES: "not_allowed",
    errno.EAFNOSUPPORT: "no_network",
}


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    address: "Address"

    @property
    def is_local(self) -> bool:
        """Only this machine can open it."""
        return self.address.host.is_loopback

    @property
    def qr_code(self) -> tuple[tuple[bool, ...], ...]:
        """Rows of modules, True for dark, with the light border that a scanner needs."""
        import segno

        return tuple(tuple(map(bool, row)) for row in segno.make_qr(self.url).matrix_iter())


@dataclass(frozen=True, slots=True)
class Address:
    host: IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, text: str, service: Service = "display") -> "Address":
        """`[ADDRESS:]PORT`. A host's name is refused, since looking it up would use the network."""
        found = _FORM.fullmatch(re.sub(r"^https?://", "", text.strip().lower()).removesuffix("/")[:100])
        try:
            if found and 0 < int(found["port"]) < 2**16:
                host = machine.LOOPBACK if found["host"] in (None, "", "localhost") else ip_address(found["host"])
                return cls(host, int(found["port"]))
        except ValueError:
            pass
        raise Worded(f"{service}.problems.bad_address", text=repr(text[:60]))

    @classmethod
    def of(cls, listener: socket.socket) -> "Address":
        host, port, *_ = listener.getsockname()
        return cls(ip_address(host), port)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.host.version == 4 else f"[{self.host}]:{self.port}"

    def listen(self, service: Service = "display") -> socket.socket:
        family = socket.AF_INET if self.host.version == 4 else socket.AF_INET6
        both = family == socket.AF_INET6 and self.host.is_unspecified and socket.has_dualstack_ipv6()
        try:
            return socket.create_server((str(self.host), self.port), family=family, dualstack_ipv6=both)
        except OSError as error:
            key = f"{service}.problems.{_CAUSES.get(error.errno or 0, 'failed')}"
            raise Worded(key, address=str(self.host), port=self.port, reason=os.strerror(error.errno or 0)) from error

    def link(self, scheme: str = "http") -> Link:
        """For a server on every address, it names the one that the machine has on the room's network just now."""
        reached = Address(machine.room_address() if self.host.is_unspecified else self.host, self.port)
        return Link(f"{scheme}://{reached}/", reached)


def _passed_descriptor(service: Service) -> int | None:
    """See sd_listen_fds(3). A socket goes by the name of its unit."""
    if os.environ.get("LISTEN_PID") != str(os.getpid()):
        return None
    units = os.environ.get("LISTEN_FDNAMES", "").split(":")
    return _FIRST_PASSED_DESCRIPTOR + units.index(_UNITS[service]) if _UNITS[service] in units else None


def is_passed(service: Service) -> bool:
    """Whether systemd has opened the port for this process, as it does on the Pi."""
    return _passed_descriptor(service) is not None


def listener_for(service: Service, where: str) -> socket.socket | None:
    """`where` is `[ADDRESS:]PORT`, or empty for off. A port that systemd has passed is served in any case."""
    if (descriptor := _passed_descriptor(service)) is not None:
        return socket.socket(fileno=os.dup(descriptor))  # A copy, so that it can be closed and opened again.
    return Address.parse(where, service).listen(service) if where else None
