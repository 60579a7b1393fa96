"""Every form is tried as CSV and as XLSX."""

import re
from decimal import Decimal
from pathlib import Path

import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from loop import InputError
from loop.readers.request import load_request
from loop.records.facts import includes
from tests.readers.spreadsheets import FACTS, ROWS, edited, facts, grid, load, save, workbook
from tests.samples import ROOT

HEAD, ALDER, BIRCH, CEDAR = ROWS


@pytest.fixture(params=["csv", "semicolons", "xlsx", "xlsx as text"])
def read(request):
    return lambda rows, *table, **fields: load(save(rows, request.param), *table, **fields)


SAME = {
    "clean": ROWS,
    "dollars": edited(C2="$1,200.50", C3="$ 19.75", C4="$3", D3="1,200"),
    "euros": edited(C2="1.200,50 €", C3="19,75\xa0€", C4="3,- €", D3="1.200 Stk."),
    "codes": edited(C2="USD 1,200.50", C3="19.75 usd", C4="US$3 each"),
    "one sign": edited(C2="$1,200.50"),
    "spaces": edited(C2="1\u202f200,50", C3="19,75", D3="1 200"),
    "swiss": edited(C2="CHF 1’200.50", C3="Fr. 19.75", C4="CHF 3.–", D3="1'200"),
    "wide digits": edited(C3="１９．７５"),
    "exponent": edited(C2="1.2005E+03", D2="500.0"),
    "days": edited(E2="42 days", E3="30d", E4="7 Tage"),
    "days among bare numbers": edited(E2="42 days"),
    "pieces": edited(D2="500 pcs", D3="1200 units", C3="19.75/pc"),
    "unknown in words": edited(D4="n/a", F4="—"),
    "padding": edited(A3=" Birch\xa0", B3="\u200bHOUSINGS.", C1="Unit\nprice "),
    "capitals": [[cell.upper() for cell in HEAD], *ROWS[1:]],
    "units in headings": edited(C1="Unit price (USD)", E1="Lead time, days", D1="MOQ [pcs]"),
    "title": [["Quotes, March; draft"], ["Supplier", "all"], [], *ROWS],
    "empty rows": [HEAD, [], ALDER, [""] * 6, BIRCH, CEDAR, [" "], []],
    "margin": [["", *row, ""] for row in ROWS],
    "reversed": [row[::-1] for row in ROWS],
    "row of units": [HEAD, ["", "", "USD", "pcs", "days", ""], *ROWS[1:]],
    "row of groups": [["", "", "Terms", "", "", ""], *ROWS],
    "two rows": [[*HEAD[:2], "Terms", "", "", ""], ["", "", *HEAD[2:]], *ROWS[1:]],
    "headings again": [HEAD, ALDER, HEAD, BIRCH, CEDAR],
    "total": [*ROWS, ["TOTAL:", "", "1223.25", "1700", "", ""]],
    "total on the right": [*ROWS, ["", "Average", "407.75", "", "", ""]],
    "bare total": [*ROWS, ["", "", "1223.25", "", "", ""]],
    "subtotal": [HEAD, ALDER, ["Alder Total", "", "1200.50", "", "", ""], BIRCH, CEDAR],
    "sections and notes": [HEAD, ["Domestic"], *ROWS[1:], [], ["* Prices exclude VAT."]],
    "weeks": edited(E2="6 weeks", E3="30 days", E4="1 wk"),
    "a range of days": edited(E3="20-30"),
    "a band": edited(D2="500-999", D3="1200+"),
    "words for time": edited(E2="six weeks", E3="<30 days", E4="one week"),
    "remarks on prices": edited(C2="$1,200.50 firm", C3="$19.75 [1]", C4="$3²³"),
    "lots": edited(C3="100 for $1975", C2="$1,200.50", C4="$3"),
    "a footnote's basis": [*edited(C3="1975*"), ["* per 100"]],
    "a basis beneath the headings": [
        HEAD,
        ["", "", "USD/100", "", "", ""],
        *edited(C2="120050", C3="1975", C4="300")[1:],
    ],
    "apostrophe": edited(D2="'500"),
    "dozens": edited(C4="36 per dozen"),
    "per hundred": edited(C3="$1975 per 100"),
    "thousands": edited(C2="$1.2005k"),
    "thousands in the heading": edited(C1="Unit price ($000)", C2="1.2005", C3=".01975", C4=".003"),
    "ditto": edited(B3='"'),
    "pasted twice": [*ROWS, BIRCH],
}


@pytest.mark.parametrize("rows", SAME.values(), ids=SAME)
def test_a_table_as_people_save_it_gives_the_same_facts(read, rows):
    assert facts(read(rows)) == FACTS


def with_column(*cells):
    return [[*row, cell] for row, cell in zip(ROWS, cells, strict=True)]


REFUSED = {
    "weeks among bare": (edited(E3="6 weeks"), r"row 3, cell E3 \(Lead time\): units are mixed"),
    "working days": (
        edited(E2="42 days", E3="30 working days", E4="7 days"),
        "E3.*units are mixed",
    ),
    "all working days": (edited(E2="9 business days", E3="", E4=""), "E2.*units are mixed"),
    "currencies": (edited(C2="$1200.50", C3="€19.75", C4="$3"), "C3.*currencies are mixed.*C2"),
    "against heading": (edited(C1="Unit price (EUR)", C3="$19.75"), "C3.*currencies are mixed"),
    "currency column": (with_column("Currency", "USD", "EUR", "USD"), "C3.*currencies are mixed"),
    "a basis for some rows": (
        [HEAD, ALDER, ["Prices below are per 100"], BIRCH, CEDAR],
        "A3.*may hold for all rows, or only for some",
    ),
    "per kilo": (edited(C3="19.75/kg"), "C3.*units are mixed"),
    "percent": (edited(C3="20%"), "C3.*units are mixed"),
    "two marks": (edited(C2="$1,200.50", C3="$19,75", C4="$3.00"), "C3.*decimal comma.*C2"),
    "ambiguous": (edited(C2="1,200", C3="19"), "C2.*may be 1200 or 1.2,.*decimal"),
    "two quotes": ([*ROWS, ["birch", "housings", "18", *BIRCH[3:]]], "row 5.*row 3.*another price"),
    "heading twice": (with_column("unit price", "1", "2", "3"), "G1.*headed like C1"),
    "misspelt": (edited(C1="Unit prize"), "no column 'Unit price'. Did you mean 'Unit prize'"),
    "second table": ([*ROWS, [*HEAD[:2], "MOQ", "Unit price", *HEAD[4:]]], "C5.*other headings"),
    "no rows": ([HEAD], "has no rows"),
    "empty": ([], "is empty"),
}


@pytest.mark.parametrize(("rows", "expected"), REFUSED.values(), ids=REFUSED)
def test_what_is_unclear_is_refused_with_its_cell_and_cause(read, rows, expected):
    with pytest.raises(InputError, match=expected):
        read(rows)


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [
        ("C3", "approx. 20", "not one plain number"),
        ("C3", "1,20,0.50", "not one plain number"),
        ("C3", "#REF!", "spreadsheet error #REF!"),
        ("C3", " $ -   ", "is no price"),
        ("C3", "($19.75)", "is no price"),
        ("C3", "0", "is no price"),
        ("C3", "No Bid", "is no price"),
        ("C3", "POA", "is no price"),
        ("C3", "$1234567890123456789", "more than 15 digits"),
        ("D3", "-5", "min_quantity is below 0"),
        ("D3", "$500", "is money, not a quantity"),
        ("E3", "01.03.2026", "is a date"),
        ("E3", "-2", "below 0"),
        ("E3", "2 quarters", "no unit that converts to days"),
        ("A3", "", "has no name"),
    ],
)
def test_an_unusable_row_is_left_out_and_the_result_says_why(read, cell, text, cause):
    request = read(edited(**{cell: text}))
    assert facts(request) == {key: value for key, value in FACTS.items() if key[0] != "birch"}
    [said] = request.remarks
    assert re.search(f"cell {cell}.*{cause}.*left out", said)


@pytest.mark.parametrize(
    ("cells", "table", "expected"),
    [
        ({"C2": "1,200", "C3": "19,75"}, {}, "1.2"),
        ({"C2": "1,200", "C3": "$19.75"}, {}, "1200"),
        ({"C2": "1,200", "C3": "19", "D3": "1,200,000"}, {}, "1200"),
        ({"C2": "1,200", "C3": "0,875"}, {}, "1.2"),
        ({"C2": "$1,200", "C3": "$19"}, {}, "1200"),
        ({"C2": "1,200", "C3": "19"}, {"decimal": ","}, "1.2"),
        ({"C2": "1,200", "C3": "19"}, {"decimal": "."}, "1200"),
        ({"C2": "₹1,20,000.50"}, {}, "120000.5"),
        ({"C2": "15%", "C3": "2.5 %", "C4": "0"}, {}, "15"),
    ],
)
def test_the_whole_table_tells_what_a_number_is(read, cells, table, expected):
    assert facts(read(edited(**cells), table))["alder_castings_inc", "housings"][0] == Decimal(
        expected
    )


def test_a_column_that_is_not_read_can_tell_the_decimal_mark(read):
    rows = edited(C2="1,200", C3="19")
    rows = [[*row, kg] for row, kg in zip(rows, ["Weight", "2,5", "3", "0,25"], strict=True)]
    assert facts(read(rows))["alder_castings_inc", "housings"][0] == Decimal("1.2")


def test_codes_stay_texts(read):
    rows = edited(F2="316L", F3="007", F4="30 days")
    assert [each[-1] for each in facts(read(rows)).values()] == ["316L", "007", "30 days"]


def test_a_firm_may_be_called_total_and_a_person_max(read):
    assert ("max", "quotes") in facts(read(edited(A4="Max", A3="7"), {"capability": None}))
    assert ("total", "seals") in facts(read(edited(A4="Total")))


def test_the_columns_of_one_measure_share_a_currency(read):
    rows = [
        [*row, fee] for row, fee in zip(edited(C3="$19.75"), ["Fee", "€5", "€6", "0"], strict=True)
    ]
    table = {"facts": {"price": "Unit price", "fee": "Fee"}}
    with pytest.raises(
        InputError, match=r"currencies are mixed: '.19.75' is in \$, and .*G2.* is in EUR"
    ):
        read(rows, table, measures={"cost": {"each": "price", "once": "fee"}})


def test_whatever_is_left_out_or_assumed_is_said(read):
    rows = [
        *edited(C2="€5", C3="€6", C4="€7", D4="TBD"),
        ["Dunn"],
        ["Cedar", "Seals", "€7", "", "7"],
    ]
    said = " ".join(read(rows).remarks)
    for words in ("'Dunn' is no offer", "'TBD' is read as unknown", "repeats row 4"):
        assert words in said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alder,Housings,$1,200.50,500,42,ISO", "row 2: has 7 cells under 6 headings"),
        ("Alder,Housings,1,200.50,500,42,\nBirch,Housings,2,5,4,", "row 2: has 7 cells"),
        ('Alder,"Housings,5,500,42,ISO\nBirch,Housings,2,5,4,', 'row 2: is not valid CSV.*"'),
    ],
)
def test_a_stray_separator_or_quote_mark_shifts_nothing(text, expected):
    Path("quotes.csv").write_text(f"{','.join(HEAD)}\n{text}")
    with pytest.raises(InputError, match=expected):
        load("quotes.csv")


def test_excels_unicode_text_and_its_line_that_names_the_separator():
    Path("quotes.tsv").write_text("\r\n".join(map("\t".join, ROWS)), encoding="utf-16")
    Path("quotes.csv").write_text("\n".join(["sep=^", *map("^".join, ROWS)]))
    assert facts(load("quotes.tsv")) == facts(load("quotes.csv")) == FACTS


def test_the_documented_table_is_read_as_the_page_says():
    table, request = re.findall(r"```\w*\n(.*?)```", (ROOT / "docs/tables.md").read_text(), re.S)[
        :2
    ]
    Path("quotes.csv").write_text(table)
    Path("request.yaml").write_text(request)
    housings = load_request("request.yaml").capability("alder_castings", "housings")
    assert [*housings.facts.values()] == [21.5, 500, 3000, 42, ["ISO 9001", "IATF 16949"]]
    assert housings.source == "quotes.csv, row 3"


@pytest.mark.parametrize("heading", ["Price @100", "Price x100", "Prix pour 100"])
def test_a_number_in_a_heading_may_be_a_basis_or_an_order(read, heading):
    with pytest.raises(InputError, match="what the price is for, or the order"):
        read(edited(C1=heading), {"facts": {"price": heading}})


WITHIN_30 = {"cost": {"each": "price"}, "lead_time": {"highest": "days", "at_most": 30}}


def birch(request):
    return request.capability("birch", "housings").facts


@pytest.mark.parametrize(
    ("text", "days"),
    [("3 months", 93), ("10 working days", 14), ("25 business days", 35), ("In stock", 0)],
)
def test_a_rough_time_counts_as_its_longest_where_that_decides_nothing(read, text, days):
    request = read(edited(E2="42 days", E3=text, E4="7 days"), measures=WITHIN_30)
    assert birch(request)["days"] == days
    assert f"is read as {days} days" in request.remarks[0]


@pytest.mark.parametrize(("text", "span"), [("1 month", "28 to 31"), ("22 work days", "30 to 32")])
def test_a_rough_time_around_its_limit_is_refused(read, text, span):
    with pytest.raises(InputError, match=f"E3.*may be {span} days against a limit of 30"):
        read(edited(E2="42 days", E3=text, E4="7 days"), measures=WITHIN_30)


@pytest.mark.parametrize(("text", "most"), [("5000+", 5000), (">80", 80), ("Unlimited", "none")])
def test_a_stock_in_words(read, text, most):
    table = {"facts": {"price": "Unit price", "max_quantity": "Stock"}}
    found = birch(read(with_column("Stock", "9", text, "9"), table, measures={}))
    assert found.get("max_quantity", "none") == most


@pytest.mark.parametrize(
    "rows",
    [
        with_column("Status", "", "No longer available", ""),
        [HEAD, ALDER, ["Withdrawn bids"], BIRCH, ["Seals"], CEDAR],
        edited(A3="Budget"),
    ],
)
def test_what_the_sheet_sets_apart_is_no_offer(read, rows):
    assert facts(read(rows)) == {key: value for key, value in FACTS.items() if key[0] != "birch"}


def test_a_number_in_brackets_is_part_of_a_name(read):
    assert len(facts(read(edited(A2="Plant (1)", A3="Plant (2)")))) == 3


@pytest.mark.parametrize(("answer", "holds"), [("Yes", True), ("No", False), ("✗", False)])
def test_a_column_that_is_headed_by_a_certificate(read, answer, holds):
    rows = edited(F1="ISO 9001", F2="Yes", F3=answer)
    table = {"facts": {"price": "Unit price", "certified": "ISO 9001"}}
    held = birch(read(rows, table, only={"certified": "ISO 9001"}, measures={}))["certified"]
    assert includes(held, "ISO 9001") == holds


def test_a_sheets_name_can_give_its_currency():
    (book := workbook(ROWS)).active.title = "Prices in EUR"
    book.save("quotes.xlsx")
    with pytest.raises(InputError, match="is in EUR"):
        load("quotes.xlsx", measures={"cost": {"each": "price", "unit": "USD"}})


def test_a_rule_that_may_strike_rows_is_refused():
    rule = FormulaRule(formula=['$G2="x"'], font=Font(strike=True))
    (book := workbook(ROWS)).active.conditional_formatting.add("A2:F4", rule)
    book.save("quotes.xlsx")
    with pytest.raises(InputError, match="conditional format may show cells of A2:F4 as struck"):
        load("quotes.xlsx")


def counted(text, price="Price", **facts):
    table = {"facts": {"price": price, **facts}}
    measures = {"units": {"each": 1, "at_least": 9}, "cost": {"each": "price", "unit": "USD"}}
    return load(save(grid(f"Supplier|Part|{text}"), "csv"), table, measures=measures)


@pytest.mark.parametrize(
    ("text", "price", "cause"),
    [
        ("Qty|Total // A|Nut|25|4 // B|Nut|100|10", "Total", "D3.*of 100, and that of row 2 of 25"),
        ("Price // A|Nut, box of 25|4 // B|Nut, box of 100|10", "Price", "may be the price of 100"),
        ("Price // A|Nut|2 // A|Freight|1", "Price", "B3.*'Freight' would count as goods"),
        ("Price (XCD) // A|Nut|2", "Price (XCD)", "is in XCD"),
        ("Price (NT$) // A|Nut|2", "Price", "is in TWD"),
        ("Price (R) // A|Nut|2", "Price (R)", "is in ZAR"),
    ],
)
def test_prices_of_unlike_things_are_not_compared(text, price, cause):
    with pytest.raises(InputError, match=cause):
        counted(text, price)


def test_a_column_of_bases_settles_lots():
    request = counted("Qty|Total|Per // A|Nut|25|4|25 // B|Nut|100|10|100", "Total")
    assert list(facts(request).values()) == [[Decimal("0.16")], [Decimal("0.1")]]


def test_bands_in_names_are_found_whatever_their_upper_ends():
    with pytest.raises(InputError, match="are price bands of one offer"):
        counted("MOQ|Price // A|Nut 1-99|1|2 // A|Nut 100-4,999|100|1", min_quantity="MOQ")


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("8 MHz", "8mhz", True),
        ("8 MHz", "8mHz", False),
        ("5mAh", "5MAH", True),
        ("5mF", "5MF", False),
    ],
)
def test_case_tells_milli_from_mega_only_where_it_is_meant(one, other, is_same):
    assert includes(one, other) == is_same
