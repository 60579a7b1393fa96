"""What the person who chooses may see. A `--plans-only` page is given this and nothing else."""

from dataclasses import dataclass
from datetime import datetime

from loop.audit.replay import Replay
from loop.audit.report.diagram import Panel, panels
from loop.audit.report.reading import Reading
from loop.log.events import Resumed, Started
from loop.records.calls import Usage
from loop.records.inputs import PlanInputs
from loop.records.plan import Plan
from loop.records.policy import Policy
from loop.records.request import Capability
from loop.records.verdict import Finding, Pair


@dataclass(frozen=True)
class Card:
    """A plan, with its operator's meaning and the record of each capability that it cites."""

    plan: Plan
    means: str
    panels: list[Panel]
    evidence: dict[tuple[str, str], Capability | None]


@dataclass(frozen=True)
class Choice:
    """The plans of a run, and how far they can be trusted."""

    run_id: str
    started: datetime
    release: str
    goal: str
    models: list[str]
    policy: Policy
    vocabulary: str
    needed: int
    unchecked_constraints: int
    replay: Replay
    outcome: str
    """A result's outcome, or `unfinished`, or `unknown` if no result can be read."""
    attempts: int
    usage: Usage
    cards: list[Card]
    pairs: list[Pair]
    findings: list[Finding]


def choice(reading: Reading) -> Choice:
    """Leaves out each text that can quote a prompt, a reply or the rest of the request."""
    start, ending, inputs = reading.start, reading.ending, reading.start.inputs
    setups = [e.setup for e in (start, *reading.events) if isinstance(e, Started | Resumed)]
    return Choice(
        run_id=start.run_id,
        started=start.time,
        release=start.release,
        goal=inputs.request.goal,
        models=list(dict.fromkeys(setup.model for setup in setups)),
        policy=inputs.policy,
        vocabulary=inputs.vocabulary.name,
        needed=inputs.request.plans or inputs.policy.min_candidates,
        unchecked_constraints=len(inputs.request.constraints),
        replay=reading.replay.model_copy(update={"difference": None}),
        outcome=(ending.outcome if reading.ended else "unfinished") if ending else "unknown",
        attempts=ending.attempts if ending else 0,
        usage=ending.usage if ending else Usage(),
        cards=[_card(plan, inputs) for plan in ending.plans] if ending else [],
        pairs=ending.verdict.pairs if ending else [],
        findings=[_shareable(each) for each in ending.verdict.findings] if ending else [],
    )


def _card(plan: Plan, inputs: PlanInputs) -> Card:
    operator = inputs.vocabulary.operators.get(plan.operator)
    cited = [(role.participant, name) for role in plan.roles for name in role.capabilities]
    return Card(
        plan=plan,
        means=operator.means if operator else "",
        panels=panels(plan, inputs.vocabulary.symmetric),
        evidence={key: inputs.request.capability(*key) for key in cited},
    )


def _shareable(finding: Finding) -> Finding:
    """Other messages can name a rejected or earlier plan, or say whatever a user's check likes."""
    if (finding.check, finding.code) in {("disguise", "maybe_same"), ("diversity", "too_few")}:
        return finding
    return finding.model_copy(update={"message": ""})
