from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loop.readers.figures import figures, states


@pytest.mark.parametrize(
    ("written", "value", "kind"),
    [
        ("1,200", "1200", "plain"),
        ("1 200", "1200", "plain"),
        ("1'200.50", "1200.5", "plain"),
        ("1,20,000", "120000", "plain"),
        ("1.200.000", "1200000", "plain"),
        ("0,125", "0.125", "plain"),
        ("1.2k", "1200", "plain"),
        ("2.5 million", "2500000", "plain"),
        ("twelve hundred", "1200", "plain"),
        ("Two hundred and five thousand", "205000", "plain"),
        ("one thousand two hundred and fifty-six", "1256", "plain"),
        ("a hundred and twenty", "120", "plain"),
        ("two dozen", "24", "plain"),
        ("half a dozen", "6", "plain"),
        ("half a million", "500000", "plain"),
        ("one and a half million", "1500000", "plain"),
        ("two point two five", "2.25", "plain"),
        ("١٢٠٠", "1200", "plain"),
        ("$1,200.50", "1200.5", "money"),
        ("1.200,50 €", "1200.5", "money"),
        ("1\u202f200,50\u00a0€", "1200.5", "money"),
        ("USD 1.2m", "1200000", "money"),
        ("EUR14", "14", "money"),
        ("$.50", "0.5", "money"),
        ("ninety dollars", "90", "money"),
        ("50 cents", "0.5", "money"),
        ("三千五百元", "3500", "money"),
        ("1.2万元", "12000", "money"),
        ("50%", "50", "percent"),
        ("2,5 %", "2.5", "percent"),
        ("fifteen per cent", "15", "percent"),
        ("百分之十五", "15", "percent"),
        ("half", "50", "fraction"),
        ("three-quarters", "75", "fraction"),
        ("3/4", "75", "fraction"),
        ("two families in five", "40", "fraction"),
    ],
)
def test_a_figure_is_read_whole(written, value, kind):
    text = f"We said: {written}, I think."
    figure = figures(text)[0]
    assert text[figure.start : figure.end] == written
    assert (figure.values[0], figure.kind) == (Decimal(value), kind)


@pytest.mark.parametrize(
    ("written", "currency"),
    [
        ("JPY 500", "JPY"),
        ("500 yen", "JPY"),
        ("500元", "CNY"),
        ("¥500", "¥"),
        ("CAD 500", "CAD"),
        ("$500 CAD", "CAD"),
        ("US$500", "USD"),
        ("$500", "$"),
        ("THB 310", "THB"),
        ("costs 900 pounds", "GBP"),
        ("weighs 900 pounds", ""),
        ("900 pounds of resin", ""),
        ("20 try again", ""),
    ],
)
def test_each_currency_is_its_own(written, currency):
    assert figures(written)[0].currency == currency


def test_a_range_shares_its_sign():
    kinds = [figure.kind for figure in figures("10 to 15% of $20-25, or 300 to $4")]
    assert kinds == ["percent", "percent", "money", "money", "plain", "money"]


def test_a_text_states_a_number_in_any_reading_but_not_a_part_of_one():
    assert states("1.200 Stück", Decimal(1200))
    assert states("a 15% discount", Decimal("0.15"))
    assert states("two vans in three shifts", Decimal(3))
    assert not states("21.50 each", Decimal(21))
    assert not states("someone often phones", Decimal(1))


PIECES = [*"0159.,' $€%/-k½٫十万İſ", "one", "a", "half", " in ", " dozen", "ſix"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_any_text_is_read(pieces):
    text = "".join(pieces)
    assert all(0 <= f.start < f.end <= len(text) and f.values for f in figures(text))
