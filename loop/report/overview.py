"""A run as its reader needs it. The terminal, the report and the export all start from this."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from loop.checks.admission import admit
from loop.checks.rules import Rules
from loop.problem.wording import own_notes
from loop.records.calls import Usage
from loop.records.inputs import CheckInputs
from loop.records.lineage import Repriced
from loop.records.measure import Measure
from loop.records.options import UNSOLVED, Options
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.records.text import capital, joined
from loop.records.verdict import Finding, Pair
from loop.report import solved
from loop.report.cards import Card, Cards
from loop.report.comparison import Entry
from loop.report.ending import Ending, ending
from loop.report.history import History
from loop.report.lineage import Lineage, Place, lineage
from loop.report.reading import Reading
from loop.report.scope import Point, scope
from loop.report.tables import Table
from loop.report.words import gist, plainly, spent
from loop.runs.events import Resumed, Started


@dataclass(frozen=True)
class Overview:
    """Without `private`, only `reading` and `rules` can quote a prompt, a reply or the request."""

    private: bool
    reading: Reading
    rules: Rules
    prefix: str
    """What stands before the number of each plan."""
    name_of: Callable[..., str]
    needed: int
    solved: Options
    lineage: Lineage
    ending: Ending
    history: History
    maker: Cards
    cards: list[Card]
    findings: list[Finding]
    """Those that are not about one plan alone."""
    scope: list[Point]

    @property
    def request(self) -> LoadedRequest:
        return self.reading.inputs.request

    @property
    def round(self) -> str:
        return self.prefix[:-1] or "1"

    @property
    def measures(self) -> Mapping[str, Measure]:
        return self.request.measures

    @property
    def models(self) -> list[str]:
        events = self.reading.start, *self.reading.events
        return [*dict.fromkeys(e.setup.model for e in events if isinstance(e, Started | Resumed))]

    @property
    def has_model(self) -> bool:
        return self.reading.inputs.strategy != "none"

    @property
    def spent(self) -> str:
        """A call that was still out when the run stopped may have been paid for."""
        usage = self.reading.result.usage if self.reading.result else Usage()
        last = [*self.history.attempts.values()][-1:]
        is_out = any(not call.usages for attempt in last for call in attempt.exchanges)
        if not (is_out and self.ending.outcome in ("interrupted", "unfinished")):
            return spent(usage)
        if not (usage.tokens or usage.cost):
            return spent(Usage())
        return f"{spent(usage)}, and an unknown amount on what got no reply"

    @property
    def pairs(self) -> list[Pair]:
        return self.reading.result.verdict.pairs if self.reading.result else []

    @property
    def entries(self) -> list[Entry]:
        return [
            Entry(c.label, c.plan.title, c.totals, self.measures, not c.faults) for c in self.cards
        ]

    @property
    def repriced(self) -> dict[str, Repriced] | None:
        """Of an update: the thread's earlier plans on its facts, by label."""
        result = self.reading.result
        if not (self.reading.inputs.update and result and result.repriced is not None):
            return None
        return {each.plan: each for each in result.repriced}

    @property
    def scenarios(self) -> Table | None:
        return solved.scenarios(self.solved, self.request) if self.private else None

    @property
    def insights(self) -> dict[str, list[str]]:
        """Sentences by their heading. Only a tender's report names those who lost."""
        found = {
            "What each limit costs": solved.worth(self.solved, self.request),
        }
        if self.request.tender:
            used = {role.participant for card in self.cards for role in card.plan.roles}
            found["Suppliers in no plan"] = solved.passed_over(self.solved, self.request, used)
        return {title: each for title, each in found.items() if each and self.private}

    def notes(self, entries: Sequence[Entry]) -> Iterator[str]:
        """The solver's, for a table of these plans. A best that none of them has gets a name."""
        found = self.solved
        for name, best in found.best.items() if self.private else ():
            if not any(each.totals.get(name) == best and not each.apart for each in entries):
                yield from solved.reaching(name, found, self.request)
        for option in (each for each in found.options if each.gap is not None):
            same = (
                card for card in self.cards if set(card.plan.quantities) == set(option.quantities)
            )
            yield from (f"Plan {card.label}: {solved.unproven(option)}" for card in same)
        if self.private:
            yield from map(capital, own_notes(found, self.request))

    def remark(self, finding: Finding) -> str:
        """A finding in one line, with the words at fault, and the plans if they are several."""
        plans = joined(f"{self.prefix}{index + 1}" for index in finding.plans)
        unquoted = bool(finding.quote and finding.quote not in finding.message)
        head = f"Plans {plans}: " * bool(finding.plans[1:]) + f"“{finding.quote}”. " * unquoted
        return head + finding.message


def overview(
    reading: Reading,
    *,
    private: bool = True,
    place: Place | None = None,
    chosen: Collection[int] = (),
) -> Overview:
    """Of a run that was to make plans. A `chosen` plan has a card even if it was set aside."""
    result, inputs = reading.result, reading.inputs
    request, prefix = inputs.request, f"{place.round}." if place else ""
    rules = Rules(inputs.policy, inputs.vocabulary, request)
    needed = len(inputs.plans) if isinstance(inputs, CheckInputs) else rules.needed
    findings = [
        finding.model_copy(update={"message": plainly(finding) if private else gist(finding)})
        for finding in (result.verdict.findings if result else [])
        if (finding.check, finding.code) != ("diversity", "too_few")
    ]
    history, maker = History(reading.events, result, prefix), Cards(rules, private)
    overlaps = dict(enumerate(result.overlaps or [])) if result and private else {}
    cards = [
        replace(
            maker.card(f"{prefix}{at + 1}", plan),
            findings=[finding for finding in findings if finding.plans == [at]],
            overlaps=[
                t for t in overlaps.get(at, []) if t.get("suggested_action", "proceed") != "proceed"
            ],
        )
        for at, plan in enumerate(result.plans if result else [])
    ]
    if result:
        cards += _set_aside(result, history, rules, maker, chosen, private)
    plans, has_model = [card.plan for card in cards], inputs.strategy != "none"
    return Overview(
        private=private,
        reading=reading,
        rules=rules,
        prefix=prefix,
        name_of=cache(request.name_of),
        needed=needed,
        solved=(result and result.options) or UNSOLVED,
        lineage=lineage(inputs, result, place, private),
        ending=ending(reading, needed, private),
        history=history,
        maker=maker,
        cards=cards,
        findings=[finding for finding in findings if len(finding.plans) != 1],
        scope=scope(rules, plans, inputs.review, inputs.checks, private, has_model)
        if plans
        else [],
    )


def _set_aside(
    result: Result,
    history: History,
    rules: Rules,
    maker: Cards,
    chosen: Collection[int],
    private: bool,
) -> Iterator[Card]:
    """A draft is logged as the model wrote it, so its labels and its option are filled in here."""
    options = result.options.options if result.options else []
    for number, draft in enumerate(history.drafts, len(result.plans) + 1):
        if number in chosen and (plan := admit([draft.written], rules, options)[0].plan):
            faults = (private and draft.reasons) or [draft.fate or "It was set aside."]
            yield replace(maker.card(draft.label, plan), faults=faults)
