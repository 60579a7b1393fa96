"""The verdict on a list of plans."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations, takewhile

from loop.checks.candidate import Candidate, ValidCandidate
from loop.checks.checklist import check_pair
from loop.checks.distance import is_close, pair_report
from loop.checks.exact.limits import plan_totals
from loop.checks.rules import Rules
from loop.records.tender import Award
from loop.records.text import counted
from loop.records.verdict import Closest, Finding, Pair, Slot, Verdict, at, has_error

FULL_REPORT = 50
"""Up to this many plans, every pair is listed with every finding."""
CLOSEST_PAIRS = 1000
SUSPECTS = 25
"""In a larger batch, a plan is tried for disguise against this many of the nearest in wording,
and as many in outline. Trying all half a million pairs of 1,000 plans can take 20 seconds."""

_Row = tuple[float, int, int]


def judge(candidates: Sequence[Candidate], rules: Rules, extra: Iterable[Finding] = ()) -> Verdict:
    """Judge admitted plans together. `extra` adds findings that were made elsewhere."""
    valid = {i: each for i, each in enumerate(candidates) if isinstance(each, ValidCandidate)}
    report = _every_pair if len(candidates) <= FULL_REPORT else _closest_pairs
    listed, pair_findings = report(valid, rules)
    own = [at(finding, i) for i, each in enumerate(candidates) for finding in each.findings]
    findings = [*own, *pair_findings, *extra]
    if len(valid) < rules.needed:
        verb = "is" if rules.needed == 1 else "are"
        message = (
            f"{counted(len(valid), 'valid plan')}, and {rules.needed} {verb} needed. Add more."
        )
        findings.append(Finding(check="diversity", code="too_few", message=message))
    nearest = min(listed, key=lambda pair: pair.distance, default=None)
    awards, schedules = _outcomes(candidates, rules)
    return Verdict(
        passed=not has_error(findings),
        closest=nearest and Closest(a=nearest.a, b=nearest.b, distance=nearest.distance),
        pairs=listed,
        findings=findings,
        mapped=[
            change.model_copy(update={"plan": i})
            for i, each in enumerate(candidates)
            for change in each.mapped
        ],
        totals=[plan_totals(each.plan, rules) for each in candidates],
        awards=awards,
        schedules=schedules,
    )


def _outcomes(
    candidates: Sequence[Candidate], rules: Rules
) -> tuple[list[Award | None], list[list[Slot]]]:
    """Each plan's award and schedule, for a request that has them."""
    if not (problem := rules.problem) or not (problem.market or problem.clock):
        return [], []
    uses = [each.plan and problem.use(each.plan) for each in candidates]
    return (
        [problem.award(use) if use else None for use in uses] if problem.market else [],
        [problem.schedule(use) if use else [] for use in uses] if problem.clock else [],
    )


def _every_pair(valid: dict[int, ValidCandidate], rules: Rules) -> tuple[list[Pair], list[Finding]]:
    both = [(i, j, a, b) for (i, a), (j, b) in combinations(valid.items(), 2)]
    return (
        [pair_report(i, j, a, b, rules) for i, j, a, b in both],
        [at(finding, i, j) for i, j, a, b in both if (finding := check_pair(a, b, rules))],
    )


def _closest_pairs(
    valid: dict[int, ValidCandidate], rules: Rules
) -> tuple[list[Pair], list[Finding]]:
    """For a large batch: the closest pairs, and each plan's worst clash with one before it."""
    closest: list[_Row] = []
    findings: list[Finding] = []
    rankings = zip(
        _nearest({i: each.markers for i, each in valid.items()}),
        _nearest({i: each.arrangement.wording for i, each in valid.items()}),
        _nearest({i: each.arrangement.outline for i, each in valid.items()}),
        strict=True,
    )
    for by_markers, by_wording, by_outline in rankings:
        closest = sorted(closest + by_markers)[:CLOSEST_PAIRS]
        close = takewhile(lambda row: is_close(row[0], rules.policy), by_markers)
        clashes = []
        for _, i, j in chain(close, by_wording[:SUSPECTS], by_outline[:SUSPECTS]):
            if found := check_pair(valid[i], valid[j], rules):
                clashes.append(at(found, i, j))
                if found.is_error:
                    break
        findings += sorted(clashes, key=lambda finding: not finding.is_error)[:1]
    return [pair_report(i, j, valid[i], valid[j], rules) for _, i, j in closest], findings


def _nearest(sets: dict[int, frozenset[Hashable]]) -> Iterator[list[_Row]]:
    """For each set, its distances to those before it, nearest first. Bits make this quick."""
    bits: dict[Hashable, int] = {}
    masks: list[tuple[int, int]] = []
    for j, members in sets.items():
        b = sum(1 << bits.setdefault(member, len(bits)) for member in members)
        yield sorted([((a ^ b).bit_count() / ((a | b).bit_count() or 1), i, j) for i, a in masks])
        masks.append((j, b))
