"""The public display: one read-only page for a television, a phone or a stream.

`Address` says where it listens, and `Content` is all that it is told. `server.Server` serves it, and is imported only
when the display is on, since its library takes 13 MB.
"""

from narrator.display.address import Address, Link
from narrator.display.content import Content, Leader, Leaders, Result

__all__ = ["Address", "Content", "Leader", "Leaders", "Link", "Result"]
