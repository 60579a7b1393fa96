"""What only a workbook has: formats, formulas, merged cells and sheets."""

import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from loop import InputError
from tests.readers.spreadsheets import FACTS, ROWS, edited, facts, load, workbook


def read(book, **table):
    book.save("quotes.xlsx")
    return facts(load("quotes.xlsx", table))


def formatted(rows=ROWS, **formats):
    book = workbook(rows)
    for address, number_format in formats.items():
        book.active[address].number_format = number_format
    return book


@pytest.mark.parametrize(
    "number_format",
    [
        "0",
        '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)',
        '_-* #,##0.00\\ [$€-407]_-;\\-* #,##0.00\\ [$€-407]_-;_-* "-"??\\ [$€-407]_-;_-@_-',
        "[$CHF]\\ #,##0.00",
        '"$"0.0,"k"',
        "0.00E+00",
        "@",
    ],
)
def test_a_format_does_not_change_a_stored_number(number_format):
    formats = dict.fromkeys(("C2", "C3", "C4"), number_format)
    assert read(formatted(**formats, E2='0" days"', E3='General\\ "days"')) == FACTS


@pytest.mark.parametrize(
    ("formats", "expected"),
    [
        ({"C2": '"$"0.00', "C3": "0.00\\ [$€-407]", "C4": "$0"}, "C3.*currencies are mixed"),
        ({"E3": '0" weeks"'}, "E3.*units are mixed: '30 weeks'"),
        ({"C4": "0%"}, "C4.*units are mixed: '300%'"),
    ],
)
def test_a_formats_unit_counts_like_a_typed_one(formats, expected):
    with pytest.raises(InputError, match=expected):
        read(formatted(**formats))


def test_stored_values_are_read_as_they_are_meant():
    book = formatted(edited(C2="0.07", C3="0.125", C4="2"), C2="0%", C3="0%", C4="0%", F4="000")
    book.active["E2"], book.active["E3"] = 0.1 + 0.2, 1.125
    book.active["F2"], book.active["F3"], book.active["F4"] = date(2026, 3, 1), True, 7
    assert list(read(book).values()) == [
        [7, 500, Decimal("0.3"), "2026-03-01"],
        [Decimal("12.5"), 1200, Decimal("1.125"), "TRUE"],
        [200, None, 7, "007"],
    ]


def test_a_formula_counts_by_its_saved_result():
    def saved(*result):
        with xlsxwriter.Workbook("quotes.xlsx") as book:
            sheet = book.add_worksheet()
            for i, row in enumerate(ROWS):
                sheet.write_row(i, 0, row)
            sheet.write_formula("C4", "=1+2", None, *result)
        return facts(load("quotes.xlsx"))

    assert saved(3) == FACTS
    assert ("cedar", "seals") not in saved("#DIV/0!")
    for unsaved in (saved, lambda: read(workbook(edited(C4="=1+2")))):
        with pytest.raises(InputError, match=r"C4.*formula with no saved result"):
            unsaved()


def test_a_merged_cell_holds_for_each_of_its_rows():
    book = workbook([["Quotes"], *ROWS])
    for cells in ("A1:F1", "B3:B4"):
        book.active.merge_cells(cells)
    assert read(book) == FACTS


def test_the_sheet_is_the_one_named_or_the_only_one_that_fits():
    book = workbook(ROWS)
    book.active.title = "March"
    book.create_sheet("Read me", 0).append(["Supplier", "list"])
    assert read(book) == FACTS
    april = book.copy_worksheet(book["March"])
    april.title, april["C4"] = "April", 4
    with pytest.raises(InputError, match="'March', 'April' all have these headings"):
        read(book)
    with pytest.raises(InputError, match="Did you mean 'April'"):
        read(book, sheet="Apirl")
    april.sheet_state = "hidden"
    assert read(book) == FACTS
    assert read(book, sheet="april")["cedar", "seals"][0] == 4


def test_a_row_that_is_hidden_or_struck_through_is_left_out():
    book = workbook(ROWS)
    book.active.row_dimensions[2].hidden = True
    for cell in book.active[4]:
        cell.font = Font(strike=True)
    assert list(read(book)) == [("birch", "housings")]
    hidden, struck = load("quotes.xlsx").remarks
    assert "A2 (Supplier): the row is hidden" in hidden
    assert "A4 (Supplier): 'Cedar' is struck through" in struck


def test_a_struck_price_is_none_and_a_struck_part_of_a_cell_is_not_read():
    book = workbook(ROWS)
    book.active["C2"].font = Font(strike=True)
    book.active["C3"] = CellRichText([TextBlock(InlineFont(strike=True), "25"), "19.75"])
    book.active["C4"] = CellRichText(["3", TextBlock(InlineFont(vertAlign="superscript"), "1")])
    assert read(book) == {key: value for key, value in FACTS.items() if "alder" not in key[0]}


def commented(address, text):
    book = workbook(ROWS)
    book.active[address].comment = Comment(text, "Buyer")
    return book


THREADED = "[Threaded comment]\n\nYour version of Excel allows you to read it.\n\nComment:\n    "


@pytest.mark.parametrize(
    ("address", "text"),
    [
        ("C3", "Buyer:\nWithdrawn on 3 May"),
        ("A3", THREADED + "This quote has been withdrawn."),
        ("H3", "Out of stock"),
    ],
)
def test_a_comment_withdraws_its_offer(address, text):
    assert read(commented(address, text)) == {k: v for k, v in FACTS.items() if k[0] != "birch"}
    assert "its comment says" in load("quotes.xlsx").remarks[0]


@pytest.mark.parametrize(
    ("address", "text"),
    [
        ("C3", "Revised from 19.75 to 22.10"),
        ("C3", "Should be $22.10"),
        ("D3", "MOQ is now 5,000"),
        ("A3", "They withdrew by phone"),
    ],
)
def test_a_comment_that_changes_an_offer_is_refused(address, text):
    with pytest.raises(InputError, match=f"cell {address} .* its comment"):
        read(commented(address, text))


@pytest.mark.parametrize(
    "text", ["Last year $24", "Reduced from 21 to 19.75", "Validity changed to 2031-05-01"]
)
def test_any_other_comment_changes_nothing_and_stays_private(text):
    assert read(commented("C3", text)) == FACTS
    assert not any(text in each for each in load("quotes.xlsx").remarks)


@pytest.mark.parametrize(("address", "text"), [("C3", "per 100"), ("C1", "Prices are per 100")])
def test_a_comment_says_what_a_price_is_for(address, text):
    assert read(commented(address, text))["birch", "housings"][0] == Decimal("0.1975")


def test_a_long_sheet_that_is_not_asked_for_blocks_nothing(monkeypatch):
    monkeypatch.setattr("loop.readers.tables.cells.MAX_ROWS", 150)
    book = workbook(ROWS)
    history = book.create_sheet("History")
    for i in range(200):
        history.append([i])
    assert read(book) == FACTS


def test_a_formatted_cell_far_away_costs_nothing():
    assert read(formatted(XFD100000="0.00")) == FACTS


def test_what_is_no_workbook_is_refused():
    Path("text.xlsx").write_text("Supplier,Part")
    with zipfile.ZipFile("other.xlsx", "w") as archive:
        archive.writestr("a", "b")
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a", bytes(100_000_001))
    for name, expected in {
        "text.xlsx": "is not an Excel workbook",
        "other.xlsx": "cannot be read as a workbook",
        "huge.xlsx": "unpacks to more than 100 MB",
        "old.xls": "Save it as .xlsx",
        "absent.xlsx": "cannot be read",
    }.items():
        with pytest.raises(InputError, match=expected):
            load(name)
