#!/usr/bin/env python3
"""Write docs/phases.md from the machine that owns the phases."""

from pathlib import Path

from narrator.game.phases import IN_PLAY, ORDERS, TABLE, Junction

PAGE = Path(__file__).resolve().parent.parent / "docs" / "phases.md"
TEXT = """\
# The phases

This diagram shows how a game moves on, in every ruleset. A box is a phase, in which the narrator runs a timer or
waits for the host. A circle is a point that the game passes through at once.

```mermaid
{diagram}
```

The host's ruling leads from any phase of the game to `over`. A foul, a nomination, a night choice and a pause do not
change the phase.

Of several arrows, the game follows the first that fits in the table of `narrator/game/phases.py`.
`python scripts/diagram.py` writes this page from that table.
"""
ROWS = [row for row in (*TABLE, *ORDERS) if row.sources != IN_PLAY]


def diagram() -> str:
    circles = [f"    {junction}(({junction}))" for junction in Junction]
    arrows = [f'    {" & ".join(row.sources)} -->|"{row.label}"| {row.dest}' for row in ROWS]
    return "\n".join(["flowchart TD", *circles, *arrows])


def page() -> str:
    return TEXT.format(diagram=diagram())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
