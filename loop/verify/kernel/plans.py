"""One plan as its run read it, and all that the exact checks make of it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from loop.checks.completion import completed
from loop.checks.exact.coherence import coherence, operators
from loop.checks.exact.details import details
from loop.checks.exact.grounding import constraints, grounding, substance
from loop.checks.exact.limits import limits, plan_totals
from loop.checks.exact.revision import changed
from loop.checks.exact.stages import stages
from loop.checks.rules import Rules
from loop.records.logged import plan_as_meant
from loop.records.markers import markers
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.tender import Award
from loop.records.text import fold
from loop.records.verdict import Finding, Slot, Totals, Verdict
from loop.records.vocabulary import Kind

Fault = tuple[str, str, str]
"""A finding's check, code and severity."""

_CHECKS = (
    coherence,
    operators,
    grounding,
    substance,
    constraints,
    details,
    stages,
    limits,
    changed,
)
_EXACT = {"vocabulary", "coherence", "operator", "grounding", "constraints", "stages", "limits"}
_EXACT_CODES = {"wrong_shape", "wrong_details", "unknown_option", "unchanged", "turned_down"}
_SURELY_READ = 100
"""Roles, edges and stages. Past this, it is a release's own affair what is too large."""


def is_exact(finding: Finding) -> bool:
    """Whether the kernel works out findings of this kind."""
    is_own = finding.check in ("schema", "diversity") and finding.code in _EXACT_CODES
    return is_own or finding.check in _EXACT


class Worked:
    """A plan of a run. `plan` has its labels mapped, and is None if `raw` is no plan."""

    def __init__(self, raw: Any, plan: Plan | None, rules: Rules, unread: str = "") -> None:
        self.raw, self.plan, self._rules, self._unread = raw, plan, rules, unread

    @cached_property
    def faults(self) -> set[Fault]:
        if not self.plan:
            return {("schema", self._unread, "error")} if self._unread else set()
        found = (finding for check in _CHECKS for finding in check(self.plan, self._rules))
        stray = {("vocabulary", "unknown_label", "error")} if self._has_strays else set()
        return stray | {(each.check, each.code, each.severity) for each in found}

    @property
    def passes(self) -> bool:
        return bool(self.plan) and all(severity != "error" for _, _, severity in self.faults)

    @cached_property
    def markers(self) -> frozenset[str]:
        assert self.plan
        return markers(
            self.plan, self._rules.vocabulary.symmetric, self._rules.policy.extra_markers
        )

    @cached_property
    def totals(self) -> Totals:
        return plan_totals(self.plan, self._rules)

    @cached_property
    def award(self) -> Award | None:
        problem = self._rules.problem
        return problem.award(problem.use(self.plan)) if problem and self.plan else None

    @cached_property
    def schedule(self) -> list[Slot]:
        problem = self._rules.problem
        return problem.schedule(problem.use(self.plan)) if problem and self.plan else []

    @property
    def _has_strays(self) -> bool:
        plan, vocabulary = self.plan, self._rules.vocabulary
        assert plan
        used: dict[Kind, Iterable[str]] = {
            "operator": [plan.operator],
            "role": (role.role for role in plan.roles),
            "edge": (edge.type for edge in plan.edges),
            "action": (stage.action for stage in plan.stages),
        }
        return any(
            label not in vocabulary.labels(kind) for kind in used for label in used[kind]
        ) or any(
            value not in vocabulary.facets.get(name, ()) for name, value in plan.facets.items()
        )


class Reader:
    """Reads plans as a log says that they were read. Which label a stray stands for is its word."""

    def __init__(self, rules: Rules, version: int, options: Sequence[Option]) -> None:
        self.rules, self._version, self._options = rules, version, options

    def read(self, raw: Any, verdict: Verdict | None = None, index: int = 0) -> Worked:
        """`verdict` has this plan at `index`."""
        mapped = [each for each in verdict.mapped if each.plan == index] if verdict else []
        codes = {f.code for f in verdict.findings if f.plans == [index]} if verdict else set()
        try:
            given = Plan.model_validate(plan_as_meant(raw, self._version))
        except ValidationError:
            return Worked(raw, None, self.rules, "wrong_shape")
        size = len(given.roles) + len(given.edges) + len(given.stages)
        if "too_large" in codes and size > _SURELY_READ:
            return Worked(raw, None, self.rules)
        if given.option is not None and not 1 <= given.option <= len(self._options):
            return Worked(raw, None, self.rules, "unknown_option")
        may_map = self.rules.policy.stray_labels == "map"
        table = {(each.kind, each.from_): each.to for each in mapped if may_map}
        spelt = _Spelling(self.rules, table).of(given, strict_ends="not_in_plan" in codes)
        return Worked(raw, completed(spelt, self.rules, self._options), self.rules)


class _Spelling:
    def __init__(self, rules: Rules, table: dict[tuple[str, str], str]) -> None:
        self._rules, self._table = rules, table

    def of(self, plan: Plan, strict_ends: bool) -> Plan:
        """The log maps a role's label and an edge's end alike, though a release may not have."""
        scales = self._rules.vocabulary.facets
        roles = [
            role.model_copy(
                update={
                    "participant": (who := self._participant(role.participant)),
                    "role": self._label("role", role.role),
                    "capabilities": [self._capability(who, each) for each in role.capabilities],
                }
            )
            for role in plan.roles
        ]
        cast = {role.participant: role.role for role in roles}
        unmapped = {role.role for role in plan.roles} if strict_ends else set()

        def end(name: str) -> str:
            if (who := self._id("participant", name, cast)) in cast or name in cast.values():
                return who
            role = self._table.get(("role", name), name)
            is_party = fold(name) in self._rules.participant_ids
            return role if role in cast.values() and not (is_party or name in unmapped) else name

        edges = [
            edge.model_copy(
                update={
                    "from_": end(edge.from_),
                    "type": self._label("edge", edge.type),
                    "to": end(edge.to),
                }
            )
            for edge in plan.edges
        ]
        steps = [
            stage.model_copy(
                update={"action": self._label("action", stage.action), "by": end(stage.by)}
            )
            for stage in sorted(plan.stages, key=lambda stage: stage.number)
        ]
        quantities = [
            each.model_copy(
                update={
                    "participant": (who := self._participant(each.participant)),
                    "capability": self._capability(who, each.capability),
                }
            )
            for each in plan.quantities
        ]
        facets = {
            (scale := self._among("facet", name, scales)): self._among(
                scale, value, scales.get(scale, [value])
            )
            for name, value in plan.facets.items()
        }
        parts = {"roles": roles, "edges": edges, "stages": steps, "quantities": quantities}
        operator = self._label("operator", plan.operator)
        return plan.model_copy(update=parts | {"operator": operator, "facets": facets})

    def _participant(self, name: str) -> str:
        known = self._rules.participant_ids.get(fold(name))
        return known or self._among("participant", name, self._rules.record)

    def _capability(self, who: str, name: str) -> str:
        return self._id("capability", name, self._rules.record.get(who, {}))

    def _id(self, kind: str, name: str, known: Collection[str]) -> str:
        alike = (each for each in known if fold(each) == fold(name))
        return name if name in known else next(alike, None) or self._among(kind, name, known)

    def _label(self, kind: Kind, label: str) -> str:
        return self._among(kind, label, self._rules.vocabulary.labels(kind))

    def _among(self, kind: str, name: str, known: Collection[str]) -> str:
        target = self._table.get((kind, name), name)
        return target if name not in known and target in known else name
