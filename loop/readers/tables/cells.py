"""A sheet of cells, whichever kind of file it came from."""

import re
import unicodedata
from typing import NamedTuple

from loop.errors import InputError
from loop.records.request import id_from
from loop.records.text import fold, quoted

MAX_ROWS = 20_000
MAX_COLUMNS = 500

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_ERROR = re.compile(r"#[A-ZÀ-Ý/0_ ]{2,14}[!?]|#(N/A|NV|N/D|N/B|GETTING_DATA)|#{3,}|Err:\d{3}")


class Cell(NamedTuple):
    """What one cell shows, and where it is. Rows count from 1 and columns from 0."""

    text: str
    row: int
    column: int
    stored: bool = False
    """Whether a workbook holds it as a number. A point in its text is then the decimal mark."""
    fault: str = ""
    """Why its value cannot be used, with the fix."""

    @property
    def address(self) -> str:
        """As a spreadsheet has it: `D4`."""
        high, low = divmod(self.column, 26)
        return f"{chr(64 + high) if high else ''}{chr(65 + low)}{self.row}"

    @property
    def cited(self) -> str:
        return f"{quoted(self.text)} in {self.address}"


class Row(NamedTuple):
    """A row with something in it."""

    number: int
    cells: list[Cell]
    remark: str = ""
    """What sets it apart on the screen: `hidden` or `struck through`."""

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
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    fault = f"holds the spreadsheet error {text}. Correct it, or empty the cell."
    return Cell(text, row, column, fault=fault if _ERROR.fullmatch(text) else "")


def heading_key(text: str) -> str:
    """The form in which headings are compared."""
    return re.sub(r"[\s_*:.-]+", "", unicodedata.normalize("NFKC", text).casefold())


def name_key(name: str) -> str:
    """The form in which names and ids are compared: `Alder, Inc.` is `alder_inc`."""
    return fold(id_from(name))


def too_large(name: str) -> InputError:
    return InputError(
        f"{name}: has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. "
        "Keep only those that bear on the decision."
    )
