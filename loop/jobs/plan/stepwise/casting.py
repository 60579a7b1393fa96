"""Fit an operator and a cast to an idea.

The first part of an outline is whoever has the need. The idea's leads take parts after it, and a
part may have several holders.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from loop.checks.exact.coherence import allows
from loop.checks.rules import Rules
from loop.jobs.plan.stepwise.ideas import Idea, using
from loop.jobs.plan.stepwise.interview import Interview
from loop.jobs.plan.stepwise.sentences import called
from loop.jobs.state import Steps
from loop.records.languages import ENGLISH
from loop.records.plan import Plan
from loop.records.request import LoadedRequest, Participant
from loop.records.text import fold
from loop.records.vocabulary import Label, OperatorLabel, OutlineEdge, Part


class Player(NamedTuple):
    """A participant, with only the capabilities that the plan cites."""

    who: Participant
    role: str
    part: str


class Turn(NamedTuple):
    """A stage that is yet to be written. With no `action`, the model names one afterwards."""

    part: str
    action: str = ""
    does: str = ""


@dataclass
class Cast:
    """A plan without its words. Ties and turns name parts."""

    operator: str
    players: list[Player] = field(default_factory=list)
    ties: list[OutlineEdge] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)

    def holders(self, part: str) -> list[Player]:
        return [each for each in self.players if each.part == part]

    def has(self, who: Participant) -> bool:
        return any(each.who.id == who.id for each in self.players)


@dataclass
class Casting:
    """The questions that give one idea its cast."""

    talk: Interview
    rules: Rules
    people: list[Participant]
    needy: Participant | None
    idea: Idea

    def operator(self) -> Steps[str]:
        """The one that describes the model's idea, of those that there are participants for."""
        known = self.rules.vocabulary.operators
        possible = {name: label for name, label in known.items() if self._can_fill(label)}
        return _label(self.talk, "operator", self._cued(possible) or known, idea=self.idea.text)

    def cast(self, operator: str) -> Steps[Cast]:
        """The model's idea in that operator's outline."""
        [lead] = self.idea.leads
        parts = _lead_parts(self.rules.vocabulary.operators[operator])
        if not parts:
            return (yield from self._improvised(operator))
        name = yield from self.talk.choose("part", {n: n for n in parts}, parts=parts, who=lead)
        return (yield from self._filled(operator, [Player(lead, parts[name].role, name)]))

    def cast_option(self) -> Steps[Cast]:
        """The model says what each lead is, and the first operator with such parts is taken."""
        vocabulary, leads = self.rules.vocabulary, self.idea.leads
        said = " ".join(_said_of(who) for who in leads)
        operators = {
            name: label
            for name, label in vocabulary.operators.items()
            if not (label.outline and label.outline.cues) or label.outline.is_cued_by(said)
        }
        parts = {name: _lead_parts(label) for name, label in operators.items()}
        roles = {
            part.role: vocabulary.roles[part.role] for of in parts.values() for part in of.values()
        }
        held = []
        for who in leads if roles else []:
            held.append((yield from _label(self.talk, "role", roles, who=who)))
        for operator, label in operators.items():
            by_role = {part.role: name for name, part in parts[operator].items()}
            buyer = [next(iter(label.outline.parts.values())).role] if label.outline else []
            if held and by_role.keys() == set(held) and allows(label, [*buyer, *held]):
                players = [Player(w, r, by_role[r]) for w, r in zip(leads, held, strict=True)]
                return (yield from self._filled(operator, players))
        return (yield from self._improvised((yield from self.operator())))

    def recast(self, plan: Plan) -> Cast | None:
        """The cast of a plan under revision, if the idea rests on it and all of it is allowed."""
        people = {each.id: each for each in self.people}
        allowed = {(who.id, each.id) for who in self.people for each in who.capabilities}
        leads = {(who.id, each.id) for who in self.idea.leads for each in who.capabilities}
        present = all(role.participant in people for role in plan.roles)
        if not (present and leads <= set(plan.cited) <= allowed):
            return None
        cast = Cast(plan.operator)
        for role in plan.roles:
            who = people[role.participant]
            used = [each for each in who.capabilities if each.id in role.capabilities]
            cast.players.append(Player(using(who, *used), role.role, who.id))
        cast.ties = [
            OutlineEdge(from_=giver, type=edge.type, to=taker, what=edge.what)
            for edge in plan.edges
            for giver in plan.holders(edge.from_)
            for taker in plan.holders(edge.to)
        ]
        cast.turns = [
            Turn(by, stage.action, stage.description)
            for stage in plan.stages
            for by in plan.holders(stage.by) or [plan.roles[0].participant]
        ]
        return cast

    def complete(self, cast: Cast) -> Steps[None]:
        """Bring in whoever the idea names, and whatever the request requires."""
        assert self.rules.request
        for who in [] if self.idea.option else self.people:
            if _is_named(who, self.idea.text) and not cast.has(who):
                yield from self._join(cast, who)
        for required in map(fold, self.rules.request.require):
            owners = [each for each in self.people if required in map(fold, each.ids)]
            for who in sorted(owners, key=cast.has, reverse=True)[:1]:
                wanted = [each for each in who.capabilities if fold(each.id) == required]
                if not cast.has(who):
                    yield from self._join(cast, using(who, *wanted) if wanted else who)
                used = next(p.who.capabilities for p in cast.players if p.who.id == who.id)
                used += [each for each in wanted if each not in used]

    def _cued(self, labels: dict[str, OperatorLabel]) -> dict[str, OperatorLabel]:
        """Asked freely, a small model names the wrong kind of plan four times in ten."""
        if self.rules.language != ENGLISH:
            return labels
        offered = (f"{c.id} {c.description}" for who in self.idea.leads for c in who.capabilities)
        texts = [self.idea.text, *offered]
        outlines = {n: o for n, label in labels.items() if (o := label.outline) and o.cues}
        cued = {n: labels[n] for n, o in outlines.items() if all(map(o.is_cued_by, texts))}
        return cued or {name: label for name, label in labels.items() if name not in outlines}

    def _can_fill(self, label: OperatorLabel) -> bool:
        if label.outline is None:
            return True
        roles = [part.role for part in label.outline.parts.values()]
        skilled = sum(self.rules.vocabulary.roles[role].needs_capability for role in roles)
        able = sum(bool(each.capabilities) for each in self.people if each is not self.needy)
        return len(roles) <= len(self.people) and skilled <= able and allows(label, roles)

    def _filled(self, operator: str, leads: list[Player]) -> Steps[Cast]:
        outline = self.rules.vocabulary.operators[operator].outline
        assert outline
        cast = Cast(operator, leads)
        for at, (name, part) in enumerate(outline.parts.items()):
            free = [who for who in self.people if not cast.has(who) and self._can_hold(who, part)]
            if at == 0 and (self.needy in free or self.idea.option):
                free = [who for who in free if who is self.needy]
            elif self.idea.option:
                free = [who for who in free if not _has_facts(who)]
            if free and not cast.holders(name):
                options = {called(who): who for who in free}
                who = yield from self.talk.choose("who", options, part=part, idea=self.idea.text)
                who = (yield from self._narrowed(who)) if part.cites else using(who)
                cast.players.insert(at, Player(who, part.role, name))
        cast.ties = [
            tie for tie in outline.edges if cast.holders(tie.from_) and cast.holders(tie.to)
        ]
        cast.turns = [Turn(move.by, move.action, move.does) for move in outline.stages]
        return cast

    def _improvised(self, operator: str) -> Steps[Cast]:
        """With no outline to follow, the model chooses the roles and edges too."""
        cast = Cast(operator)
        if self.needy and all(who.id != self.needy.id for who in self.idea.leads):
            yield from self._join(cast, using(self.needy))
        for who in self.idea.leads:
            yield from self._join(cast, who, whole=True)
        cast.turns = open_turns(cast)
        return cast

    def _join(self, cast: Cast, who: Participant, *, whole: bool = False) -> Steps[None]:
        """Give someone a role, an edge to whoever has the need, and a stage."""
        vocabulary = self.rules.vocabulary
        who = who if whole else (yield from self._narrowed(who))
        label, held = vocabulary.operators[cast.operator], [each.role for each in cast.players]
        able = {
            name: role
            for name, role in vocabulary.roles.items()
            if who.capabilities or not role.needs_capability
        }
        fitting = {name: role for name, role in able.items() if allows(label, [*held, name])}
        role = yield from _label(self.talk, "role", fitting or able or vocabulary.roles, who=who)
        part = f"joined {who.id}"
        for first in cast.players[:1]:
            kind = yield from _label(
                self.talk, "edge", vocabulary.edges, giver=who, taker=first.who
            )
            cast.ties.append(OutlineEdge(from_=part, type=kind, to=first.part))
        cast.players.append(Player(who, role, part))
        cast.turns.insert(max(len(cast.turns) - 1, 0), Turn(part))

    def _narrowed(self, who: Participant) -> Steps[Participant]:
        """With the one capability that the idea needs. It may not add to an option's totals."""
        free = [each for each in who.capabilities if not (self.idea.option and each.facts)]
        if not free:
            return using(who)
        options = {each.id: each for each in free}
        chosen = yield from self.talk.choose(
            "capability", options, who=using(who, *free), idea=self.idea.text
        )
        return using(who, chosen)

    def _can_hold(self, who: Participant, part: Part) -> bool:
        return bool(who.capabilities) or not self.rules.vocabulary.roles[part.role].needs_capability


def open_turns(cast: Cast) -> list[Turn]:
    """Stages that no outline gives: the first part begins and ends, and the others act between."""
    first, *others = dict.fromkeys(each.part for each in cast.players)
    return [Turn(part) for part in (first, *(others or [first]), first)]


def may_have_the_need(people: Collection[Participant], request: LoadedRequest) -> list[Participant]:
    """The first who is listed, and any whom the goal names. Of more, a small model picks a helper.

    Whoever has facts on record, even of a capability that is barred, is chosen among instead.
    """
    suppliers = {who.id for who in request.participants if _has_facts(who)}
    others = [who for who in people if who.id not in suppliers]
    return [who for who in others if who is others[0] or _is_named(who, request.goal)]


def _is_named(who: Participant, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(fold(called(who)))}(?![^\W_])", fold(text)))


def _said_of(who: Participant) -> str:
    offered = (f"{each.id} {each.description}" for each in who.capabilities)
    return " ".join([called(who), who.about, *offered])


def _has_facts(who: Participant) -> bool:
    return any(each.facts for each in who.capabilities)


def _lead_parts(label: OperatorLabel) -> dict[str, Part]:
    parts = list(label.outline.parts.items()) if label.outline else []
    return {name: part for name, part in parts[1:] or parts if part.cites}


def _label(talk: Interview, step: str, labels: Mapping[str, Label], **facts: Any) -> Steps[str]:
    return talk.choose(step, {name: name for name in labels}, labels=dict(labels), **facts)
