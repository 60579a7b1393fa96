"""A request: the goal, who can take part, and the evidence for what each can do."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    model_validator,
)

from loop.records.base import InputModel, JsonObject, Mistake, Several, Text, optional
from loop.records.data import typed
from loop.records.facts import Amount, Facts
from loop.records.languages import known_language
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.tender import Tender, Terms
from loop.records.text import fold

MAX_PLANS_PER_RUN = 50
MAX_PARTICIPANTS = 2000


def id_from(text: str) -> str:
    """The id for a sentence or a name: `Alder Castings, Inc.` gives `alder_castings_inc`."""
    return re.sub(r"[\s,;!?]+", "_", text.lower()).strip("._")


def _one_of_each(held: Any) -> Any:
    names = [held] if isinstance(held, str) else held
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return Counter(names) if is_names else held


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
    breaks: list[Facts] = optional([])
    """Each has a `min_quantity`, and facts that hold for the whole of an order that reaches it."""
    parameters: JsonObject | None = optional(None)
    """A JSON Schema for the `arguments` of a stage that uses it."""
    needs: Several[Text] = optional([])
    """States that must hold before it is used. `{name}` stands for that argument."""
    gives: Several[Text] = optional([])
    """States that hold afterwards."""
    removes: Several[Text] = optional([])
    """States that no longer hold, unless it gives them."""
    holds: Annotated[dict[Text, Amount], BeforeValidator(_one_of_each)] = optional({})
    """How much of each resource it takes up while it lasts. Names alone mean one of each."""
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

    @model_validator(mode="after")
    def _breaks_are_alike(self) -> Self:
        seen = set()
        for i, each in enumerate(self.breaks):
            least = each.get("min_quantity")
            if not all(isinstance(value, Decimal) for value in (least, *each.values())):
                raise Mistake(
                    ("breaks", i), "needs a min_quantity, and only numbers. Fill them in."
                )
            if bound := next((name for name in ("max_quantity", "step") if name in each), None):
                raise Mistake(("breaks", i, bound), "bounds the whole order. Move it to `facts`.")
            if each.keys() != self.breaks[0].keys():
                raise Mistake(("breaks", i), "has other facts than the first. Give all the same.")
            if least in seen:
                raise Mistake(("breaks", i, "min_quantity"), "is that of another break. Keep one.")
            seen.add(least)
        return self

    @property
    def is_call(self) -> bool:
        """Whether it means something only as a stage's `uses`."""
        return self.parameters is not None or any(
            (self.needs, self.gives, self.removes, self.holds)
        )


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
    terms: Terms | None = optional(None)
    """Only a tender's suppliers have these. Loading the tender sets them."""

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


class FailedCall(InputModel):
    """A call that was made and failed, and so may not be made again unchanged."""

    by: Text
    uses: Text
    arguments: JsonObject = {}


class Changes(InputModel):
    """What a scenario or a revision alters in a request."""

    require: Several[Text] = []
    """Participants or capabilities that must now be used."""
    exclude: Several[Text] = []
    """Those that may no longer be."""
    limits: dict[Text, Text] = {}
    """By `MEASURE`, `MEASURE.at_least` or `MEASURE.at_most`, the new limit."""
    set: dict[Text, Text] = {}
    """By `FACT`, `ID.FACT` or `PARTICIPANT.CAPABILITY.FACT`: a number, `+8%` or `-5%`."""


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
    participants: list[Participant] = Field(min_length=1, max_length=MAX_PARTICIPANTS + 1)
    """Who can take part. A tender's buyer comes on top of the most that may be listed."""
    sources: list[Source] = []
    """The evidence that capabilities quote. Models see the quotes only."""
    measures: dict[str, Measure] = Field(default={}, max_length=100)
    """What is totalled for each plan, and the limits on those totals."""
    only: Facts = {}
    """Bars a capability that has one of these facts, unless it is or includes the value."""
    as_of: date | None = optional(None)
    """The day on which certificates must be valid. By default, the day of the run."""
    tender: Tender | None = optional(None)
    """Lines to award among the participants that have `terms`."""
    given: Several[Text] = optional([])
    """States that hold before the first stage."""
    done_when: Several[Text] = optional([])
    """States that must hold after the last."""
    resources: dict[Text, Amount] = optional({})
    """How much there is of each thing that capabilities hold."""
    failed_calls: list[FailedCall] = optional([])
    """`replan` sets these."""
    scenarios: dict[Text, Changes] = optional({}, max_length=20)
    """Variants of the request to solve beside it, by name."""
    remarks: list[str] = optional([])
    """What was converted, replaced or left out as its files were read. Results show these."""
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

    @property
    def ranking(self) -> str | None:
        """The measure that ranks options: the first that has `prefer`."""
        return next((name for name, each in self.measures.items() if each.prefer), None)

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
