#!/usr/bin/env python3
"""Write docs/phases.md from the machine that owns the phases."""

from pathlib import Path

from narrator.game.phases import IN_PLAY, MACHINE, TABLE

PAGE = Path(__file__).resolve().parent.parent / "docs" / "phases.md"
TEXT = """\
# The phases

One `transitions` machine, declared as a table in `narrator/game/phases.py`, owns the phase of every ruleset.
`python scripts/diagram.py` writes this page from it, and a test fails when the page is out of date.

```mermaid
{diagram}
```

An arrow from the frame leaves every phase inside it. When a step ends, the first row that fits says what comes next:

| Row | From | When | To |
|---|---|---|---|
{rows}

A host's ruling leads from any phase in play to `over`. Fouls, nominations, night choices and pause are not
transitions: they change the state within a step. [The console](console.md) says what each phase accepts.
"""


def _arrow(sources: tuple[str, ...], label: str, dest: str) -> str:
    origin = "play" if set(sources) == set(IN_PLAY) and dest not in IN_PLAY else " & ".join(sources)
    return f'    {origin} -->|"{label}"| {dest}'


def diagram() -> str:
    rulings = MACHINE.get_transitions("ruling")
    lines = ["flowchart TD", '    subgraph play ["in play"]', *(f"        {phase}" for phase in IN_PLAY), "    end"]
    lines += [_arrow(row.sources, str(number), row.dest) for number, row in enumerate(TABLE, 1)]
    lines.append(_arrow(tuple(it.source.lower() for it in rulings), "ruling", str(rulings[0].dest).lower()))
    return "\n".join(lines)


def page() -> str:
    def origin(sources: tuple[str, ...]) -> str:
        return "any phase in play" if sources == IN_PLAY else ", ".join(f"`{phase}`" for phase in sources)

    rows = (f"| {n} | {origin(row.sources)} | {row.label} | `{row.dest}` |" for n, row in enumerate(TABLE, 1))
    return TEXT.format(diagram=diagram(), rows="\n".join(rows))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
