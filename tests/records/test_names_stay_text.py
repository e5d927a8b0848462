import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator import language
from narrator.records import Seating, names, notes
from tests.records.club import begin, done, note, run

ODD = ["<script>alert(1)</script>", "=1+1", "[[a]]", "@x", "-2+3", "007", '"><b x="', "{seat}{{7*7}}", "a;=1", "صقر"]


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), set()
        self.links = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        self.links |= {value for name, value in attributes if name == "href"}

    def handle_data(self, data):
        self.texts.add(data)


@pytest.fixture
def odd_game():
    game = begin(names=ODD, sat_out=["<img src=x>"]).play("red wins")
    note(game, notes.extra_points, 1, 1, "<iframe>")
    done(game)


@pytest.mark.parametrize("command", ["sheet", "ratings"])
def test_in_a_page(odd_game, command, capsys):
    page = Parsed(run(capsys, command, "--html").out)
    assert set(ODD) <= page.texts
    assert not page.tags & {"script", "img", "iframe", "link"}
    assert "src" not in page.attributes and all(link.startswith("#") for link in page.links)


@pytest.mark.parametrize(("code", "separator", "points"), [("en", ",", "2.5"), ("ru", ";", "2,5")])
def test_in_a_spreadsheet(odd_game, code, separator, points, capsys, tmp_path):
    run(capsys, "amend", "--points", "1=0.5")
    run(capsys, "ratings", "--lang", code, "--csv", tmp_path / "ratings.csv")
    raw = (tmp_path / "ratings.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig")), delimiter=separator))
    assert raw.startswith(b"\xef\xbb\xbf") and rows[0]["points"] == points
    assert {row["name"] for row in rows} - set(ODD) == {"'=1+1", "'@x", "'-2+3", "'007"}


def test_in_a_terminal(capsys):
    path = done(begin(names=["Fox", *ODD]).play("red wins"))
    path.write_bytes(path.read_bytes().replace(b'"Fox"', rb'"F\u001b[2Jo\u202e\nx"'))
    assert all("F[2Jo x" in run(capsys, command).out for command in ("sheet", "ratings"))


def test_in_speech():
    lines = Seating({1: "[[a]]", 2: "agent007", 3: "R2-42", 4: "😀"}, ("=1+1",)).lines(language.load())
    assert [line.text for line in lines[2::2]] == [
        *("A.", "Agent zero zero seven.", "R two forty-two.", "A player.", "One one."),
    ]


@given(name=st.text(max_size=40), code=st.sampled_from(["en", "ru", "de", "ar"]))
def test_any_name_is_spoken_without_figures_or_brackets(name, code):
    spoken = names.speakable(name, language.load(code))
    assert spoken and not any(letter.isdigit() or letter in "[]<>" for letter in spoken)
