"""A recorded choice, in words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from loop.records.choice import ChoiceInputs
from loop.report.cards import Card
from loop.report.comparison import Cell, Column
from loop.report.overview import Overview
from loop.report.reading import Reading
from loop.report.remarks import suppositions
from loop.report.words import when, without_advice
from loop.verify.signatures import Signature


class Decision(NamedTuple):
    """Who chose which plan, and why. Its totals are those of the card, never the choice's own."""

    label: str
    title: str
    summary: str
    by: str
    reason: str
    time: datetime
    run: Overview | None
    """The round whose facts it was chosen on, unless that is missing."""
    card: Card | None
    despite: Sequence[str]
    """What had failed, if the choice was forced."""
    signature: str = ""
    """A sentence."""

    @property
    def plan(self) -> str:
        return f"plan {self.label}: {self.title}"

    @property
    def cells(self) -> list[Cell]:
        """The plan's totals, beside the limits and the best, as they were when it was chosen."""
        if not (self.card and self.run):
            return []
        best, totals = self.run.solved.best, self.card.totals
        return [
            Cell(Column(n, of, best.get(n)), of, totals.get(n))
            for n, of in self.run.measures.items()
        ]

    @property
    def terms(self) -> str:
        """What its totals and limits rest on that the request's files do not say."""
        if not (run := self.run):
            return ""
        asked = run.lineage.terms if run.reading.inputs.revision else ()
        supposed = suppositions(run.request.remarks) if run.private else []
        told = " ".join(dict.fromkeys([*asked, *supposed]))
        return told and f"On changed terms. {told}"

    @property
    def forced(self) -> str:
        """A sentence that says so, if the plan or its run had failed."""
        what = "This plan" if not self.card or self.card.faults else "This plan's run"
        return f"{what} failed the checks. It was chosen all the same." * bool(self.despite)

    @property
    def sentence(self) -> str:
        reason = f"The reason: {self.reason}"
        made = f"{self.plan}, chosen by {self.by}, {when(self.time)}."
        return " ".join(filter(None, (made, self.signature, reason, self.forced)))


def decision(reading: Reading, rounds: Sequence[Overview], private: bool = True) -> Decision:
    """A plan that is chosen after an update is shown on that update's facts."""
    start, choice = reading.start, reading.start.inputs
    assert isinstance(choice, ChoiceInputs)
    number, source = choice.parent.plan, choice.parent.run_id
    run = next((each for each in rounds if each.reading.start.run_id == source), None)
    label = f"{run.prefix}{number}" if run else f"{number} of run {source}"
    card = next((each for each in run.cards if each.label == label), None) if run else None
    for update in (each for each in rounds if each.reading.start.run_id < start.run_id):
        if card and (again := (update.repriced or {}).get(label)):
            reasons = [*map(without_advice, again.reasons)] if private else []
            faults = [] if again.passed else reasons or ["It fails on the facts as they are now."]
            run, card = update, replace(update.maker.card(label, card.plan), faults=faults)
    if card and card.faults:
        despite = card.faults
    elif choice.despite and run and card:
        despite = [run.ending.why or run.ending.summary]
    else:
        despite = [without_advice(fault) if private else "It failed." for fault in choice.despite]
    plans = [card.plan] if card else choice.plans
    return Decision(
        label=label,
        title="".join(plan.title for plan in plans),
        summary="".join(plan.summary for plan in plans),
        by=choice.by,
        reason=choice.reason,
        time=start.time,
        run=run,
        card=card,
        despite=despite,
        signature="".join(map(_signed, reading.replay.signatures)),
    )


def _signed(signature: Signature) -> str:
    if signature.confirmed:
        return f"Signed by {signature.by}, whose key {signature.key} is among the allowed signers."
    return f"Signed with the key {signature.key}. Whose key that is was not checked."
