"""Plans, verdicts and results as a person reads them."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Sequence

from loop.cli.output import say
from loop.records.calls import Usage
from loop.records.plan import Plan, Role
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.records.text import counted, dollars, listed, quoted
from loop.records.verdict import Closest, Finding, Verdict

_MATRIX = 12
_LINES = 20
_REJECTED = 5


def show_result(result: Result, request: LoadedRequest) -> None:
    """A run's plans, their distances, and where its log is."""
    for number, plan in enumerate(result.plans, 1):
        _show_plan(number, plan, request)
        for task in (result.overlaps or [[]] * number)[number - 1]:
            if task["suggested_action"] != "proceed":
                _wrapped(f"Overlaps task {task['candidate_task_id']}: {task['evidence']}", 3)
        say()
    if result.plans or result.rejected:
        show_verdict(result.verdict)
    if earlier := result.rejected[:-_REJECTED]:
        say(f"{counted(len(earlier), 'earlier rejection')}: see `report` or --json.")
    for rejected in result.rejected[-_REJECTED:]:
        title = rejected.plan.get("title") if isinstance(rejected.plan, dict) else None
        which = f"{quoted(title or 'untitled')} (attempt {rejected.attempt})"
        _wrapped(f"Rejected {which}. {rejected.reasons[0]}")
    if result.unchecked_constraints:
        _wrapped(f"Shown to the model but not checked: {' '.join(result.unchecked_constraints)}")
    verb = "Passed" if result.passed else f"Did not pass ({result.outcome})"
    how = f"after {counted(result.attempts, 'attempt')} with {result.model}"
    say(f"{verb} {how}: {spent(result.usage)}.", fg="green" if result.passed else "red", bold=True)
    say(f"Log: {result.path}\nDigest: {result.digest}")


def show_verdict(verdict: Verdict) -> None:
    """The distances, the closest pair, the mappings and the findings, at a readable length."""
    if closest := verdict.closest:
        _show_distances(verdict)
        say(f"Closest pair: {_named(closest)}, {closest.distance:.2f} apart.")
    for pair in [pair for pair in verdict.pairs if pair.decided_by][:_LINES]:
        say(f"Different by the policy: {_named(pair)}, in {listed(pair.decided_by)}.")
    if changes := dict.fromkeys(f"{m.kind} {m.from_} -> {m.to}" for m in verdict.mapped):
        _wrapped(f"Mapped: {listed(changes)}.")
    findings = sorted(verdict.findings, key=lambda finding: not finding.is_error)
    for finding in findings[:_LINES]:
        _wrapped(finding_line(finding))
    if rest := Counter(f"{f.check}/{f.code}" for f in findings[_LINES:]):
        counts = listed(f"{count:,} {code}" for code, count in rest.most_common())
        _wrapped(f"And {rest.total():,} more ({counts}); --json lists them all.")
    say()


def finding_line(finding: Finding) -> str:
    """'error (diversity), plans 1 and 2: ...'."""
    numbers = [str(index + 1) for index in finding.plans]
    about = " and ".join(numbers) if len(numbers) < 3 else listed(numbers)
    where = f", plan{'s' if numbers[1:] else ''} {about}" if numbers else ""
    return f"{finding.severity} ({finding.check}){where}: {finding.message}"


def spent(usage: Usage) -> str:
    """'900 tokens in, 300 out, $0.0123'."""
    return f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {dollars(usage.cost)}"


def _show_plan(number: int, plan: Plan, request: LoadedRequest) -> None:
    say(" ".join(f"{number}. {plan.title}  [{plan.operator}]".split()), bold=True)
    _wrapped(plan.summary, 3)
    sections = {
        "Who": [_role(role, request) for role in plan.roles],
        "Exchange": [
            f"{e.from_} {e.type.replace('_', ' ')} {e.to}{': ' * bool(e.what)}{e.what}"
            for e in plan.edges
        ],
        "Stages": [
            f"{s.number}. {s.action}{f' ({s.by})' * bool(s.by)}: {s.description}".removesuffix(": ")
            for s in plan.stages
        ],
        "Details": [
            f"{key}: {value}" for key, value in (plan.facets | (plan.details or {})).items()
        ],
    }
    for heading, lines in sections.items():
        for at, line in enumerate(lines):
            _wrapped(line, 13, "" if at else f"   {heading}")


def _role(role: Role, request: LoadedRequest) -> str:
    cited = []
    for name in role.capabilities:
        capability = request.capability(role.participant, name)
        evidence = "asserted"
        if capability and capability.source:
            evidence = capability.source + (f': "{capability.quote}"' if capability.quote else "")
        cited.append(f"{name} ({evidence})")
    return f"{role.participant} as {role.role}" + (f", with {', '.join(cited)}" if cited else "")


def _show_distances(verdict: Verdict) -> None:
    numbers = sorted({index for pair in verdict.pairs for index in (pair.a, pair.b)})
    if len(numbers) > _MATRIX:
        say("The closest pairs:", bold=True)
        for pair in sorted(verdict.pairs, key=lambda pair: pair.distance)[:10]:
            say(f"  {pair.distance:.2f}  {_named(pair)}")
        return
    distances = {frozenset((pair.a, pair.b)): f"{pair.distance:.2f}" for pair in verdict.pairs}
    say(_row("Distance", [str(index + 1) for index in numbers]), bold=True)
    for a in numbers:
        say(_row(str(a + 1), [distances.get(frozenset((a, b)), "-") for b in numbers]))


def _named(pair: Closest) -> str:
    return f"plans {pair.a + 1} and {pair.b + 1}"


def _row(head: str, cells: Sequence[str]) -> str:
    return f"{head:>8}" + "".join(f"{cell:>6}" for cell in cells)


def _wrapped(text: str, indent: int = 0, heading: str = "") -> None:
    """One paragraph. Its line breaks are dropped, so that no text can pose as a line of ours."""
    say(
        textwrap.fill(
            " ".join(text.split()),
            min(100, max(40, shutil.get_terminal_size((100, 0)).columns)),
            initial_indent=heading.ljust(indent),
            subsequent_indent=" " * (indent if indent == 3 else indent + 2),
            break_on_hyphens=False,
        )
    )
