"""Read the files that a draft starts from, and settle what the request will call them."""

import filecmp
import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.documents import read_source
from loop.readers.figures import amount_in
from loop.readers.files import is_inside
from loop.readers.sentences import sentences
from loop.readers.tables.cells import MAX_CELLS, Cell, Row, Sheet
from loop.readers.tables.sheets import TABLES, read_sheets
from loop.records.draft import DraftDocument, DraftSheet
from loop.records.text import fold, well_formed

MAX_SENTENCES = 50_000
MAX_TEXT = 5_000_000
MAX_SHEETS = 300

_ROWS_SEARCHED = 30


class Material(NamedTuple):
    """What a draft starts from."""

    documents: list[DraftDocument]
    sheets: list[DraftSheet]
    copies: dict[str, Path]
    """The tables that must be copied into the request's folder, by their names there."""


def read_material(files: Iterable[str | os.PathLike[str]], folder: Path | None) -> Material:
    """`folder` is the request's. None stands for one that is still to be made."""
    texts: list[tuple[str, str | None, str]] = []
    sheets: list[DraftSheet] = []
    copies: dict[str, Path] = {}
    cells = 0
    for path in {os.path.abspath(each): each for each in _within(files)}.values():
        place = _place(path, folder)
        if path.suffix.lower() not in TABLES:
            texts.append((well_formed(path.name), place, read_source(path)))
            continue
        found = [sheet for sheet in read_sheets(path, str(path)) if sheet.rows]
        if not found:
            raise InputError(f"{path}: is empty. Leave it out.")
        if not place:
            copies[place := _free_name(path, folder, copies)] = path
        sheets += [_logged(sheet, place) for sheet in found]
        cells += sum(len(row.cells) for sheet in found for row in sheet.rows)
        if len(sheets) > MAX_SHEETS or cells > MAX_CELLS:
            raise InputError(
                f"{path}: brings the files past {MAX_SHEETS} sheets or {MAX_CELLS:,} cells. "
                "Keep those that bear on the goal."
            )
    return Material(documents_of(texts), sheets, copies)


def _within(files: Iterable[str | os.PathLike[str]]) -> Iterator[Path]:
    """A folder stands for its files. Hidden ones and a spreadsheet program's locks are left out."""
    for path in map(Path, files):
        if path.is_dir():
            own = (each for each in sorted(path.iterdir()) if each.is_file())
            yield from (each for each in own if not each.name.startswith((".", "~$")))
        elif not path.name.startswith("~$"):
            yield path


def documents_of(texts: Iterable[tuple[str, str | None, str]]) -> list[DraftDocument]:
    """Each is given as its name, its path from the request's folder if it has one, and its text."""
    documents: dict[str, DraftDocument] = {}
    size = number = 0
    for name, path, text in texts:
        if "\0" in text:
            raise InputError(f"{name}: is not text. Save it as text, PDF, .docx or .eml.")
        size += len(text)
        spans = sentences(text) if size <= MAX_TEXT else []
        if size > MAX_TEXT or (number := number + len(spans)) > MAX_SENTENCES:
            raise InputError(
                f"{name}: brings the files past {MAX_SENTENCES:,} sentences or 5 MB of text. "
                "Keep the pages that bear on the goal."
            )
        if not spans:
            raise InputError(f"{name}: holds no text. Leave it out.")
        stem = re.sub(r"\W+", "_", fold(Path(name).stem)).strip("_")[:40] or "notes"
        key = next(each for each in _numbered(stem, "_") if fold(each) not in documents)
        documents[fold(key)] = DraftDocument(
            id=key, name=name, path=path, text=text, sentences=spans
        )
    return list(documents.values())


def _place(path: Path, folder: Path | None) -> str | None:
    """The path from the folder, if a request there may name it so."""
    if not folder or not is_inside(folder, path):
        return None
    place = path.resolve().relative_to(folder.resolve()).as_posix()
    usable = place == well_formed(place).strip() and "\\" not in place
    return place if usable and Path(place).suffix == path.suffix else None


def _free_name(path: Path, folder: Path | None, taken: dict[str, Path]) -> str:
    """A name in the folder that is unused, or that holds this very table."""
    stem = well_formed(path.stem).replace("\\", "-").strip()
    names = (name + path.suffix for name in _numbered(stem, "-"))
    return next(
        name
        for name in names
        if name not in taken
        if not folder or not os.path.lexists(folder / name) or _is_copy(folder, name, path)
    )


def _is_copy(folder: Path, name: str, path: Path) -> bool:
    there = folder / name
    return there.is_file() and is_inside(folder, there) and filecmp.cmp(there, path, shallow=False)


def _numbered(name: str, joint: str) -> Iterator[str]:
    return (f"{name}{joint}{number}" if number > 1 else name for number in count(1))


def sheet_of(logged: DraftSheet) -> Sheet:
    """A sheet as the table readers take it."""
    rows = [Row(n, [Cell(*each) for each in cells], remark) for n, cells, remark in logged.rows]
    return Sheet(logged.path, logged.title, rows, frozenset(logged.hidden))


def _logged(sheet: Sheet, place: str) -> DraftSheet:
    def headings(row: Row) -> int:
        return len({cell.text for cell in row.filled if not amount_in(cell.text)})

    counts = list(map(headings, sheet.rows[:_ROWS_SEARCHED]))
    return DraftSheet(
        path=place,
        title=sheet.title,
        header=counts.index(max(counts)),
        # Comments may be private. The written request heeds them as it reads the file.
        rows=[(n, [cell[:5] for cell in cells], remark) for n, cells, remark in sheet.rows],
        hidden=sorted(sheet.hidden),
    )
