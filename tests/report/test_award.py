"""A tender's award, its scenarios and its update, and plans of calls, wherever they are shown.

Worked by hand. North takes A at its break: 1,000 x 1.80 = 1,800, less 5%, plus 50, is 1,760. Rhein,
at 1.08, takes B (500 x 0.756 = 378) and C (201 x 4.3308 = 870.4908), with fees of (25 + 10) x 1.08
= 37.80: 1,286.2908. Together 3,046.2908. North alone: 3,380.50 less 169.025 plus 50 is 3,261.475.
"""

import re
from decimal import Decimal
from pathlib import Path

import pytest

import loop
from loop import PlanLoop
from loop.records.measure import Measure
from loop.report.tables import price, shown
from tests.report import scenes
from tests.report.test_export import sheets
from tests.samples import batch, changed, run_folders, write

AWARD = [
    "A Bolt North 1,000 each 1.80 1,800.00 2.00 1.85 East",
    "B Nut Rhein 500 each 0.756 378.00 10.80 1.00 0.95 North",
    "C Shim Rhein 201 each 4.3308 870.49 5.00 4.80 East",
    "North 1 1,800.00 50.00 90.00 1,760.00 57.8 Fee 50; 5% off from 1,500",
    "Rhein 2 1,248.49 37.80 0.00 1,286.29 42.2 1 EUR is 1.08 USD; fee 25 EUR; line fees 10.80",
    "Total 3,048.49 87.80 90.00 3,046.29",
]
SOLVED = [
    "single source 3,261.48 +215.18 1 North at most 1 supplier",
    "none None meets the limits on cost. cost at most 9 USD",
    "Fox: left out",
]


@pytest.fixture(autouse=True)
def _wide(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def markdown(run, **more):
    text = loop.export(run, "a.md", **more).read_text("utf-8")
    return " ".join(text.replace("|", " ").replace("\\", "").split())


def test_every_view_has_the_award_and_the_scenarios(read, screen):
    request = write("tender.json", scenes.TENDER)
    views = [screen("options", request), screen("run", request, "--model", "none")]
    for text in (*views, read("last"), markdown("last")):
        assert [line for line in (*AWARD, *SOLVED) if line not in text] == []
        assert "0.37" not in text, "a barred bid is not the next best"
    assert "C Shim North 201 each 5.50 1,105.50" in screen("show", "last:2")
    assert "C Shim North 201 each 5.50 1,105.50" in screen("options", request, "--all")
    chosen = screen("choose", "last:1", "--by", "The buyer", "--reason", "Cheapest.")
    assert [line for line in AWARD if line not in chosen] == []


def test_a_workbook_adds_up_to_the_exact_total():
    run = PlanLoop(model="none").run(scenes.TENDER)
    book = sheets(loop.export(run, "a.xlsx"))
    *orders, goods = book["Award"]
    assert [row["Quantity"] * row["Unit price"] for row in orders] == pytest.approx(
        [row["Line total"] for row in orders]
    )
    assert (goods["Line total"], book["Suppliers"][-1]["Total"]) == (3048.4908, 3046.2908)
    assert [row["Difference"] for row in book["Scenarios"]] == [None, 215.1842, None]


def test_plans_only_has_who_gets_what_and_no_bid(read):
    run = PlanLoop(model="none").run(scenes.TENDER).path
    book = str(sheets(loop.export(run, "a.xlsx", plans_only=True)))
    for text in (read(run, "--plans-only"), markdown(run, plans_only=True), book):
        assert "Shim" in text
        assert re.findall(r"0\.756|4\.3308|East|Fox|single source", text) == []


def test_what_a_rule_costs(read, screen):
    request = write("t.json", changed(scenes.TENDER, measures={"suppliers": {"at_most": 1}}))
    assert "At most 1 supplier costs 215.18 USD." in screen("options", request)
    assert "At most 1 supplier costs 215.18 USD." in read(PlanLoop(model="none").run(request).path)


def test_an_option_with_a_gap_is_not_called_the_best(read, screen, monkeypatch):
    from loop.solver import search

    def hurried(*arguments, solve=search.solve, **keywords):
        found = solve(*arguments, **keywords)
        unproven = [each.model_copy(update={"gap": Decimal("0.4")}) for each in found.options]
        return found.model_copy(update={"options": unproven, "best": {}, "complete": False})

    monkeypatch.setattr(search, "solve", hurried)
    request = write("tender.json", scenes.TENDER)
    views = screen("options", request), screen("run", request, "--model", "none"), read("last")
    for text in views:
        assert "1: Time ran out, so it is not proven the best" in text
        assert "best possible" not in text.lower()


def test_one_report_tells_of_a_choice_new_prices_and_a_second_choice(read, screen):
    text = read(scenes.awarded())
    story = [
        "The decision Plan 2.1: North Cost 3,261.48 USD the best possible",
        "A choice, since superseded Plan 1.1, North and Rhein: cost 3,046.29 USD.",
        "3 changes. The choice, plan 1.1, still meets the limits, but another option is 1,033.31",
        "North and Rhein Priced anew: it was 3,046.29 USD.",
        "single source 3,261.48 +215.18",
        "rhein.C.price 4.01 8.02",
    ]
    assert sorted(story, key=text.index) == story
    updated = screen("show", run_folders()[2])
    assert re.search("rhein.C.price 4.01 8.02 .* 1.1 4,294.78 .* is 1,033.31 USD better", updated)


def test_an_old_plan_that_is_chosen_after_an_update_has_the_new_prices(read):
    first = scenes.awarded()
    loop.choose(first, 1, by="The buyer", reason="We stay with Rhein.")
    text = read(first)
    assert "The decision Plan 1.1: North and Rhein Cost 4,294.78 USD" in text
    assert "B Nut Rhein 500 each 1.512 756.00" in text


def test_an_update_since_the_decision_heads_the_page(read):
    first = PlanLoop(model="none").run(scenes.TENDER)
    loop.choose(first, 1, by="The buyer", reason="Cheapest.")
    loop.update(first, changed(scenes.TENDER, exclude=["rhein"]))
    text = read(first.path)
    assert re.search("The choice, plan 1.1, no longer passes the checks. The decision", text)
    assert "Limits Not met" in text


def test_calls_come_with_their_order_and_their_times(read, screen):
    first = scenes.replanned()
    text, shown = read(first), screen("show", first)
    assert 'after 1 rewrite(table="orders")' in text
    assert "Failed: stage 3 (rewrite), which may not be repeated unchanged." in text
    marked = re.findall(
        r'class="decides">\s*<th scope="row">([^<]+)', Path("page.html").read_text("utf-8")
    )
    assert marked == ["1. snapshot", "3. rewrite", "1. copy over"]
    assert f"2. notify 0 5 {'-' * 4}{'.' * 36} 3. rewrite 10 50 {'.' * 8}{'#' * 32}" in shown
    assert re.search("Each call's arguments fit .*Not checked .*Whether each stage works", shown)
    assert "only words" not in shown
    assert "The stages: only words" in read(scenes.sourced())
    stage = sheets(loop.export(first, "a.xlsx"))["Stages"][2]
    assert [stage[key] for key in ("After", "Start", "End", "Decides the end")] == [
        "1",
        10,
        50,
        "yes",
    ]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [("2.675", "USD", "2.68 USD"), ("0.0042", "$", "0.0042 $"), ("1.255", "kg", "1.255 kg")],
)
def test_only_money_is_rounded_and_never_to_nothing(value, unit, text):
    assert shown(Decimal(value), Measure(each="x", unit=unit)) == text


def test_a_unit_price_keeps_the_places_that_a_calculator_needs():
    prices = [Decimal(2), Decimal("0.000125"), Decimal(10) / 12]
    assert [str(price(each)) for each in prices] == ["2.00", "0.000125", "0.833333333"]


def test_a_bid_is_shown_as_quoted_and_a_correction_beside_the_tables_price(read, screen):
    for who, price_of_a in (("ash", "2.10"), ("elm", "2.50"), ("oak", "3.00")):
        Path(f"{who}.csv").write_text(f"Item,Price,Lead time\nA,{price_of_a},2 weeks\n")
    columns = {"line": "Item", "price": "Price", "days": "Lead time"}
    mail = {"supplier": "elm", "line": "A", "price": 1.95, "source": "mail", "quote": "A is 1.95"}
    tables = [
        {"path": f"{n}.csv", "supplier": n, "columns": columns} for n in ("ash", "elm", "oak")
    ]
    tender = {"currency": "USD", "lines": [{"id": "A", "quantity": 10}], "bids": [*tables, mail]}
    sources = [{"id": "mail", "text": "Sorry, A is 1.95."}]
    request = write("t.json", {"goal": "Buy.", "plans": 1, "tender": tender, "sources": sources})
    shown = screen("run", request, "--model", "none")
    quoted = "1.95, from the source 'mail', in place of 2.50"
    for text in (shown, read("last"), markdown("last")):
        assert re.search(f"(?i)A elm 10 1.95 19.50 2.10 ash {quoted}", text)
        assert "meets every limit in the option of ash, 1.50 usd dearer" in text.lower()
        assert text.count("ash.csv") == 1
    assert sheets(loop.export("last", "a.xlsx"))["Award"][0]["As quoted"] == quoted
    assert "is read as 14 days. Likewise in elm.csv, oak.csv." in shown
    assert "The stages" not in shown


def test_an_award_has_breaks_and_other_currencies_as_quoted(read):
    text = read(PlanLoop(model="none").run(scenes.TENDER).path)
    assert "1.85 East 1.80 from 1,000 up" in text
    assert "4.80 East 4.01 EUR" in text


def test_a_schedule_from_the_solver_says_who_does_what_and_heads_the_decision(read, screen):
    def doer(who, step, days, **more):
        return {"id": who, "capabilities": [{"id": step, "gives": [step], "facts": days, **more}]}

    request = {
        "goal": "Paint the shed.",
        "policy": "agent",
        "vocabulary": "agent",
        "plans": 1,
        "participants": [
            doer("joiner", "build", {"days": 3}),
            doer("painter", "paint", {"days": 1}, needs=["build"]),
        ],
        "done_when": ["paint"],
        "measures": {"finish": {"finish": "days", "unit": "days", "prefer": "low"}},
    }
    ran = screen("run", write("r.json", request), "--model", "none")
    chosen = screen("choose", "last:1", "--by", "The owner", "--reason", "No other way.")
    for text in (ran, chosen):
        assert f"2. paint painter 1 3 4 {'.' * 30}{'#' * 10}" in text
    assert re.search(
        "1. build joiner 0.3 2. paint painter 3.4 decides the end No oth", read("last")
    )


def test_a_stage_that_only_cites_a_capability_is_no_call(screen):
    cited = changed(scenes.CHEAP)
    cited["stages"][1]["uses"] = "housings"
    shown = screen("show", scenes.make_run([batch(cited)], scenes.SOURCING | {"plans": 1}))
    assert "2. produce (Corvo Metals): Corvo Metals casts" in shown
    assert "call" not in shown.replace("call_notes", "")


def test_a_decision_on_supposed_figures_says_so_at_the_top(read, screen):
    screen("run", write("tender.json", scenes.TENDER), "--model", "none")
    screen("revise", "last:1", "--set", "quantity=+100%", "--model", "none")
    chosen = screen("choose", "last:1", "--by", "The buyer", "--reason", "A busy year.")
    for text in (chosen, read("last").partition("Chosen by")[0], markdown("last")):
        assert "On changed terms. Supposing quantity" in text
    assert "Supposing quantity" in str(sheets(loop.export("last", "a.xlsx"))["Summary"][:3])


def quoted_in_files():
    """Ash wins. Bay is dearer, and Cove is cheaper but too slow."""
    rows = {"Ash": "2,10\nFreight,31", "Bay": "3,10\nFreight,4567", "Cove": "1,90"}
    for name, text in rows.items():
        Path(f"{name}.csv").write_text(f"Item,Price,Lead time\nA,{text}\n")
    tender = {"lines": [{"id": "A", "quantity": 9}], "bids": [{"path": f"{n}.csv"} for n in rows]}
    measures = {"lead_time": {"at_most": 30}}
    path = write("files.json", {"goal": "Buy.", "tender": tender, "measures": measures, "plans": 1})
    return PlanLoop(model="none").run(path)


def test_the_next_best_bid_is_one_that_could_be_taken():
    assert "A Ash 9 2.00 18.00 3.00 Bay" in markdown(quoted_in_files())


def test_the_terms_that_were_read_of_an_unused_supplier_stay_private(read):
    run = quoted_in_files()
    usual = read(run.path)
    assert "terms are: fee 31" in usual
    assert "fee 4,567" not in usual
    assert "fee 4,567" in read(run.path, "--everyone")
