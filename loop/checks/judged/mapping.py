"""Rewrite a plan in the vocabulary's labels and the request's ids, noting every change."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel

from loop.checks.judged.labels import map_label, map_whole, rejection
from loop.checks.rules import Rules
from loop.records.plan import Plan, Quantity
from loop.records.text import fold, listed, quoted
from loop.records.verdict import Finding, Mapped
from loop.records.vocabulary import Kind, form

_Part = TypeVar("_Part", bound=BaseModel)


def _with(part: _Part, **values: object) -> _Part:
    """Most parts need no mapping, and so no copy."""
    return part if values.items() <= vars(part).items() else part.model_copy(update=values)


class Mapper:
    """Maps one plan. Afterwards `mapped` lists the changes, and `rejected` the strays.

    With no request to spell ids, the first spelling is noted in `spellings` for a whole batch.
    """

    def __init__(self, rules: Rules, spellings: dict[str, str] | None = None) -> None:
        self._spellings = {} if spellings is None else spellings
        self._rules = rules
        self._may_map = rules.policy.stray_labels == "map"
        self.mapped: dict[tuple[str, str], Mapped] = {}
        self.rejected: dict[tuple[str, str], Finding] = {}

    def apply(self, plan: Plan) -> Plan:
        """The plan with every label and id that can be mapped in its proper form."""
        roles = []
        for role in plan.roles:
            name = self._participant(role.participant)
            owned = self._rules.record.get(name, {})
            cited = [
                self._id("capability", each, owned or self._first(each))
                for each in role.capabilities
            ]
            label = self._label("role", role.role)
            roles.append(_with(role, participant=name, role=label, capabilities=cited))
        cast = {role.participant: role.role for role in roles}
        edges = [
            _with(
                edge,
                from_=self._end(edge.from_, cast),
                type=self._label("edge", edge.type),
                to=self._end(edge.to, cast),
            )
            for edge in plan.edges
        ]
        stages = [
            _with(stage, action=self._label("action", stage.action), by=self._end(stage.by, cast))
            for stage in sorted(plan.stages, key=lambda stage: stage.number)
        ]
        return plan.model_copy(
            update={
                "quantities": [self._quantity(each) for each in plan.quantities],
                "operator": self._label("operator", plan.operator),
                "roles": roles,
                "edges": edges,
                "stages": stages,
                "facets": dict(self._facet(*item) for item in plan.facets.items()),
            }
        )

    def _quantity(self, stated: Quantity) -> Quantity:
        name = self._participant(stated.participant)
        capability = self._id("capability", stated.capability, self._rules.record.get(name, {}))
        return _with(stated, participant=name, capability=capability)

    def _label(self, kind: Kind, label: str) -> str:
        vocabulary = self._rules.vocabulary
        if label in vocabulary.labels(kind):
            return label
        if self._may_map and (target := map_label(vocabulary, kind, label)):
            return self._note(kind, label, target)
        return self._reject(kind, label, rejection(vocabulary, kind, label))

    def _facet(self, name: str, value: str) -> tuple[str, str]:
        scales = self._rules.vocabulary.facets
        name = self._on_scale("facet", name, scales)
        return name, self._on_scale(name, value, scales[name]) if name in scales else value

    def _on_scale(self, kind: str, value: str, scale: Iterable[str]) -> str:
        if value in scale:
            return value
        targets = [each for each in scale if self._may_map and form(each) == form(value[:80])]
        if len(targets) == 1:
            return self._note(kind, value, targets[0])
        message = f"The {kind} {quoted(value)} is not in the vocabulary. Allowed: {listed(scale)}."
        return self._reject(kind, value, message)

    def _participant(self, name: str) -> str:
        known = self._rules.participant_ids.get(fold(name))
        return self._id("participant", name, [known] if known else self._first(name))

    def _first(self, name: str) -> list[str]:
        return [] if self._rules.request else [self._spellings.setdefault(fold(name), name)]

    def _id(self, kind: str, name: str, known: Iterable[str]) -> str:
        if name in known:
            return name
        return self._note(kind, name, next((id_ for id_ in known if fold(id_) == fold(name)), name))

    def _end(self, end: str, cast: dict[str, str]) -> str:
        """A participant of the plan, or else a role held in it."""
        if (name := self._id("participant", end, cast)) in cast or end in cast.values():
            return name
        # Someone from the request who is not in the plan must not pass for a role's holder.
        if end and self._may_map and fold(end) not in self._rules.participant_ids:
            role = map_whole(self._rules.vocabulary, "role", end)
            if role and role in cast.values():
                return self._note("role", end, role)
        return end

    def _note(self, kind: str, old: str, new: str) -> str:
        if old != new:
            self.mapped[kind, old] = Mapped(plan=0, kind=kind, from_=old, to=new)
        return new

    def _reject(self, kind: str, label: str, message: str) -> str:
        self.rejected[kind, label] = Finding(
            check="vocabulary", code="unknown_label", message=message
        )
        return label
