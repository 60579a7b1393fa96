"""A request as people write it: read the files that it names, and see that it holds together."""

import hashlib
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)

from loop.errors import InputError
from loop.readers import consistency
from loop.readers.builtin import is_name
from loop.readers.certificates import settled
from loop.readers.details import schema_problem
from loop.readers.documents import read_source
from loop.readers.doubts import warn_of_doubts
from loop.readers.evidence import check_evidence
from loop.readers.files import FileOrData, document, inside, parse
from loop.readers.tables.cells import Sheet
from loop.readers.tables.sheets import read_sheets
from loop.readers.tender.measures import with_totals
from loop.readers.tender.written import WrittenTender
from loop.records.base import Mistake, optional
from loop.records.calls import split_model
from loop.records.data import Place
from loop.records.plan import Plan
from loop.records.request import MAX_PARTICIPANTS, LoadedRequest, Participant, Source
from loop.records.table import Spreadsheet, Table
from loop.records.tender import Tender
from loop.records.text import fold


@dataclass
class _Files:
    """Those that a request was read from. Requests are equal wherever they came from."""

    digests: dict[str, str] = field(default_factory=dict, compare=False)

    def add(self, path: Path) -> None:
        with suppress(OSError, ValueError):  # Whatever reads it next says what is wrong.
            if path.is_file():
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
                self.digests[os.path.abspath(path)] = digest


def _one_or_more(tables: object) -> object:
    return [tables] if isinstance(tables, Mapping) else tables


def _tender(data: Any, _: object) -> Tender | None:
    return WrittenTender.model_validate(dict(data) if isinstance(data, Tender) else data)


class Request(LoadedRequest):
    """What to plan, and who can take part. `docs/requests.md` describes the file."""

    reads_files: ClassVar[bool] = True
    """A subclass that turns this off refuses every path."""

    participants: list[Participant] = Field(default=[], max_length=MAX_PARTICIPANTS + 1)
    """Who can take part, besides those in `tables` and `tender`."""
    tables: Annotated[list[Table], BeforeValidator(_one_or_more)] = Field([], exclude=True)
    """Spreadsheets. Loading a request moves their rows to `participants` and `sources`."""
    tender: Annotated[
        Tender | None, WrapValidator(_tender, json_schema_input_type=WrittenTender)
    ] = optional(None)
    """Lines to award. Loading a request moves its suppliers and bids to `participants`."""

    _files: _Files = PrivateAttr(default_factory=_Files)

    @property
    def files(self) -> Mapping[str, str]:
        """By absolute path, the SHA-256 of the request's file and then of each that it read."""
        return MappingProxyType(self._files.digests)

    @classmethod
    def _expand(cls, data: Any) -> Any:
        keys = {fold(str(key)): key for key in data} if isinstance(data, Mapping) else {}
        if keys.keys() >= {"tender", "measures"} and data[keys["tender"]]:
            return {**data, keys["measures"]: with_totals(data[keys["measures"]])}
        return data

    @field_validator("vocabulary", "policy")
    @classmethod
    def _beside_file(cls, name: str, info: ValidationInfo) -> str:
        return name if is_name(name) or not info.context else str(info.context / name)

    @field_validator("model")
    @classmethod
    def _model_beside_file(cls, name: str, info: ValidationInfo) -> str:
        provider, path = split_model(name)
        if provider == "local" and info.context and (info.context / path).is_file():
            return f"local:{info.context / path}"
        return name

    @field_validator("differ_from")
    @classmethod
    def _plans_beside_file(cls, items: list[Plan | str], info: ValidationInfo) -> list[Plan | str]:
        return [
            str(info.context / item)
            if info.context
            and isinstance(item, str)
            and os.path.exists(info.context / re.sub(r":\d+$", "", item))
            else item
            for item in items
        ]

    @model_validator(mode="after")
    def _load(self, info: ValidationInfo) -> Self:
        folder = info.context or Path()
        self._fill(sources=[self._with_text(folder, *each) for each in enumerate(self.sources)])
        if self.tables:
            from loop.readers.tables.joining import read_tables

            participants, sources, warnings = read_tables(self, self.tables, folder)
            self._fill(
                participants=participants,
                sources=sources,
                tables=[],
                remarks=[*self.remarks, *warnings],
            )
        places = self._load_tender(folder)
        if self.only:
            self._fill(as_of=(day := self.as_of or date.today()), participants=settled(self, day))
        try:
            self._check()
        except Mistake as mistake:
            raise Mistake(self._as_given(mistake.place, places), str(mistake)) from None
        return self

    def _load_tender(self, folder: Path) -> Mapping[tuple[str, str], Place]:
        if not isinstance(self.tender, WrittenTender):
            return {}
        from loop.readers.tender.loading import Loader

        loader = Loader(self, self.tender, lambda *asked: self._sheets(folder, *asked))
        self._fill(**loader.load()._asdict())
        self._fill(policy=self.policy or "sourcing", vocabulary=self.vocabulary or "procurement")
        return loader.places

    def _check(self) -> None:
        consistency.check_ids(self)
        check_evidence(self)
        consistency.check_facts(self)
        consistency.check_terms(self)
        consistency.check_calls(self)
        consistency.check_constraints(self)
        if self.details is not None and (problem := schema_problem(self.details)):
            raise Mistake(("details",), problem)
        warn_of_doubts(self)

    def _fill(self, **values: Any) -> None:
        """Set keys of the record, which is frozen once it is loaded."""
        self.model_fields_set.update(key for key, value in values.items() if value)
        vars(self).update(values)

    def _as_given(self, place: Place, bids: Mapping[tuple[str, str], Place]) -> Place:
        """A place inside a capability that was made of a bid is one inside that bid."""
        match place:
            case ("participants", int(i), "capabilities", int(j), *inner):
                owner = self.participants[i]
                if given := bids.get((owner.id, owner.capabilities[j].id)):
                    return (*given, *(part for part in inner if part != "facts"))
        return place

    def _path(self, folder: Path, typed: str, place: Place) -> Path:
        """The file that the request names at this place, and is about to read."""
        if not self.reads_files:
            raise Mistake(place, "names a file, and none is read here. Write its content out.")
        self._files.add(path := inside(folder, typed, place))
        return path

    def _sheets(
        self, folder: Path, table: Spreadsheet, place: Place, headings: Collection[str]
    ) -> list[Sheet]:
        path = self._path(folder, table.path, (*place, "path"))
        return read_sheets(path, table.path, table.sheet, headings)

    def _with_text(self, folder: Path, i: int, source: Source) -> Source:
        if bool(source.text) == bool(source.path):
            raise Mistake(("sources", i), "needs either text or path. Give one of them.")
        if not source.path:
            return source
        path = self._path(folder, source.path, place := ("sources", i, "path"))
        try:
            return Source(id=source.id, text=read_source(path).strip() or "(empty)")
        except InputError as error:
            raise Mistake(place, str(error)) from error


def load_request(source: Request | FileOrData) -> Request:
    """A request from a file or a mapping. Paths in a mapping start at the working folder."""
    if isinstance(source, Request):
        return source
    if not isinstance(source, str | os.PathLike):
        return parse(Request, document(source, "request"))
    (files := _Files()).add(Path(source))
    request = parse(Request, document(source, "request"), Path(source).parent)
    request._files.digests = files.digests | request._files.digests
    return request
