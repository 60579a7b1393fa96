"""Spreadsheets that would give a wrong answer without a word."""

import pytest

from loop import InputError
from loop.records.facts import includes
from tests.readers.spreadsheets import MEASURES, ROWS, edited, load, save

pytestmark = pytest.mark.parametrize("kind", ["csv", "xlsx"])

PRICED = MEASURES | {"cost": {"each": "price", "unit": "USD"}}
COUNTED = MEASURES | {"housings": {"each": 1, "at_least": 5}}


@pytest.mark.parametrize(
    ("rows", "fields", "said"),
    [
        (edited(C3=" $-  "), {"measures": PRICED}, "row 3, so it costs nothing"),
        (edited(C3="(20.30)"), {"measures": PRICED}, "has price -20.30"),
        (edited(F3="ISO 9001, expired 2023"), {"only": {"certified": "ISO 9001"}}, "hold now"),
        (ROWS, {"measures": COUNTED}, "counts 'Seals' as housings"),
    ],
)
def test_a_doubtful_fact_draws_one_warning(kind, rows, fields, said, caplog):
    load(save(rows, kind), **fields)
    [warning] = caplog.messages
    assert said in warning


@pytest.mark.parametrize("cells", [{"E1": "Lead time (working days)"}, {"E2": "42 business days"}])
def test_working_days_are_not_taken_for_calendar_days(kind, cells):
    with pytest.raises(InputError, match=r"cell E2.* is working time"):
        load(save(edited(**cells), kind))


def test_a_measure_may_be_in_working_days(kind):
    measures = {"lead_time": {"highest": "days", "unit": "working days"}}
    request = load(save(edited(E1="Lead time (working days)"), kind), measures=measures)
    assert request.participants[0].capabilities[0].facts["days"] == 42


def test_prices_per_hundred_among_prices_per_piece_are_refused(kind):
    def per(*cells):
        return save([[*row, cell] for row, cell in zip(ROWS, ("Per", *cells), strict=True)], kind)

    assert len(load(per("1", "each", "1 pc")).participants) == 3
    with pytest.raises(InputError, match=r"cell G3.* per '100'"):
        load(per("1", "100", "1"))


@pytest.mark.parametrize(
    ("cell", "holds"),
    [
        ("ISO 9001:2015", True),
        ("DIN EN ISO 9001", True),
        ("IATF 16949 / ISO 9001", True),
        ("ISO 9001 and ISO 14001", True),
        ("ISO 90012", False),
        ("no ISO 9001", False),
        ("NO ISO 9001", False),
    ],
)
def test_a_standard_is_known_with_its_year_or_beside_another(kind, cell, holds):
    birch = load(save(edited(F3=cell), kind)).participants[1]
    assert includes(birch.capabilities[0].facts["certified"], "ISO 9001") == holds
