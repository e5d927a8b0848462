"""The content as JSON and as HTML."""

import math
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from narrator.display import vote
from narrator.display.content import Content
from narrator.game.marks import columns
from narrator.game.ruleset import MAFIA, TOWN
from narrator.language import notes
from narrator.serving.live import FOLLOW
from narrator.table.table import WARNING_SECONDS
from narrator.table.view import FLOOR, MASKED, Phase, View, clock_text, public_fields

_FOLDER = Path(__file__).parent / "page"
SCRIPT = FOLLOW + (_FOLDER / "board.js").read_text(encoding="utf-8")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def state(content: Content) -> dict[str, Any]:
    """The answer to `GET /state`."""
    view, tally = content.view, vote.tally(content.view)
    marks = {seat: {it.kind: it.count for it in its} for seat, its in view.marks.items()}
    return {
        **public_fields(view),
        "nominees": list(view.nominees) if tally else [],
        "players": view.players,
        "names": dict(sorted(content.names.items())),
        "exits": [asdict(gone) for gone in view.exits],
        "technical_fouls": {seat: kinds["technical"] for seat, kinds in marks.items() if "technical" in kinds},
        "marks": marks,
        "vote": asdict(tally) if tally else None,
        "result": asdict(content.result) if content.result else None,
        "leaders": [row._asdict() for row in content.leaders.rows],
        "tournament": content.leaders.tournament,
    }


def clock(view: View) -> dict[str, Any]:
    """The part of the page that changes each second."""
    if view.seconds is None:
        return {"text": "", "share": 0, "ending": False}
    seconds = math.ceil(view.seconds)
    return {
        "text": clock_text(seconds),
        "share": round(seconds / max(math.ceil(view.full_seconds or 0), seconds, 1), 3),
        "ending": view.phase in FLOOR and seconds <= WARNING_SECONDS,
    }


def board(content: Content) -> Markup:
    """The rest of the page."""
    content = content.for_the_room()
    view, language = content.view, content.language
    between_games = view.phase in (Phase.SETUP, Phase.OVER)
    return Markup(
        _TEMPLATES.get_template("board.html").render(
            content=content,
            view=view,
            text=language.text,
            name_of=language.name,
            figure=language.numbers.written,
            mood="between" if between_games else "night" if view.phase in MASKED else "day",
            tally=None if between_games else vote.tally(view),
            counted={column.kind for column in columns(view.rules)},
            about=partial(notes.mark, language),
            sign=partial(notes.sign, language),
            causes={gone.seat: gone.cause for gone in view.exits},
            colour_of=lambda side: side if side in (TOWN, MAFIA) else "neutral",
        )
    )


def page(content: Content, *, overlay: bool) -> str:
    return _TEMPLATES.get_template("page.html").render(
        about=content.language.about,
        text=content.language.text,
        overlay=overlay,
        board=board(content),
        script=Markup(SCRIPT),
    )
