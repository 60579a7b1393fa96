"""A tender from files as they come, with no model. Costs are worked by hand."""

import csv
import resource
from pathlib import Path

import openpyxl
import pytest
import yaml

import loop
from loop import AttemptsExhausted, InputError, PlanLoop
from loop.jobs.draft.tender.wishes import rates_in, read_wishes
from loop.readers.request import load_request
from loop.runtime.request_file import write_request
from tests.draft.labeller import Labeller

LINES = [["V-1", "Valve", 100], ["G-2", "Gasket", 1000]]
PRICES = {"Alder": (10, 2), "Birch Works": (12, 1), "Cedar": (11, 1.5)}
# Alone, Alder costs 3,000, Birch 2,200 and Cedar 2,600. Alder's valves and Birch's gaskets: 2,000.
TAB = [
    ["Item", "Description", "Qty", *PRICES],
    *([*line, *(each[i] for each in PRICES.values())] for i, line in enumerate(LINES)),
]
NEEDS = [["Part no", "Description", "Quantity"], *LINES]


@pytest.fixture(autouse=True)
def no_model_is_loaded(monkeypatch):
    monkeypatch.setattr("loop.providers.registry._adapter", lambda name, *_: pytest.fail(name))


def book(name, merge=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    Path(name).parent.mkdir(exist_ok=True)
    workbook.save(name)
    return name


def text(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def quote(name, above=(), heading=("Part no", "Unit price")):
    return [*above, list(heading), *([x[0], p] for x, p in zip(LINES, PRICES[name], strict=True))]


def mail(body, sender="Sales <sales@birchworks.example>", name="mail.eml"):
    Path(name).write_text(f"From: {sender}\nSubject: Our quote\n\n{body}\n")
    return name


def draft(*files, goal="Award the parts.", **settings):
    return PlanLoop(**settings).draft(files, goal=goal, output="request.yaml", force=True)


def cost(made):
    assert made.unsettled == []
    return loop.options(made.file).options[0].totals["cost"]


def is_stopped(made, words):
    assert words in " ".join(made.unsettled)
    with pytest.raises(InputError):
        load_request(made.file)
    return True


def two_rows(top=()):
    names = [
        None,
        None,
        None,
        *(x for name in [*PRICES, "Engineer's Estimate"] for x in (name, None)),
    ]
    rows = [
        [*line, *(x for p in [*PRICES.values(), (1, 0.5)] for x in (p[i], p[i] * line[2]))]
        for i, line in enumerate(LINES)
    ]
    heading = ["Item No.", "Item Description", "Estimated Quantity", *["Unit Price", "Amount"] * 4]
    total = [None, "Total", None, None, 3000, None, 2200, None, 2600, None, 600]
    return [*top, names, heading, *rows, [0, 0, 0, None, 0], total]


LAYOUTS = {
    "one row of headings": lambda: [book("tab.xlsx", Bids=[["Request for quotes 7"], [], *TAB])],
    "text": lambda: [text("tab.csv", TAB)],
    "two rows": lambda: [book("tab.xlsx", ["D1:E1", "F1:G1", "H1:I1"], Bids=two_rows())],
    "ranks and addresses": lambda: [
        book(
            "tab.xlsx",
            Bids=[
                [None] * 3
                + [
                    "1. Alder\n4 Mill Rd",
                    None,
                    "2. Birch Works (Low bidder)",
                    None,
                    "3. Cedar",
                    None,
                    "Estimate",
                ],
                *two_rows()[1:],
            ],
        )
    ],
    "numbered bidders": lambda: [
        book(
            "tab.xlsx",
            Bids=two_rows([["Tab", None, None, "Bidder 1", None, "Bidder 2", None, "Bidder 3"]]),
        )
    ],
    "names above the lines' headings": lambda: [
        book(
            "tab.xlsx",
            Bids=[
                ["Item", "Description", "Qty", *two_rows()[0][3:]],
                [None] * 3 + two_rows()[1][3:],
                *two_rows()[2:],
            ],
        )
    ],
    "worked columns": lambda: [
        text(
            "tab.csv",
            [
                [
                    "SKU",
                    "Annual volume",
                    "Weight (kg)",
                    *(f"{n} price" for n in PRICES),
                    "Lowest",
                    "Alder total",
                ],
                ["V-1", 100, 3, 10, 12, 11, 10, 1000],
                ["G-2", 1000, 0.1, 2, 1, 1.5, 1, 2000],
            ],
        )
    ],
    "a bid in each row": lambda: [
        text(
            "bids.csv",
            [["Vendor", "Part number", "Qty", "Unit cost"]]
            + [[n, x[0], x[2], p[i]] for n, p in PRICES.items() for i, x in enumerate(LINES)],
        )
    ],
    "a workbook each": lambda: [
        text("needs.csv", NEEDS),
        *(book(f"in/Quote_{name}_rev2.xlsx", Sheet1=quote(name)) for name in PRICES),
    ],
    "a sheet each": lambda: [book("all.xlsx", Needs=NEEDS, **{n: quote(n) for n in PRICES})],
    "named in a cell": lambda: [
        text("needs.csv", NEEDS),
        *(book(f"{i}.xlsx", Offer=quote(n, [["Supplier:", n]])) for i, n in enumerate(PRICES)),
    ],
    "forms sent back": lambda: [
        book("form.xlsx", Form=[[*NEEDS[0], "Unit price"], *LINES]),
        *(
            book(
                f"{n}.xlsx", Form=[[*NEEDS[0], "Unit price"], [*LINES[0], p[0]], [*LINES[1], p[1]]]
            )
            for n, p in PRICES.items()
        ),
    ],
    "a tab and the quotes": lambda: [
        book("tab.xlsx", Bids=TAB),
        book("Birch quotation.xlsx", Sheet1=quote("Birch Works")),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_award_and_nothing_is_retyped(layout):
    made = draft(*LAYOUTS[layout]())
    assert (made.model, cost(made)) == ("none", 2000)
    assert [each.name for each in load_request(made.file).participants[1:]] == list(PRICES)
    assert all("path" in e for key in ("lines", "bids") for e in made.request["tender"][key])


def test_a_folder_is_drafted_shown_run_and_replayed_with_no_model(cli):
    LAYOUTS["a workbook each"]()
    Path("in/~$lock.xlsx").write_text("")
    result = cli("draft", "needs.csv", "in", "--goal", "Use one supplier.")
    assert (result.exit_code, "with no model" in result.stderr) == (0, True)
    assert "Limit: suppliers at most 1" in result.stdout
    assert cli("replay", "last").stdout.startswith("verified")
    assert loop.options("request.yaml").options[0].totals["cost"] == 2200


@pytest.mark.parametrize(
    "files",
    [
        lambda: [book("t.xlsx", Bids=[*TAB, ["Freight per order", None, None, 500, 100, 0]])],
        lambda: [book("t.xlsx", Bids=TAB, Terms=[["Term", *PRICES], ["Freight", 500, 100, 0]])],
        lambda: [
            text("t.csv", TAB),
            text("terms.csv", [["Supplier", "Freight"], ["Alder", 500], ["Birch Works", 100]]),
        ],
    ],
)
def test_terms_count_wherever_they_stand(files):
    assert cost(draft(*files())) == 2200  # Cedar's valves 1,100, Birch's gaskets 1,000 + 100.


def test_the_goals_line_items_become_lines():
    rows = [["Supplier", "Item", "Unit price"]]
    rows += [[n, x[1], p[i]] for n, p in PRICES.items() for i, x in enumerate(LINES)]
    assert cost(draft(text("b.csv", rows), goal="Buy 10 valves and 2,000 gaskets.")) == 2100
    assert is_stopped(draft("b.csv", goal="Buy 10 valves and 5 pumps."), "5 pumps")
    assert is_stopped(draft("b.csv"), "how many of each line")


def test_an_alternate_is_awarded_only_if_the_goal_names_it():
    other = [TAB[0], ["V-1", "Paint", 10, 3, 4, 5]]
    file = book("t.xlsx", **{"Base tab": TAB, "Alternate tab": other})
    assert cost(draft(file)) == 2000
    assert cost(draft(file, goal="Award the alternate.")) == 30
    assert is_stopped(draft(book("t.xlsx", North=TAB, South=other)), "other lines under the same")


def test_a_bidder_that_the_summary_marks_as_out_is_excluded():
    summary = [["Bidder", "Total"], ["Birch Works", "$2,200*"], ["*Non-responsive"]]
    assert cost(draft(book("t.xlsx", Bids=TAB, Summary=summary))) == 2500


def test_a_missing_rate_stops_the_request_until_it_is_added():
    rows = [["Item", "Name", "Qty", "Alder (USD)", "Birch (EUR)", "Cedar (USD)"], *TAB[1:]]
    assert cost(draft(text("t.csv", rows), goal="Award it. 1 EUR = 1.2 USD.")) == 2200
    made = draft("t.csv")
    assert is_stopped(made, "What is 1 EUR in USD?")
    made.request["tender"]["rates"] = {"EUR": 1.2}
    assert loop.options(made.request).options[0].totals["cost"] == 2200


def test_a_goal_can_say_whose_prices_are_in_another_currency():
    assert (
        cost(draft(text("t.csv", TAB), goal="Award it. Birch quotes in EUR, at 1.2 USD.")) == 2200
    )


def test_the_example_gives_what_its_own_request_gives():
    example = Path(__file__).parents[2] / "examples" / "tender"
    goal = (
        "Use at most 3 suppliers, none above 70%, with ISO 9001 as of 2027-01-15. EUR at 1.10 USD."
    )
    written = loop.options(example / "request.yaml").options[0].totals["cost"]
    assert cost(draft(example / "bids.xlsx", goal=goal)) == written


def column(heading, *cells):
    return [[*row, cell] for row, cell in zip(TAB, (heading, *cells), strict=True)]


@pytest.mark.parametrize(
    ("files", "goal", "words"),
    [
        (lambda: [text("t.csv", column("Gauge", 0.2, 0.01))], "", "taken for a supplier's"),
        (lambda: [text("t.csv", column("Alder lead time", 20, 30))], "", "no total counts"),
        (lambda: [text("t.csv", [*TAB, ["Total", "", "", 12, 13, 12.5]])], "", "line totals"),
        (lambda: [text("t.csv", column("Elm (EUR)", 9, 1))], "", "No currency is stated"),
        (lambda: [text("t.csv", TAB), text("x.csv", [["Ref", "Ours"], ["V-1", 5]])], "", "x.csv"),
        (lambda: [text("t.csv", TAB), text("Elm.csv", quote("Alder"))], "", "does not have"),
        (lambda: [text("t.csv", TAB), text("Alder.csv", quote("Cedar"))], "", "given twice"),
        (lambda: [text("t.csv", TAB), text("n.csv", [NEEDS[0], ["V-1", "Valve", 7]])], "", "7 of"),
        (lambda: [text("t.csv", TAB)], "Deliver within 30 days.", "a lead time"),
        (lambda: [text("t.csv", TAB)], "Only ISO 9001 suppliers.", "who holds ISO 9001"),
        (lambda: [text("t.csv", TAB)], "Buy 300 valves.", "300 valves"),
    ],
)
def test_what_the_tables_leave_open_stops_the_request(files, goal, words):
    assert is_stopped(draft(*files(), goal=f"Award it. {goal}"), words)


def test_a_question_says_how_to_go_on_and_then_the_request_runs(cli):
    shown = cli("draft", text("t.csv", TAB), "--goal", "We lost more than $900 last year.").stdout
    assert "It will not run yet" in shown
    refused = cli("run", "request.yaml", "--model", "none")
    assert (refused.exit_code, "more than $900" in refused.stderr) == (2, True)
    request = yaml.safe_load(Path("request.yaml").read_text())
    assert loop.options(request | {"unsettled": []}).options[0].totals["cost"] == 2000


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("A typo: our price for G-2 is $1.40 each, not $1.00.", 2400),
        ("Correction. G-2 should read 1.40 instead of 1.00. Call 555 0100.", 2400),
        ("We have raised the price of the gaskets from $1.00 to $1.40.", 2400),
        ("Revised prices: V-1 is now $9.00 and G-2 is now $140 per 100.", 2300),
        ("Our price for G-2 stays $1.00.\n\nOn 3 May 2027, Jo wrote:\n> G-2 is now $0.50.", 2000),
        ("The correct price of G-2 is $1.40.\n\nOn 3 May 2027, Jo wrote:\n> Is G-2 $0.10?", 2400),
        ("Thank you. We look forward to your order.", 2000),
    ],
)
def test_a_mail_that_plainly_corrects_a_price_becomes_a_bid(body, right):
    made = draft(text("t.csv", TAB), mail(body))
    assert cost(made) == right
    for bid in made.request["tender"]["bids"][1:]:
        assert (bid["source"], bid["quote"] in body) == ("mail", True)


@pytest.mark.parametrize(
    "body",
    [
        "We could lower G-2 to $0.90 if you order by May.",
        "We cannot lower G-2 to $0.90.",
        "We have reduced G-2 by $0.10.",
        "All our prices rise by 8%.",
        "The new price of G-2 is $0.90 from 5,000 pieces.",
        "The price of G-2 is now $0.90, not $3.00.",
        "Freight is now $250 per order.",
        "Our revised quote is attached.",
        "We take $12 off every price.",
        "We withdraw our bid for G-2.",
        "We can no longer supply the gaskets.",
        "Our lead time is now 12 weeks.",
        "Alder's price for V-1 is now $20.",
        "G-2 is now $1.40.\n\nSorry, G-2 is now $1.30.",
        "Yes, agreed.\n\nOn 3 May 2027, Jo wrote:\n> Can you do G-2 for $0.50?",
    ],
)
def test_any_other_change_in_a_mail_is_a_question(body):
    made = draft(text("t.csv", TAB), mail(body))
    assert is_stopped(made, "mail.eml")
    assert len(made.request["tender"]["bids"]) == 1


@pytest.mark.parametrize("body", ["The gasket should be 1.40.", "We cannot supply the gaskets."])
def test_a_change_from_an_unknown_address_is_a_question(body):
    assert is_stopped(draft(text("t.csv", TAB), mail(body, "Jo <jo@mail.example>")), body)


def test_freight_is_for_each_line_only_where_the_lines_differ_in_it():
    def quoted(*freight):
        rows = [["Part", "Price", "Freight"], ["V-1", 12, freight[0]], ["G-2", 1, freight[1]]]
        return draft(text("n.csv", NEEDS), text("Birch.csv", rows))

    assert cost(quoted(40, 5)) == 2245
    assert is_stopped(quoted(40, 40), "may hold for this line or for all")


def test_only_the_supplier_corrects_its_price():
    asked = mail("The new Birch Works price for G-2 is $0.50.", "Jo <jo@plant.example>")
    assert is_stopped(draft(text("t.csv", TAB), asked), "$0.50")


def test_a_correction_finds_its_price_break():
    rows = [["Part", "Min qty", "Price"], ["G-2", 1, 1.2], ["G-2", 500, 1], ["V-1", 1, 12]]
    files = [text("n.csv", NEEDS), text("Birch Works.csv", rows)]
    assert cost(draft(*files, mail("G-2 is $1.10, not $1.00."))) == 2300
    assert is_stopped(draft(*files, mail("G-2 is now $1.10.")), "$1.10")


def test_a_named_model_labels_only_the_headings_that_are_not_plain():
    def label(call, _):
        return {"Teil": "item", "Bedarf": "quantity_needed"} | dict.fromkeys(
            ["Alder", "Birch_Works", "Cedar"], "bidders_price"
        )

    rows = [["Teil", "Bedarf", *PRICES], *([row[0], *row[2:]] for row in TAB[1:])]
    made = draft(text("t.csv", rows), model=(model := Labeller(label)))
    assert (cost(made), len(model.calls)) == (2000, 1)
    assert loop.replay(made.path).status == "verified"
    assert draft(text("u.csv", TAB), model=model).model == "none"
    with pytest.raises(AttemptsExhausted, match="not plain"):
        draft("t.csv", model="none")


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Use no more than three vendors.", {"suppliers": {"at_most": 3}}),
        ("Use fewer than 4 suppliers.", {"suppliers": {"at_most": 3}}),
        ("Use more than one supplier.", {"suppliers": {"at_least": 2}}),
        ("Go to a single source for the 12 lines of RFQ 2027-9.", {"suppliers": {"at_most": 1}}),
        ("No one supplier may take more than half.", {"largest_share": {"at_most": 50}}),
        ("Do not spend more than $9,000 in 2027.", {"cost": {"at_most": 9000}}),
        ("Our budget is $9k.", {"cost": {"at_most": 9000}}),
        ("Save more than $500.", {"saving": {"at_least": 500}}),
        ("Deliver within 8 weeks.", {"lead_time": {"at_most": 56}}),
        ("Cover the next 12 months, with one supplier per line.", {}),
        ("Spend more than $9,000.", None),
        ("Orders under $500 need no approval.", None),
        ("Pay at most $3 each.", None),
        ("Give Alder at least 20%.", None),
        ("Use at least 2 suppliers for each line.", None),
        ("Deliver by 15 March.", None),
        ("ISO 9001 is preferred.", None),
        ("Use only local firms.", None),
    ],
)
def test_a_goals_limits_are_read_or_asked_about(goal, expected):
    wishes = read_wishes(goal, {"alder": "Alder"})
    assert (wishes.measures, bool(wishes.unread)) == (expected or {}, expected is None)


def test_a_goal_keeps_or_bars_suppliers():
    names = {"a": "Alder", "b": "Birch Works", "c": "Cedar"}
    wishes = read_wishes("Keep Alder, exclude Birch and Cedar, and do not split lines.", names)
    assert (wishes.require, wishes.exclude, wishes.split) == (["a"], ["b", "c"], False)


@pytest.mark.parametrize(
    "words",
    ["1 EUR = 1.08 USD", "€1 = $1.08", "EUR/USD 1.08", "1.08 USD per EUR", "EUR at 1.08 USD"],
)
def test_a_rate_is_read_as_people_write_it(words):
    (rate,), rest = rates_in(f"Use {words}.")
    assert (rate.of, rate.into, str(rate.value), rest) == ("EUR", "USD", "1.08", "Use .")


def test_three_capitals_are_not_always_a_currency():
    assert read_wishes("Award the parts in PVC, priced in EUR.", {}).currency == "EUR"
    made = draft(book("tab.xlsx", Bids=TAB), goal="Award the parts. Alder quotes in PDF.")
    assert "suppliers" not in made.request["tender"]
    is_stopped(made, "Alder quotes in PDF")


def test_a_budget_after_its_currency_is_no_rate():
    made = draft(book("tab.xlsx", Bids=TAB), goal="Award the parts, with a budget in USD of 1500.")
    assert "rates" not in made.request["tender"]
    is_stopped(made, "1500")


@pytest.mark.parametrize("before", [None, "goal: Edited by hand.\n"])
def test_a_full_disk_leaves_no_half_request_and_loses_no_earlier_one(before):
    made = draft(book("tab.xlsx", Bids=TAB))
    made.file.unlink()
    if before:
        made.file.write_text(before)
    files, limits = set(Path().iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot be written"):
            write_request(made, force=bool(before))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert set(Path().iterdir()) == files
    assert not before or made.file.read_text() == before
