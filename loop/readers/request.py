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
    ModelWrapValidatorHandler,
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
from loop.readers.doubts import doubts
from loop.readers.evidence import check_evidence
from loop.readers.files import FileOrData, document, inside, parse
from loop.readers.tables.cells import Sheet
from loop.readers.tables.sheets import read_sheets
from loop.readers.tender.measures import with_totals
from loop.readers.tender.written import WrittenTender
from loop.readers.tools import with_tools
from loop.records.base import Mistake, Text, optional
from loop.records.calls import split_model
from loop.records.data import Place
from loop.records.plan import Plan
from loop.records.request import MAX_PARTICIPANTS, LoadedRequest, Participant, Source
from loop.records.table import Spreadsheet, Table
from loop.records.tender import Tender
from loop.records.text import fold


@dataclass
class _Folder:
    """Where a request's files are, and which were read. This does not tell requests apart."""

    root: Path | None = field(default=None, compare=False)
    """None if no file may be read."""
    digests: dict[str, str] = field(default_factory=dict, compare=False)

    def locate(self, typed: str, place: Place) -> Path:
        """The file that the request names at this place, and is about to read."""
        if not self.root:
            raise Mistake(place, "names a file, and none is read here. Write its content out.")
        path = inside(self.root, typed, place)
        self.digests |= _digest(path)
        return path

    def sheets(self, table: Spreadsheet, place: Place, headings: Collection[str]) -> list[Sheet]:
        path = self.locate(table.path, (*place, "path"))
        return read_sheets(path, table.path, table.sheet, headings)

    def with_text(self, source: Source, place: Place) -> Source:
        if bool(source.text) == bool(source.path):
            raise Mistake(place, "needs either text or path. Give one of them.")
        if not source.path:
            return source
        path = self.locate(source.path, (*place, "path"))
        try:
            return Source(id=source.id, text=read_source(path).strip() or "(empty)")
        except InputError as error:
            raise Mistake((*place, "path"), str(error)) from error


def _digest(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):  # Whatever reads it next says what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                return {os.path.abspath(path): hashlib.file_digest(file, "sha256").hexdigest()}
    return {}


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
    unsettled: list[Text] = Field([], exclude=True)
    """Questions that `draft` left for a person. The request is refused until none is left."""

    _folder: _Folder = PrivateAttr(default_factory=_Folder)

    @property
    def files(self) -> Mapping[str, str]:
        """By absolute path, the SHA-256 of the request's file and then of each that it read."""
        return MappingProxyType(self._folder.digests)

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

    @model_validator(mode="wrap")
    @classmethod
    def _load(
        cls, data: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        if isinstance(data, cls):
            return data
        folder = _Folder((info.context or Path()) if cls.reads_files else None)
        request = validate(_completed(data, folder) if isinstance(data, Mapping) else data)
        request._folder = folder
        bids = request._read_files()
        if request.only:
            day = request.as_of or date.today()
            request._fill(as_of=day, participants=settled(request, day))
        try:
            request._check()
        except Mistake as mistake:
            raise Mistake(request._as_given(mistake.place, bids), str(mistake)) from None
        return request

    def _read_files(self) -> Mapping[tuple[str, str], Place]:
        """Gives where each supplier's bid for each line was given."""
        folder = self._folder
        self._fill(
            sources=[folder.with_text(s, ("sources", i)) for i, s in enumerate(self.sources)]
        )
        if self.tables:
            from loop.readers.tables.joining import with_tables

            def sheets(i: int) -> list[Sheet]:
                return folder.sheets(self.tables[i], ("tables", i), self.tables[i].headings)

            joined = with_tables(self, self.tables, sheets)._asdict()
            self._fill(remarks=[*self.remarks, *joined.pop("warnings")], tables=[], **joined)
        if not isinstance(self.tender, WrittenTender):
            return {}
        from loop.readers.tender.loading import Loader

        loader = Loader(self, self.tender, folder.sheets)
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
        self._fill(remarks=[*self.remarks, *(d for d in doubts(self) if d not in self.remarks)])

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


def _completed(data: Mapping[str, Any], folder: _Folder) -> dict[str, Any]:
    """What was typed, with participants' tools and what a tender's measures total."""
    found, keys = dict(data), {fold(str(key)): key for key in data}
    if questions := found.get(keys.get("unsettled", "")):
        first = questions[0] if isinstance(questions, list) else questions
        advice = "Settle each question here by editing the request, then delete it."
        raise Mistake((keys["unsettled"],), f"{first} {advice}")
    if "tender" in keys and found[keys["tender"]] and (key := keys.get("measures")):
        found[key] = with_totals(found[key])
    if key := keys.get("participants"):
        try:
            found[key] = with_tools(found[key], folder.locate)
        except Mistake as mistake:
            raise Mistake((key, *mistake.place), str(mistake)) from None
    return found


def load_request(source: Request | FileOrData) -> Request:
    """A request from a file or a mapping. Paths in a mapping start at the working folder."""
    if isinstance(source, Request):
        return source
    if not isinstance(source, str | os.PathLike):
        return parse(Request, document(source, "request"))
    own = _digest(Path(source))
    request = parse(Request, document(source, "request"), Path(source).parent)
    request._folder.digests = own | request._folder.digests
    return request
