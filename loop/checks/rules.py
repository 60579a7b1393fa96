"""Everything that a plan is judged against."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar, cast

from loop.errors import InputError
from loop.problem.changes import scenarios
from loop.problem.offers import Cited, Offer
from loop.problem.problem import Problem
from loop.records.languages import language_code
from loop.records.plan import Plan
from loop.records.policy import Policy
from loop.records.request import Capability, LoadedRequest, Participant
from loop.records.text import fold, quoted, suggestion
from loop.records.vocabulary import Vocabulary

T = TypeVar("T")


@dataclass(frozen=True)
class Rules:
    """A policy, a vocabulary and, where there is one, the request."""

    policy: Policy
    vocabulary: Vocabulary
    request: LoadedRequest | None = None
    revised: Plan | None = None
    """The plan that a revision must not merely repeat."""
    turned_down: tuple[Plan, ...] = ()
    """The plans that earlier revisions replaced, to which it must not go back."""
    _made: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def checked(self) -> Self:
        """Raise InputError unless the parts fit together. Logged rules are not put through this."""
        for name in self.policy.decisive_facets:
            if name not in self.vocabulary.facets:
                raise InputError(
                    f"policy, decisive_facets: the vocabulary {quoted(self.vocabulary.name)} has "
                    f"no facet {quoted(name)}. {suggestion(name, self.vocabulary.facets)}"
                )
        if self.request and self.request.require and self.policy.require_source:
            usable = {fold(n) for p in self.usable for n in p.ids}
            for name in (name for name in self.request.require if fold(name) not in usable):
                raise InputError(
                    f"request, require: {quoted(name)} has no source, and the policy has "
                    "require_source. Give it a source, or do not require it."
                )
        if self.request:
            scenarios(self.request)
        is_stated = "min_candidates" in self.policy.model_fields_set
        if is_stated and self.needed < self.policy.min_candidates:
            raise InputError(
                f"request, plans: {self.needed} is under the policy's min_candidates of "
                f"{self.policy.min_candidates}. Ask for more, or use a policy that needs fewer."
            )
        return self

    @property
    def needed(self) -> int:
        """How many plans a batch must have."""
        return (self.request and self.request.plans) or self.policy.min_candidates

    @cached_property
    def language(self) -> str:
        """The code of the language that plans are written in."""
        return language_code(self.request.language if self.request else None)

    @property
    def earlier(self) -> list[Plan]:
        """The plans that new ones must differ from."""
        plans = self.request.differ_from if self.request else []
        return [plan for plan in plans if isinstance(plan, Plan)]

    @cached_property
    def problem(self) -> Problem | None:
        """What the request means."""
        return Problem(self.request, self.policy.require_source) if self.request else None

    @property
    def usable(self) -> list[Participant]:
        """The participants and capabilities that a plan may use."""
        return self.problem.usable if self.problem else []

    @property
    def eligible(self) -> list[Participant]:
        """`usable`, less all that is barred: what a model is shown."""
        return self.problem.eligible if self.problem else []

    @cached_property
    def record(self) -> dict[str, dict[str, Capability]]:
        """Each participant's capabilities, by id."""
        participants = self.request.participants if self.request else []
        return {each.id: {c.id: c for c in each.capabilities} for each in participants}

    @property
    def offers(self) -> dict[Cited, Offer]:
        """Every capability with facts, as the measures see it."""
        return self.problem.offers if self.problem else {}

    def once(self, make: Callable[[LoadedRequest], T]) -> T:
        """What a check makes of the request, made on first use. There must be a request."""
        if make not in self._made:
            assert self.request
            self._made[make] = make(self.request)
        return cast(T, self._made[make])

    @cached_property
    def participant_ids(self) -> dict[str, str]:
        """Each participant's id, by its folded form."""
        return {fold(name): name for name in self.record}
