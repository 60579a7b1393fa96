"""Tenders, written out and in the layouts that buyers and agencies publish."""

import re
from decimal import Decimal
from pathlib import Path

import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from loop import InputError, options
from loop.readers.request import load_request
from tests.readers.spreadsheets import grid, workbook
from tests.samples import ROOT

ACROSS = {"ash": "Ash Co", "bay": "Bay Inc"}
NAMES = "||||Ash Co||Bay Inc"
HEAD = "Item No.|Description|Qty|Unit|Unit Price|Total|Unit Price|Total"
ITEMS = "1|Pipe|10|LF|2|20|3|30 // 2|Tee|5|EA|4|20|5|25"
TAB = f"{NAMES} // {HEAD} // {ITEMS}"
NARROW = "Item|Qty|Ash Co|Bay Inc // 1|10|2|3 // 2|5|4|5"


def saved(name, text):
    workbook(grid(text)).save(name)
    return {"path": name}


def load(only=None, sources=(), **tender):
    tender = {"currency": "USD", "rates": {"EUR": 2}, **tender}
    return load_request({"goal": "Buy.", "tender": tender, "only": only or {}, "sources": sources})


def read(text, across=ACROSS, **tender):
    table = saved("tab.xlsx", text)
    return load(lines=[table], bids=[{**table, "across": across}], **tender)


def totals(request):
    """What each bidder asks for all that it bids on, in its own currency."""
    quantities = {line.id: line.quantity for line in request.tender.lines}
    return {
        each.id: sum(quantities[b.id] * b.facts["price"] / b.facts.get("per", 1) for b in bids)
        for each in request.participants
        if (bids := each.capabilities)
    }


def terms(request, supplier="ash"):
    own = next(each for each in request.participants if each.id == supplier).terms
    return {key: value for key, value in own.model_dump().items() if value and value != "USD"}


LAYOUTS = {
    "names above two columns": TAB,
    "one row of headings": NARROW,
    "addresses between": f"{NAMES} // ||||12 Main St||PO Box 4 // {HEAD} // {ITEMS}",
    "more in the names": f"||||1. Ash Co\nSalem||Bay Inc (Local) // {HEAD} // {ITEMS}",
    "names beside the lines' headings": (
        f"Item|Description|Qty|Unit|Ash Co||Bay Inc // ||||Rate|Amount|Rate|Amount // {ITEMS}"
    ),
    "names in each heading": (
        f"Item|Name|Qty|Unit|Ash Co Unit Price|Ash Co Total|Bay Inc Price|Bay Inc Total // {ITEMS}"
    ),
    "other words for a price": f"{NAMES} // Item|Name|Qty|Unit|U.P.|Ext.|U.P.|Ext. // {ITEMS}",
    "totals first": (
        f"{NAMES} // Item|Name|Qty|Unit|Total|Price|Total|Price // 1|Pipe|10|LF|20|2|30|3"
        " // 2|Tee|5|EA|20|4|25|5"
    ),
    "an estimate first": (
        "Item|Qty|Engineer's Estimate|Ash Co|Bay Inc|Low // 1|10|1|2|3|2 // 2|5|1|4|5|4"
    ),
    "sections, zeros and sums": (
        f"{NAMES} // {HEAD} // |SCHEDULE A // {ITEMS} // 0|0|0|0||0||0 // 3|Deleted|0|EA|1|0|2|0"
        " // |Subtotal||||40||55 // |Sales tax (10%)||||4||5.5 // |Bid bond|||Yes||Yes"
    ),
    "two pages": f"{NAMES} // {HEAD} // {ITEMS.replace('//', f'// {NAMES} // {HEAD} //')}",
    "a row of units": "Item|Qty|Ash Co|Bay Inc // ||per 100|each // 1|10|200|3 // 2|5|400|5",
    "a footnote's basis": (
        "Item|Qty|Ash Co*|Bay Inc // 1|10|200|3 // 2|5|400|5 // * Prices are per 100"
    ),
    "a basis beneath": "Item|Qty|Ash Co|Bay Inc // 1|10|200|3 // 2|5|400|5 // Price per||100|1",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_a_bid_tab_gives_its_totals(text):
    assert totals(read(text)) == {"ash": 40, "bay": 55}


@pytest.mark.parametrize("again", ["1|10|", "||"])
def test_a_list_with_a_bid_in_each_row(again):
    text = f"Item|Qty|Bidder|Unit Price // 1|10|Ash|2 // {again}Bay|3 // {again}Estimate|1"
    assert totals(read(text, {})) == {"ash": 20, "bay": 30}


@pytest.mark.parametrize(
    "row", ["LS||100|100|200|200", "|LS|100|100|200|200", "1|LS||100|Lump sum|200"]
)
def test_a_lump_sum_is_one_of_its_kind(row):
    assert totals(read(f"{TAB} // 3|Mobilization|{row}")) == {"ash": 140, "bay": 255}


@pytest.mark.parametrize(
    "text",
    [
        f"||||Ash Co||Bay Inc (Non-responsive) // {HEAD} // {ITEMS}",
        f"{NAMES} // ||||||WITHDRAWN // {HEAD} // {ITEMS}",
        f"{TAB} // |Responsive?|||Yes||No",
        f"{TAB} // |Total||||40||$55* // *Bid rejected",
        f"{TAB} // Note: Bay Inc withdrew its bid on 2 May.",
    ],
)
def test_a_bidder_that_the_sheet_rules_out_has_no_bids(text):
    request = read(text)
    assert totals(request) == {"ash": 40}
    assert any("left out" in each for each in request.remarks)


def test_a_note_that_names_a_line_withdraws_only_that():
    assert totals(read(f"{TAB} // Bay Inc withdrew item 2.")) == {"ash": 40, "bay": 30}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"|||||Ash Co||Bay Inc // {HEAD} // {ITEMS}", "does not stand above a unit price"),
        (f"{TAB} // ||||Bay Inc||Ash Co // {HEAD} // 3|Cap|7|EA|1|7|2|14", "other suppliers"),
        (f"{TAB} // |Cap|3|EA|1|3|2|6", "'Cap' has no id"),
        (f"{TAB} // 1|Cap|3|EA|1|3|2|6", "'1' is the id of row 3 too"),
        (f"{TAB} // 3|Cap|some|EA|1|3|2|6", "C5.*not one plain number"),
        (f"{TAB} // 3|Cap||EA|1|3|2|6", "C5.*is empty for '3'"),
        (TAB.replace("Bay Inc", "Bay Ink"), "Did you mean 'Bay Ink'"),
        (f"{NARROW} // Currency||GBP", "Give it one rate"),
    ],
)
def test_a_tab_that_is_unclear_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Freight per order||600", {"fee": 600}),
        ("Freight for the year||600 // One-time set-up fee||$50", {"fee": 650}),
        ("Min. order ($)||2,500", {"min_order": 2500}),
        ("Freight||６００", {"fee": 600}),
        ("Capacity (units)||12", {"capacity": 12}),
        ("Currency||EUR", {"currency": "EUR"}),
        ("Volume discount||3% over $10k", {"rebate": {"from": 10_000, "percent": 3}}),
        ("Rebate %||3 // Rebate from||500", {"rebate": {"from": 500, "percent": 3}}),
        ("Delivery to your location||600 // Delivery address||12 Main St", {"fee": 600}),
        ("Freight class||70 // Shipping weight (kg)||120 // Delivery||2027-03-01", {}),
        ("Delivery terms||FCA (Incoterms 2020) // Packaging||0", {}),
        ("Freight||Included // Delivery terms||DDP // Delivery (days)||14", {}),
        ("Discount||2% 10 net 30 // Late fee||50 // Total incl. freight||640", {}),
    ],
)
def test_terms_beneath_prices_are_that_suppliers_alone(rows, expected):
    request = read(f"{NARROW} // {rows}")
    assert (terms(request), terms(request, "bay")) == (expected, {})


@pytest.mark.parametrize(
    "row",
    [
        "Freight||5%",
        "Freight||TBD",
        "Delivery||30",
        "Freight||some 600 to Salem",
        "Freight||#REF!",
        "Freight||$50, free over $1000",
        "Monthly fee||20",
        "Customs duty||300",
        "Rebate||2% on the amount above $50k",
    ],
)
def test_a_term_that_an_award_cannot_count_must_be_written(row):
    with pytest.raises(InputError, match=r"C4.*for 'ash' under `suppliers`"):
        read(f"{NARROW} // {row}")
    written = {"id": "ash", "fee": 70, "rebate": {"from": 0, "percent": 1}}
    assert terms(read(f"{NARROW} // {row}", suppliers=[written]))["fee"] == 70


def quotes():
    return [
        saved("Ash Co.xlsx", "Item|Min qty|Price per 100|Lead time // 1|1|200|2 weeks // 1|8|150|"),
        saved("Bay Inc.xlsx", "Item|Price (EUR) // 1|3 // 2|5 // Freight 9 per order. ISO 9001."),
    ]


def test_each_supplier_has_a_file_and_the_file_of_lines_has_terms():
    request = load(lines=[saved("tab.xlsx", f"{NARROW} // Minimum order||12|")], bids=quotes())
    pipe = request.capability("ash_co", "1")
    assert pipe.facts == {"price": 200, "per": 100, "min_quantity": 1, "days": 14}
    assert pipe.breaks == [{"min_quantity": 8, "price": 150}]
    assert terms(request, "ash_co") == {"min_order": 12}
    assert terms(request, "bay_inc") == {"currency": "EUR", "fee": 9}
    # 10 at 1.50 from Ash; 5 at 5 EUR and 9 EUR of freight from Bay, at 2 USD each.
    assert options(request, n=1).options[0].totals["cost"] == 83


def test_terms_under_another_name_are_not_lost():
    lines = saved("tab.xlsx", "Item|Qty|Ash Holdings // 1|10|2 // 2|5|4 // Freight||12")
    with pytest.raises(InputError, match="has terms, and no column is headed 'Ash Co'"):
        load(lines=[lines], bids=quotes())
    named = load(lines=[lines], bids=quotes(), suppliers=[{"id": "ash_co", "name": "Ash Holdings"}])
    assert terms(named, "ash_co") == {"fee": 12}


@pytest.mark.parametrize("heading", ["Discount", "Price 100+"])
def test_a_price_is_not_guessed_beside_a_column_that_changes_it(heading):
    with pytest.raises(InputError, match=r"D1.*may change the price"):
        read(f"Item|Qty|Price|{heading} // 1|10|2|1.5", {})


def test_a_written_bid_corrects_a_tables():
    table = saved("tab.xlsx", NARROW)
    bid = {"supplier": "ash", "line": "2", "price": 4.5, "source": "mail", "quote": "is $4.50"}
    given = {"lines": [table], "sources": [{"id": "mail", "text": "The tee is $4.50, not $4."}]}
    request = load(bids=[bid, {**table, "across": ACROSS}], **given)
    assert totals(request) == {"ash": Decimal("42.5"), "bay": 55}
    assert "4.50, from the source 'mail', replaces 4 in tab.xlsx" in request.remarks[-1]
    with pytest.raises(InputError, match=r"is 5 .*but its quote says \$4.50"):
        load(bids=[bid | {"price": 5}], **given)


def test_columns_that_are_not_named_are_in_no_record():
    table = saved("tab.xlsx", "Item|Qty|Price|Mobile // 1|10|2|555-0100")
    assert "555" not in load(lines=[table], bids=[table]).model_dump_json()


LINE, BID = {"id": "a", "quantity": 1}, {"supplier": "s", "line": "a", "price": 1}


@pytest.mark.parametrize(
    ("tender", "cause"),
    [
        ({"lines": [LINE] * 2001}, "2,001 entries. Keep 2,000"),
        ({"bids": [BID] * 100_001}, "100,001 entries. Keep 100,000"),
        ({"bids": [BID | {"supplier": f"s{i}"} for i in range(2001)]}, "suppliers past 2,000"),
        ({"lines": [LINE, LINE]}, "id of two lines"),
        ({"bids": []}, "has none"),
        ({"bids": [BID | {"line": "b"}]}, "'b' is no line"),
        ({"bids": [BID, BID | {"price": 2}]}, "is given twice"),
        ({"suppliers": [{"id": "s", "currency": "GBP"}]}, "Give it one rate"),
        ({"suppliers": [{"id": "s_ltd", "fee": 5}]}, "If they are one"),
    ],
)
def test_a_mistake_is_refused_with_its_fix(tender, cause):
    with pytest.raises(InputError, match=cause):
        load(**{"lines": [LINE], "bids": [BID]} | tender)


def test_the_documented_tender_costs_what_the_page_says():
    page = (ROOT / "docs/tenders.md").read_text()
    Path("request.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    # 12,000 at 1.62 and 2,500 at 13.40 are 52,940. Less 3%, plus 1,200.
    assert options("request.yaml", n=1).options[0].totals["cost"] == Decimal("52551.8")
    assert "52,551.80" in page


PRICE = {"columns": {"line": "Item", "price": "Price"}}
TWO = [{"id": "1", "quantity": 10}, {"id": "2", "quantity": 5}]


def own_sheet(text, entry=PRICE, **tender):
    return load(lines=TWO, bids=[saved("ash.xlsx", text) | entry], **tender)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Freight 900 per order", {"fee": 900}),
        ("900 freight", {"fee": 900}),
        ("Freight to your works is 900", {"fee": 900}),
        ("Set-up charge: 900 flat", {"fee": 900}),
        ("Minimum order value 2,500", {"min_order": 2500}),
        ("Orders under $300 are not accepted", {"min_order": 300}),
        ("Capacity 9,000 units", {"capacity": 9000}),
        ("Quotation 4411 - Ash Transport Ltd", {}),
        ("Quote for shipping cartons 2027", {}),
        ("Delivery address: 12 Main St", {}),
        ("Delivery to dock 4", {}),
        ("Delivery: FCA Hamburg (Incoterms 2020)", {}),
        ("Delivery date: 2027-03-01", {}),
        ("Tooling stays ours for 5 years", {}),
    ],
)
def test_a_number_near_a_terms_word_is_not_always_the_term(note, expected):
    assert terms(own_sheet(f"{note} // Item|Price // 1|2 // 2|4")) == expected


@pytest.mark.parametrize("note", ["Freight $40; free over $250", "Freight to Salem 600"])
def test_a_note_with_an_unclear_term_is_refused(note):
    with pytest.raises(InputError, match=r"A4.*is unclear. Write `fee` for 'ash'"):
        own_sheet(f"Item|Price // 1|2 // 2|4 // {note}")


@pytest.mark.parametrize(
    ("heading", "cell", "fact", "value"),
    [
        ("MOQ", "50", "min_quantity", 50),
        ("Max qty", "8", "max_quantity", 8),
        ("Order multiple", "4", "step", 4),
        ("Tooling", "40", "fee", 40),
        ("Notes", "Zinc plated, MOQ 1,500 pcs", "min_quantity", 1500),
    ],
)
def test_a_column_that_binds_a_bid_counts_unnamed(heading, cell, fact, value):
    request = own_sheet(f"Item|Price|{heading} // 1|2|{cell} // 2|4")
    assert request.capability("ash", "1").facts == {"price": 2, fact: value}


def test_such_a_column_counts_beneath_a_suppliers_name_and_gives_way_to_the_request():
    text = "|Ash Co // Item|Price|MOQ // 1|2|50 // 2|4|1"
    across = PRICE | {"across": {"ash": "Ash Co"}}
    assert own_sheet(text, across).capability("ash", "1").facts["min_quantity"] == 50
    given = across | {"min_quantity": 0}
    assert own_sheet(text, given).capability("ash", "1").facts["min_quantity"] == 0


@pytest.mark.parametrize(
    ("heading", "cell", "key"),
    [
        ("Freight", "40", "fee"),
        ("Notes", "plus $40 tooling", "fee"),
        ("Min order", "500", "min_order"),
        ("Discount", "10%", "rebate"),
    ],
)
def test_a_column_that_may_be_a_suppliers_term_must_be_settled(heading, cell, key):
    text = f"Item|Price|{heading} // 1|2|{cell} // 2|4|{cell}"
    with pytest.raises(InputError, match=f"C2.*Write `{key}` for 'ash'"):
        own_sheet(text)
    written = {"id": "ash", "fee": 40, "min_order": 0, "rebate": {"from": 0, "percent": 1}}
    assert own_sheet(text, suppliers=[written]).capability("ash", "1").facts == {"price": 2}


def test_freight_that_is_named_as_a_suppliers_counts_once():
    table = saved("all.xlsx", "Bidder|Item|Price|Freight // Ash|1|2|7 // Ash|2|4|7")
    suppliers = [table | {"columns": {"id": "Bidder", "fee": "Freight"}}]
    request = load(lines=TWO, bids=[table], suppliers=suppliers)
    assert options(request, n=1).options[0].totals["cost"] == 47


def test_a_table_of_suppliers_gives_its_plain_terms_unnamed():
    table = saved("firms.xlsx", "Firm|Delivery|Min order // Ash|30|400")
    suppliers = [table | {"columns": {"id": "Firm", "fee": "Delivery"}}]
    request = own_sheet("Item|Price // 1|2", suppliers=suppliers)
    assert terms(request) == {"fee": 30, "min_order": 400}


def test_a_term_that_names_none_of_several_suppliers_is_refused():
    with pytest.raises(InputError, match=r"A4: 'Freight: \$40' does not say whose term it is"):
        read(f"{NARROW} // Freight: $40")


def test_a_lead_time_that_nothing_limits_rules_out_no_bid():
    request = own_sheet("Item|Price|Lead time // 1|2|3 months // 2|4|ask us", {})
    assert [request.capability("ash", line).facts["days"] for line in "12"] == [93, None]


def test_price_breaks_side_by_side():
    table = saved("ash.xlsx", "Item|Price @ 1|Price @ 10 // 1|2|1.5 // 2|4|3")
    bids = [
        table | {"columns": {"line": "Item", "price": f"Price @ {least}"}, "min_quantity": least}
        for least in (1, 10)
    ]
    assert options(load(lines=TWO, bids=bids), n=1).options[0].totals["cost"] == 35


def test_a_sheet_that_calls_itself_withdrawn_has_no_bids():
    ash = saved("ash.xlsx", "Item|Price // 1|2 // 2|4 // This quotation has been withdrawn.")
    bay = saved("bay.xlsx", "Item|Price // 1|3 // 2|5 // Our earlier quote is withdrawn.")
    assert totals(load(lines=TWO, bids=[ash, bay])) == {"bay": 55}


def test_a_supplier_whose_heading_is_struck_has_no_bids():
    (book := workbook(grid(NARROW))).active["D1"].font = Font(strike=True)
    book.save("tab.xlsx")
    assert totals(load(lines=TWO, bids=[{"path": "tab.xlsx", "across": ACROSS}])) == {"ash": 40}


@pytest.mark.parametrize(("address", "left"), [("E1", {}), ("E3", {"ash": 20})])
def test_a_comment_withdraws_a_bidder_or_a_bid(address, left):
    book = workbook(grid(TAB))
    book.active[address].comment = Comment("Withdrawn", "Buyer")
    book.save("tab.xlsx")
    table = {"path": "tab.xlsx"}
    assert totals(load(lines=[table], bids=[table | {"across": ACROSS}])) == left | {"bay": 55}


def with_terms_for(typed, bidder):
    return load(
        lines=[{"id": "pipe", "quantity": 10}],
        suppliers=[{"id": typed, "fee": 100}],
        bids=[{"supplier": bidder, "line": "pipe", "price": 2}],
    )


@pytest.mark.parametrize(
    ("typed", "bidder"),
    [
        ("ahs", "ash"),
        ("aldre", "Alder Castings"),
        ("acl", "Alder Castings Ltd"),
        ("fir", "The Fir"),
    ],
)
def test_terms_under_another_spelling_of_a_bidder_are_refused(typed, bidder):
    with pytest.raises(InputError, match=f"'{typed}' has no bid"):
        with_terms_for(typed, bidder)


@pytest.mark.parametrize(("typed", "bidder"), [("elm", "ash"), ("s1", "s2")])
def test_terms_of_a_supplier_that_did_not_bid_are_told(typed, bidder):
    assert with_terms_for(typed, bidder).remarks == [f"{typed}'s terms apply to no bid."]


def test_a_price_for_more_than_is_needed_is_told():
    bids = saved("ash.xlsx", "Item|Qty|Price // 1|10|2 // 2|500|4")
    lines = [{"id": "1", "quantity": 10}, {"id": "2", "quantity": 5}]
    [remark] = load(lines=lines, bids=[bids]).remarks
    assert "cell B3 (Qty): is more than is needed of 2" in remark
