"""A run's plans as a person reads them."""

from collections.abc import Callable, Sequence

from loop.cli.output import paragraph, say
from loop.cli.screens import (
    show_comparison,
    show_lists,
    show_scope,
    show_sections,
    show_verdict,
)
from loop.cli.totals import show_schedule, show_table
from loop.records.choice import Choice
from loop.records.facts import written
from loop.records.result import Result
from loop.records.text import capital, counted, one_line, quoted, spaced
from loop.report import remarks
from loop.report.award import Sheet
from loop.report.cards import Card, Item, Step
from loop.report.comparison import compare
from loop.report.decision import Decision
from loop.report.lineage import fact_changes
from loop.report.overview import Overview
from loop.report.words import data_outline, pieces, when

_REJECTED = 5
_CHANGES = 20


def show_plans(run: Overview, result: Result) -> None:
    """The table, the plans, what was and was not checked, and how it ended."""
    _show_lineage(run, result)
    show_comparison(compare(run.entries, run.measures, run.solved.best), [*run.notes(run.entries)])
    for card in run.cards:
        show_card(card, run, in_full=card is run.cards[0])
    if any(card.award for card in run.cards[1:]):
        say(f"For another plan's lines: planloop show {result.run_id}:2\n")
    show_table(run.scenarios)
    show_lists({**run.insights, "How the files were read": [*remarks.brief(run.request.remarks)]})
    if (run.pairs and run.has_model) or run.findings:
        show_verdict(result.verdict.model_copy(update={"findings": run.findings}))
    _show_set_aside(run)
    show_scope(run.scope)
    _show_ending(run, result)


def _show_ending(run: Overview, result: Result) -> None:
    if run.ending.why:
        paragraph(run.ending.why, bold=True)
    for sentence in run.ending.more:
        paragraph(sentence)
    for remedy in run.ending.remedies:
        paragraph(f"- {remedy}")
    passed = run.ending.tone == "good"
    verb = "Passed" if passed else f"Did not pass ({result.outcome})"
    how = f"with {result.model}: {run.spent}"
    if result.attempts:
        how = f"after {counted(result.attempts, 'attempt')} {how}"
    asked = run.has_model and result.outcome != "infeasible"
    say(
        f"{verb} {how}." if asked else f"{verb}. No model was asked.",
        fg="green" if passed else "red",
        bold=True,
    )
    if run.lineage.standing:
        stands = result.choice and result.choice.best
        paragraph(run.lineage.standing, fg=None if stands else "red", bold=True)


def show_decision(made: Decision, choice: Choice, rivals: Sequence[str], stands: bool) -> None:
    """A recorded choice."""
    paragraph(f"Chosen: {made.plan}", bold=True)
    card, run = made.card, made.run
    show_sections(
        {
            "Totals": [f"{capital(cell.column.name)}: {cell.text}" for cell in made.cells],
            "Takes": takes(card.amounts, run.name_of) if card and run else [],
            "Terms": [made.terms] * bool(made.terms),
            "Beside": list(rivals),
            "By": [f"{made.by}, {when(made.time)}. {made.signature}"],
            "Reason": [made.reason],
            "Despite": list(made.despite),
        }
    )
    if card and card.schedule:
        show_schedule(card.schedule)
    if card and card.award:
        say()
        show_award(card.award)
    if made.forced:
        paragraph(made.forced, fg="red", bold=True)
    if not stands:
        say("A later choice supersedes this one.", fg="red", bold=True)
    if choice.supersedes:
        say(f"It supersedes the choice {choice.supersedes}, which stays on record.")
    if choice.task is not None:
        say(f"It is task {choice.task} on the board.")
    if choice.lesson is not None:
        say(f"Its reason is lesson {choice.lesson}.")


def show_award(sheet: Sheet, in_full: bool = True) -> None:
    """Its lines and its suppliers, or else only what each supplier is paid."""
    for table in sheet if in_full else [sheet.suppliers.first(7)._replace(title="")]:
        show_table(table)


def takes(items: Sequence[Item], name_of: Callable[[str], str]) -> list[str]:
    """Each with its quantity, its party, and the sums that it adds to the totals."""
    return [
        f"{written(item.quantity)} " * (item.quantity is not None)
        + f"{item.name} from {name_of(item.participant)}"
        + f" ({item.working})" * bool(item.sums)
        for item in items
    ]


def show_card(card: Card, run: Overview, in_full: bool = True) -> None:
    """A plan that PlanLoop wrote is its award or its schedule, and no more."""

    def marked(text: str) -> str:
        return "".join(f"»{part}«" if hit else part for part, hit in pieces(text, card.quotes))

    plan, name = card.plan, run.name_of
    title = f"{card.label}. {marked(plan.title)}" + f" [{spaced(plan.operator)}]" * run.has_model
    say(one_line(title), bold=True)
    show_sections({"Failed": card.faults})
    if card.award and not (run.has_model or card.items or card.findings):
        show_award(card.award, in_full)
        return
    if card.schedule and not (run.has_model or card.findings):
        show_sections({"Takes": takes(card.amounts, name)})
        show_schedule(card.schedule)
        say()
        return
    paragraph(marked(plan.summary), 3)
    who = []
    for role in plan.roles:
        own = (item for item in card.items if item.participant == role.participant)
        cited = ", ".join(item.name + f" ({item.evidence})" * bool(item.evidence) for item in own)
        who.append(
            f"{name(role.participant)} as {spaced(role.role)}" + f", with {cited}" * bool(cited)
        )
    show_sections(
        {
            "Takes": takes(card.amounts, name),
            "Who": who,
            "Exchange": [
                _with(f"{name(edge.from_)} {spaced(edge.type)} {name(edge.to)}", marked(edge.what))
                for edge in plan.edges
            ],
            "Stages": [
                _with(_stage(step, name), marked(step.stage.description)) for step in card.steps
            ],
            "Warning": [run.remark(finding) for finding in card.findings],
            "Overlaps": [
                f"task {task.get('candidate_task_id')}: {task.get('evidence')}"
                for task in card.overlaps
            ],
        }
    )
    for at, (depth, line) in enumerate(data_outline(card.details)):
        paragraph(marked(line), 14 + 2 * min(depth, 8), "" if at else "   Details")
    if card.schedule:
        show_schedule(card.schedule)
    say()
    if card.award:
        show_award(card.award, in_full)


def _stage(step: Step, name_of: Callable[[str], str]) -> str:
    stage = step.stage
    head = f"{stage.number}. {spaced(stage.action)}" + f" ({name_of(stage.by)})" * bool(stage.by)
    return head + f" calls {step.call}" * bool(step.call) + f", {step.order}" * bool(step.order)


def _with(head: str, text: str) -> str:
    return f"{head}: {text}" if text else head


def _show_lineage(run: Overview, result: Result) -> None:
    if not result.parent:
        return
    lineage = run.lineage
    paragraph(lineage.heading, bold=True)
    changes = {
        part: [
            f"{kind}: {what}" if kind in ("added", "dropped") else what
            for kind, what in each[:_CHANGES]
        ]
        + [f"and {len(each) - _CHANGES:,} more"] * bool(each[_CHANGES:])
        for part, each in lineage.changes.items()
    }
    asked = [lineage.instruction] * bool(lineage.instruction) + [*lineage.terms]
    show_sections({"Asked": asked, **changes})
    say()
    if result.changes is not None:
        table, rest = fact_changes(result.changes), len(result.changes) - _CHANGES
        notes = [f"And {rest:,} more; --json has them all."] * (rest > 0)
        show_table(table._replace(rows=table.rows[:_CHANGES], notes=notes))
    show_table(lineage.repriced)


def _show_set_aside(run: Overview) -> None:
    drafts = run.history.drafts
    if earlier := drafts[:-_REJECTED]:
        say(f"{counted(len(earlier), 'earlier rejection')}: see `report` or --json.")
    for draft in drafts[-_REJECTED:]:
        which = f"{quoted(draft.title)} (attempt {draft.attempt})"
        why = "" if draft.mended else " ".join(draft.reasons[:1])
        paragraph(f"{draft.label}. Rejected {which}. {draft.fate} {why}")
    if drafts:
        say()
