"""What the public display, the hall's page and the host's remote share: an address, and a server with limits.

`server` and `live` are imported only when something is served, since their library takes 13 MB.
"""

from narrator.serving.address import Address, Link

__all__ = ["Address", "Link"]
