"""A request as people write it: read the files that it names, and see that it holds together."""

import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from loop.errors import InputError
from loop.readers.builtin import is_name
from loop.readers.consistency import check_constraints, check_facts, check_ids
from loop.readers.details import schema_problem
from loop.readers.documents import read_source
from loop.readers.doubts import warn_of_doubts
from loop.readers.evidence import check_evidence
from loop.readers.files import FileOrData, document, inside, parse
from loop.records.base import Mistake
from loop.records.calls import split_model
from loop.records.data import Place
from loop.records.plan import Plan
from loop.records.request import MAX_PARTICIPANTS, LoadedRequest, Participant, Source
from loop.records.table import Table


def _one_or_more(tables: object) -> object:
    return [tables] if isinstance(tables, Mapping) else tables


class Request(LoadedRequest):
    """What to plan, and who can take part. `docs/requests.md` describes the file."""

    participants: list[Participant] = Field(default=[], max_length=MAX_PARTICIPANTS)
    """Who can take part, besides those in `tables`."""
    tables: Annotated[list[Table], BeforeValidator(_one_or_more)] = Field([], exclude=True)
    """Spreadsheets. Loading a request moves their rows to `participants` and `sources`."""

    @field_validator("sources")
    @classmethod
    def _read_sources(cls, sources: list[Source], info: ValidationInfo) -> list[Source]:
        return [
            _with_text(source, (i,), info.context or Path()) for i, source in enumerate(sources)
        ]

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
    def _consistent(self, info: ValidationInfo) -> Self:
        if self.tables:
            from loop.readers.tables.joining import read_tables

            participants, sources, warnings = read_tables(self, self.tables, info.context or Path())
            for warning in warnings:
                logging.getLogger("loop").warning("%s", warning)
            vars(self).update(participants=participants, sources=sources, tables=[])
            self.model_fields_set.update(("participants", "sources"))
        check_ids(self)
        check_evidence(self)
        check_facts(self)
        check_constraints(self)
        if self.details is not None and (problem := schema_problem(self.details)):
            raise Mistake(("details",), problem)
        warn_of_doubts(self)
        return self


def load_request(source: Request | FileOrData) -> Request:
    """A request from a file or a mapping. Paths in a mapping start at the working folder."""
    if isinstance(source, Request):
        return source
    folder = Path(source).parent if isinstance(source, str | os.PathLike) else None
    return parse(Request, document(source, "request"), folder)


def _with_text(source: Source, place: Place, folder: Path) -> Source:
    if bool(source.text) == bool(source.path):
        raise Mistake(place, "needs either text or path. Give one of them.")
    if not source.path:
        return source
    path = inside(folder, source.path, (*place, "path"))
    try:
        return Source(id=source.id, text=read_source(path).strip() or "(empty)")
    except InputError as error:
        raise Mistake((*place, "path"), str(error)) from error
