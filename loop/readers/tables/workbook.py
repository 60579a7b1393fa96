"""Read an XLSX workbook as a person sees it.

A number keeps the currency or unit that its format shows, and what is struck through is left out.
openpyxl opens the file and its styles. The cells are taken from the sheet's XML, since the library
gives formulas, results, merged cells and struck words only in separate, far slower passes.
"""

import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from datetime import datetime, time
from decimal import Decimal
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import COMMENTS_NS

from loop.errors import InputError
from loop.readers.files import read_archive
from loop.readers.tables.cells import (
    HIDDEN,
    MAX_COLUMNS,
    STRUCK,
    Cell,
    Row,
    Sheet,
    kept,
    too_large,
    typed_cell,
)
from loop.records.facts import DIGITS
from loop.records.text import fold, quoted, suggestion

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_VALUE, _FORMULA, _INLINE, _TEXT = (_MAIN + tag for tag in ("v", "f", "is", "t"))
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_PREAMBLE = re.compile(r"(?s)\[Threaded comment\].*?\nComment:|[^\n:]{1,60}:\r?\n")
"""What Excel puts before a comment: a notice, or its author."""
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FORMAT_PART = re.compile(
    r'"(?P<text>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[0#?][0#?,./]*(?:E[-+]0+)?|@)|(?P<end>;)|(?P<plain>.)",
    re.IGNORECASE,
)


def read_workbook(
    path: Path, name: str, title: str | None, headings: Collection[str]
) -> list[Sheet]:
    """The visible worksheets, or the one with this title."""
    data = read_archive(path, "an Excel workbook (.xlsx)")
    try:
        with warnings.catch_warnings(action="ignore"):  # About features that are of no use here.
            index = zipfile.ZipFile(BytesIO(data)).read("xl/workbook.xml")
            file = _transitional(data) if _STRICT.search(index) else BytesIO(data)
            book = openpyxl.load_workbook(file, read_only=True, rich_text=True)
            # Programs that write formulas and cannot work them out save 0, and set this flag.
            stale = b'fullCalcOnLoad="1"' in index
            return [
                _Worksheet(sheet, name, stale).read(headings)
                for sheet in _chosen(book.worksheets, name, title)
            ]
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise anything in the library.
        raise InputError(
            f"{name}: cannot be read as a workbook. Save it again as an Excel workbook (.xlsx)."
        ) from error


def _transitional(data: bytes) -> BytesIO:
    """A workbook saved as "Strict Open XML" differs in its namespaces."""
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(file := BytesIO(), "w") as new:
        for part in old.namelist():
            usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", old.read(part))
            new.writestr(part, usual)
    return file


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


class _Worksheet:
    """One of openpyxl's read-only sheets. Its private parts are why the library is pinned."""

    def __init__(self, sheet: Any, name: str, stale: bool) -> None:
        self._sheet, self._name, self._stale = sheet, name, stale
        self._merged: list[str] = []
        self._hidden: set[int] = set()
        self._ruled = ""
        self._style = cache(self._read_style)

    def read(self, headings: Collection[str]) -> Sheet:
        rows = kept(self._rows(), self._name, headings)
        self._add_comments({row.number: row for row in rows})
        _fill_merged(rows, self._merged)
        return Sheet(self._name, self._sheet.title, rows, frozenset(self._hidden), self._ruled)

    def _add_comments(self, rows: dict[int, Row]) -> None:
        archive, links = self._sheet.parent._archive, get_rels_path(self._sheet._worksheet_path)
        if links not in archive.namelist():
            return
        for link in get_dependents(archive, links).find(COMMENTS_NS):
            part = BytesIO(archive.read(link.target))
            for _, each in etree.iterparse(part, tag=_MAIN + "comment", resolve_entities=False):
                column, number, _, _ = range_boundaries(each.get("ref"))
                text = "".join(run.text or "" for run in each.iter(_TEXT))
                text = text[start.end() :] if (start := _PREAMBLE.match(text)) else text
                if (row := rows.get(number)) and column <= MAX_COLUMNS:
                    row.cells.extend(row.at(i) for i in range(len(row.cells), column))
                    comment = " ".join(text[:1000].split())
                    row.cells[column - 1] = row.cells[column - 1]._replace(comment=comment)

    def _rows(self) -> Iterator[Row]:
        number, tags = 0, [_MAIN + tag for tag in ("row", "mergeCell", "col", "cfRule")]
        with self._sheet._get_source() as source:
            for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
                if element.tag == tags[-1]:
                    if self._strikes(element.get("dxfId")):
                        self._ruled = element.getparent().get("sqref")
                    continue
                is_hidden = element.get("hidden") in ("1", "true")
                if first := element.get("min"):
                    last = min(int(element.get("max") or first), MAX_COLUMNS)
                    self._hidden.update(range(int(first) - 1, last) if is_hidden else ())
                    continue
                if merged := element.get("ref"):
                    self._merged.append(merged)
                    continue
                number = int(element.get("r") or number + 1)
                if cells := self._cells(element, number):
                    is_struck = not any(cell.text for cell in cells)
                    yield Row(number, cells, HIDDEN if is_hidden else STRUCK if is_struck else "")
                element.clear()

    def _strikes(self, index: str | None) -> bool:
        """Whether a conditional format's style does."""
        font = self._sheet.parent._differential_styles[int(index)].font if index else None
        return bool(font and font.strike)

    def _cells(self, row: Any, number: int) -> list[Cell]:
        cells: list[Cell] = []
        column = -1
        for element in row:
            letters = element.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            if len(element) and ((cell := self._cell(element, number, column)).text or cell.fault):
                if column >= MAX_COLUMNS:
                    raise too_large(self._name)
                if column > len(cells):
                    cells += [Cell("", number, i) for i in range(len(cells), column)]
                cells.append(cell)
        return cells

    def _cell(self, element: Any, row: int, column: int) -> Cell:
        parts = {part.tag: part for part in element}
        kind, value = element.get("t", "n"), parts[_VALUE].text if _VALUE in parts else None
        number_format, is_date, is_struck = self._style(element.get("s"))
        if _FORMULA in parts and kind == "n" and (not value or (self._stale and not float(value))):
            return Cell("=", row, column, fault="is a formula with no saved result")
        text: Any = value or ""
        if kind == "s" and value:
            text = self._sheet._shared_strings[int(value)]
        elif (inline := parts.get(_INLINE)) is not None:
            is_plain = len(inline) == 1 and inline[0].tag == _TEXT
            text = inline[0].text or "" if is_plain else CellRichText.from_tree(inline)
        elif kind == "b":
            text = "TRUE" if value == "1" else "FALSE"
        elif kind == "d":
            text = text.removesuffix("T00:00:00")
        elif kind == "n" and value and is_date:
            text = _day(float(value), self._sheet.parent.epoch)
        elif kind == "n" and value:
            text = _shown(float(value), number_format)
            if not is_struck:
                return Cell(text, row, column, True)
        whole = str(text)
        seen = _seen(text, is_struck) if is_struck or not isinstance(text, str) else text
        if whole.strip() and not seen.strip():
            return Cell("", row, column, fault=f"{quoted(whole)} is {STRUCK}")
        return typed_cell(unescape(seen), row, column)

    def _read_style(self, index: str | None) -> tuple[str, bool, bool]:
        """Its number format, whether that is a date's, and whether it is struck through."""
        cell = ReadOnlyCell(self._sheet, 1, 1, None, style_id=int(index or 0))
        shown = cell.number_format or ""
        return shown, is_date_format(shown), bool(cell.font and cell.font.strike)


def _seen(text: Any, is_struck: bool) -> str:
    """A text without its struck parts. A raised part must not pass for more digits."""
    seen = ""
    for part in [text] if isinstance(text, str) else text:
        font = getattr(part, "font", None)
        if font.strike if font else is_struck:
            seen += " "
        elif font and font.vertAlign == "superscript":
            is_mark = seen[-1:].isdigit() and re.fullmatch(r"\(?[a-z]\)?", str(part))
            seen += "*" if is_mark else str(part).translate(_RAISED)
        else:
            seen += str(part)
    return seen


def _day(serial: float, epoch: datetime) -> str:
    try:
        value = from_excel(serial, epoch)
    except (OverflowError, ValueError):
        return "########"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _fill_merged(rows: list[Row], ranges: list[str]) -> None:
    """Give a cell that spans several rows to each of them."""
    numbers = [row.number for row in rows]
    done: set[tuple[int, int]] = set()
    for column, top, _, bottom in map(range_boundaries, ranges):
        spanned = rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        if not spanned or spanned[0].number != top or column > len(spanned[0].cells):
            continue
        for row in spanned[1:]:
            if (row.number, column) in done:
                raise ValueError("merged cells overlap")
            done.add((row.number, column))
            row.cells.extend(row.at(i) for i in range(len(row.cells), column))
            row.cells[column - 1] = spanned[0].cells[column - 1]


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
