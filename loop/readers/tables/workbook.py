"""Read an XLSX workbook. A number keeps the currency or unit that its format shows."""

import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from loop.errors import InputError
from loop.readers.files import read_archive
from loop.readers.tables.cells import MAX_COLUMNS, MAX_ROWS, Cell, Row, Sheet, too_large, typed_cell
from loop.records.facts import DIGITS
from loop.records.text import fold, quoted, suggestion

_LAST_ROW = 1_048_576
_UNCALCULATED = "is a formula with no saved result. Open the workbook in Excel and save it."
_FORMAT_PART = re.compile(
    r'"(?P<text>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[0#?][0#?,./]*(?:E[-+]0+)?|@)|(?P<end>;)|(?P<plain>.)",
    re.IGNORECASE,
)


def read_workbook(path: Path, name: str, title: str | None) -> list[Sheet]:
    """The visible worksheets, or the one with this title."""
    data = read_archive(path, "an Excel workbook (.xlsx)")
    try:
        with warnings.catch_warnings(action="ignore"):  # About features that are of no use here.
            values, formulas = (
                openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=results)
                for results in (True, False)
            )
            # Programs that write formulas and cannot work them out save 0, and set this flag.
            stale = b'fullCalcOnLoad="1"' in zipfile.ZipFile(BytesIO(data)).read("xl/workbook.xml")
            return [
                Sheet(name, sheet.title, _rows(sheet, formulas[sheet.title], name, stale))
                for sheet in _chosen(values.worksheets, name, title)
            ]
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise anything in the library.
        raise InputError(
            f"{name}: cannot be read as a workbook. Save it again as an Excel workbook (.xlsx)."
        ) from error


def _chosen(sheets: list[Any], name: str, title: str | None) -> list[Any]:
    if not sheets:
        raise ValueError("no worksheet")
    if title is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    exact = [sheet for sheet in sheets if sheet.title == title]
    if found := exact or [sheet for sheet in sheets if fold(sheet.title) == fold(title)]:
        return found
    advice = suggestion(title, (sheet.title for sheet in sheets))
    raise InputError(f"{name}: has no sheet called {quoted(title)}. {advice}")


def _rows(sheet: Any, formulas: Any, name: str, stale: bool) -> list[Row]:
    # Read row by row, a sheet tells of no merged cells. This call is why openpyxl is pinned.
    with sheet._get_source() as source:
        xml = source.read().decode(errors="replace")
    hidden = {
        int(place[1])
        for tag in re.findall(r'<(?:\w+:)?row [^<>]*hidden="(?:1|true)"[^<>]*', xml)
        if (place := re.search(r' r="(\d+)"', tag))
    }
    for each in (sheet, formulas):
        each.reset_dimensions()  # Those on record are often wrong.
    rows: list[Row] = []
    for number, found, written in zip(range(1, _LAST_ROW + 1), sheet, formulas, strict=False):
        if not (used := [i for i, each in enumerate(written) if each.value is not None]):
            continue
        if len(rows) >= MAX_ROWS or used[-1] >= MAX_COLUMNS:
            raise too_large(name)
        cells = [
            Cell("=", number, i, fault=_UNCALCULATED)
            if written[i].data_type == "f" and _has_no_result(each, stale)
            else _cell(each, number, i)
            for i, each in enumerate(found[: used[-1] + 1])
        ]
        struck = all(found[i].font and found[i].font.strike for i in used[:2])
        remark = "hidden" if number in hidden else "struck through" if struck else ""
        rows.append(Row(number, cells, remark))
    _fill_merged(rows, re.findall(r'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml))
    return [row for row in rows if row.filled]


def _has_no_result(cell: Any, stale: bool) -> bool:
    return (cell.value is None and cell.data_type == "n") or (stale and cell.value == 0)


def _fill_merged(rows: list[Row], ranges: list[str]) -> None:
    """Give a cell that spans several rows to each of them."""
    numbers = [row.number for row in rows]
    done: set[tuple[int, int]] = set()
    for column, top, _, bottom in map(range_boundaries, ranges):
        spanned = rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        if not spanned or spanned[0].number != top or not (first := spanned[0].at(column - 1)).text:
            continue
        for row in spanned[1:]:
            if (row.number, column) in done:
                raise ValueError("merged cells overlap")
            done.add((row.number, column))
            row.cells.extend(row.at(i) for i in range(len(row.cells), column))
            row.cells[column - 1] = first._replace(row=row.number)


def _cell(cell: Any, row: int, column: int) -> Cell:
    value = cell.value
    if isinstance(value, bool):
        return Cell(str(value).upper(), row, column)
    if isinstance(value, int | float):
        return Cell(_shown(value, cell.number_format or ""), row, column, stored=True)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return typed_cell("" if value is None else unescape(str(value)), row, column)


def _shown(value: float, number_format: str) -> str:
    """The whole stored value, however few digits the format shows, with the format's words."""
    before, digits, after, percent = _format(number_format)
    number = (Decimal(f"{abs(value):.{DIGITS}g}") * (100 if percent else 1)).normalize()
    padded = f"{number:f}".zfill(len(digits) if set(digits) == {"0"} else 0)
    if digits.endswith(","):  # Shown in thousands or millions, though stored in full.
        after = re.sub(r"^ ?(k|mn?|bn?|mio\.?|tsd\.?)(?![a-z])", "", after, flags=re.IGNORECASE)
    return " ".join(f"{'-' if value < 0 else ''}{before}{padded}{after}".split())


@lru_cache(maxsize=256)
def _format(number_format: str) -> tuple[str, str, str, bool]:
    """A format's text before its digits, their pattern, its text after, and if it is a percent."""
    before = digits = after = ""
    percent = False
    for part in _FORMAT_PART.finditer(number_format):
        if part["end"]:
            break
        percent |= part["plain"] == "%"
        if part["digits"]:
            digits, after = digits + part["digits"], ""
        elif digits:
            after += part[part.lastgroup] if part.lastgroup else ""
        else:
            before += part[part.lastgroup] if part.lastgroup else ""
    return before, digits, after, percent
