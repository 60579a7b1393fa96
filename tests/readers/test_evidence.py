import pytest

from loop import InputError
from loop.readers.evidence import check_evidence
from loop.readers.request import load_request
from loop.records.base import Mistake
from loop.records.request import LoadedRequest


def load(quote, text=None, measures=None, **capability):
    offer = {"id": "part", "source": "s", "quote": quote, **capability}
    return load_request(
        {
            "goal": "Buy parts.",
            "participants": [{"id": "ash", "capabilities": [offer]}],
            "sources": [{"id": "s", "text": text or quote}],
            "measures": measures or {},
        }
    )


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("We test and de-\nliver in May.", "deliver in May"),
        ("We pressure-\ntest them.", "pressure-test them"),
        ("Liefer\xadzeit 4–6 Wochen", "Lieferzeit 4-6 Wochen"),
        ("It costs $21.50[^1] each.", "$21.50 each"),
        ("It costs $21.00.", "costs $21"),
        ("It costs $21⁵⁰.", "costs $21"),
        ("€4 per m²", "per m2"),
        ("Preis: 1\u202f500 €", "1 500 €"),
        ("| M6 | 100 | 250 |", "M6 100 250"),
        ("| M6 | 100 | 250 |", "250"),
        ("Ash, $1200.5", "Ash, $1,200.50"),
        ("\x1b[32mIn stock\x1b[0m now\0.", "In stock now."),
        ("Ash,2.10,500", "Ash,2.10"),
        ("We need 20, or 30.", "need 20"),
    ],
)
def test_a_true_quote_is_found(text, quote):
    assert load(quote, text).participants[0].capabilities[0].quote == quote


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("It costs $215.", "costs $21"),
        ("It costs $21.50.", "costs $21"),
        ("It costs $21.50 each.", "50 each"),
        ("At least 1,500 pieces", "500 pieces"),
        ("At least 1 500 pieces", "500 pieces"),
        ("It costs $1.2 million.", "costs $1.2"),
        ("A gap of .5 mm", "5 mm"),
        ("It costs $21⁵⁰.", "$2150"),
        ("Takes 1½ days", "Takes 11"),
        ("Unit price 21\n\n500 pieces", "21500 pieces"),
        ("| Ash |  | 500 |", "Ash | 500"),
    ],
)
def test_a_quote_does_not_match_part_of_a_number_or_skip_a_cell(text, quote):
    with pytest.raises(InputError, match="is not in the source"):
        load(quote, text)


@pytest.mark.parametrize(
    ("quote", "facts"),
    [
        ("We cast housings to ISO 9001", {"price": 18, "days": 30, "min_quantity": 500}),
        ("Delivery in 6 weeks", {"days": 42, "price": 18}),
        ("Delivery in six weeks", {"lead_time": 6}),
        ("Delivery in 4-6 weeks", {"days": 35}),
        ("Delivery in 2 months", {"days": 60}),
        ("10 working days", {"days": 14}),
        ("4 weeks to make, plus 5 days at sea", {"days": 33}),
        ("Payment within 30 days; valid for 60 days", {"days": 42}),
        ("We have cast for 20 years, 7 days a week", {"days": 42}),
        ("Delivery in 2 months", {"warranty_months": 24}),
        ("$158 per 100", {"price": 1.58}),
        ("$158/C", {"price": 1.58}),
        ("$158 per 100", {"price": 158}),
        ("$1.58 each", {"price": 158, "per": 100}),
        ("$100 for a box of 3", {"price": 33.33}),
        ("€1,200 per tonne", {"price": 1.2}),
        ("1.200,50 € pro Stück", {"price": 1200.5}),
        ("85 cents each", {"price": 0.85}),
        ("$20 less 10%", {"price": 18}),
        ("$20 plus $2 freight", {"price": 22}),
        ("$50 an hour for 8 hours", {"cost": 400}),
        ("$100 a month", {"cost": 1200}),
        ("now 18 instead of $20", {"price": 18}),
        ("Tooling is $4,000", {"price": 18, "tooling": 4000}),
        ("Free freight on orders over $500", {"price": 18, "fee": 0}),
        ("The price with tooling is $20", {"price": 20, "tooling": 0}),
        ("$20 each", {"price": 20, "fee": 400, "cost": 75}),
        ("Set-up $100 and freight $50", {"fee": 150}),
        ("up to 3,000 a month", {"max_quantity": 9000}),
        ("minimum 5 boxes of 100", {"min_quantity": 500}),
        ("minimum order $500", {"min_quantity": 25, "price": 20}),
        ("$2 for up to 999 pieces, $1.70 from 1,000", {"price": 2, "max_quantity": 5000}),
        ("Shipping from 3 plants", {"min_quantity": 100}),
        ("between $18 and $22, ready in a week or 2 days by air", {"price": 20, "days": 7}),
        ("158 € je 100 Stück, 1.5 weeks", {"price": 1.58, "days": 11}),
        ("Pack of 50. Price: $10", {"price": 0.2}),
        ("$18 a dozen, 2 weeks", {"price": 1.5, "working_days": 10}),
        ("A defect rate of 2%", {"defect_rate": 0.02}),
    ],
)
def test_a_fact_that_its_quote_allows_loads(quote, facts):
    assert load(quote, facts=facts).participants[0].capabilities[0].facts.keys() == facts.keys()


@pytest.mark.parametrize(
    ("quote", "facts", "expected"),
    [
        ("20 per unit", {"price": 18}, "says 20"),
        ("Housing | 20.00 | 500", {"price": 18}, "says 20.00"),
        ("We cannot do $18; our price is $20", {"price": 18}, r"says \$20"),
        ("Housings are $20 each", {"price": 18}, r"facts.price: is 18 .* says \$20\. Correct"),
        ("twenty dollars apiece", {"price": 18}, "says twenty dollars"),
        ("Unit price: 20.00", {"unit_price": 18}, "says 20.00"),
        ("$20 each for 18 housings", {"price": 18}, r"says \$20"),
        ("The M18 bolt is $20 including freight", {"price": 18}, r"says \$20"),
        ("$20 each, tooling $400", {"price": 400, "tooling": 20}, "price: is 400"),
        ("$20 each, tooling $400", {"price": 20, "fee": 40}, r"fee: is 40 .* \$400"),
        ("$20 each, minimum 10, in 2 weeks", {"price": 2}, r"says \$20"),
        ("The new price is $20, not $18", {"price": 18}, r"says \$20"),
        ("The price rises from $18 to $20", {"price": 18}, r"says \$20"),
        ("$20 each; 10% deposit", {"price": 18}, r"says \$20"),
        ("$1,200 each", {"price": 1.2}, r"says \$1,200"),
        ("$20 each", {"price": 0}, "is 0"),
        ("$158 per 100", {"price": 15.8}, r"\$158 per 100"),
        ("$158 per 1000", {"price": 158, "per": 100}, r"\$158 per 1000"),
        ("Delivery in 6 weeks", {"days": 6}, "says 6 weeks"),
        ("Delivery in 6 weeks", {"days": 30}, "says 6 weeks"),
        ("Delivery in 4-6 weeks", {"lead_time_days": 21}, "6 weeks"),
        ("Delivery in 45 days, payment in 30 days", {"days": 30}, "says 45 days"),
        ("A warranty of 1 year", {"warranty_months": 24}, "says 1 year"),
        ("The minimum order is 500", {"min_quantity": 50}, "says 500"),
        ("We can make up to 3,000 housings", {"max_quantity": 5000}, "says 3,000"),
        ("Sold in packs of 25", {"step": 10}, "says 25"),
        ("The van has 8 seats", {"seats": 12}, "says 8"),
    ],
)
def test_a_fact_that_its_quote_contradicts_is_refused(quote, facts, expected):
    with pytest.raises(InputError, match=expected):
        load(quote, facts=facts)


def test_a_measure_gives_its_facts_their_unit():
    cost = {"cost": {"each": "rate", "unit": "USD"}}
    assert load("€20 each", facts={"rate": 21.6}, measures=cost)
    for quote, rate in (("€20 each", 20), ("$20 each", 18)):
        with pytest.raises(InputError, match=f"rate: is {rate} USD"):
            load(quote, facts={"rate": rate}, measures=cost)


def test_a_bid_is_held_to_the_basis_in_its_quote():
    def bid(**facts):
        offer = {"id": "clip", "source": "s", "quote": "$158 per 100", "facts": facts}
        return LoadedRequest.model_validate(
            {
                "goal": "Award clips.",
                "tender": {"currency": "USD", "lines": [{"id": "clip", "quantity": 900}]},
                "participants": [{"id": "ash", "terms": {}, "capabilities": [offer]}],
                "sources": [{"id": "s", "text": "Clips are $158 per 100."}],
            }
        )

    check_evidence(bid(price=1.58))
    check_evidence(bid(price=158, per=100))
    with pytest.raises(Mistake, match=r"is 158 USD .* says \$158 per 100"):
        check_evidence(bid(price=158))


def test_each_break_is_held_to_its_own_clause():
    def with_breaks(quote, price, *breaks):
        listed = [{"min_quantity": least, "price": each} for least, each in breaks]
        return load(quote, facts={"price": price}, breaks=listed)

    tiers = "$2.40 each, $2.00 from 100, $1.70 from 1,000"
    assert with_breaks(tiers, 2.4, (100, 2), (1000, 1.7))
    assert with_breaks("$2.40 each", 2.4, (100, 2))
    assert with_breaks("From 1,000 it is now $1.62 and not $1.70", 2.4, (100, 2), (1000, 1.62))
    for price, breaks, expected in (
        (2.2, [(100, 2), (1000, 1.7)], r"facts.price: is 2.20"),
        (2.4, [(100, 1.7), (1000, 2)], r"breaks\[1\].price: is 1.70 .* says \$2.00"),
        (2.4, [(100, 2), (500, 1.7)], r"breaks\[2\].min_quantity: is 500 .* says 1,000"),
    ):
        with pytest.raises(InputError, match=expected):
            with_breaks(tiers, price, *breaks)


@pytest.mark.parametrize(
    ("quote", "is_denied"),
    [
        ("Our ISO 9001 has expired", True),
        ("We are not ISO 9001 certified", True),
        ("We do not hold ISO 9001", True),
        ("We are working towards ISO 9001", True),
        ("ISO 9001, valid to 2001-05-31", True),
        ("We hold ISO 9001 until 2091-05-31", False),
        ("We hold ISO 9001, but our ISO 14001 has expired", False),
        ("Our ISO 9001 expired in 2001 and was renewed", False),
        ("We are ISO 9001 certified and do not ship abroad", False),
    ],
)
def test_a_certificate_must_not_be_denied_by_its_quote(quote, is_denied):
    if is_denied:
        with pytest.raises(InputError, match="has 'ISO 9001', but its quote says"):
            load(quote, facts={"certified": ["ISO 9001"]})
    else:
        assert load(quote, facts={"certified": ["ISO 9001"]})


def test_a_price_per_hundred_is_not_one_for_each_piece():
    quote, facts = "They are $20 per 100", {"price": 20}
    assert load(quote, measures={"clips": {"each": 1, "unit": "hundreds"}}, facts=facts)
    with pytest.raises(InputError, match=r"is 20 .*its quote says \$20 per 100"):
        load(quote, measures={"clips": {"each": 1}}, facts=facts)
