"""The verdict on a list of plans."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations, takewhile
from typing import Any

from loop.checks import pairs
from loop.checks.candidate import Candidate, Valid, as_valid, inspect
from loop.checks.mapping import Mapper
from loop.checks.rules import Rules
from loop.records.policy import Policy
from loop.records.text import counted, quoted
from loop.records.verdict import Closest, Finding, Pair, Verdict

FULL_REPORT = 50
"""Up to this many plans, every pair is listed with every finding."""
CLOSEST_PAIRS = 1000
SUSPECTS = 25
"""In a larger batch, a plan is tried for disguise against this many of the nearest in wording,
and as many in outline. Trying all half a million pairs of 1,000 plans can take 20 seconds."""

_Row = tuple[float, int, int]


def admit(raws: Iterable[Any], rules: Rules) -> list[Candidate]:
    """Check each plan alone, and against those that the request says to differ from."""
    earlier = [as_valid(plan, Mapper(rules).apply(plan), [], rules) for plan in rules.earlier]
    spellings: dict[str, str] = {}
    return [_against(earlier, inspect(raw, rules, spellings), rules.policy) for raw in raws]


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
        close = takewhile(lambda row: pairs.is_close(row[0], policy), by_markers)
        clashes = []
        for _, i, j in chain(close, by_wording[:SUSPECTS], by_outline[:SUSPECTS]):
            clashes += [at(found, i, j) for found in pairs.compare(valid[i], valid[j], policy)]
            if clashes and clashes[-1].is_error:
                break
        findings += sorted(clashes, key=lambda finding: not finding.is_error)[:1]
    return [pairs.pair(i, j, valid[i], valid[j], policy) for _, i, j in closest], findings


def _nearest(sets: dict[int, frozenset[Hashable]]) -> Iterator[list[_Row]]:
    """For each set, its distances to those before it, nearest first. Bits make this quick."""
    bits: dict[Hashable, int] = {}
    masks: list[tuple[int, int]] = []
    for j, members in sets.items():
        b = sum(1 << bits.setdefault(member, len(bits)) for member in members)
        yield sorted([((a ^ b).bit_count() / ((a | b).bit_count() or 1), i, j) for i, a in masks])
        masks.append((j, b))
