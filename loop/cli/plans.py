"""A run's plans as a person reads them."""

from loop.cli.output import say
from loop.cli.screens import (
    paragraph,
    show_comparison,
    show_scope,
    show_sections,
    show_verdict,
    spent,
)
from loop.records.choice import Choice
from loop.records.facts import written
from loop.records.result import Result
from loop.records.text import counted, quoted, spaced
from loop.report.comparison import compare
from loop.report.decision import Decision
from loop.report.ending import set_aside
from loop.report.lineage import Lineage
from loop.report.overview import Card, Overview
from loop.report.words import data_lines, pieces, when

_REJECTED = 5


def show_plans(run: Overview, result: Result) -> None:
    """The table, the plans, what was and was not checked, how it ended, and where the log is."""
    show_comparison(compare(run.entries, run.measures, run.best), run.notes)
    _show_lineage(run.lineage, bool(result.parent))
    for card in run.cards:
        _show_card(card, run)
    if run.pairs or run.findings:
        show_verdict(result.verdict.model_copy(update={"findings": run.findings}))
    _show_set_aside(run)
    show_scope(run.scope)
    colour = "green" if result.passed else "red"
    if run.ending.why:
        paragraph(run.ending.why, bold=True)
    for sentence in run.ending.more:
        paragraph(sentence)
    for remedy in run.ending.remedies:
        paragraph(f"- {remedy}")
    verb = "Passed" if result.passed else f"Did not pass ({result.outcome})"
    how = f"with {result.model}: {spent(result.usage)}"
    if result.attempts:
        how = f"after {counted(result.attempts, 'attempt')} {how}"
    say(
        f"{verb} {how}." if result.outcome != "infeasible" else f"{verb}. No model was asked.",
        fg=colour,
        bold=True,
    )


def show_decision(decision: Decision, choice: Choice) -> None:
    """A recorded choice."""
    paragraph(f"Chosen: {decision.plan}", bold=True)
    show_sections(
        {
            "Totals": [f"{name}: {total}" for name, total in decision.totals],
            "By": [f"{decision.by}, {when(decision.time)}"],
            "Reason": [decision.reason],
            "Despite": decision.despite,
        }
    )
    if decision.forced:
        paragraph(decision.forced, fg="red", bold=True)
    if choice.supersedes:
        say(f"It supersedes the choice {choice.supersedes}, which stays on record.")
    if choice.task is not None:
        say(f"It is task {choice.task} on the board.")
    if choice.lesson is not None:
        say(f"Its reason is lesson {choice.lesson}.")


def _show_lineage(lineage: Lineage, has_parent: bool) -> None:
    if has_parent:
        paragraph(lineage.heading, bold=True)
        changes = {
            part: [
                f"{kind}: {what}" if kind in ("added", "dropped") else what for kind, what in each
            ]
            for part, each in lineage.changes.items()
        }
        show_sections({"Asked": [lineage.instruction] * bool(lineage.instruction), **changes})
        say()


def _show_card(card: Card, run: Overview) -> None:
    def marked(text: str) -> str:
        return "".join(f"»{part}«" if hit else part for part, hit in pieces(text, card.quotes))

    plan, name = card.plan, run.name_of
    say(
        " ".join(f"{card.label}. {marked(plan.title)} [{spaced(plan.operator)}]".split()), bold=True
    )
    paragraph(marked(plan.summary), 3)
    who = []
    for role in plan.roles:
        cited = [
            f"{use.name} ({use.evidence})"
            for use in card.uses
            if use.participant == role.participant
        ]
        using = f", with {', '.join(cited)}" if cited else ""
        who.append(f"{name(role.participant)} as {spaced(role.role)}{using}")
    show_sections(
        {
            "Takes": [
                f"{written(use.quantity)} {use.name} from {name(use.participant)}"
                for use in card.uses
                if use.quantity is not None
            ],
            "Who": who,
            "Exchange": [
                _with(f"{name(edge.from_)} {spaced(edge.type)} {name(edge.to)}", marked(edge.what))
                for edge in plan.edges
            ],
            "Stages": [
                _with(
                    f"{stage.number}. {spaced(stage.action)}"
                    + f" ({name(stage.by)})" * bool(stage.by),
                    marked(stage.description),
                )
                for stage in plan.stages
            ],
            "Details": [marked(line) for line in data_lines(card.details)],
            "Warning": [run.remark(finding) for finding in card.findings],
            "Overlaps": [
                f"task {task.get('candidate_task_id')}: {task.get('evidence')}"
                for task in card.overlaps
            ],
        }
    )
    say()


def _with(head: str, text: str) -> str:
    return f"{head}: {text}" if text else head


def _show_set_aside(run: Overview) -> None:
    drafts = set_aside(run.private) if run.private else []
    if earlier := drafts[:-_REJECTED]:
        say(f"{counted(len(earlier), 'earlier rejection')}: see `report` or --json.")
    for draft in drafts[-_REJECTED:]:
        which = f"{quoted(draft.title)} (attempt {draft.attempt})"
        why = "" if draft.mended else " ".join(draft.reasons[:1])
        paragraph(f"{draft.number}. Rejected {which}. {draft.fate} {why}")
    if drafts:
        say()
