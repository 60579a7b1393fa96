"""Verdicts as a person reads them, and the pieces that every screen is made of."""

from collections import Counter
from collections.abc import Mapping, Sequence

from loop.checks.candidate import Candidate, ValidCandidate
from loop.checks.rules import Rules
from loop.cli.output import paragraph, say
from loop.cli.totals import show_totals
from loop.records.text import counted, joined, listed, quoted, spaced
from loop.records.verdict import Closest, Finding, Verdict
from loop.report.comparison import Comparison, Entry, compare
from loop.report.scope import Point, scope

_MATRIX = 12
_LINES = 20
_ROWS = 50


def show_check(
    candidates: Sequence[Candidate], verdict: Verdict, rules: Rules, review: str
) -> None:
    """The screen of `check`."""
    measures = rules.request.measures if rules.request else {}
    entries = [
        Entry(str(number), each.plan.title, totals, measures, isinstance(each, ValidCandidate))
        for number, (each, totals) in enumerate(zip(candidates, verdict.totals, strict=True), 1)
        if each.plan
    ]
    show_comparison(compare(entries, measures, {}))
    show_verdict(verdict)
    show_scope(scope(rules, [each.plan for each in candidates if each.plan], review))
    errors = sum(finding.is_error for finding in verdict.findings)
    outcome = "Passed" if verdict.passed else f"Failed with {counted(errors, 'error')}"
    say(
        f"{outcome}: {counted(len(candidates), 'plan')}.",
        fg="red" if errors else "green",
        bold=True,
    )


def show_comparison(table: Comparison | None, left_out: Sequence[str] = ()) -> None:
    """The table of plans by measures, which plans are beaten, and the solver's notes."""
    if not table:
        return
    show_totals(table._replace(rows=table.rows[:_ROWS]))
    notes = [row.verdict for row in table.rows[:_ROWS] if row.verdict] + list(left_out)
    if rest := table.rows[_ROWS:]:
        notes.append(f"And {counted(len(rest), 'more plan')}; --json has their totals.")
    for line in notes:
        paragraph(line)
    if notes:
        say()


def show_lists(lists: Mapping[str, Sequence[str]]) -> None:
    """Sentences under their headings. A list that would fill the screen is cut short."""
    for title, lines in lists.items():
        if lines:
            say(title, bold=True)
            for line in lines[:_ROWS]:
                paragraph(line, 2, "-")
            if lines[_ROWS:]:
                say(f"And {len(lines) - _ROWS:,} more; `report` has them all.")
            say()


def show_scope(points: Sequence[Point]) -> None:
    """What was checked and by what, and then what nothing checked."""
    checked = [f"{point.text} [{point.how}]" for point in points if point.by != "nothing"]
    unchecked = [point.text for point in points if point.by == "nothing"]
    show_sections({"Checked": checked, "Not checked": unchecked}, "")
    if points:
        say()


def show_sections(sections: dict[str, list[str]], margin: str = "   ") -> None:
    """Lines beside their headings."""
    for heading, lines in sections.items():
        for at, line in enumerate(lines):
            paragraph(line, 14, "" if at else margin + heading)


def show_verdict(verdict: Verdict) -> None:
    """The distances, the closest pair, the mappings and the findings, at a readable length."""
    if closest := verdict.closest:
        _show_distances(verdict)
        say(f"Closest pair: {_named(closest)}, {closest.distance:.2f} apart.")
    for names in dict.fromkeys(tuple(pair.decided_by) for pair in verdict.pairs if pair.decided_by):
        pairs = (f"{p.a + 1} and {p.b + 1}" for p in verdict.pairs if tuple(p.decided_by) == names)
        paragraph(
            f"Different by the policy, in {joined(map(spaced, names))}: plans {listed(pairs)}."
        )
    if changes := dict.fromkeys(f"{m.kind} {m.from_} -> {m.to}" for m in verdict.mapped):
        paragraph(f"Mapped: {listed(changes)}.")
    findings = sorted(verdict.findings, key=lambda finding: not finding.is_error)
    for finding in findings[:_LINES]:
        paragraph(finding_line(finding))
    if rest := Counter(f"{f.check}/{f.code}" for f in findings[_LINES:]):
        counts = listed(f"{count:,} {code}" for code, count in rest.most_common())
        paragraph(f"And {rest.total():,} more ({counts}); --json lists them all.")
    say()


def finding_line(finding: Finding) -> str:
    """'error (diversity), plans 1 and 2: ...'."""
    numbers = [str(index + 1) for index in finding.plans]
    about = " and ".join(numbers) if len(numbers) < 3 else listed(numbers)
    where = f", plan{'s' if numbers[1:] else ''} {about}" if numbers else ""
    unquoted = finding.quote and finding.quote not in finding.message
    words = f"{quoted(finding.quote, 200)}. " if unquoted else ""
    return f"{finding.severity} ({finding.check}){where}: {words}{finding.message}"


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
