"""Read a CSV, TSV or XLSX file into sheets of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from loop.errors import InputError
from loop.readers.files import MAX_DATA, read_text
from loop.readers.tables.cells import (
    MAX_COLUMNS,
    Row,
    Sheet,
    heading_key,
    kept,
    too_large,
    typed_cell,
)

WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".csv", ".tsv", *WORKBOOKS)
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")

_SEPARATORS = ",;\t|"
_ROWS_SAMPLED = 200


def read_sheets(
    path: Path, name: str, title: str | None = None, headings: Collection[str] = ()
) -> list[Sheet]:
    """A workbook's visible sheets, or the one with this title, or a text file as one sheet.

    Messages call the file `name`. Any `headings` that are expected help to tell the separator,
    and a sheet that lacks one is cut short.
    """
    suffix = path.suffix.lower()
    if suffix in OTHER_WORKBOOKS:
        raise InputError(f"{name}: is a kind of workbook that is not read. Save it as .xlsx.")
    if suffix in WORKBOOKS:
        from loop.readers.tables.workbook import read_workbook

        return read_workbook(path, name, title, headings)
    if title:
        raise InputError(f"{name}: is a text file, which has no sheets. Leave `sheet` out.")
    rows = _rows(read_text(path, MAX_DATA), name, headings)
    return [Sheet(name, "", kept(rows, name, headings))]


def csv_rows(text: str, name: str, headings: Collection[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its number. `headings` help to tell the separator."""
    if told := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):
        text, separator = text[told.end() :], told[1]  # Excel does not count this line as a row.
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text, each, headings))
    number = 0
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, texts in enumerate(reader, 1):
            if "".join(texts).strip():
                yield number, texts
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number + 1}: is not valid CSV ({error}). "
            'Look for a " that is not closed, or not doubled inside a quoted cell.'
        ) from error


def _rows(text: str, name: str, headings: Collection[str]) -> Iterator[Row]:
    for number, texts in csv_rows(text, name, headings):
        if any(texts[MAX_COLUMNS:]):
            raise too_large(name)
        cells = [typed_cell(each, number, i) for i, each in enumerate(texts[:MAX_COLUMNS])]
        if any(cell.text for cell in cells):
            yield Row(number, cells)


def _fit(text: str, separator: str, headings: Collection[str]) -> tuple[int, int]:
    """How many headings a separator brings out, and how many rows it makes equally wide."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows += islice(reader, _ROWS_SAMPLED)
    wanted = set(map(heading_key, headings))
    found = (len(wanted.intersection(map(heading_key, row[:MAX_COLUMNS]))) for row in rows)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(found, default=0), max(widths.values(), default=0)
