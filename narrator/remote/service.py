"""Turning the remote on and off, and letting devices in. It is off, and costs nothing, until it is opened."""

from typing import TYPE_CHECKING

from narrator import folders
from narrator.remote import is_wanted
from narrator.remote.pairing import Pairing
from narrator.serving import Address, Link, address

if TYPE_CHECKING:
    from narrator.remote.server import Server
    from narrator.remote.session import Narrator


class Remote:
    """For the game's thread."""

    def __init__(self, narrator: "Narrator") -> None:
        self._narrator, self._folder = narrator, folders.data() / "remote"
        self.pairing = Pairing(self._folder / "devices.json")
        self.address: Address | None = None
        self._server: Server | None = None

    def open(self, where: str) -> None:
        """`where` is `[ADDRESS:]PORT`, or empty for off. After a `Worded` problem the remote is off."""
        self.close()
        if is_wanted(where):
            from narrator.remote import certificate
            from narrator.remote.server import Server

            tls = certificate.context(self._folder / "certificate.pem")
            self.pairing.devices()  # A damaged list is told now, and not taken for an empty one.
            if listener := address.listener_for("remote", where):
                self.address, self._server = Address.of(listener), Server(listener, tls, self.pairing, self._narrator)

    def link(self) -> Link | None:
        return self.address.link("https") if self.address else None

    def refresh(self) -> None:
        """Call it whenever anything may have changed."""
        if self._server:
            self._server.refresh()

    def forget(self, device: str | None = None) -> None:
        """With no device, all of them."""
        self.pairing.forget(device)
        if self._server:
            self._server.drop(device)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.address = self._server = None
