import re

from narrator.game.phases import IN_PLAY, MACHINE
from scripts import diagram


def test_the_page_is_current():
    assert diagram.PAGE.read_text(encoding="utf-8") == diagram.page(), "run scripts/diagram.py"


def test_the_arrows_are_the_machines_transitions():
    drawn = {
        (source, dest)
        for sources, dest in re.findall(r"^ +(.+) -->\|.+\| (\w+)$", diagram.diagram(), re.MULTILINE)
        for source in sources.split(" & ")
    }
    rulings = {(phase, "over") for phase in IN_PLAY}
    assert drawn | rulings == {(it.source.lower(), it.dest.lower()) for it in MACHINE.get_transitions()}
