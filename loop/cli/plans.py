"""A run's plans as a person reads them."""

from loop.audit.comparison import compare
from loop.audit.ending import set_aside
from loop.audit.overview import Card, Overview, Use
from loop.audit.words import data_lines, pieces, spaced
from loop.cli.output import say
from loop.cli.screens import (
    paragraph,
    show_comparison,
    show_scope,
    show_sections,
    show_verdict,
    spent,
)
from loop.records.facts import written
from loop.records.result import Result
from loop.records.text import counted, quoted

_REJECTED = 5


def show_plans(run: Overview, result: Result) -> None:
    """The table, the plans, what was and was not checked, how it ended, and where the log is."""
    show_comparison(compare(run.entries, run.measures, run.best))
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
    verb = "Passed" if result.passed else f"Did not pass ({result.outcome})"
    how = f"after {counted(result.attempts, 'attempt')} with {result.model}"
    say(f"{verb} {how}: {spent(result.usage)}.", fg=colour, bold=True)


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
        cited = [_use(use) for use in card.uses if use.participant == role.participant]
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
            "Details": [
                marked(line) for line in data_lines({**plan.facets, **(plan.details or {})})
            ],
            "Warning": [finding.message for finding in card.findings],
            "Overlaps": [
                f"task {task.get('candidate_task_id')}: {task.get('evidence')}"
                for task in card.overlaps
            ],
        }
    )
    say()


def _with(head: str, text: str) -> str:
    return f"{head}: {text}" if text else head


def _use(use: Use) -> str:
    if not (capability := use.capability) or not capability.source:
        return f"{use.name} (asserted)"
    quote = capability.quote and f'"{capability.quote}"'
    return f"{use.name} ({_with(capability.source, quote or '')})"


def _show_set_aside(run: Overview) -> None:
    drafts = set_aside(run.private) if run.private else []
    if earlier := drafts[:-_REJECTED]:
        say(f"{counted(len(earlier), 'earlier rejection')}: see `report` or --json.")
    for draft in drafts[-_REJECTED:]:
        which = f"{quoted(draft.title)} (attempt {draft.attempt})"
        why = "" if draft.mended else " ".join(draft.reasons[:1])
        paragraph(f"{'First draft of' if draft.mended else 'Rejected'} {which}. {draft.fate} {why}")
    if drafts:
        say()
