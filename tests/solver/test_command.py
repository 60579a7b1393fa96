"""`planloop options`, on the example that `init` writes."""

import json
from pathlib import Path

import pytest

import loop
from tests.samples import REQUEST, write

PATH = Path("quotes/request.yaml")


@pytest.fixture(autouse=True)
def _example(_isolated, cli):
    assert cli("init", "quotes", "--example", "sourcing").exit_code == 0


def edit(old, new):
    PATH.write_text(PATH.read_text().replace(old, new))


def test_the_example_trades_cost_against_lead_time():
    found = loop.options(PATH, 20)
    assert found.complete
    assert [(each.totals["cost"], each.totals["lead_time"]) for each in found.options] == [
        *((107_500, 56), (110_740, 45), (113_420, 30), (114_500, 30)),
        *((116_980, 21), (117_400, 45), (119_500, 14)),
    ]


def test_the_screen_shows_options_limits_and_who_was_left_out(cli):
    done = cli("options", PATH, "-n", "2")
    assert done.exit_code == 0
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[:3] == [
        "Option Housings Cost (USD) Lead time (days) With",
        "1 5,000 107,500 56 Alder Castings",
        "2 5,000 110,740 45 Birch Foundry and Dogwood Machining",
    ]
    assert lines[-1] == "2 options, lowest cost first. For more, raise -n."
    said = " ".join(done.stdout.split())
    assert "cost at most 120,000 USD; lead time at most 60 days." in said
    assert "lead time, 14 days, is from Fir Supply: cost 119,500 USD." in said
    assert "over 60 days: Cedar Metals" in said
    assert "the record says 'ISO 14001': Elm Industrial" in said


def test_an_impossible_budget_gives_the_nearest_values_and_each_of_them_works(cli):
    edit("at_most: 120000", "at_most: 100000")
    done = cli("options", PATH)
    assert done.exit_code == 1
    assert "- raise the limit on cost from 100,000 to 107,500 USD" in done.stdout
    found = json.loads(cli("options", PATH, "--json").stdout)
    assert (found["status"], found["options"]) == ("infeasible", [])
    assert found["conflict"] == ["housings", "cost", "lead_time"]
    assert found["relax"] == [
        {"measure": "housings", "at_least": 4600},
        {"measure": "cost", "at_most": 107_500},
        {"measure": "lead_time", "at_most": 80},
    ]
    edit("at_least: 5000", "at_least: 4600")
    assert cli("options", PATH).exit_code == 0


def test_no_time_is_unknown(cli):
    done = cli("options", PATH, "--seconds", "1e-9", "--json")
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (1, "unknown")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["plain.json"], "it has no measures"), ([PATH, "--seconds", "nan"], "above 0")],
)
def test_mistakes_are_named(cli, arguments, message):
    write("plain.json", REQUEST)
    done = cli("options", *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_init_writes_nothing_if_one_file_is_in_the_way(cli):
    PATH.unlink()
    assert cli("init", "quotes", "--example", "sourcing").exit_code == 2
    assert not PATH.exists()
