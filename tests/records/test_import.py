import csv
import io
import zipfile
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from narrator.errors import Problem
from narrator.records import Player, Roster, spreadsheets
from narrator.records.importing import read_players
from tests.records.club import run


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    """Saves rows, given as "a,b/c,d", in each format."""

    def save(table):
        rows, path = [row.split(",") for row in table.split("/")], tmp_path / f"club.{request.param}"
        if request.param == "xlsx":
            return workbook(path, Club=rows)
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
        return path

    return save


def names_in(path, **how):
    return [name for name, _ in read_players(path, **how).players]


@pytest.mark.parametrize(
    "text",
    [
        "Fox\nЛиса\nصقر",
        "Nickname\r\nFox\r\n\r\nЛиса\r\nصقر\r\n",
        "Players\n\nName\nFox\nЛиса\nصقر\n",
        "\ufeffКлуб, весна;;\r\n;;\r\n№;Имя;НИК:\r\n1;Иван, мл.;Fox\r\n;;\r\n2;; Лиса \r\n3;x;صقر\r\n",
        'Name,Notes\n"Fox","early; a, b"\nЛиса,"two\nlines"\nصقر\n',
        "sep=;\nNr;Spitzname\n1;Fox\nNr;Spitzname\n2;Лиса\n3;صقر\n",
        "Name\n\tاللقب\tx\n\tFox\n\tЛиса\n\tصقر\n",
        "Fox;;\rЛиса;;\rصقر;;\r",
        "No.,Name\n1,Fox\n2,Лиса\n3,صقر\n4,\n",
        "1,Fox\n2,Лиса\n3,صقر\n",
        "Here you are:\n```csv\nName,Games\nFox,1\nЛиса,2\nصقر,3\n```\nAnything else?\n",
        "Fox\nЛиса\nصقر\n```\n",
        "## Tonight\n| **Name** | Games |\n|:--|--:|\n| **Fox** | 1 |\n| Лиса | 2 |\n| صقر | 3 |\n",
        "Coming tonight:\n1. Fox\n2) Лиса\n3. صقر\n",
        "- Fox\n- Лиса\n• صقر\n",
        "\x1b[1;32mFox\x1b[0m\n\x1b[38;5;9mЛиса\x1b[m\nصقر\x1b[K\n",
        "Name,Games\n<b>Fox</b>&nbsp;,1\nЛиса<br>,2\nصقر,3\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "club.csv").write_bytes(text.encode())
    assert [name for name, _ in read_players(tmp_path / "club.csv").players] == ["Fox", "Лиса", "صقر"]


def test_a_comma_in_a_bare_list_stays_in_its_name(tmp_path):
    (tmp_path / "club.csv").write_text("Name\nFox, Jr.\nOwl\n")
    assert read_players(tmp_path / "club.csv").players == [("Fox, Jr.", None), ("Owl", None)]


def test_a_nickname_that_looks_like_a_heading_loses_nobody(tmp_path):
    for text in ("Name\nFox\nNick\nOwl\n", "Fox\nNick\nOwl\n"):
        (tmp_path / "club.csv").write_text(text)
        assert [name for name, _ in read_players(tmp_path / "club.csv").players] == ["Fox", "Nick", "Owl"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no names"),
        (b"Nickname\n", "no names"),
        (b"First name,Last name\n", "no names"),
        (b"Players\nWho,Town\nFox,a;b\nOwl,Ulm\n", "--column"),
        (b"Who,Town\nFox,Bonn\n", "--column"),
        ("Ник\nЛиса".encode("cp1251"), "--encoding cp1251"),
        (b"PK\3\4\0\0", "CSV UTF-8"),
        (b'Name\nFox\n"Owl\nElk\n', "quote"),
        (b"Name,Guest\nFox,maybe\n", "line 2"),
        (b"Name,Guest\nFox, the red,no\n", "line 2"),
        (b"Name\nFox\n" + b"x" * 41, "line 3"),
        (b"x\n" * 20_001, "limit of 20,000"),
        (b"x\n" * 1_000_001, "larger than the limit"),
        (b"".join(b"p%d\n" % number for number in range(5001)), "limit of 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_names_its_cause_and_adds_nobody(content, cause, tmp_path, capsys):
    (tmp_path / "club.csv").write_bytes(content)
    assert cause in run(capsys, "players", "import", tmp_path / "club.csv", code=2).err
    assert Roster.load().players == []


def test_import_takes_a_column_an_encoding_and_guests(tmp_path, capsys):
    (tmp_path / "club.csv").write_bytes("Кто;Гость\nЛиса;\nЁж;Да\nлиса;нет\n".encode("cp1251"))
    out = run(capsys, "players", "import", tmp_path / "club.csv", "--column", "кто", "--encoding", "cp1251").out
    assert "Added: 2. Already listed: 1." in out
    assert Roster.load().players == [Player("Лиса"), Player("Ёж", guest=True)]


@pytest.mark.parametrize(
    "headings",
    [
        *("First name,Last name", "first_name,LastName", "Name,Surname", "Given name (required),Family name"),
        *("Имя,Фамилия", "Vorname,Nachname", "Vorname,Name", "Name,Familienname"),
        *("الاسم الأول,اسم العائلة", "الاسم,الكنية", "الإسم الاول,اللقب"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_name_in_two_columns_is_one_name(saved, headings, order):
    rows = [",".join(row.split(",")[::order]) for row in (headings, "Red,Fox", "Red,Deer", "Grey,Fox", ",Owl")]
    assert names_in(saved("/".join(rows))) == ["Red Fox", "Red Deer", "Grey Fox", "Owl"]


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("Имя,Фамилия,Ник/Red,Fox,Vixen/Red,Deer,/Grey,Owl,—", ["Vixen", "Red Deer", "Grey Owl"]),
        ("Player,First name,Last name/Vixen,Red,Fox", ["Vixen"]),
        ("Name,Last name/Red Fox,Fox", ["Red Fox"]),
        ("Player,Name/1,Fox", ["Fox"]),
        ("Name,First,Last/Fox,3,2026-03-14", ["Fox"]),
        ("Фамилия,Имя,Отчество/Fox,Red,Big/Fox,Red,Wee/Owl,Grey,Big", ["Red Big Fox", "Red Wee Fox", "Grey Owl"]),
        ("Nickname,Games/Total Eclipse,1/Count,2/007,3/Sumo,4", ["Total Eclipse", "Count", "007", "Sumo"]),
        ("Nickname,Games/Fox,1//Old Grey Owl", ["Fox", "Old Grey Owl"]),
        (
            "Nickname/#1/#Fox/2-Pac/Nan/*Star*/R&B/<3/-Owl-",
            ["#1", "#Fox", "2-Pac", "Nan", "*Star*", "R&B", "<3", "-Owl-"],
        ),
        ("Fox/Last/Owl", ["Fox", "Last", "Owl"]),
    ],
)
def test_nobody_is_lost_or_misnamed(saved, table, names):
    assert names_in(saved(table)) == names


@pytest.mark.parametrize(
    "row",
    [
        *(",Total,7", ",GRAND TOTAL:,7", "Total,2,7", ",Total players: 2,", "Total,,7", ",,7", ",#REF!,", ",-,"),
        *(",Итого,7", "Всего игроков,2,", ",Gesamt,7", ",Summe,7", ",المجموع,7", ",الإجمالي,7"),
        *(",#NV,", ",#ЗНАЧ!,", ",#¡REF!,", ",#GETTING_DATA,", ",Err:502,", ",NULL,", ",#ff0000,"),
        *(",19:30,", ",7:30 PM,", ",14.03.2026,", ",2026-03-14,", ",14.03.26 19:30,", ",1-Feb,"),
        *("NO.,nickname,Games", ",Guests,", "/,Printed on 3 May 2026,"),
    ],
)
def test_a_row_that_is_no_player_is_skipped_and_reported(saved, row):
    imported = read_players(saved(f"No.,Nickname,Games/1,Heron,4/2,Stork,3/{row}"))
    assert imported.players == [("Heron", None), ("Stork", None)]
    (remark,) = imported.remarks
    assert f" {4 + row.count('/')} is skipped, since it" in remark


def test_every_row_that_adds_nobody_is_reported_with_its_number(saved, capsys):
    Roster([Player("Heron", also=("Herron",)), Player("Elk")]).save()
    path = saved("Spring season//Nickname,Town/Fox,Ulm/Herron,/FOX,Ulm/fox,Bonn/,Kiel/Elk,/Total,6")
    assert run(capsys, "players", "import", path).out.replace("Line", "Row").replace("line", "row").splitlines() == [
        "Read the column 'Nickname'.",
        "Row 1 is skipped, since it stands above the headings: Spring season",
        "Row 6 is merged with row 4: both are 'FOX'.",
        "Row 7 is merged with row 4: both are 'fox'. Their other cells differ: if these are two people, give one "
        "another name.",
        "Row 8 is skipped, since it has no name: Kiel",
        "Row 10 is skipped, since it is a total: Total, 6",
        "Row 5 is merged with 'Heron': 'Herron' is a nickname of that player.",
        "Row 9 is already on the roster: Elk",
        "Added: 1. Already listed: 4.",
    ]


def test_a_second_list_beside_the_first_is_reported(saved):
    path = saved("Name,Games,,Name,Games/Fox,1,,Owl,2")
    assert "'Name' in column 4 too, which is not read" in read_players(path).remarks[0]
    assert names_in(path, column="4") == ["Owl"]


def test_two_columns_can_be_named(saved):
    assert names_in(saved("Red,Fox/Red,Deer"), column="1+2") == ["Red Fox", "Red Deer"]
    assert names_in(saved("Kind,Colour/Fox,Red"), column="colour + kind") == ["Red Fox"]


def test_a_workbooks_cells_read_as_they_are_shown(tmp_path):
    rows = [["Nickname", "Guest"], [7, True], [42.0, False], [datetime(2026, 2, 1), 0], ["Red_x000D_\nFox", None]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "club.xlsx", Club=rows))
    book.active["A2"].number_format = "000"
    book.save(path)
    imported = read_players(path)
    assert imported.players == [("007", True), ("42", False), ("Red Fox", False)]
    assert imported.remarks[0].startswith("Row 4 is skipped")


def test_a_time_or_a_duration_in_a_workbook_is_no_player(tmp_path):
    rows = [["Nickname"], [time(19, 30)], [timedelta(hours=26)], [time(0, 1, 2, 500_000)], ["Fox"]]
    assert names_in(workbook(tmp_path / "club.xlsx", Club=rows)) == ["Fox"]


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    rows = [["First name", "Last name", "Games", None, "Guest"], [None, None, "Won", "Lost"]]
    rows += [["Red", "Fox", 1, 1, "yes"], ["Grey"], ["Old", "Owl"], [], ["Wee", "Wren"]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "club.xlsx", Club=rows))
    for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:E2", "B3:B4", "E3:E6"):
        book.active.merge_cells(cells)
    book.save(path)
    assert read_players(path).players == [("Red Fox", True), ("Grey Fox", True), ("Old Owl", True), ("Wee Wren", False)]


def test_the_rows_under_a_title_of_guests_are_guests(saved):
    imported = read_players(saved("Nickname,Games/Fox,1/Guests/Owl,2/Elk,1/New members/Yak,0"))
    assert imported.players == [("Fox", None), ("Owl", True), ("Elk", True), ("Yak", None)]


def test_the_lines_around_a_pasted_list_are_reported(tmp_path):
    (tmp_path / "club.txt").write_text("Tonight\n- Fox\n- Owl\nElk\n")
    assert read_players(tmp_path / "club.txt").remarks == [
        "Line 1 is skipped, since it stands outside the list: Tonight",
        "Line 4 is skipped, since it stands outside the list: Elk",
    ]


def test_a_sheet_that_is_not_read_is_named_and_can_be_chosen(tmp_path):
    path = workbook(tmp_path / "club.xlsx", Cover=[["Our club"]], Empty=[], Members=[["Name"], ["Fox"]], New=[["Owl"]])
    imported = read_players(path)
    assert imported.players == [("Fox", None)]
    assert [remark.split("'")[1] for remark in imported.remarks] == ["Cover", "New"]
    assert names_in(path, sheet="new") == ["Owl"]
    with pytest.raises(Problem, match="It has: Cover, Members, New"):
        read_players(path, sheet="Old")


def with_sheet_changed(tmp_path, old, new):
    path = workbook(tmp_path / "club.xlsx", Club=[["Name"], ["Fox"], ["Owl"]])
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as source, zipfile.ZipFile(path, "w", 8) as changed:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(old, new))
    return path


def test_a_wrong_stored_size_loses_no_row(tmp_path):
    assert names_in(with_sheet_changed(tmp_path, b'ref="A1:A3"', b'ref="A1:A2"')) == ["Fox", "Owl"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"</sheetData>", b" " * 20_000_000 + b"</sheetData>", "unpacks to more"),
        (b'<row r="3"', b'<row r="999999999999"', "limit of 1,000 cells"),
        (b'r="A3"', b'r="XFD3"', "limit of 1,000 cells"),
        (b"</sheetData>", b"", "is damaged"),
    ],
    ids=["packed spaces", "far row", "far column", "cut"],
)
def test_a_huge_or_damaged_workbook_is_refused(tmp_path, monkeypatch, old, new, cause):
    monkeypatch.setattr(spreadsheets, "MAX_CELLS", 1000)
    with pytest.raises(Problem, match=cause):
        read_players(with_sheet_changed(tmp_path, old, new))
