"""A request as people write it: read the files that it names, and see that it holds together."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from pydantic import ValidationInfo, field_validator, model_validator

from loop.errors import InputError
from loop.readers.builtin import is_name
from loop.readers.files import FileOrData, document, parse, read_text
from loop.records.base import Mistake
from loop.records.calls import split_model
from loop.records.data import Place
from loop.records.details import schema_problem
from loop.records.plan import Plan
from loop.records.request import Capability, LoadedRequest, Participant, Source
from loop.records.text import fold, quoted, suggestion

_PLAIN_QUOTES = str.maketrans("‘’‚‛“”„‟«»", '\'\'\'\'""""""')


class Request(LoadedRequest):
    """What to plan, and who can take part. `docs/requests.md` describes the file."""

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
    def _consistent(self) -> Self:
        _distinct(("participants",), self.participants)
        _distinct(("sources",), self.sources)
        texts = {source.id: _comparable(source.text) for source in self.sources}
        for i, participant in enumerate(self.participants):
            _distinct(("participants", i, "capabilities"), participant.capabilities)
            for j, capability in enumerate(participant.capabilities):
                _check_evidence(("participants", i, "capabilities", j), capability, texts)
        self._check_constraints()
        if self.details is not None and (problem := schema_problem(self.details)):
            raise Mistake(("details",), problem)
        return self

    def _check_constraints(self) -> None:
        known = {fold(name): name for each in self.participants for name in each.ids}
        for key, names in (("require", self.require), ("exclude", self.exclude)):
            for i, name in enumerate(names):
                if fold(name) not in known:
                    advice = suggestion(name, known.values())
                    raise Mistake(
                        (key, i), f"{quoted(name)} is no participant or capability. {advice}"
                    )
        allowed = {fold(name) for each in self.usable() for name in each.ids}
        if not allowed:
            raise Mistake(("exclude",), "leaves no participant. Exclude fewer.")
        for i, name in enumerate(self.require):
            if fold(name) not in allowed:
                raise Mistake(("require", i), f"{quoted(name)} is ruled out by exclude. Drop one.")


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
    path = folder / source.path.replace("\\", "/")
    if "\0" in source.path or not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise Mistake((*place, "path"), "lies outside the request's folder. Move the file into it.")
    try:
        return Source(id=source.id, text=read_text(path).strip() or "(empty)")
    except InputError as error:
        raise Mistake((*place, "path"), str(error)) from error


def _distinct(place: Place, records: Iterable[Participant | Capability | Source]) -> None:
    seen: set[str] = set()
    for i, record in enumerate(records):
        if fold(record.id) in seen:
            raise Mistake(
                (*place, i, "id"),
                f"{quoted(record.id)} is used twice (case and separators aside). Rename one.",
            )
        seen.add(fold(record.id))


def _check_evidence(place: Place, capability: Capability, texts: Mapping[str, str]) -> None:
    source, quote = capability.source, capability.quote
    if source is None:
        if quote:
            raise Mistake(place, "has a quote but no source. Name the source that it comes from.")
        return
    text = texts.get(source) or next(
        (t for id_, t in texts.items() if fold(id_) == fold(source)), None
    )
    if text is None:
        raise Mistake(
            (*place, "source"), f"no source is called {quoted(source)}. {suggestion(source, texts)}"
        )
    if quote and _comparable(quote) not in text:
        raise Mistake(
            (*place, "quote"),
            f"{quoted(quote)} is not in the source {quoted(source)}. Copy the words exactly.",
        )


def _comparable(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES).casefold()
    return "".join(plain.split())
