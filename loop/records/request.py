"""A request: the goal, who can take part, and the evidence for what each can do."""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
)

from loop.records.base import InputModel, JsonObject, Several, Text
from loop.records.data import typed
from loop.records.facts import Facts
from loop.records.languages import known_language
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.text import fold

MAX_PLANS_PER_RUN = 50
MAX_PARTICIPANTS = 500


def id_from(text: str) -> str:
    """The id for a sentence or a name: `Alder Castings, Inc.` gives `alder_castings_inc`."""
    return re.sub(r"[\s,;!?]+", "_", text.lower()).strip("._")


class Capability(InputModel):
    """Something that a participant can do. With no source, it is only asserted."""

    id: Text
    """What plans cite. Unique within its participant."""
    name: str = ""
    """What reports call it. By default, the id with spaces."""
    description: str = ""
    """What the participant can do, in a sentence."""
    facts: Facts = {}
    """Numbers, texts and lists for measures and `only`. An empty one is unknown."""
    source: Text | None = None
    """The id of the source that bears it out."""
    quote: Text | None = None
    """The words in that source, exactly."""
    utterances: Several[Text] = []
    """Examples of asking for it, by which duplicates are found."""

    @classmethod
    def _expand(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            return {"id": id_from(str(data)), "description": data}
        return data


class Condition(InputModel):
    """A restriction or a term, such as a deposit or a missing approval."""

    description: str = ""
    """What holds, where the quote does not say it plainly."""
    source: Text | None = None
    """The id of the source that states it."""
    quote: Text | None = None
    """The words in that source, exactly."""

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return {"description": data} if isinstance(data, str) else data


class Participant(InputModel):
    """A person, group or component that plans may give a role."""

    id: Text
    """What plans call it. Case and separators do not count."""
    name: str = ""
    """What reports call it. By default, the id with spaces."""
    about: str = ""
    """Who it is, in a sentence."""
    capabilities: Several[Capability] = []
    """All that plans may cite for it."""
    conditions: Several[Condition] = []
    """What it cannot or will not do, and on what terms. Models see these with their quotes."""

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return {"id": data} if isinstance(data, str) else data

    @property
    def ids(self) -> list[str]:
        """Its own id and those of its capabilities: what `require` and `exclude` can name."""
        return [self.id, *(capability.id for capability in self.capabilities)]


class Source(InputModel):
    """A text that capabilities quote. Loading a request replaces a `path` by the file's text."""

    id: Text
    """What capabilities call it."""
    text: str = ""
    """Its words."""
    path: Text | None = None
    """In place of `text`: a file in the request's folder or below."""


def _earlier(item: Any) -> Any:
    if isinstance(item, Plan):  # Its `details` may be typed.
        item = item.model_dump(mode="json")
    return item if isinstance(item, str) else Plan.model_validate(item)


class LoadedRequest(InputModel):
    """A request with every file that it names read in: what checks see, and what a log holds."""

    goal: Text
    """What every plan must achieve."""
    context: str = ""
    """Background for the model."""
    participants: list[Participant] = Field(min_length=1, max_length=MAX_PARTICIPANTS)
    """Who can take part."""
    sources: list[Source] = []
    """The evidence that capabilities quote. Models see the quotes only."""
    measures: dict[str, Measure] = Field(default={}, max_length=100)
    """What is totalled for each plan, and the limits on those totals."""
    only: Facts = {}
    """Bars a capability that has one of these facts, unless it is or includes the value."""
    language: Annotated[Text, AfterValidator(known_language)] | None = None
    """The language of the goal and the plans, by name or code. By default, English."""
    plans: int | None = Field(default=None, ge=1, le=MAX_PLANS_PER_RUN)
    """How many to return. By default, the policy's `min_candidates`."""
    require: Several[Text] = []
    """Participants or capabilities that every plan must use."""
    exclude: Several[Text] = []
    """Participants or capabilities that no plan may use."""
    constraints: Several[Text] = []
    """Rules in words, shown to the model."""
    differ_from: Several[Annotated[Plan | str, BeforeValidator(_earlier)]] = []
    """Plans that new ones must differ from, or `RUN`, `RUN:N`, `FILE` or `FILE:N`."""
    details: JsonObject | None = None
    """A JSON Schema for an object that each plan must carry."""
    metadata: Annotated[dict[str, JsonValue], BeforeValidator(partial(typed, exact=True))] = {}
    """Logged and searchable, and never shown to the model."""
    concepts: Several[Text] = []
    """Tags for finding lessons. By default, the goal's words."""
    model: Text | None = None
    """The model, unless the caller names one."""
    vocabulary: Text | None = None
    """A built-in vocabulary or a file, unless the caller names one."""
    policy: Text | None = None
    """A built-in policy or a file, unless the caller names one."""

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

    def name_of(self, participant: str, capability: str | None = None) -> str:
        """What people call a participant, or one of its capabilities."""
        if capability is None:
            found = next((each.name for each in self.participants if each.id == participant), "")
        else:
            found = getattr(self.capability(participant, capability), "name", "")
        return found or (capability or participant).replace("_", " ")
