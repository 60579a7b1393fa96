"""A tender once it is loaded, and its award. `docs/tenders.md` describes what people write.

Suppliers are participants with `terms`, and a bid is its supplier's capability with the line's id.
"""

from decimal import Decimal
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, Field

from loop.records.base import InputModel, OutputModel, Text
from loop.records.facts import Amount, Positive, Total

MAX_LINES = 2000
MAX_BIDS = 100_000

Currency = Annotated[Text, AfterValidator(lambda code: normalize("NFKC", code).upper().rstrip("."))]


class Line(InputModel):
    """One thing to buy."""

    id: Text
    name: str = ""
    quantity: Positive
    """Orders go in steps of its last decimal place, unless a bid has a `step`."""
    unit: str = ""
    baseline: Amount | None = None
    """The price of one unit to compare with, such as last year's, in the tender's currency."""

    @property
    def grain(self) -> Decimal:
        """The last decimal place of the quantity."""
        return Decimal(1).scaleb(min(0, int(self.quantity.normalize().as_tuple().exponent)))


class Rebate(InputModel):
    """A percent off all of a supplier's goods, once their value reaches `from`."""

    from_: Amount = Field(alias="from")
    percent: Amount = Field(le=100)


class Terms(InputModel):
    """What a supplier asks of all its orders together. Money is in its own currency."""

    currency: Currency | None = None
    """By default, the tender's."""
    fee: Amount = Decimal(0)
    """Paid once if it gets anything."""
    min_order: Amount = Decimal(0)
    """The least value of its goods, before fees and rebate."""
    capacity: Amount | None = None
    """The most units, over all lines."""
    rebate: Rebate | None = None


class Tender(InputModel):
    """What is to be bought, and the rules of its award."""

    currency: Currency | None = None
    """That of every total."""
    rates: dict[Currency, Positive] = {}
    """For each other currency, what one unit of it costs in the tender's."""
    lines: list[Line] = Field(min_length=1, max_length=MAX_LINES)
    split: bool = True
    """Whether a line may go to several suppliers."""
    surplus: Amount = Decimal(0)
    """The percent by which a line may be bought over, where that pays."""


class Order(OutputModel):
    """What one supplier gets of one line. Money is in the tender's currency."""

    supplier: str
    line: str
    quantity: Total
    unit_price: Total
    """For one unit, at the price break that the quantity reaches."""
    total: Total
    """Quantity times unit price."""
    fee: Total
    """Paid once for this line. It is among the supplier's `fees`."""


class Account(OutputModel):
    """All that one supplier is paid, in the tender's currency."""

    supplier: str
    goods: Total
    fees: Total
    """Its own fee, and those of its orders."""
    rebate: Total
    total: Total
    """Goods plus fees, less the rebate."""
    share: Total
    """The percent of the cost."""


class Award(OutputModel):
    """Who gets what of a tender."""

    orders: list[Order]
    """In the order of the lines."""
    suppliers: list[Account]
