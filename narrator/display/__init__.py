"""The public display: one read-only page for a television, a phone or a stream.

`Address` says where it listens, and `Content` is all that it is told. `server.Server` serves it, and is imported only
when the display is on, since its library takes 13 MB.
"""

from narrator.display.address import Address, ViewersLink
from narrator.display.content import Content, FinalScore, LeaderRow, Leaders

__all__ = ["Address", "Content", "FinalScore", "LeaderRow", "Leaders", "ViewersLink"]
