"""The structure of a plan under the `steps` strategy: its operator, its outline, and its cast."""

from collections.abc import Sequence
from typing import NamedTuple

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import AttemptContext
from loop.jobs.plan.prompt_data import context_data, rules_data
from loop.jobs.plan.superseded.interview import Interview
from loop.log.state import Steps
from loop.records.request import Capability, Participant
from loop.records.text import fold
from loop.records.vocabulary import Outline, OutlineEdge, OutlineStage, Part


class Player(NamedTuple):
    """A participant in a part."""

    participant: Participant
    role: str
    capabilities: list[Capability]


class Cast(NamedTuple):
    """An outline whose parts are taken."""

    operator: str
    players: dict[str, Player]
    ties: list[OutlineEdge]
    moves: list[OutlineStage]


def pick_operator(
    talk: Interview, rules: Rules, people: int, used: Sequence[str], context: AttemptContext
) -> Steps[str]:
    """Offer those with enough participants, and of them the least used; a failed one comes last."""
    failed = {entry.plan.operator for entry in context.entries if entry.plan and not entry.kept}
    rank = {
        name: (
            bool(label.outline and len(label.outline.parts) > people),
            used.count(name),
            name in failed,
        )
        for name, label in rules.vocabulary.operators.items()
    }
    options = [name for name in rank if rank[name] == min(rank.values())]
    return talk.choose("operator", options, rules=rules_data(rules), brief=context_data(context))


def cast_plan(
    talk: Interview,
    rules: Rules,
    people: list[Participant],
    operator: str,
    taken: set[tuple[str, ...]],
) -> Steps[Cast]:
    """Have the model fill an operator's outline.

    `taken` has the operator, participant and role of each part so far. It is avoided and extended.
    """
    outline = rules.vocabulary.operators[operator].outline
    if outline is None:
        outline = yield from _improvise(talk, rules, operator, len(people))
    players: dict[str, Player] = {}
    parts = list(outline.parts.items())[: len(people)]
    for at, (name, part) in enumerate(parts):
        free = [each for each in people if all(each is not p.participant for p in players.values())]
        later = sum(_needs_capability(rules, other) for _, other in parts[at + 1 :])
        options = _fit(free, _needs_capability(rules, part), later)
        if part.cites:
            options = [
                each for each in options if (operator, each.id, part.role) not in taken
            ] or options
        players[name] = yield from _player(talk, part, options)
    cast = Cast(
        operator,
        players,
        [tie for tie in outline.edges if {tie.from_, tie.to} <= players.keys()],
        [move for move in outline.stages if move.by in players],
    )
    taken |= {(operator, player.participant.id, player.role) for player in players.values()}
    yield from _add_required(talk, rules, people, cast)
    return cast


def _needs_capability(rules: Rules, part: Part) -> bool:
    return rules.vocabulary.roles[part.role].needs_capability


def _fit(free: list[Participant], capable: bool, reserve: int) -> list[Participant]:
    """Who can take a part and still leave `reserve` participants who have a capability."""
    skilled = [each for each in free if each.capabilities]
    if capable:
        return skilled or free
    return (
        free if len(skilled) > reserve else [each for each in free if not each.capabilities] or free
    )


def _player(talk: Interview, part: Part, options: list[Participant]) -> Steps[Player]:
    by_id = {each.id: each for each in options}
    who = by_id[(yield from talk.choose("who", by_id, part=part))]
    if not (part.cites and who.capabilities):
        return Player(who, part.role, [])
    owned = {capability.id: capability for capability in who.capabilities}
    name = yield from talk.choose("capability", owned, part=part, who=who)
    return Player(who, part.role, [owned[name]])


def _improvise(talk: Interview, rules: Rules, operator: str, people: int) -> Steps[Outline]:
    """For an operator with no outline, the model chooses two roles, an edge and three stages."""
    vocabulary = rules.vocabulary
    facts = {"operator": vocabulary.operators[operator]}
    parts: dict[str, Part] = {}
    for _ in range(min(2, people, len(vocabulary.roles))):
        roles = {name: label for name, label in vocabulary.roles.items() if name not in parts}
        role = yield from talk.choose("lead", roles, labels=roles, **facts)
        parts[role] = Part(role=role, who=talk.render("holds", role=vocabulary.roles[role]))
    first, last = next(iter(parts)), list(parts)[-1]
    kind = yield from talk.choose(
        "edge", vocabulary.edges, labels=vocabulary.edges, giver=first, taker=last, **facts
    )
    moves: list[OutlineStage] = []
    for by in (first, last, first)[: len(vocabulary.actions)]:
        done = [move.action for move in moves]
        actions = {name: label for name, label in vocabulary.actions.items() if name not in done}
        action = yield from talk.choose(
            "action", actions, labels=actions, by=by, done=done, **facts
        )
        moves.append(OutlineStage(action=action, by=by))
    return Outline(parts=parts, edges=[OutlineEdge(from_=first, type=kind, to=last)], stages=moves)


def _add_required(
    talk: Interview, rules: Rules, people: list[Participant], cast: Cast
) -> Steps[None]:
    """Bring in whatever the request requires and the outline left out."""
    assert rules.request
    vocabulary = rules.vocabulary
    for required in map(fold, rules.request.require):
        parts = {player.participant.id: name for name, player in cast.players.items()}
        owners = [each for each in people if required in map(fold, each.ids)]
        if not owners:
            continue
        who = next((owner for owner in owners if owner.id in parts), owners[0])
        if who.id not in parts:
            roles = {
                name: label
                for name, label in vocabulary.roles.items()
                if who.capabilities or not label.needs_capability
            } or vocabulary.roles
            role = yield from talk.choose("role", roles, labels=roles, who=who)
            lead = next(iter(cast.players))
            kind = yield from talk.choose(
                "edge",
                vocabulary.edges,
                labels=vocabulary.edges,
                giver=who.id,
                taker=cast.players[lead].participant.id,
                operator=vocabulary.operators[cast.operator],
            )
            part = Part(role=role, who=talk.render("holds", role=vocabulary.roles[role]))
            parts[who.id] = f"required {who.id}"
            cast.players[parts[who.id]] = yield from _player(talk, part, [who])
            cast.ties.append(OutlineEdge(from_=parts[who.id], type=kind, to=lead))
        cited = cast.players[parts[who.id]].capabilities
        cited += [c for c in who.capabilities if fold(c.id) == required and c not in cited]
