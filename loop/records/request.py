"""A request: the goal, who can take part, and the evidence for what each can do."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
    model_validator,
)

from loop.errors import InputError
from loop.records import base
from loop.records.base import JsonObject, Mistake, Record, Several, Text
from loop.records.builtin import is_name
from loop.records.details import schema_problem
from loop.records.files import Place, read_text, typed
from loop.records.plan import Plan
from loop.records.text import fold, quoted, suggestion

MAX_PLANS_PER_RUN = 50

_PLAIN_QUOTES = str.maketrans("‘’‚‛“”„‟«»", '\'\'\'\'""""""')


class Capability(Record):
    """Something that a participant can do. With no source, it is only asserted."""

    id: Text
    description: str = ""
    source: Text | None = None
    quote: Text | None = None
    utterances: Several[Text] = []

    @classmethod
    def _expand(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            return {
                "id": re.sub(r"[\s,;!?]+", "_", str(data).lower()).strip("._"),
                "description": data,
            }
        return data


class Participant(Record):
    """A person, group or component that plans may give a role."""

    id: Text
    about: str = ""
    capabilities: Several[Capability] = []

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return {"id": data} if isinstance(data, str) else data

    @property
    def ids(self) -> list[str]:
        """Its own id and those of its capabilities: what `require` and `exclude` can name."""
        return [self.id, *(capability.id for capability in self.capabilities)]


class Source(Record):
    """A text that capabilities quote. Loading a request replaces a `path` by the file's text."""

    id: Text
    text: str = ""
    path: Text | None = None


def _earlier(item: Any) -> Any:
    return item if isinstance(item, str) else Plan.model_validate(item)


class Request(Record):
    """What to plan. `docs/requests.md` describes each field."""

    goal: Text
    context: str = ""
    participants: list[Participant] = Field(min_length=1, max_length=500)
    sources: list[Source] = []
    plans: int | None = Field(default=None, ge=1, le=MAX_PLANS_PER_RUN)
    require: Several[Text] = []
    exclude: Several[Text] = []
    constraints: Several[Text] = []
    differ_from: Several[Annotated[Plan | str, BeforeValidator(_earlier)]] = []
    details: JsonObject | None = None
    metadata: Annotated[dict[str, JsonValue], BeforeValidator(partial(typed, exact=True))] = {}
    concepts: Several[Text] = []
    model: Text | None = None
    vocabulary: Text | None = None
    policy: Text | None = None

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
        kind, _, path = name.partition(":")
        if kind == "local" and info.context and (info.context / path).is_file():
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

    def usable(self, *, require_source: bool = False) -> list[Participant]:
        """The participants and capabilities that a plan may use."""
        barred = {fold(name) for name in self.exclude}

        def citable(capability: Capability) -> bool:
            return fold(capability.id) not in barred and bool(
                capability.source or not require_source
            )

        return [
            each.model_copy(update={"capabilities": list(filter(citable, each.capabilities))})
            for each in self.participants
            if fold(each.id) not in barred
        ]

    def capability(self, participant: str, name: str) -> Capability | None:
        """The record of one participant's capability."""
        owned = (each.capabilities for each in self.participants if each.id == participant)
        return next((found for found in next(owned, []) if found.id == name), None)


def load_request(source: Request | base.Source) -> Request:
    """A request from a file or a mapping. Paths in a mapping start at the working folder."""
    if isinstance(source, Request):
        return source
    folder = Path(source).parent if isinstance(source, str | os.PathLike) else None
    return base.parse(Request, base.document(source, "request"), folder)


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
