"""Convert a cell's number into the request's units where that is exact, and refuse the rest."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.figures import Amount
from loop.readers.tables.cells import Cell
from loop.readers.tables.layout import Layout, Unusable
from loop.readers.tables.stated import Stated, in_heading
from loop.readers.units import (
    EACH,
    PERCENT,
    WORKING,
    Basis,
    basis_of,
    codes,
    days_in,
    factor,
    is_known,
    is_time,
    may_be,
    unit_of,
)
from loop.records.measure import Measure
from loop.records.text import quoted

_ONE = Fraction(1)
CENTS = {"¢": "", "cent": "", "cents": "", "p": "GBP", "pence": "GBP"}
"""What may follow a cell's hundredths, and the currency that it names."""

Agreed = dict[object, tuple[str, str]]
"""For what must be in one unit throughout a request: the first unit met, and where."""


class Role(NamedTuple):
    """What a column's numbers are for."""

    name: str
    unit: str = ""
    """What they are converted into, if the request says."""
    is_money: bool = False
    is_price: bool = False
    """Zero is then no price."""
    is_each: bool = False
    """They are for one of the goods, and may be given for 100 or for a box."""
    is_bound: bool = False
    """They are quantities of the goods."""
    limits: tuple[Decimal, ...] | None = None
    """Where only the highest counts, and only against these. It need then not be exact."""
    is_tier: bool = False
    """The request says what order, or how many, a price is for."""
    is_cents: bool = False
    """The request counts this money in hundredths."""


class Goods(NamedTuple):
    """What a row offers."""

    name: str = ""
    """The measure or line that counts it, as messages call it. Empty if none does."""
    unit: Basis = Basis()
    """What that counts in, as far as it says."""


class Way(NamedTuple):
    """How to read all cells that have the same units."""

    times: Fraction
    per: Fraction
    """How many of the goods the number is for."""
    currency: str
    is_pack: bool
    """Whether that many come only as a whole."""
    said: str
    """What it is converted from, if anything."""
    rough: str = ""
    """Its unit, if that is left as it is, for being no exact number of days."""


@dataclass
class Conversion:
    """One cell, with all that the sheet says of it."""

    layout: Layout
    cell: Cell
    amount: Amount
    heading: Stated
    noted: Stated
    sides: Mapping[str, Cell]
    """By kind, the cells of its row that bear on it, as `Beside` finds them."""
    role: Role
    goods: Goods
    agreed: Agreed
    has_hundreds: Callable[[], bool]
    """Whether other rows are priced per C, so that M is a thousand."""

    def way(self) -> Way:
        role = self.role
        scale = self.amount.scale if self.amount.scale > 1 else self.heading.scale
        scale = self.noted.scale if role.is_money and scale == 1 else scale
        currency, per, basis = self._currency(), _ONE, Basis()
        self._check_fits()
        unit: Basis | str
        if role.is_bound:
            size = self._size(unit := self._bound_basis())
        elif role.limits is not None and role.unit == "days" and days_in(1, own := self._unit()):
            self._check_named(own)
            return Way(_ONE, per, currency, False, "", own)
        else:
            size = self._factor(unit := self._unit())
        said = [f"times {scale:,}"] * (scale > 1) + [f"in {unit}"] * (size != 1)
        if role.is_money and (is_cents := self._is_cents()) != role.is_cents:
            if is_cents:
                size, said = size / 100, [*said, f"in {'pence' if currency == 'GBP' else 'cents'}"]
            elif currency:
                size, said = size * 100, [*said, f"in {currency}"]
        if role.is_each and (per := self._size(basis := self._price_basis())) != 1:
            said.append(f"per {basis}")
            if basis.pack or is_known(basis.unit):
                self.agreed["sold", id(self.layout), self.goods] = str(basis), self.cell.cited
        is_pack = basis.pack not in ("", "dozen") and per != 1
        return Way(scale * size, per, currency, is_pack, " and ".join(said))

    def _check_fits(self) -> None:
        """A least value is no least quantity, and a charge by the kg is not paid once."""
        role, amount, text = self.role, self.amount, quoted(self.cell.text)
        if role.is_bound and amount.unit.currencies:
            raise Unusable(self.cell, f"{text} is money, not a quantity")
        if role.is_money and not (role.is_each or role.is_price):
            basis = amount.basis or self.heading.basis or Basis()
            is_measured = basis.unit == EACH or (is_known(basis.unit) and not is_time(basis.unit))
            if amount.unit.is_count or basis.count or is_measured:
                raise Unusable(self.cell, f"{text} goes by the quantity, and is not paid once")

    def _is_cents(self) -> bool:
        unit, heading = self.amount.unit, self.heading
        if CENTS.keys() & (unit.words | unit.currencies):
            return True
        if heading.is_cents and unit.currencies:
            raise self._error("units", "stands under a heading in hundredths. Correct one.")
        if heading.is_cents or unit.currencies or not self.noted.is_cents:
            return heading.is_cents
        if not (self.role.is_price or heading.currency):
            raise self._error("units", "may be in hundredths. Name its unit in its heading.")
        return self.role.is_price

    def _currency(self) -> str:
        unit = self.amount.unit
        signs = unit.currencies | (unit.words & CENTS.keys() if self.role.is_money else set())
        found = [(max((CENTS.get(each, each) for each in signs), default=""), "the cell")]
        found.append((self.heading.currency, "its heading"))
        if side := self.sides.get("currency"):
            found.append(
                (min(unit_of(side.text).currencies, default=side.text.upper()), side.cited)
            )
        found = [each for each in found if each[0]]
        for currency, where in found[1:]:
            if not may_be(currency, found[0][0]):
                problem = f"is in {found[0][0]} by {found[0][1]}, and in {currency} by {where}"
                raise self._error("currencies", f"{problem}. Correct one.")
        names, noted = [currency for currency, _ in found], self.noted.currency
        if self.role.is_money and noted and all(may_be(noted, name) for name in names):
            names.append(noted)
        if " or " in (currency := min(names, key=lambda name: len(codes(name)), default="")):
            raise self._error("currencies", f"may be in {currency}. Name one in its heading.")
        return currency

    def _unit(self) -> str:
        """The number's own, such as weeks."""
        own, side = self.amount.unit.name, self.sides.get("own")
        if self.role.is_money:
            return own if own == PERCENT else ""
        for other in (
            unit_of(side.text, beside_number=True).name if side else "",
            self.heading.unit,
        ):
            own = other if not own or other == f"{WORKING} {own}" else own
        if own or not is_time(self.role.unit):
            return own
        slashed = self.heading.basis.unit if self.heading.basis and not self.role.is_each else ""
        return slashed if is_time(slashed) else self.noted.unit  # "Lead time / weeks"

    def _check_named(self, unit: str) -> None:
        """Next to `6 weeks`, a bare 42 may be weeks or days."""
        if not unit or unit != self.role.unit:
            key = ("bare", id(self.layout), self.cell.column)
            first, where = self.agreed.setdefault(key, (unit, self.cell.cited))
            if bool(first) != bool(unit):
                problem = f"stands with {where}, and only one names its unit."
                raise self._error("units", f"{problem} Name the column's unit in its heading.")

    def _factor(self, unit: str) -> Fraction:
        """What converts a number of this unit into its role's."""
        into = self.role.unit
        self._check_named(unit)
        if unit and not into:
            self._agree(self.role.name, unit, "Give its measure a `unit`, to convert them into.")
        if (found := factor(unit, into) if unit and into else _ONE) is None:
            problem = f"is in {unit}, which is no exact number of {into}."
            fix = f"Convert the column, or give its measure `unit: {unit}`."
            raise self._error("units", f"{problem} {fix}")
        return found

    def _in_cell(self) -> Basis | None:
        """What a word such as `kg`, `pcs` or `boxes` after the number says of the goods."""
        unit = self.amount.unit
        if unit.pack:
            return basis_of(unit.pack)
        is_apt = unit.name != PERCENT and (self.role.is_money or not is_time(unit.name))
        name = unit.name if is_apt or is_time(self.goods.unit.unit) else ""
        return Basis(unit=name or EACH) if name or unit.is_count else None

    def _price_basis(self) -> Basis:
        """The nearest place that tells has the last word, and those further off complete it."""
        heading, sides = self.heading, {k: basis_of(c.text) for k, c in self.sides.items()}
        if not self.role.is_money:
            return self.amount.basis or heading.basis or Basis()
        if heading.lot and not (self.amount.basis or "per" in sides or self.role.is_tier):
            raise self.layout.error(
                self.cell,
                f"{quoted(heading.lot)} in its heading may be what the price is for, or the order "
                "that it needs. Write `per` before the number, or call it a unit price.",
            )
        by_weight = heading.unit not in ("", PERCENT) and not is_time(heading.unit)
        near = [self.amount.basis, self._in_cell(), sides.get("per"), heading.basis]
        near.append(Basis(unit=heading.unit) if by_weight else None)
        found = [
            each for each in (*near, sides.get("unit"), self.noted.basis) if each and any(each)
        ]
        basis, *others = found or [Basis()]
        for other in others:
            if not (basis.unit or basis.pack or other.count):  # "Per: 100", and "UOM: kg"
                basis = (
                    other if other.pack and basis.count == 1 else basis._replace(unit=other.unit)
                )
            elif basis.pack and basis.pack == other.pack and not basis.count:
                basis = other
        if self.noted.basis and not any(each and any(each) for each in near) and not basis.pack:
            return basis._replace(count=basis.count or self.noted.basis.count)
        return basis

    def _bound_basis(self) -> Basis:
        """What one of a quantity is."""
        heading, side = self.heading, self.sides.get("unit")
        if own := self._in_cell():
            return own
        if heading.unit and (not is_time(heading.unit) or is_time(self.goods.unit.unit)):
            return Basis(unit=heading.unit)
        if "is_size" in self.sides or (heading.basis and heading.basis.unit == EACH):
            return Basis()
        if heading.basis and heading.basis.pack:
            return heading.basis
        if side:
            basis = basis_of(side.text)
            return Basis() if is_lot(basis) or is_time(basis.unit) else basis
        if sold := self.agreed.get(("sold", id(self.layout), self.goods)):
            if 1 in self.amount.readings.values():
                return Basis()
            problem = f"names no unit, and {sold[1]} is per {sold[0]}."
            raise self._error("units", f"{problem} Name it in the heading, as in MOQ (pcs).")
        return Basis()

    def _size(self, basis: Basis) -> Fraction:
        """How many of the goods one of this basis is."""
        name, own = self.goods
        counted_in = own.pack if any(own) else unit_of(name).pack
        is_own_pack = basis.pack == counted_in and None in (basis.count, own.count)
        if (basis == own and any(own)) or (basis.pack and (is_own_pack or not name)):
            return _ONE
        if own.pack and not own.count and (basis.pack or basis.unit):
            raise self._inexact(basis)
        basis = self._of_m(basis) if basis.unit == "M" else self._with_size(basis)
        size = Fraction(basis.count or 1) / Fraction(own.count or 1) if any(basis) else _ONE
        unit = basis.unit or (EACH if basis.pack else "")
        into = "metres" if own.unit == "M" else own.unit or (EACH if own.pack else "")
        if is_time(unit) and not is_time(into):
            self._agree((name, self.role.name), unit, "Give all for one length of time.")
            return size
        if not name or (not unit and (into or not self.role.is_price)):
            return size
        is_vague = EACH in (unit, into) and not is_known(unit) and not is_known(into)
        if not into or (is_vague and into == EACH):
            self._agree(name, unit or EACH, f"Give {name} a `unit`, to convert them into.")
            return size
        if (found := _ONE if is_vague else factor(unit, into)) is None:
            raise self._inexact(basis)
        return size * found

    def _of_m(self, basis: Basis) -> Basis:
        """A capital M is a metre for lengths, and a thousand for pieces."""
        if factor(self.goods.unit.unit, "metres"):
            return basis._replace(unit="metres")
        if self.goods.unit.unit == EACH or self.has_hundreds():
            return Basis(1000 * (basis.count or Decimal(1)))
        problem = "is per M, which may be a thousand or a metre. Write 1000 or m as its unit."
        raise self.layout.error(self.cell, f"{quoted(self.cell.text)} {problem}")

    def _with_size(self, basis: Basis) -> Basis:
        """A pack with what it holds."""
        if not basis.pack or basis.count:
            return basis
        if (side := self.sides.get("pack")) and (size := basis_of(side.text)).count:
            unit = size.unit or in_heading(self.layout.heading(side.column)).unit
            return Basis(size.count, unit, basis.pack)
        raise self.layout.error(
            self.cell,
            f"{quoted(self.cell.text)} is per {basis.pack}, and nothing says how many units one "
            f"holds. Add a column 'Pack size', or give {self.goods.name} `unit: {basis.pack}`.",
        )

    def _agree(self, key: object, unit: str, fix: str) -> None:
        first, where = self.agreed.setdefault(key, (unit, self.layout.place(self.cell)))
        if first != unit:
            problem = f"goes by {quoted(unit)}, and {where} by {quoted(first)}."
            raise self._error("units", f"{problem} {fix}")

    def _inexact(self, basis: Basis) -> InputError:
        problem = f"goes by the {basis}, and {self.goods.name} by the {self.goods.unit}."
        return self._error("units", f"{problem} Neither converts into the other: keep to one.")

    def _error(self, kind: str, problem: str) -> InputError:
        return self.layout.error(self.cell, f"{kind} are mixed: {quoted(self.cell.text)} {problem}")


def limits_on(fact: str, measures: Iterable[Measure]) -> tuple[Decimal, ...] | None:
    """As `Role.limits`. None if some measure adds the fact up, or ranks by it."""
    using = [each for each in measures if fact in each.summed]
    if any(each.highest != fact or each.prefer or each.at_least is not None for each in using):
        return None
    return tuple(each.at_most for each in using if each.at_most is not None)


def is_lot(basis: Basis) -> bool:
    """Whether a unit such as C or 100 is only what prices are for, with quantities in pieces."""
    return not basis.pack and bool(basis.count and basis.unit in ("", EACH))
