"""Read a table of text and label, as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from loop.errors import InputError
from loop.readers.files import read_text
from loop.records.request import Capability
from loop.records.text import fold, quoted

# The headings that each column may have. The first that is present wins.
_TEXT = ("text", "utterance", "utterances", "example", "query", "sentence", "phrase")
_LABEL = ("label", "capability", "intent", "category")
_HEADER_WITHIN = 30


def read_table(path: Path) -> Iterator[Capability]:
    """A capability with one utterance for each row. Rows above the header are passed over."""
    lines = list(io.StringIO(read_text(path)))
    start, delimiter, header = _header(path, lines)
    text, label = (
        _column(f"{path}, line {start}", header, headings) for headings in (_TEXT, _LABEL)
    )
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line, empty = start + 1, True
    try:
        for row in rows:
            cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
            if any(cells) and _headings(row) != header:
                if problem := _problem(cells, header, text, label):
                    raise InputError(f"{path}, line {line}: {problem}")
                yield Capability(id=cells[label], utterances=[cells[text]] if cells[text] else [])
                empty = False
            line = start + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: is not valid CSV ({error}). "
            'Close each quoted cell, and write a quote inside one as "".'
        ) from error
    if empty:
        raise InputError(f"{path}: has no rows under its header. Add one for each example.")


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter that makes it one, and its headings."""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            header = _headings(cells)
            if set(header) & set(_TEXT) and set(header) & set(_LABEL):
                return number, delimiter, header
    raise InputError(
        f"{path}: has no header row that names its columns. Head the examples 'text' "
        "and their capabilities 'label'."
    )


def _headings(row: list[str]) -> list[str]:
    return [fold(cell) for cell in row]


def _column(where: str, header: list[str], headings: tuple[str, ...]) -> int:
    heading = next(each for each in headings if each in header)
    if header.count(heading) > 1:
        raise InputError(f"{where}: has two columns headed '{heading}'. Rename one.")
    return header.index(heading)


def _problem(cells: list[str], header: list[str], text: int, label: int) -> str | None:
    if any(cells[len(header) :]):
        return "has more cells than the header. Put text that holds the separator in quotes."
    if not cells[label]:
        shown = quoted(cells[text] or next(filter(None, cells)))
        return f"{shown} has no {header[label]}. Fill it in on every row, or remove the row."
    return None
