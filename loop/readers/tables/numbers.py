"""A cell's number, with the cell."""

from decimal import Decimal
from typing import NamedTuple

from loop.readers import figures
from loop.readers.figures import Mark
from loop.readers.tables.cells import Cell
from loop.readers.units import Unit, may_be


class Amount(NamedTuple):
    cell: Cell
    readings: dict[Mark, Decimal]
    unit: Unit

    @property
    def is_zero(self) -> bool:
        return not any(self.readings.values())


def amount_in(cell: Cell) -> Amount | None:
    found = figures.amount_in(cell.text, stored=cell.stored)
    return Amount(cell, *found) if found else None


def may_mean(currency: str, stated: frozenset[str]) -> bool:
    return any(may_be(currency, each) for each in stated)
