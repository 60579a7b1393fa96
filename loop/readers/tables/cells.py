"""A sheet of cells, whichever kind of file it came from."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from loop.errors import InputError
from loop.records.request import id_from
from loop.records.text import fold, one_line, quoted

MAX_ROWS = 120_000
MAX_COLUMNS = 5000
MAX_CELLS = 2_000_000
ROWS_SEARCHED = 100
"""For headings."""

HIDDEN, STRUCK = "hidden", "struck through"

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_ERROR = re.compile(r"#[A-ZÀ-Ý/0_ ]{2,14}[!?]|#(N/A|NV|N/D|N/B|GETTING_DATA)|#{3,}|Err:\d{3}")


class Cell(NamedTuple):
    """What one cell shows, and where it is. Rows count from 1 and columns from 0.

    A cell that is merged down several rows is the same in each, with the first's `row`.
    """

    text: str
    row: int
    column: int
    stored: bool = False
    """Whether a workbook holds it as a number. A point in its text is then the decimal mark."""
    fault: str = ""
    """Why its value cannot be used. A cell that is struck through has this, and no text."""
    comment: str = ""

    @property
    def address(self) -> str:
        """As a spreadsheet has it: `D4`."""
        letters, left = "", self.column + 1
        while left:
            left, low = divmod(left - 1, 26)
            letters = chr(65 + low) + letters
        return f"{letters}{self.row}"

    @property
    def is_struck(self) -> bool:
        return bool(self.fault) and not self.text

    @property
    def cited(self) -> str:
        return f"{quoted(self.text)} in {self.address}"


class Row(NamedTuple):
    """A row with something in it."""

    number: int
    cells: list[Cell]
    remark: str = ""
    """What sets it apart on the screen: `HIDDEN` or `STRUCK`."""

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else Cell("", self.number, column)

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.text]


class Sheet(NamedTuple):
    """The rows of a text file, or of one worksheet."""

    file: str
    title: str
    """The worksheet's name. A text file has none."""
    rows: list[Row]
    hidden: frozenset[int] = frozenset()
    """The columns that are."""
    struck_by_rule: str = ""
    """Cells that a conditional format may strike through. Only Excel knows whether it does."""

    @property
    def name(self) -> str:
        return f"{self.file}, sheet {quoted(self.title)}" if self.title else self.file

    def place(self, cell: Cell, heading: str = "") -> str:
        """`suppliers.csv, row 4, cell D4 (Unit price)`."""
        under = f" ({' '.join(heading.split())[:60]})" if heading else ""
        return f"{self.name}, row {cell.row}, cell {cell.address}{under}"

    def error(self, cell: Cell, heading: str, problem: str) -> InputError:
        return InputError(f"{self.place(cell, heading)}: {problem}")


def typed_cell(text: str, row: int, column: int) -> Cell:
    """A cell of text, without what a reader cannot see: odd spaces and control characters."""
    if not (text.isascii() and text.isprintable()):
        lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
        text = "\n".join(filter(None, (one_line(line) for line in lines)))
    elif " " in text:
        text = one_line(text)
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        text = text[2:-1].strip()  # How programs keep Excel from making 417 of 00417.
    elif text.startswith("'") and text[1:].isdigit():
        text = text[1:]  # How people do.
    if text.startswith(("#", "Err:")) and _ERROR.fullmatch(text):
        return Cell(text, row, column, fault=f"holds the spreadsheet error {text}")
    return Cell(text, row, column)


@lru_cache(maxsize=16_384)
def heading_key(text: str) -> str:
    """The form in which headings are compared."""
    return re.sub(r"[\s_*:.'‘’‐–—-]+", "", unicodedata.normalize("NFKC", text).casefold())


def name_key(name: str) -> str:
    """The form in which names and ids are compared: `Alder, Inc.` is `alder_inc`."""
    return fold(id_from(name))


def kept(rows: Iterator[Row], name: str, headings: Collection[str]) -> list[Row]:
    """A sheet's rows. Only the first are read of one that lacks any of these headings."""
    top = list(islice(rows, ROWS_SEARCHED))
    keys = "\0".join(["", *(heading_key(cell.text) for row in top for cell in row.filled)])
    if not all(f"\0{heading_key(heading)}" in keys for heading in headings):
        return top
    found, cells = [], 0
    for row in chain(top, rows):
        found.append(row)
        if len(found) > MAX_ROWS or (cells := cells + len(row.cells)) > MAX_CELLS:
            raise too_large(name)
    return found


def too_large(name: str) -> InputError:
    return InputError(
        f"{name}: has more than {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
        "Keep only those that bear on the decision."
    )
