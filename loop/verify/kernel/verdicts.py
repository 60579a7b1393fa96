"""Hold a logged verdict to what the exact checks make of its plans."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from loop.checks.rules import Rules
from loop.records.data import Place, difference
from loop.records.markers import jaccard_distance
from loop.records.plan import Plan
from loop.records.verdict import Closest, Finding, Verdict, has_error
from loop.verify.kernel.plans import Worked, is_exact

EVERY_PAIR = 50
"""A verdict on up to this many plans lists every pair of valid ones."""


class Wrong(Exception):
    """An event says what does not follow. The text completes "line 7 ..."."""


def same(logged: object, right: object, *place: str | int) -> None:
    """Raise Wrong at the first difference."""
    if found := difference(logged, right, place):
        raise Wrong(found)


class Judge:
    """`earlier` are the plans to differ from, and `users` what the user's own checks have found."""

    def __init__(self, rules: Rules, earlier: Sequence[Worked], users: Collection[Finding]) -> None:
        self._rules, self._earlier = rules, earlier
        self._users = {(each.check, each.code, each.message) for each in users}

    def verify(
        self, verdict: Verdict, plans: Sequence[Worked], kept: Sequence[int], place: Place
    ) -> None:
        """Raise Wrong unless the verdict is right about these plans, and may keep those."""
        about: dict[tuple[int, ...], list[Finding]] = defaultdict(list)
        for finding in verdict.findings:
            about[tuple(finding.plans)].append(finding)
        same(verdict.passed, not has_error(verdict.findings), *place, "passed")
        for index, plan in enumerate(plans):
            self._alone(plan, about[index,], index)
        sound = [i for i, plan in enumerate(plans) if plan.passes and not has_error(about[i,])]
        self._sums(verdict, plans, place)
        self._pairs(verdict, plans, sound, about, place)
        is_short = any(each.code == "too_few" for each in about[()] if each.check == "diversity")
        needed = self._rules.needed
        if len(sound) >= needed if is_short else sum(plan.passes for plan in plans) < needed:
            raise Wrong(f"miscounts its plans, of which {needed} are needed")
        clashes = (group for group in about if group and has_error(about[group]))
        if not set(kept) <= set(sound) or any(map(set(kept).issuperset, clashes)):
            raise Wrong("has kept a plan that fails")

    def _alone(self, plan: Worked, findings: list[Finding], index: int) -> None:
        logged = {
            (each.check, each.code, each.severity)
            for each in findings
            if is_exact(each) and (each.check, each.code, each.message) not in self._users
        }
        for check, code, severity in sorted(plan.faults ^ logged):
            what = f"the {severity} {check}/{code} among the findings of plan {index + 1}"
            is_missing = (check, code, severity) in plan.faults
            raise Wrong(f"lacks {what}" if is_missing else f"has {what}, which does not follow")
        if plan.plan and not has_error(findings):
            for other in self._earlier:
                if other.plan and self._is_close(plan, other) and not self._may_decide(plan, other):
                    raise Wrong(f"passes plan {index + 1}, which repeats an earlier plan")

    def _sums(self, verdict: Verdict, plans: Sequence[Worked], place: Place) -> None:
        problem = self._rules.problem
        assert problem
        right = verdict.model_copy(
            update={
                "totals": [plan.totals for plan in plans if problem.measures or verdict.totals],
                "awards": [plan.award for plan in plans if problem.market],
                "schedules": [plan.schedule for plan in plans if problem.clock],
            }
        )
        sums = {"totals", "awards", "schedules"}
        same(verdict.model_dump(include=sums), right.model_dump(include=sums), *place)

    def _pairs(
        self,
        verdict: Verdict,
        plans: Sequence[Worked],
        sound: list[int],
        about: dict[tuple[int, ...], list[Finding]],
        place: Place,
    ) -> None:
        listed = {(pair.a, pair.b) for pair in verdict.pairs}
        if len(plans) <= EVERY_PAIR and not listed.issuperset(combinations(sound, 2)):
            raise Wrong("leaves a pair of valid plans out")
        for number, pair in enumerate(verdict.pairs):
            if not (0 <= pair.a < pair.b and plans[pair.a].passes and plans[pair.b].passes):
                raise Wrong(
                    f"compares plans {pair.a + 1} and {pair.b + 1}, which are not both valid"
                )
            a, b = plans[pair.a], plans[pair.b]
            right = {
                "distance": jaccard_distance(a.markers, b.markers),
                "shared": sorted(a.markers & b.markers),
                "only_a": sorted(a.markers - b.markers),
                "only_b": sorted(b.markers - a.markers),
            }
            same({key: getattr(pair, key) for key in right}, right, *place, "pairs", number)
            findings, which = about[pair.a, pair.b], f"plans {pair.a + 1} and {pair.b + 1}"
            if pair.decided_by and not self._may_decide(a, b):
                raise Wrong(f"lets {pair.decided_by[0]} tell {which} apart, as its policy does not")
            if not self._is_close(a, b):
                if any(f.check == "diversity" and f.code == "too_close" for f in findings):
                    raise Wrong(f"has findings that call {which} too close, which they are not")
            elif not pair.decided_by and not has_error(findings):
                # In a large batch, each plan has only its worst clash.
                worst = (f for f in verdict.findings if f.plans[1:] == [pair.b])
                if len(plans) <= EVERY_PAIR or not has_error(worst):
                    raise Wrong(f"lacks findings on {which}, which are too close")
        least = min(verdict.pairs, key=lambda pair: pair.distance, default=None)
        closest = least and Closest(a=least.a, b=least.b, distance=least.distance).model_dump()
        same(verdict.closest and verdict.closest.model_dump(), closest, *place, "closest")

    def _is_close(self, a: Worked, b: Worked) -> bool:
        apart = jaccard_distance(a.markers, b.markers)
        return apart < self._rules.policy.min_distance or apart == 0

    def _may_decide(self, a: Worked, b: Worked) -> bool:
        """Whether the policy lets anything but their distance tell two plans apart."""
        policy = self._rules.policy
        assert a.plan
        assert b.plan
        ours, theirs = a.plan.facets, b.plan.facets
        if any(ours.get(name) != theirs.get(name) for name in policy.decisive_facets):
            return True
        by_use = policy.trade_off or policy.decisive_suppliers or policy.decisive_uses
        return bool(by_use) and _used(a.plan) != _used(b.plan)


def _used(plan: Plan) -> object:
    calls = [(stage.uses, stage.arguments) for stage in plan.stages if stage.uses]
    return {role.participant for role in plan.roles}, set(plan.cited), set(plan.quantities), calls
