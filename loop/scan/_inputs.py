"""Read capabilities from a list, a request, an MCP `tools/list` reply or a table."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import ConfigDict, Field, model_validator

from loop.errors import InputError
from loop.readers.files import Document, document, parse, read_document, read_text
from loop.readers.request import Request
from loop.readers.tables.sheets import csv_rows
from loop.records.base import InputModel, Mistake, Text
from loop.records.request import Capability, LoadedRequest
from loop.records.text import fold, listed, quoted

ScanInput = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]

# The headings that each column may have. The first that is present wins.
_TEXT = ("text", "utterance", "utterances", "example", "query", "sentence", "phrase")
_LABEL = ("label", "capability", "intent", "category")
_HEADER_WITHIN = 30


class Catalogue(NamedTuple):
    """Capabilities with distinct ids, and what the user should know about how they were read."""

    capabilities: list[Capability]
    notes: list[str]


class _Listing(InputModel):
    capabilities: list[Capability] = Field(min_length=1)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _refuse_repeats("capabilities", [each.id for each in self.capabilities])
        return self


class _Tool(InputModel):
    model_config = ConfigDict(extra="ignore")

    name: Text
    title: str = ""
    description: str = ""


class _Tools(InputModel):
    model_config = ConfigDict(extra="ignore")

    tools: list[_Tool] = Field(min_length=1)
    nextcursor: str = ""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _refuse_repeats("tools", [each.name for each in self.tools])
        return self


class _Reply(InputModel):
    model_config = ConfigDict(extra="ignore")

    result: _Tools


def read_catalogue(source: ScanInput | LoadedRequest, name: str) -> Catalogue:
    """The capabilities in any of the forms. Messages call data from Python `name`."""
    if isinstance(source, LoadedRequest):
        return _from_request(source)
    if not isinstance(source, str | os.PathLike):
        return _from_document(document(source, name), None)
    path = Path(source)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: is a workbook. Save its sheet as CSV UTF-8.")
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return Catalogue(_pooled(_examples(path)), [])
    return _from_document(read_document(path), path.parent)


def _from_document(source: Document, folder: Path | None) -> Catalogue:
    if isinstance(source.data, list):
        key = "tools" if source.data and "name" in _keys(source.data[0]) else "capabilities"
        lines = {(key, *place): line for place, line in source.lines.items()}
        source = Document(source.name, {key: source.data}, lines)
    if not (keys := _keys(source.data)):
        raise InputError(f"{source.name}: holds no capabilities. List them under `capabilities`.")
    if keys & {"goal", "participants"}:
        return _from_request(parse(Request, source, folder))
    if "result" in keys:
        return _from_tools(parse(_Reply, source).result)
    if "tools" in keys:
        return _from_tools(parse(_Tools, source))
    return Catalogue(_pooled(parse(_Listing, source).capabilities), [])


def _from_request(request: LoadedRequest) -> Catalogue:
    held = [each for participant in request.participants for each in participant.capabilities]
    if not (shared := [name for _, name in _repeats([each.id for each in held])]):
        return Catalogue(_pooled(held), [])
    names = listed(dict.fromkeys(shared))
    return Catalogue(_pooled(held), [f"An id that participants share is one capability: {names}."])


def _from_tools(page: _Tools) -> Catalogue:
    tools = [
        Capability(id=each.name, description=each.description or each.title) for each in page.tools
    ]
    partial = "The reply has a nextCursor, so tools on its later pages were not compared."
    return Catalogue(tools, [partial] if page.nextcursor else [])


def _examples(path: Path) -> Iterator[Capability]:
    """A capability with one utterance for each row. Rows above the header are passed over."""
    rows = csv_rows(read_text(path), str(path), _TEXT + _LABEL)
    for number, row in islice(rows, _HEADER_WITHIN):
        header = list(map(fold, row))
        if set(header) & set(_TEXT) and set(header) & set(_LABEL):
            text, label = (_column(f"{path}, row {number}", header, h) for h in (_TEXT, _LABEL))
            break
    else:
        raise InputError(
            f"{path}: has no header row that names its columns. Head the examples 'text' "
            "and their capabilities 'label'."
        )
    if not (below := [(number, row) for number, row in rows if list(map(fold, row)) != header]):
        raise InputError(f"{path}: has no rows under its header. Add one for each example.")
    for number, row in below:
        cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}, row {number}: has more cells than the header. "
                "Put text that holds the separator in quotes."
            )
        if not cells[label]:
            raise InputError(
                f"{path}, row {number}: {quoted(cells[text] or next(filter(None, cells)))} has no "
                f"{header[label]}. Fill it in on every row, or remove the row."
            )
        yield Capability(id=cells[label], utterances=[cells[text]] if cells[text] else [])


def _column(where: str, header: list[str], headings: tuple[str, ...]) -> int:
    heading = next(each for each in headings if each in header)
    if header.count(heading) > 1:
        raise InputError(f"{where}: has two columns headed '{heading}'. Rename one.")
    return header.index(heading)


def _pooled(capabilities: Iterable[Capability]) -> list[Capability]:
    """One record for each id. A repeated utterance goes, or it would vouch for its own copy."""
    groups: dict[str, list[Capability]] = {}
    for each in capabilities:
        groups.setdefault(each.id, []).append(each)
    return [
        Capability(
            id=name,
            description=max((each.description for each in group), key=len),
            utterances=list({u.casefold(): u for each in group for u in each.utterances}.values()),
        )
        for name, group in groups.items()
    ]


def _keys(data: object) -> set[str]:
    return {fold(key) for key in data} if isinstance(data, dict) else set()


def _repeats(names: list[str]) -> list[tuple[int, str]]:
    first: dict[str, int] = {}
    return [(i, name) for i, name in enumerate(names) if first.setdefault(name, i) != i]


def _refuse_repeats(key: str, names: list[str]) -> None:
    for i, name in _repeats(names):
        raise Mistake((key, i), f"{quoted(name)} is listed twice. Join the two, or rename one.")
