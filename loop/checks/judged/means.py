"""Do two plans rest on other offers, suppliers or calls? A solver's options always do."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from loop.checks.rules import Rules
from loop.problem.offers import ZERO, Cited, Taken
from loop.problem.problem import Problem, Use
from loop.problem.states import Step, needed
from loop.records.plan import Plan, Stage
from loop.records.text import fold, words

SUPPLIERS, OFFERS, CALLS = "suppliers", "offers", "steps_taken"
"""What a pair's `decided_by` says."""
MOVED = Decimal("0.2")
"""Of the same capabilities, the quantities must change by this share of the larger order.
Moving a tenth of it from one supplier to another does. Ordering a fifth more does not."""
OWN_CALLS = Fraction(1, 3)
"""With the same tools, each plan needs this share of calls that have other texts as arguments.
Other queries make another plan, and another name for one snapshot does not."""


@dataclass(frozen=True, slots=True)
class Means:
    """What a plan rests on, without its padding, and what it comes to."""

    kind: str = OFFERS
    parts: frozenset[Hashable] = frozenset()
    taken: Taken = field(default_factory=dict)
    merits: dict[str, Fraction] = field(default_factory=dict)
    """Its known totals on the measures with `prefer`, signed so that lower is better."""
    calls: frozenset[Hashable] = frozenset()
    """With their arguments. Only where no states say which of those matter."""
    padding: frozenset[Hashable] = frozenset()
    """The calls that its goal does not rest on, in the form of `parts`."""


def means(plan: Plan, rules: Rules) -> Means:
    """Those of a valid plan."""
    if not (problem := rules.problem):
        used = frozenset((plan.user(s), fold(s.uses)) for s in plan.stages if s.uses)
        is_calls = used and rules.policy.require_uses
        return Means(CALLS, used, calls=_calls(plan)) if is_calls else Means()
    if not (problem.measures or any(stage.uses for stage in plan.stages)):
        return Means()
    use = problem.use(plan)
    totals = problem.exact(use)
    merits = {
        name: total if measure.prefer == "low" else -total
        for name, measure in problem.measures.items()
        if measure.prefer and (total := totals[name]) is not None
    }
    called = {step.cited for step in use.steps if step.cited}
    counted = {cited for cited in use.taken if _counts(cited, problem)}
    if problem.market:
        return Means(SUPPLIERS, frozenset(who for who, _ in counted), use.taken, merits)
    if called and problem.request.done_when:
        parts = frozenset(_needed(use, problem))
        return Means(CALLS, parts, use.taken, merits, padding=_known(use.steps) - parts)
    tools = {cited for cited in called | counted if problem.capabilities[cited].is_call}
    if called and (rules.policy.require_uses or called <= tools):
        return Means(CALLS, frozenset(called | (counted - tools)), use.taken, merits, _calls(plan))
    return Means(OFFERS, frozenset(counted), use.taken, merits)


def other_means(a: Means, b: Means) -> list[str]:
    """One that holds all of the other, and does no better, is only that one with padding."""
    if a.kind != b.kind:
        return []
    is_copy = _is_padded(a, b) or _is_padded(b, a)
    return [] if is_copy and not (_has_own(a, b) and _has_own(b, a)) else [a.kind]


def trade_off(a: Means, b: Means, share: float | None) -> list[str]:
    """The measures on which one plan is better by this share, if each plan is on some."""
    if not (share and _really_other(a.taken, b.taken)):
        return []
    a_wins = {
        name: x < y
        for name, x in a.merits.items()
        if x != (y := b.merits.get(name, x))
        if abs(x - y) >= Fraction(str(share)) * max(abs(x), abs(y))
    }
    return list(a_wins) if len(set(a_wins.values())) == 2 else []


def other_suppliers(a: Plan, b: Plan, rules: Rules) -> list[str]:
    """A supplier is one that a measure counts or, with no measures, one that has a rival."""
    if (problem := rules.problem) and problem.measures:
        ours, theirs = ({c[0] for c in plan.cited if _counts(c, problem)} for plan in (a, b))
        return [SUPPLIERS] if ours != theirs else []
    changed = {role.participant for role in a.roles} ^ {role.participant for role in b.roles}
    return [SUPPLIERS] if set(a.cited) != set(b.cited) and changed & _rivals(a, b) else []


def _is_padded(fewer: Means, more: Means) -> bool:
    """Padding may come first, and so seem to do what the other plan's call then does again."""
    better = any(total < fewer.merits.get(name, total) for name, total in more.merits.items())
    return fewer.parts == more.parts or (fewer.parts <= more.parts | more.padding and not better)


def _counts(cited: Cited, problem: Problem) -> bool:
    """Whether it is an offer that a solver would choose for its own sake."""
    if not problem.measures or not (offer := problem.offers.get(cited)):
        return False
    required = (fold(name) in map(fold, cited) for name in problem.request.require)
    return bool(offer.terms or offer.needs_quantity) or any(required)


def _needed(use: Use, problem: Problem) -> Iterator[Hashable]:
    """Each call that the goal or a limit rests on, known by the states that it gives."""
    request = problem.request
    reaching = needed(use.steps, request.given, request.done_when)
    wanted = {n for n, of in problem.measures.items() if of.at_least or of.prefer == "high"}
    yield from _known(use.steps[i] for i in reaching)
    used = {cited for i in reaching if (cited := use.steps[i].cited)}
    unmet = set(map(fold, request.require)).difference(*(map(fold, cited) for cited in used))
    for cited in use.taken.keys() - used:
        offer = problem.offers[cited]
        if offer.needs_quantity or wanted & offer.terms.keys() or unmet & set(map(fold, cited)):
            yield cited


def _known(steps: Iterable[Step]) -> frozenset[Hashable]:
    return frozenset((step.cited, frozenset(step.gives)) for step in steps)


def _has_own(one: Means, other: Means) -> bool:
    own = one.calls - other.calls
    return bool(own) and len(own) >= len(one.calls) * OWN_CALLS


def _calls(plan: Plan) -> frozenset[Hashable]:
    return frozenset((fold(stage.uses), _texts(stage)) for stage in plan.stages if stage.uses)


def _texts(stage: Stage) -> tuple[str, ...]:
    """A number or a switch, such as a batch's size, is a setting."""
    values = (value for _, value in sorted(stage.arguments.items()))
    return tuple(words(str([each for each in values if isinstance(each, str | list | dict)])))


def _really_other(a: Taken, b: Taken) -> bool:
    if a.keys() != b.keys():
        return True
    pairs = [(a[cited] or ZERO, b[cited] or ZERO) for cited in a]
    larger = max(sum(x for x, _ in pairs), sum(y for _, y in pairs))
    return bool(pairs) and sum(abs(x - y) for x, y in pairs) >= MOVED * larger


def _rivals(a: Plan, b: Plan) -> set[str]:
    """Those who cite a capability and give what another does: the same edge to the same party."""
    givers: dict[tuple[str, str], set[str]] = defaultdict(set)
    for plan in (a, b):
        able = {who for who, _ in plan.cited}
        for source, kind, target in {(edge.from_, edge.type, edge.to) for edge in plan.edges}:
            sources = plan.holders(source)
            for taker in plan.holders(target):
                givers[kind, taker] |= able.intersection(sources)
    return {who for rivals in givers.values() if len(rivals) > 1 for who in rivals}
