"""Everything that a plan is judged against."""

from dataclasses import dataclass
from functools import cached_property

from loop.errors import InputError
from loop.records.plan import Plan
from loop.records.policy import Policy
from loop.records.request import Capability, Request
from loop.records.text import fold, quoted, suggestion
from loop.records.vocabulary import Vocabulary

RULES_VERSION = 1
"""Raised with any change that can alter a verdict, a schema or the course of a logged run.

Replay calls the macros of a run's logged templates, so renaming one or its facts counts too.
"""


@dataclass(frozen=True)
class Rules:
    """A policy, a vocabulary and, where there is one, the request."""

    policy: Policy
    vocabulary: Vocabulary
    request: Request | None = None

    def __post_init__(self) -> None:
        for name in self.policy.decisive_facets:
            if name not in self.vocabulary.facets:
                raise InputError(
                    f"policy, decisive_facets: the vocabulary {quoted(self.vocabulary.name)} has "
                    f"no facet {quoted(name)}. {suggestion(name, self.vocabulary.facets)}"
                )
        if self.request and self.request.require and self.policy.require_source:
            usable = {fold(n) for p in self.request.usable(require_source=True) for n in p.ids}
            for name in (name for name in self.request.require if fold(name) not in usable):
                raise InputError(
                    f"request, require: {quoted(name)} has no source, and the policy has "
                    "require_source. Give it a source, or do not require it."
                )
        if self.needed < self.policy.min_candidates:
            raise InputError(
                f"request, plans: {self.needed} is under the policy's min_candidates of "
                f"{self.policy.min_candidates}. Ask for more, or use a policy that needs fewer."
            )

    @property
    def needed(self) -> int:
        """How many plans a batch must have."""
        return (self.request and self.request.plans) or self.policy.min_candidates

    @property
    def earlier(self) -> list[Plan]:
        """The plans that new ones must differ from."""
        plans = self.request.differ_from if self.request else []
        return [plan for plan in plans if isinstance(plan, Plan)]

    @cached_property
    def record(self) -> dict[str, dict[str, Capability]]:
        """Each participant's capabilities, by id."""
        participants = self.request.participants if self.request else []
        return {each.id: {c.id: c for c in each.capabilities} for each in participants}

    @cached_property
    def participant_ids(self) -> dict[str, str]:
        """Each participant's id, by its folded form."""
        return {fold(name): name for name in self.record}
