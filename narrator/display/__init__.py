"""The public display: one read-only page for a television, a phone or a stream.

`Content` is all that it is told. `server.Server` serves it, and is imported only when the display is on.
"""

from narrator.display.content import Content, FinalScore, LeaderRow, Leaders

__all__ = ["Content", "FinalScore", "LeaderRow", "Leaders"]
