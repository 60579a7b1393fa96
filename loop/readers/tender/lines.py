"""Read a table of a tender's lines."""

from decimal import Decimal
from fractions import Fraction

from loop.errors import InputError
from loop.readers.tables.cells import Row
from loop.readers.tables.columns import Columns, rounded
from loop.readers.tables.conversion import Goods, Role
from loop.readers.tables.layout import Unusable, is_total, shown_rows
from loop.readers.tables.standing import is_withdrawn
from loop.readers.tender.headings import EXTENDED, LUMP_SUM
from loop.readers.tender.tabs import Tab
from loop.readers.tender.written import BidTable, LineTable, WideTable
from loop.readers.units import basis_of, currency_of, may_be
from loop.records.tender import MAX_LINES, Line
from loop.records.text import fold, quoted

_QUANTITY = Role("quantity", is_bound=True)
_BASELINE = Role("baseline", is_money=True, is_price=True, is_each=True)


def read_lines(tab: Tab, table: LineTable) -> list[Line]:
    """A line may be in several rows only of a file that has a bid in each."""
    layout, at = tab.layout, tab.grid.shared
    rows = [row for row in shown_rows(layout, [at["id"]]) if _is_line(tab, row)]
    if len({fold(row.at(at["id"]).text) for row in rows}) > MAX_LINES:
        raise InputError(f"{layout.sheet.name}: has over {MAX_LINES:,} lines. Split it.")
    columns = tab.columns(rows, [at[key] for key in ("quantity", "baseline") if key in at])
    bids = (each for each in tab.setting.tender.bids if isinstance(each, BidTable))
    may_repeat = any(each.path == table.path and not each.across for each in bids)
    found: dict[str, tuple[Row, Line]] = {}
    for row in rows:
        line = _line(tab, table, row, columns)
        first, same = found.setdefault(fold(line.id), (row, line))
        if first is not row and not (may_repeat and same.quantity == line.quantity):
            problem = f"is the id of row {first.number} too. Give each line its own."
            raise layout.error(row.at(at["id"]), f"{quoted(line.id)} {problem}")
    if not found:
        raise InputError(f"{layout.sheet.name}: has no row with an id and a quantity. Add some.")
    return [line for _, line in found.values()]


def goods_of(line: str, unit: str) -> Goods:
    return Goods(f"the line {quoted(line)}", basis_of(unit))


def _is_line(tab: Tab, row: Row) -> bool:
    """Says so of a row that is none, unless it is a total, a note or all zeros."""
    layout, at, tender = tab.layout, tab.grid.shared, tab.setting.tender
    first, name = row.filled[0], row.at(at["id"]).text
    if is_total(row, [at["id"]]) or not any(cell.text.strip("$0.") for cell in row.cells):
        return False
    is_term = bool(tab.setting.wording.kind(first.text))
    quantity = row.at(at["quantity"]) if "quantity" in at else None
    has_quantity = quantity and (quantity.text.strip("0.-–") or _is_lump_sum(tab, row))
    if name and (has_quantity if quantity else not is_term):
        if cell := next((c for c in map(row.at, at.values()) if is_withdrawn(c.text)), None):
            layout.remark(cell, f"says {quoted(cell.text)}, so the line is left out.")
        return not cell
    layout.notes.append(row)
    if not row.filled[1:] or is_total(row, [len(row.cells)]):
        return False
    tables = (each for each in (*tender.bids, *tender.suppliers) if isinstance(each, WideTable))
    if not name and first.column > max(at.values()):  # Another bid for the line above.
        return False
    if has_quantity and first.column < at["quantity"] and not (name or is_term):
        raise layout.error(row.at(at["id"]), f"{quoted(first.text)} has no id. Give it one.")
    if name and quantity and not (quantity.text or is_term) and _is_wanted(tab, row):
        raise layout.error(quantity, f"is empty for {quoted(name)}. Write 0 if none is wanted.")
    if not is_term:
        lacks = "quantity" if name else "id"
        layout.remark(first, f"{quoted(first.text)} has no {lacks}, so it is no line.")
    elif all(each.path != tab.table.path for each in tables):
        beyond = "".join(cell.text for cell in row.cells[max(at.values()) + 1 :])
        tab.unread += [first] if any(map(str.isdigit, beyond)) else []
    return False


def _is_wanted(tab: Tab, row: Row) -> bool:
    """Whether a row has a line's unit or baseline, and no total of nothing."""
    at, headings = tab.grid.shared, tab.layout.header.filled
    totals = [row.at(cell.column).text for cell in headings if EXTENDED.search(cell.text)]
    is_void = bool(totals) and not any(text.strip("$0.- ") for text in totals)
    return not is_void and any(row.at(at[key]).text for key in ("unit", "baseline") if key in at)


def _is_lump_sum(tab: Tab, row: Row) -> bool:
    """Whether it says so in place of a quantity."""
    texts = (row.at(tab.grid.shared[k]).text for k in ("quantity", "unit") if k in tab.grid.shared)
    return bool(LUMP_SUM.fullmatch(next(filter(None, texts), "")))


def _line(tab: Tab, table: LineTable, row: Row, columns: Columns) -> Line:
    at = tab.grid.shared
    texts = {key: " ".join(row.at(column).text.split()) for key, column in at.items()}
    unit, quantity = table.unit or texts.get("unit", ""), table.quantity
    if _is_lump_sum(tab, row):
        quantity = quantity or Decimal(1)
    elif (column := at.get("quantity")) is not None:
        unit = unit or columns.order_unit(row, column)
        try:
            quantity = columns.number(row, column, _QUANTITY, goods_of(texts["id"], unit)).value
            if not quantity or quantity < 0:
                raise Unusable(row.at(column), f"{quoted(texts['quantity'])} is no quantity")
        except Unusable as fault:
            fix = "Write one number above 0, or delete the row."
            raise tab.layout.error(fault.cell, f"{fault}. {fix}") from None
    baseline = _baseline(tab, row, columns, goods_of(texts["id"], unit))
    return Line(
        id=texts["id"],
        name=texts.get("name", ""),
        quantity=quantity,
        unit=unit,
        baseline=table.baseline if baseline is None else baseline,
    )


def _baseline(tab: Tab, row: Row, columns: Columns, goods: Goods) -> Decimal | None:
    """For one unit, in the tender's currency."""
    if (column := tab.grid.shared.get("baseline")) is None:
        return None
    try:
        value, per, currency, _ = columns.number(row, column, _BASELINE, goods)
    except Unusable as fault:
        tab.layout.remark(fault.cell, f"{fault}, so the line has no baseline.", "baseline")
        return None
    own, rates = tab.setting.tender.currency, tab.setting.tender.rates
    rate = Decimal(1)
    if currency and own and not may_be(currency, currency_of(own) or own):
        if currency not in rates:
            problem = f"is in {currency}, and the tender's currency is {own}. Add it to `rates`."
            raise tab.layout.error(row.at(column), problem)
        rate = rates[currency]
    return None if value is None else rounded(Fraction(value * rate) / per)
