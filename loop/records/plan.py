"""A plan: who takes which role, what passes between them, and in what order."""

from collections.abc import Iterator
from typing import Any, Generic, Self

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import TypeVar

from loop.records.base import InputModel, JsonObject, Mistake, Several, Text, optional
from loop.records.facts import Number
from loop.records.text import fold

MAX_PLANS = 1000

Details = TypeVar("Details", default=JsonObject | None)
"""The type of a plan's `details`: a mapping, unless a run was given a pydantic model."""


class _Part(InputModel):
    model_config = ConfigDict(extra="ignore")


class Role(_Part):
    """A participant's part in a plan, and the capabilities that it rests on."""

    participant: Text
    """The id of one of the request's participants."""
    role: Text
    """One of the vocabulary's roles."""
    capabilities: Several[Text] = []
    """Ids of that participant's capabilities."""


class Edge(_Part):
    """Something that passes from one participant, or role, to another."""

    from_: Text = Field(alias="from")
    """Who gives: a participant of the plan, or a role held in it. `from` in JSON."""
    type: Text
    """One of the vocabulary's edge types."""
    to: Text
    """Who gets: a participant of the plan, or a role held in it."""
    what: str = ""
    """What passes, in a few words."""


class Stage(_Part):
    """One step of a plan."""

    number: int
    """Its place, from 1."""
    action: Text
    """One of the vocabulary's actions."""
    by: str = ""
    """Who acts: a participant of the plan, or a role held in it."""
    description: str = ""
    """What happens, in a sentence."""
    uses: str = optional("")
    """The capability of its `by` that it calls."""
    arguments: JsonObject = optional({})
    """For that capability's `parameters`."""
    after: list[int] | None = optional(None)
    """The numbers of earlier stages that must have ended. By default, the one before."""


class Quantity(_Part):
    """How much of one capability a plan takes."""

    participant: Text
    """Whose capability it is."""
    capability: Text
    """Its id. The participant's role must cite it."""
    quantity: Number
    """In the units that its facts are about."""


class Plan(_Part, Generic[Details]):
    """One way to meet a goal."""

    title: str
    """A few words. Plans are never compared by title or summary."""
    summary: str
    """One paragraph."""
    operator: Text
    """The way in which the goal is met: one of the vocabulary's operators."""
    roles: list[Role] = []
    """Who takes part, each once. From `uses` or `option`, PlanLoop can fill these in."""
    edges: list[Edge] = []
    """What passes between them."""
    stages: list[Stage] = []
    """What happens, in order."""
    quantities: list[Quantity] = []
    """The amounts from which PlanLoop works out the totals."""
    option: int | None = optional(None)
    """The solver's option, from 1, that its quantities are taken from."""
    facets: dict[str, str] = {}
    """Values on the vocabulary's closed scales, by the scale's name."""
    details: Details = None  # type: ignore[assignment]
    """The object that the request's `details` schema describes."""

    @model_validator(mode="after")
    def _says_who_takes_part(self) -> Self:
        if self.option is None and not any(stage.uses for stage in self.stages):
            for name in (name for name in ("roles", "edges") if name not in self.model_fields_set):
                raise Mistake((name,), "is missing. Add it.")
            if not self.roles:
                raise Mistake(("roles",), "is empty. Fill it in.")
        return self

    @property
    def cited(self) -> list[tuple[str, str]]:
        """Each participant and capability that its roles cite or its stages use, once."""
        pairs = [(role.participant, name) for role in self.roles for name in role.capabilities]
        pairs += [(self.user(stage), stage.uses) for stage in self.stages if stage.uses]
        return list(dict.fromkeys(pairs))

    def user(self, stage: Stage) -> str:
        """The participant who carries out a stage. Empty unless there is just one."""
        holders = self.holders(stage.by)
        return holders[0] if len(holders) == 1 else ""

    @property
    def texts(self) -> list[str]:
        """All that it says in its own words."""
        edges, stages = (e.what for e in self.edges), (s.description for s in self.stages)
        return [t for t in (self.title, self.summary, *edges, *stages, *_texts(self.details)) if t]

    def holders(self, end: str) -> list[str]:
        """The participants that an edge's end or a stage's `by` stands for."""
        if any(role.participant == end for role in self.roles):
            return [end]
        return [role.participant for role in self.roles if role.role == end]


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _texts(item)


def batch_items(data: Any) -> list[Any] | None:
    """The unchecked plans in `{"plans": [...]}`, a bare list or a lone plan; else None."""
    if isinstance(data, dict):
        by_key = {fold(str(key)): value for key, value in data.items()}
        is_plan = "operator" in by_key and not by_key.keys().isdisjoint(("roles", "stages"))
        data = [data] if is_plan else by_key.get("plans")
    return list(data) if isinstance(data, list | tuple) else None
