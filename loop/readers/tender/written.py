"""The `tender` of a request file. `docs/tenders.md` has examples."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator

from loop.records.base import InputModel, Mistake, Text
from loop.records.facts import Amount, Facts, Positive, Value
from loop.records.request import MAX_PARTICIPANTS
from loop.records.table import Headings, Spreadsheet
from loop.records.tender import MAX_BIDS, MAX_LINES, Line, Tender, Terms


def _flat(columns: Any) -> Any:
    """`facts: {certified: Certificates}` becomes `facts.certified`."""
    if not isinstance(columns, Mapping):
        return columns
    return {
        f"{key}.{name}" if name else key: heading
        for key, value in columns.items()
        for name, heading in (value if isinstance(value, Mapping) else {"": value}).items()
    }


class TenderTable(Spreadsheet):
    """A spreadsheet in place of entries. Any other key holds for each of its rows."""

    columns: Annotated[Headings, BeforeValidator(_flat)] = Field({}, validate_default=True)
    """Keys, and the headings of their columns. Plain headings are found without."""


class WideTable(TenderTable):
    """One that may have its suppliers side by side."""

    across: dict[Text, Text] = Field({}, max_length=MAX_PARTICIPANTS)
    """Each supplier, and the heading above its prices."""


class LineTable(TenderTable):
    """A line in each row."""

    quantity: Positive | None = None
    unit: str = ""
    baseline: Amount | None = None


class _SupplierKeys(Terms):
    name: str = ""
    facts: Facts = {}
    """These hold for each of its bids."""


class Supplier(_SupplierKeys):
    """One that has terms or facts."""

    id: Text


class SupplierTable(WideTable, _SupplierKeys):
    """A supplier in each row, or with `across` the terms beneath their prices."""


class _BidKeys(InputModel):
    supplier: Text | None = None
    line: Text | None = None
    price: Amount | None = None
    """In the supplier's currency."""
    per: Positive | None = None
    """The units that `price` is for."""
    fee: Amount | None = None
    """Paid once for this line."""
    days: Amount | None = None
    min_quantity: Amount | None = None
    """Bids of one supplier for one line that differ in this are price breaks."""
    max_quantity: Amount | None = None
    step: Positive | None = None
    facts: Facts = {}
    """For `only`, and for measures of your own."""


NUMBERS = ("price", "per", "fee", "days", "min_quantity", "max_quantity", "step")
"""The keys of a bid that become facts of the same name."""


class Bid(_BidKeys):
    """One price. It replaces a table's for the same supplier, line and `min_quantity`."""

    supplier: Text
    line: Text
    price: Amount
    source: Text | None = None
    quote: Text | None = None


class BidTable(WideTable, _BidKeys):
    """A bid in each row, or with `across` one for each supplier."""


def stated_facts(bid: Bid | BidTable) -> dict[str, Value | None]:
    """Those that the request gives for a bid, or for each of a table's."""
    return {
        name: value for name in NUMBERS if (value := getattr(bid, name)) is not None
    } | bid.facts


def _entry(record: type[InputModel], table: type[TenderTable]) -> PlainValidator:
    """An entry with a `path` is a table. Unlike a union, this reports the mistakes of one form."""

    def validate(data: Any) -> Any:
        is_table = isinstance(data, Mapping) and "path" in map(str.lower, data)
        return (table if is_table or isinstance(data, table) else record).model_validate(data)

    return PlainValidator(validate, json_schema_input_type=record | table)


def _at_most(most: int) -> BeforeValidator:
    def validate(entries: Any) -> Any:
        if isinstance(entries, list) and len(entries) > most:
            raise Mistake((), f"has {len(entries):,} entries. Keep {most:,} at most.")
        return [entries] if isinstance(entries, Mapping) else entries

    return BeforeValidator(validate)


class WrittenTender(Tender):
    """Lines to award, and who bids what for them."""

    lines: Annotated[
        list[Annotated[Line | LineTable, _entry(Line, LineTable)]], _at_most(MAX_LINES)
    ] = Field(min_length=1)  # type: ignore[assignment]
    suppliers: Annotated[
        list[Annotated[Supplier | SupplierTable, _entry(Supplier, SupplierTable)]],
        _at_most(MAX_PARTICIPANTS),
    ] = []
    bids: Annotated[list[Annotated[Bid | BidTable, _entry(Bid, BidTable)]], _at_most(MAX_BIDS)] = []
