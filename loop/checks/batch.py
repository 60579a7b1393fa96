"""The verdict on a list of plans."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from loop.checks import disguise, pairs
from loop.checks.candidate import Candidate, Valid, as_valid, inspect
from loop.checks.mapping import Mapper
from loop.checks.rules import Rules
from loop.records.policy import Policy
from loop.records.text import counted, quoted
from loop.records.verdict import Closest, Finding, Pair, Verdict

FULL_REPORT = 50
"""Up to this many plans, every pair is listed with every finding."""
CLOSEST_PAIRS = 1000


def admit(raws: Iterable[Any], rules: Rules) -> list[Candidate]:
    """Check each plan alone, and against those that the request says to differ from."""
    earlier = [as_valid(plan, Mapper(rules).apply(plan), [], rules) for plan in rules.earlier]
    return [_against(earlier, inspect(raw, rules), rules.policy) for raw in raws]


def judge(candidates: Sequence[Candidate], rules: Rules, extra: Iterable[Finding] = ()) -> Verdict:
    """Judge admitted plans together. `extra` adds findings that were made elsewhere."""
    valid = {i: each for i, each in enumerate(candidates) if isinstance(each, Valid)}
    report = _every_pair if len(candidates) <= FULL_REPORT else _closest_pairs
    listed, pair_findings = report(valid, rules.policy)
    own = [at(finding, i) for i, each in enumerate(candidates) for finding in each.findings]
    findings = [*own, *pair_findings, *extra]
    if len(valid) < rules.needed:
        message = f"{counted(len(valid), 'valid plan')}, and {rules.needed} are needed. Add more."
        findings.append(Finding(check="diversity", code="too_few", message=message))
    nearest = min(listed, key=lambda pair: pair.distance, default=None)
    return Verdict(
        passed=not any(finding.is_error for finding in findings),
        closest=nearest and Closest(a=nearest.a, b=nearest.b, distance=nearest.distance),
        pairs=listed,
        findings=findings,
        mapped=[
            change.model_copy(update={"plan": i})
            for i, each in enumerate(candidates)
            for change in each.mapped
        ],
    )


def at(finding: Finding, *indexes: int) -> Finding:
    """The finding, pointing at these plans."""
    return finding.model_copy(update={"plans": list(indexes)})


def _against(earlier: list[Valid], candidate: Candidate, policy: Policy) -> Candidate:
    if not isinstance(candidate, Valid):
        return candidate
    for old in earlier:
        for finding in pairs.compare(old, candidate, policy):
            message = f"It must differ from the earlier plan {quoted(old.plan.title)}. "
            update = {"code": "repeats_earlier", "message": message + finding.message}
            candidate.findings.append(finding.model_copy(update=update))
    if any(finding.is_error for finding in candidate.findings):
        return Candidate(candidate.raw, candidate.plan, candidate.findings, candidate.mapped)
    return candidate


def _every_pair(valid: dict[int, Valid], policy: Policy) -> tuple[list[Pair], list[Finding]]:
    both = [(i, j, a, b) for (i, a), (j, b) in combinations(valid.items(), 2)]
    return (
        [pairs.pair(i, j, a, b, policy) for i, j, a, b in both],
        [at(finding, i, j) for i, j, a, b in both for finding in pairs.compare(a, b, policy)],
    )


def _closest_pairs(valid: dict[int, Valid], policy: Policy) -> tuple[list[Pair], list[Finding]]:
    """For a large batch: the closest pairs, and each plan's worst clash with one before it."""
    closest: list[tuple[float, int, int]] = []
    findings = []
    for j, row in _distances(valid):
        row.sort()
        closest = heapq.nsmallest(CLOSEST_PAIRS, closest + row[:CLOSEST_PAIRS])
        if (i := _worst_clash(row, valid, policy)) is not None:
            findings += [at(found, i, j) for found in pairs.compare(valid[i], valid[j], policy)]
    return [pairs.pair(i, j, valid[i], valid[j], policy) for _, i, j in closest], findings


def _distances(valid: dict[int, Valid]) -> Iterator[tuple[int, list[tuple[float, int, int]]]]:
    """Each plan's distances to those before it. A marker is a bit, which is ten times quicker."""
    bits: dict[str, int] = {}
    masks: list[tuple[int, int]] = []
    for j, each in valid.items():
        b = sum(1 << bits.setdefault(marker, len(bits)) for marker in each.markers)
        yield j, [((a ^ b).bit_count() / (a | b).bit_count(), i, j) for i, a in masks]
        masks.append((j, b))


def _worst_clash(
    row: list[tuple[float, int, int]], valid: dict[int, Valid], policy: Policy
) -> int | None:
    doubtful = None
    for distance, i, j in row:
        a, b = valid[i], valid[j]
        if policy.decisive_facets and pairs.decided_by(a, b, policy):
            continue
        if pairs.is_close(distance, policy):
            return i
        if not policy.disguise_check:
            break
        strength = disguise.weigh(a.arrangement, b.arrangement).strength
        if strength is disguise.Strength.COPY:
            return i
        if strength and doubtful is None:
            doubtful = i
    return doubtful
