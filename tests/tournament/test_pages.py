"""The tournament's pages, as text and as Chromium prints them."""

import csv
import io
import re

import pytest

from narrator import language
from tests.records.test_pages import LANGUAGES, printed
from tests.tournament.cup import ANIMALS, won_by

HOSTILE = ["<script>alert(1)</script>", "=1+1", "{name}", "{{ 7*7 }}", "\x1b[31mRed", "../../etc", *ANIMALS[:4]]
PAGES = [("schedule",), ("schedule", "--cards"), ("standings",)]


@pytest.mark.parametrize("code", LANGUAGES)
def test_names_and_the_title_stay_text(cup, code, tmp_path):
    cup.new(10, 1, "--title", "<b>../Cup</b>", names=HOSTILE).play(won_by("red"), 1, "--referee", "<b>Badger")
    for action in PAGES:
        page, text = (cup.do(*action, *flags, "--lang", code).out for flags in (["--html"], []))
        assert "<script" not in page and "<b>../" not in page and "&lt;script&gt;" in page and "{{ 7*7 }}" in page
        assert "\x1b" not in text and "{name}" in text
    sheet = cup.run("sheet", "--html", "--lang", code).out
    assert "&lt;b&gt;Badger" in sheet and "&lt;b&gt;../Cup" in sheet and "<script" not in sheet
    for action in ("schedule", "standings"):
        rows = csv.reader(
            io.StringIO(cup.do(action, "--csv", "--lang", code).out), delimiter=";,"[code in ("en", "ar")]
        )
        assert "'=1+1" in [cell for row in rows for cell in row]
    assert not set("<=[{") & set(cup.do("standings", "--leaders", "--lang", code).out)
    (stick := tmp_path / "stick").mkdir()
    cup.do("merge", stick)
    assert [path.name[:8] for path in stick.iterdir()] == ["b-Cup-b-"]


def test_the_standings_show_each_players_games(cup):
    name = cup.new().play(won_by("red")).seats(1)[4]
    assert cup.do("standings", "--player", name).out.splitlines()[-1].split() == [
        "1",
        "1",
        "4",
        "Sheriff",
        "won",
        "0.3",
        "–",
        "–",
        "–",
        "1.3",
    ]
    assert cup.do("standings", "--games").out.count(" won ") == 7
    first = next(csv.DictReader(io.StringIO(cup.do("standings", "--csv").out)))
    assert (first["name"], first["round_1"], first["round_2"]) == (name, "1.3", "")


def test_the_spoken_arabic_lines_have_their_vowels():
    arabic = language.load("ar")
    keys = [*arabic.keys("tournament.spoken"), *arabic.keys("tournament.menu")]
    spoken = [str(line) for key in keys for line in arabic.say(key, round=12, table=2, number=3, seat=4)]
    assert len(spoken) > 15 and [it for it in " ".join(spoken).split() if not re.search("[\u064b-\u0652]", it)] == []


@pytest.mark.devices
@pytest.mark.parametrize("code", ["de", "ar"])
def test_every_column_fits_the_paper_and_the_protocol_fits_one_page(cup, code, tmp_path):
    cup.new(10, 1, names=[f"{name} with a very long nickname" for name in ANIMALS]).play(won_by("red"))
    cup.amend(1, "--points", "4=7.25", "--worst-move", 3)
    (sheet,) = printed(
        cup.run("sheet", "--tournament", cup.folder, "--round", 1, "--html", "--lang", code).out, tmp_path
    )
    standings = printed(cup.do("standings", "--html", "--lang", code).out, tmp_path)
    assert "55" in sheet and "Heron" in sheet and "Heron" in standings[0] and "55" in standings[1]
