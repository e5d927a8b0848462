"""The card's content, the chart, and the pages as Chromium prints them."""

import re
import subprocess
from datetime import timedelta

import pytest

from narrator import language, rulesets, settings
from narrator.language.folding import unvowelled
from narrator.records import Archive, Roster, charts, notes, ranking_page, ratings, record_of, sheet_page
from narrator.records.card import Card
from narrator.records.sheet import Sheet
from narrator.records.wording import PageWording
from tests.records.club import EVENING, NAMES, as_game, begin, done, random_game, ruled, run

LANGUAGES = ["en", "ru", "de", "ar"]


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page.partition("<body>")[2]).split())


def test_the_card_follows_the_rules(capsys):
    sport = text_of(run(capsys, "card", "--option", "vote_seconds=3").out)
    for wanted in ("Citizen ×6", "3 Sheriff Black? Yes: thumb down.", "Foul 4 removes", "Best move one four eight"):
        assert wanted in sport
    assert "The voting window is 3 seconds. (changed)" in sport and "mayor" not in sport.lower()
    city = text_of(run(capsys, "card", "--rules", "city", "--players", "8").out)
    assert re.search("1 Mafia .* 2 Detective .* 3 Doctor Save 15 s Roles", city)
    assert "There is no kill on the first night." in city and "/ 8 ↵ N ↵" in city and "Best move" not in city


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_card_has_a_phrase_for_each_command_of_the_rules(code):
    words = language.load(code)
    card = Card(rulesets.with_options(rulesets.load("tournament"), {"technical_fouls": True}), 10, words)
    unused = {"votes_against", "votes_for", "out", "tie", "target", "bomb", "mayor"}
    says = [words.text(f"pages.card.says.{it}") for it in words.tables["pages"]["card"]["says"] if it not in unused]
    assert [does for _, does in card.phrases] == says
    spoken = {command.verb for command in words.phrases().values()}
    others = {command.verb for phrase, command in words.phrases().items() if unvowelled(phrase) in card.more_phrases}
    assert spoken - words.tables["pages"]["card"]["says"].keys() - others == {"hint"}


def test_the_card_follows_the_settings_unless_told_otherwise(capsys):
    settings.save(settings.Settings(language="de", rules="party", players=6, options={"night_seconds": 25}))
    card = text_of(run(capsys, "card").out)
    assert "Partyspiel · 6 Spieler" in card and "25 s" in card
    assert "Club classic · 10 players" in text_of(run(capsys, "card", "--rules", "club", "--lang", "en").out)


def test_the_chart_adds_up_the_leaders_points_by_evening():
    for week, winner in enumerate(["red", "black", "red", "red"]):
        ruled(winner, started=EVENING + timedelta(weeks=week))
    (ranking,) = ratings.rate(Archive().games(), Roster()).rankings
    chart = ranking_page.chart(ranking, PageWording(language.load()))
    levels = dict(chart.levels)
    assert [levels[y] for _, y in chart.curves[0].points] == ["0", "1", "1", "2", "3"]
    assert [label for _, label in chart.ticks] == ["2026-04-04", "2026-03-28", "2026-03-21", "2026-03-14"]
    assert len({curve.label_at for curve in chart.curves}) == charts.LINES


def printed(page, folder):
    """The text of each printed page. A line past the paper's edge is not in it."""
    (folder / "page.html").write_text(page, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-pdf-header-footer"]
    paths = [f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={folder / 'page.pdf'}"]
    subprocess.run(["chromium", *flags, *paths, (folder / "page.html").as_uri()], check=True, capture_output=True)
    assert "(A4)" in subprocess.check_output(["pdfinfo", folder / "page.pdf"], text=True)
    return subprocess.check_output(["pdftotext", folder / "page.pdf", "-"], encoding="utf-8").split("\f")[:-1]


@pytest.mark.devices
@pytest.mark.parametrize("code", LANGUAGES)
def test_a_long_game_of_fifteen_prints_on_one_page(code, tmp_path):
    journal = random_game("party", 15, 6, zeal=0.2).journal
    record = record_of(journal.header, journal.entries)
    journal.add_note(notes.names(record, {seat: f"{name} with a long nickname" for seat, name in enumerate(NAMES, 1)}))
    for seat in record.seats:
        journal.add_note(notes.extra_points(record, seat, 0.25, "For a good move near the end of the game"))
    sheet = Sheet(as_game(journal), language.load(code), Roster())
    (page,) = printed(sheet_page.html(sheet), tmp_path)
    assert len(sheet.rows) >= 14 and "Elk" in page and sheet.id in page


@pytest.mark.devices
def test_a_vote_over_every_seat_prints_on_one_page(tmp_path, capsys):
    roles = dict(enumerate(["mafia", "serial_killer", "detective", "watcher", "doctor", "mafia"], 1))
    game = begin("party", roles, 15, options={"tie": "revote"}).until("vote")
    done(game.play(*(f"votes 1 for {seat}" for seat in range(1, 16)), "next", "votes 9 for 15", "next", "draw"))
    (page,) = printed(run(capsys, "sheet", "--html", "--lang", "de").out, tmp_path)
    assert "Ergebnis" in page and "Punkte" in page


@pytest.mark.devices
@pytest.mark.parametrize(
    "case", ["sport 10 en", "club 10 de", "tournament 10 ru", "party 15 ru", "city 14 ru", "city 14 ar"]
)
def test_the_card_prints_on_one_page(case, tmp_path, capsys):
    rules, players, code = case.split()
    (page,) = printed(run(capsys, "card", "--rules", rules, "--players", players, "--lang", code).out, tmp_path)
    assert "Backspace" in page


@pytest.mark.devices
def test_the_ratings_print_right_to_left(tmp_path, capsys):
    ruled()
    page = run(capsys, "ratings", "--html", "--lang", "ar").out
    assert '<html lang="ar" dir="rtl">' in page and "".join(printed(page, tmp_path)).count("Heron") == 3


@pytest.mark.devices
def test_several_sheets_print_on_a_page_each(tmp_path):
    tables = [random_game("sport", 10, 1), random_game("party", 15, 6, zeal=0.2), random_game("club", 10, 2)]
    sheets = [Sheet(as_game(it.journal), language.load("en"), Roster()) for it in tables]
    pages = printed(sheet_page.html(*sheets), tmp_path)
    assert [sheet.id in page for sheet, page in zip(sheets, pages, strict=True)] == [True] * 3
