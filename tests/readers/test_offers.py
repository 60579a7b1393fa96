"""What a sheet says beside its numbers: units, withdrawals, breaks, goods and certificates."""

from decimal import Decimal

import pytest

from loop import InputError
from loop.readers.request import load_request
from loop.records.facts import includes
from tests.readers.spreadsheets import grid, save

COST = {"cost": {"each": "price", "prefer": "low", "unit": "USD"}}
UNITS = {"units": {"each": 1, "at_least": 1000}}
SOON = {"lead_time": {"highest": "days", "unit": "days"}}


def read(text, facts=None, measures=UNITS, table=None, **fields):
    table = {"participant": "Firm", "capability": "Part", **(table or {})}
    table |= {"path": save(grid(text), "csv"), "facts": facts or {"price": "Price"}}
    return load_request({"goal": "Buy.", "tables": table, "measures": COST | measures, **fields})


def offers(request):
    return {each.id: offer for each in request.participants for offer in each.capabilities}


def values(request, fact="price"):
    return {name: str(offer.facts[fact]) for name, offer in offers(request).items()}


def headed(heading, **measures):
    return read(f"Firm|Part|{heading} // ash|clip|18", {"price": heading}, measures or UNITS)


@pytest.mark.parametrize(
    ("heading", "price"),
    [
        *((each, "0.18") for each in ("Price per 100", "Price/C", "USD/100", "PricePer100")),
        *((each, "0.018") for each in ("Price per 1,000", "Price per mille", "Price/1k")),
        ("Price per dozen", "1.5"),
        ("Price per gross", "0.125"),
        ("Price (box of 100)", "0.18"),
        *((each, "18000") for each in ("Price ($000)", "Price (USD k)", "Price, thousand USD")),
        ("Price ($M)", "18000000"),
        *((each, "18") for each in ("Price for 2027", "Price 100+", "Unit price (100 pcs)")),
    ],
)
def test_a_heading_says_what_a_price_is_for(heading, price):
    request = headed(heading)
    assert values(request) == {"ash": price}
    assert bool(request.remarks) == (price != "18")


@pytest.mark.parametrize(
    ("heading", "price"),
    [("Price per tonne", "0.018"), ("Price per 100g", "180"), ("Price per 25kg bag", "0.72")],
)
def test_weights_are_converted_into_the_measures(heading, price):
    assert values(headed(heading, resin={"each": 1, "unit": "kg"})) == {"ash": price}


@pytest.mark.parametrize("heading", ["Price per ton", "Price per litre", "Price/cwt"])
def test_what_does_not_convert_exactly_is_refused(heading):
    with pytest.raises(InputError, match="Neither converts into the other"):
        headed(heading, resin={"each": 1, "unit": "kg"})


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("Price (100 pcs)", "may be what the price is for"),
        ("Price for 100", "may be what the price is for"),
        ("Case price", "nothing says how many units"),
        ("Price in pence", "is in GBP"),
        ("Price (Ksh)", "is in KES"),
        ("Price (euro cents)", "is in EUR"),
        ("PriceEUR", "is in EUR"),
        ("Price in Canadian dollars", "is in CAD"),
        ("Price (Kč)", "is in CZK"),
    ],
)
def test_a_heading_that_is_unclear_or_in_other_money_is_refused(heading, cause):
    with pytest.raises(InputError, match=cause):
        headed(heading)


@pytest.mark.parametrize(
    "layout", ["{} // Firm|Part|Price // ash|clip|18", "Firm|Part|Price // ash|clip|18 // {}"]
)
def test_a_title_or_a_note_holds_for_all_prices(layout):
    for note in ("All prices per 100", "Price basis: 100 pcs", "Clips, USD per 100"):
        assert values(read(layout.format(note))) == {"ash": "0.18"}
    assert values(read(layout.format("Figures in $000"))) == {"ash": "18000"}
    for note in ("Prices for 5,000 clips", "Drawings in CAD", "Shipped in EUR pallets"):
        assert values(read(layout.format(note))) == {"ash": "18"}
    for note in ("All prices in EUR", "Currency|EUR", "Supplier comparison in EUR"):
        with pytest.raises(InputError, match="'18' is in EUR"):
            read(layout.format(note))


@pytest.mark.parametrize(
    "column",
    [
        "Per|100|1",
        "UOM|C|EA",
        "Unit|100|1",
        "Unit of issue|Box of 100|Each",
        "|per 100|each",
        "Notes|Good. Price is per 100|Freight per kg",
    ],
)
def test_another_column_says_what_a_rows_price_is_for(column):
    text = "Firm|Part|Price|{} // ash|clip|18|{} // bay|clip|0.25|{}".format(*column.split("|"))
    assert values(read(text)) == {"ash": "0.18", "bay": "0.25"}


@pytest.mark.parametrize(
    "column", ["Currency|THB|USD", "FX|GBP|USD", "Notes|Price in EUR|", "Unit|EUR/pc|"]
)
def test_another_column_says_what_a_rows_price_is_in(column):
    text = "Firm|Part|Price|X|{} // ash|clip|18|x|{} // bay|clip|2|x|{}".format(*column.split("|"))
    with pytest.raises(InputError, match=r"C2.*currencies are mixed"):
        read(text)


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("Firm|Part|Price|Lead // ash|clip|1|10-12 weeks", "Lead"),
        ("Firm|Part|Price|Lead (wk) // ash|clip|1|12", "Lead"),
        ("Firm|Part|Price|Lead time/weeks // ash|clip|1|12", "Lead time/weeks"),
        ("Firm|Part|Price|Lead|Unit // ash|clip|1|12|weeks // bay|clip|1|84|days", "Lead"),
        ("Lead times are in weeks // Firm|Part|Price|Lead // ash|clip|1|12", "Lead"),
    ],
)
def test_twelve_weeks_are_84_days(text, heading):
    request = read(text, {"price": "Price", "days": heading}, UNITS | SOON)
    assert set(values(request, "days").values()) == {"84"}


def test_working_days_count_only_as_such():
    given = "Firm|Part|Price|Lead // ash|clip|1|9 business days", {"price": "Price", "days": "Lead"}
    with pytest.raises(InputError, match="no exact number of days"):
        read(*given, SOON)
    working = {"lead_time": {"highest": "days", "unit": "working days"}}
    assert values(read(*given, working), "days") == {"ash": "9"}


@pytest.mark.parametrize(
    "row",
    [
        "Engineer's Estimate|clip|1|",
        "Opinion of Probable Construction Cost|clip|1|",
        "Average bid|clip|1|",
        "Last year|clip|1|",
        "ash|clip|Included|",
        "ash|clip|1|WITHDRAWN 3 May",
        "ash|clip|1|Non-responsive - no bond",
        "ash|clip|1|Void",
        "ash*|clip|1| // *Bid rejected",
        "ash|clip|1| // Ash withdrew on Monday.",
    ],
)
def test_what_is_no_bid_cannot_win(row):
    request = read(f"Firm|Part|Price|Status // bay|clip|2| // {row}")
    assert values(request) == {"bay": "2"}
    assert any("left out" in each for each in request.remarks)


@pytest.mark.parametrize(
    "row",
    [
        "Budget Fasteners|clip|1|",
        "ash|clip|1|Not withdrawn",
        "ash|clip|1|Void fill included",
        "ash|clip|1|Rejected 2% of the last lot",
        "ash|clip|1| // bay|nut|1| // Ash withdrew its nut.",
    ],
)
def test_like_words_withdraw_nothing(row):
    assert len(offers(read(f"Firm|Part|Price|Status // bay|clip|2| // {row}"))) == 2


@pytest.mark.parametrize("column", ["Withdrawn|yes|no", "Responsive?|No|Yes"])
def test_a_column_of_yes_and_no_withdraws(column):
    text = "Firm|Part|Price|{} // ash|clip|1|{} // bay|clip|2|{}".format(*column.split("|"))
    assert values(read(text)) == {"bay": "2"}


@pytest.mark.parametrize("fee", ["$5/kg", "$0.10 each"])
def test_a_charge_by_the_quantity_is_not_paid_once(fee):
    text = f"Firm|Part|Price|Fee // ash|clip|1|{fee} // bay|clip|2|10"
    cost = {"cost": {"each": "price", "once": "fee"}}
    assert values(read(text, {"price": "Price", "fee": "Fee"}, cost), "fee") == {"bay": "10"}


BANDS = {"price": "Price", "min_quantity": "Qty"}


@pytest.mark.parametrize(
    "rows",
    [
        "ash|clip|3|1 // ash|clip|1|500 // ash|clip|2|100",
        "ash|clip|3|1-99 // ash|clip|2|100-499 // ash|clip|1|500+",
        "ash|clip|3|1 // ||2|100 // ||1|≥500",
    ],
)
def test_rows_that_differ_in_the_least_quantity_are_one_offer(rows):
    offer = offers(read(f"Firm|Part|Price|Qty // {rows}", BANDS))["ash"]
    assert offer.facts == {"price": 3, "min_quantity": 1}
    assert offer.breaks == [{"min_quantity": 100, "price": 2}, {"min_quantity": 500, "price": 1}]


def test_bands_as_capabilities_are_told_how_to_write_breaks():
    with pytest.raises(InputError, match=r"price bands of one offer.*breaks: \["):
        read("Firm|Part|Price|Qty // ash|Clip 1-99|3|1 // ash|Clip 100+|2|100", BANDS)
    assert read("Firm|Part|Price|Qty // ash|Clip M8|3|1 // ash|Clip M6|2|100", BANDS)


def test_once_1_is_refused_only_where_it_is_unclear():
    suppliers = {"suppliers": {"once": 1, "at_most": 1}}
    assert read("Firm|Part|Price // ash|clip|3 // bay|clip|2", measures=suppliers)
    with pytest.raises(InputError, match=r"count: participants.*count: capabilities"):
        read("Firm|Part|Price // ash|clip|3 // ash|nut|2", measures=suppliers)


@pytest.mark.parametrize(
    ("name", "unit", "wanted", "other"),
    [
        ("valves", "", "Ball valve", "Gasket"),
        ("valves", "", "Ball valve", "Valve gasket"),
        ("valves", "", "Valve", "Gasket for valve"),
        ("units", "valves", "Valve", "Gasket"),
        ("m8_bolts", "", "M8 bolt", "M6 bolt"),
    ],
)
def test_other_goods_do_not_meet_a_need(name, unit, wanted, other):
    need = {name: {"each": 1, "at_least": 5, "unit": unit}}
    with pytest.raises(InputError, match=f"counts '{other}' as"):
        read(f"Firm|Part|Price // ash|{other}|1 // bay|{wanted}|9", measures=need)


def test_columns_that_may_bind_an_offer_and_are_not_named_are_told_by_heading_alone():
    sheet = "Firm|Part|Price|MOQ|In stock|Tooling|Freight|Admin|Delivery time"
    sheet += " // ash|clip|2|5000|77|900||4|6"
    [remark] = read(sheet).remarks
    assert "not applied: 'MOQ', 'In stock', 'Tooling'. " in remark
    assert not any(map(str.isdigit, remark))
    named = {"price": "Price", "min_quantity": "MOQ"}
    assert "not applied: 'In stock', 'Tooling'. " in read(sheet, named).remarks[0]
    packed = read("Firm|Part|Price per box|Pack size // ash|clip|5|25")
    assert not any("not applied" in each for each in packed.remarks)


@pytest.mark.parametrize(
    ("title", "heading", "cell", "unit", "price"),
    [
        *(("Clips", f"Price {each}", "18", "USD", "0.18") for each in ("(cents)", "in ¢")),
        *(("Clips", f"Price {each}", "18", "GBP", "0.18") for each in ("(pence)", "(p)")),
        *(("Clips", "Price", each, "GBP", "0.18") for each in ("18p", "18 pence")),
        *(("Clips", "Price", each, "", "0.18") for each in ("18¢", "18 cents")),
        ("Clips", "Price (pence)", "18p", "GBP", "0.18"),
        ("Clips", "Price (US cents per 100)", "18", "USD", "0.0018"),
        ("All prices are in euro cents", "Price", "18", "EUR", "0.18"),
        ("Freight is in cents", "Price", "18", "USD", "18"),
        ("Clips", "Price (cents)", "18", "cents", "18"),
        ("Clips", "Price", "18", "cents", "18"),
        ("Clips", "Price", "$18", "cents", "1800"),
    ],
)
def test_cents_and_pence_are_hundredths(title, heading, cell, unit, price):
    sheet = f"{title} // Firm|Part|{heading} // ash|clip|{cell}"
    request = read(sheet, measures={"cost": {"each": "price", "unit": unit}})
    assert values(request) == {"ash": price}
    assert bool(request.remarks) == (price != "18")


def test_pence_stand_among_pounds_but_dollars_not_under_cents():
    cost = {"cost": {"each": "price"}}
    request = read("Firm|Part|Price // ash|clip|95p // bay|clip|£1.05", measures=cost)
    assert values(request) == {"ash": "0.95", "bay": "1.05"}
    with pytest.raises(InputError, match="in hundredths"):
        read("Firm|Part|Price (cents) // ash|clip|$18")


@pytest.mark.parametrize(("one", "other"), [("1M", "1m"), ("Flash 8MB", "Flash 8 Mb")])
def test_names_that_differ_in_the_case_of_a_unit_do_not_count_as_one(one, other):
    def counted(first, second):
        sheet = f"Firm|Part|Price // ash|{first}|2 // bay|{second}|1"
        need = {"units": {"each": 1, "at_least": 9, "where": {"part": one}}}
        return read(sheet, {"price": "Price", "part": "Part"}, need)

    with pytest.raises(InputError, match=f"'{other}' would count as '{one}' in B2"):
        counted(one, other)
    assert len(offers(counted(one, one.upper()))) == 2


def test_a_type_of_a_certificate_is_that_certificate():
    sheet = "Firm|Part|Price|Audit // ash|app|1|SOC 2 Type II // bay|app|1|SOC 2 Type II, expired"
    held = offers(read(sheet, {"price": "Price", "audit": "Audit"}, only={"audit": "SOC 2"}))
    assert [who for who in held if includes(held[who].facts["audit"], "SOC 2")] == ["ash"]


def test_milli_is_not_mega():
    request = read("Firm|Part|Price // ash|1mΩ|1 // ash|1MΩ|2", {"price": "Price", "part": "Part"})
    small, large = request.participants[0].capabilities
    assert includes(small.facts["part"], "1mΩ")
    assert not includes(large.facts["part"], "1mΩ")


HELD = [
    "ISO9001:2015",
    "DIN EN ISO 9001",
    "IATF 16949 / ISO 9001",
    "ISO 14001 & 9001",
    "ISO 9001 (TÜV)",
    "ISO 9001 valid to 46402",
    "ISO 9001 valid to 2029-08-31",
    "ISO 9001 - expires 15.01.2027",
    "ISO 9001 cert no. 12345, valid to 2029-01-01",
    "ISO 14001 expired; ISO 9001",
]
NOT_HELD = [
    "",
    "ISO 90012",
    "no ISO 9001",
    "ISO 9001, expired",
    "ISO 9001, under review",
    "ISO 9001 valid to 46401",
    "ISO 9001 pending",
    "ISO 9001 compliant",
    "ISO 9001, valid to 14.01.2027",
    "ISO 9001 valid to 01/02/2027 or so",
    "ISO 9001 exp. 08/2026",
]


@pytest.mark.parametrize("cell", HELD + NOT_HELD)
def test_a_certificate_holds_on_the_day_or_not(cell):
    facts, only = {"price": "Price", "certified": "Holds"}, {"certified": "ISO 9001"}
    request = read(
        f"Firm|Part|Price|Holds // ash|clip|1|{cell}", facts, only=only, as_of="2027-01-15"
    )
    held = offers(request)["ash"].facts["certified"]
    assert bool(held and includes(held, "ISO 9001")) == (cell in HELD)


def test_columns_that_are_not_named_are_in_no_record():
    request = read("Firm|Part|Price|Mobile // ash|clip|1|555-0100 // bay|clip|No bid|555-0101")
    assert "555" not in request.model_dump_json()


STEPS = {"gives": "Part", "needs": "After"}


def test_a_step_may_cost_nothing_and_be_called_an_estimate():
    request = read("Firm|Part|Price|After // Estimate|Survey|0|", table=STEPS)
    assert offers(request)["estimate"].facts == {"price": Decimal(0)}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ash|Roof|5|TBD", "D2.*leaves the schedule open"),
        ("ash|Roof|5|Walls // ash|Roof|5|Crane", "row 3.*with another After"),
    ],
)
def test_what_a_step_waits_for_is_not_lost(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(f"Firm|Part|Price|After // {rows}", table=STEPS)


def test_a_misspelt_resource_is_no_second_one():
    with pytest.raises(InputError, match=r"lacks 'crnae'.*'crane' is meant"):
        read(
            "Firm|Part|Price|Uses // ash|Roof|5|crnae",
            table={"holds": "Uses"},
            resources={"crane": 1},
        )


def test_other_goods_that_are_written_out_meet_no_need_either():
    def load(other):
        own = [{"id": "valves", "facts": {"price": 9}}, {**other, "facts": {"price": 1}}]
        need = {"valves": {"each": 1, "at_least": 5}}
        ash = {"id": "ash", "capabilities": own}
        return load_request({"goal": "Buy.", "participants": [ash], "measures": need})

    assert load({"id": "stock", "description": "Sells valves from stock."})
    with pytest.raises(InputError, match="counts 'gaskets' as valves"):
        load({"id": "gaskets"})
