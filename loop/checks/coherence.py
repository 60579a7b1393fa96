"""Does a plan hold together in itself?"""

from collections import Counter
from collections.abc import Iterator

from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import listed, quoted
from loop.records.verdict import Finding


def coherence(plan: Plan, _rules: Rules) -> Iterator[Finding]:
    """Each participant appears once, everyone named is in the plan, and stages run 1..n."""
    cast = Counter(role.participant for role in plan.roles)
    for name in (name for name, times in cast.items() if times > 1):
        yield _finding("repeated_participant", f"{quoted(name)} appears twice. Give it one role.")
    present = {*cast, *(role.role for role in plan.roles)}
    ends = [end for edge in plan.edges for end in (edge.from_, edge.to)]
    actors = [stage.by for stage in plan.stages if stage.by]
    for where, names in (("An edge", ends), ("A stage", actors)):
        for name in dict.fromkeys(name for name in names if name not in present):
            yield _finding(
                "not_in_plan",
                f"{where} names {quoted(name)}, who is not in the plan. "
                f"Give it a role, or name one of: {listed(map(quoted, cast))}.",
            )
    numbers = [stage.number for stage in plan.stages]
    if numbers != list(range(1, len(numbers) + 1)):
        yield _finding(
            "stage_numbers", f"The stages are numbered {listed(numbers)}. Use 1 to {len(numbers)}."
        )


def _finding(code: str, message: str) -> Finding:
    return Finding(check="coherence", code=code, message=message)
