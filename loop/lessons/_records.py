"""Lessons as they are given, stored and found."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    RootModel,
    Tag,
    ValidateAs,
    model_validator,
)

from loop.database.arguments import Body, Name, Title
from loop.database.keywords import keywords, language_of
from loop.lessons._concepts import distinct, split
from loop.readers.files import FileOrData, document, parse
from loop.records.base import InputModel, Mistake, OutputModel, Several
from loop.records.text import fold


def _separated(given: Any) -> Any:
    if isinstance(given, str | int | float):
        given = [given]
    if isinstance(given, dict) or not isinstance(given, Collection):
        return given
    items = [item for item in given if item is not None]
    if isinstance(given, set | frozenset):
        items.sort(key=str)
    return [each for item in items for each in (split(item) if isinstance(item, str) else [item])]


Concepts = Annotated[list[Name], Field(max_length=1000), BeforeValidator(_separated)]
Query = Annotated[
    Annotated[Body, Tag("text")]
    | Annotated[Collection[str], ValidateAs(Concepts, list), Tag("list")],
    Discriminator(lambda given: "text" if isinstance(given, str) else "list"),
]


class Draft(InputModel):
    """A lesson to be added. With no concepts, it takes its title's keywords."""

    title: Title
    text: Body
    concepts: Concepts = []
    run_ids: Several[Name] = []

    @property
    def tags(self) -> list[str]:
        """The concepts to store."""
        if self.concepts:
            return distinct(self.concepts)
        return distinct(keywords(self.title, language_of(self.title, lambda: self.text)))

    @model_validator(mode="after")
    def _findable(self) -> Self:
        if not self.tags:
            raise Mistake(("concepts",), "is empty, and the title has no keyword. Add a concept.")
        return self


class _Wrapped(InputModel):
    lessons: list[Draft | None]


class _Listed(RootModel[list[Draft | None]]):
    pass


def read_drafts(source: FileOrData) -> list[Draft]:
    """The lessons in `{"lessons": [...]}`, a bare list or a lone lesson, less empty items."""
    given = document(source, "lessons")
    if not isinstance(given.data, dict):
        return list(filter(None, parse(_Listed, given).root))
    if "title" in map(fold, given.data):
        return [parse(Draft, given)]
    return list(filter(None, parse(_Wrapped, given).lessons))


class Lesson(OutputModel):
    """Something learnt, and the runs that taught it, if any did."""

    id: int
    title: str
    text: str
    concepts: list[str]
    run_ids: list[str]
    created_at: datetime

    def exported(self) -> dict[str, Any]:
        """The lesson as JSON data for `Lessons.load`."""
        return self.model_dump(include=set(Draft.model_fields))


class Hit(Lesson):
    """A lesson that a search found. `similarity` is set when embeddings re-ranked the hits."""

    score: float
    matching: list[str]
    similarity: float | None = None
