"""How a run's plans were made, from its log alone: each attempt, and each draft that was set aside.

A plan has one number throughout, as `RUN:N` counts: first those returned, then the others.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pydantic import JsonValue

from loop.jobs.plan.failure import ALIKE, SAME, cause
from loop.records.calls import Usage, total
from loop.records.result import Rejected, Result
from loop.records.text import fold, joined, one_line
from loop.records.verdict import Finding
from loop.report.words import passage, plainly, without_advice
from loop.runs.events import AnyEvent, Billed, Called, Judged, Origin, Replied


@dataclass
class Exchange:
    """A call, and its reply if one came."""

    call: Called
    reply: Replied | None = None
    billed: list[Usage] = field(default_factory=list)
    """Tries that gave no reply, and may have been paid for."""

    @property
    def usages(self) -> list[Usage]:
        return [*self.billed, *([self.reply.usage] if self.reply else [])]


class Written(NamedTuple):
    """A plan as an attempt judged it. `fate` says why it was not kept."""

    label: str
    title: str
    attempt: int
    kept: bool
    fate: str


@dataclass
class Attempt:
    """`judged` is None if the attempt was cut short."""

    exchanges: list[Exchange] = field(default_factory=list)
    judged: Judged | None = None
    plans: list[Written] = field(default_factory=list)
    next_prompts: list[str] = field(default_factory=list)
    """What the next attempt asked of the model that writes plans."""

    @property
    def usage(self) -> Usage:
        return total([usage for each in self.exchanges for usage in each.usages])

    @property
    def by_plan(self) -> dict[int | None, list[Exchange]]:
        """The `steps` strategy interleaves its plans' calls; a reader follows one at a time."""
        groups = defaultdict(list)
        for each in self.exchanges:
            groups[each.call.plan if each.call.purpose == "write" else None].append(each)
        return dict(groups)

    @property
    def findings(self) -> list[Finding]:
        """All but the count of plans, which the attempt's heading gives."""
        found = self.judged.verdict.findings if self.judged else []
        return [each for each in found if (each.check, each.code) != ("diversity", "too_few")]

    @property
    def fed_back(self) -> list[Finding]:
        """The findings that the model was really shown. A prompt may cut a long one short."""
        asked = one_line(" ".join(self.next_prompts))
        return [each for each in self.findings if one_line(each.message)[:200] in asked]

    def grouped(self, findings: Iterable[Finding]) -> list[tuple[Finding, str]]:
        """Each message once, errors first, with all that it is about: 'Plans 1 and 2; 1 and 3'."""
        alike: dict[str, list[Finding]] = defaultdict(list)
        for finding in sorted(findings, key=lambda finding: not finding.is_error):
            alike[plainly(finding)].append(finding)
        return [
            (same[0], self._about([f.plans for f in same if f.plans])) for same in alike.values()
        ]

    def label(self, index: int) -> str:
        """Of the plan that one of this attempt's findings points at."""
        return next((each.label for each in self.plans[index:]), "?")

    def _about(self, groups: list[list[int]]) -> str:
        named = "; ".join(dict.fromkeys(joined(map(self.label, group)) for group in groups))
        return named and f"Plan{'s' * (' ' in named)} {named}"


class Draft(NamedTuple):
    """A plan that was not returned."""

    label: str
    title: str
    attempt: int
    fate: str
    """One or two sentences."""
    reasons: list[str]
    passages: list[tuple[str, str]]
    """Each text of the plan that is at fault, with the words at fault."""
    written: JsonValue
    mended: str
    """The label of the returned plan that is a later version of this one."""


class History:
    """`prefix` stands before each plan's number. With no events, reasons are given as logged."""

    def __init__(self, events: list[AnyEvent], result: Result | None, prefix: str = "") -> None:
        self._events, self._prefix = events, prefix
        self._titles = [plan.title for plan in result.plans] if result else []
        self._rejected = result.rejected if result else []
        self._verdicts = [event for event in events if isinstance(event, Judged)]

    @cached_property
    def attempts(self) -> dict[int, Attempt]:
        """Each attempt that was begun, by its number."""
        found: dict[int, Attempt] = defaultdict(Attempt)
        waiting = {}
        for event in self._events:
            match event:
                case Called():
                    waiting[event.key] = Exchange(event)
                    found[event.attempt].exchanges.append(waiting[event.key])
                    if event.purpose == "write" and (before := found.get(event.attempt - 1)):
                        before.next_prompts += [last["content"] for last in event.messages[-1:]]
                case Billed() if event.key in waiting:
                    waiting[event.key].billed.append(event.usage)
                case Replied() if event.key in waiting:
                    waiting.pop(event.key).reply = event
                case Judged():
                    found[event.attempt].judged = event
                    found[event.attempt].plans = list(self._written(event))
        return dict(found)

    @cached_property
    def drafts(self) -> list[Draft]:
        """Those that were set aside, in the order in which they were written."""
        first = len(self._titles) + 1
        origins = {number: origin for origin, number in self._numbers.items()}
        return [
            self._draft(n, each, origins.get(n)) for n, each in enumerate(self._rejected, first)
        ]

    @cached_property
    def _numbers(self) -> dict[Origin, int]:
        """The result has the set that some attempt kept, and then all others as they came."""
        origins = sorted({origin for judged in self._verdicts for origin in judged.plans})
        for judged in reversed(self._verdicts):
            kept = _kept(judged)
            rest = [origin for origin in origins if origin not in kept]
            fits = [attempt for attempt, _ in rest] == [each.attempt for each in self._rejected]
            if fits and len(kept) == len(self._titles):
                return {origin: number for number, origin in enumerate([*kept, *rest], 1)}
        return {}

    def _label(self, origin: Origin) -> str:
        return f"{self._prefix}{self._numbers.get(origin, '?')}"

    def _written(self, judged: Judged) -> Iterator[Written]:
        titles, kept = (
            dict(enumerate([*self._titles, *map(_title, self._rejected)], 1)),
            _kept(judged),
        )
        for origin in judged.plans:
            faults = [] if origin in kept else _faults([judged], origin, kept)
            title, fate = titles.get(self._numbers.get(origin, 0), ""), self._fate(faults)
            yield Written(self._label(origin), title, origin[0], origin in kept, fate)

    def _fate(self, faults: list[tuple[Finding, Origin | None]]) -> str:
        """What the first error meant for a plan."""
        for finding, other in faults[:1]:
            what = cause(finding)
            if other and what == SAME:
                return f"It was plan {self._label(other)} under other names."
            if other and what == ALIKE:
                return f"It was too like plan {self._label(other)}."
            return f"It {what.format(was='was')}."
        return ""

    def _draft(self, number: int, rejected: Rejected, origin: Origin | None) -> Draft:
        kept = [each for each, n in self._numbers.items() if n <= len(self._titles)]
        faults = _faults(self._verdicts, origin, kept) if origin else []
        own, title = [finding for finding, other in faults if not other], _title(rejected)
        later = (
            self._label(each)
            for each, ours in zip(kept, self._titles, strict=False)
            if each[0] > rejected.attempt and fold(ours) == fold(title)
        )
        fate, mended = self._fate(faults), next(later, "")
        if mended:
            fate = f"{fate if own else ''} A later version of it passed, as plan {mended}.".strip()
        reasons = map(plainly, own) if faults else map(without_advice, rejected.reasons)
        quotes = dict.fromkeys(each.quote for each in own if each.quote)
        return Draft(
            f"{self._prefix}{number}",
            title,
            rejected.attempt,
            fate,
            list(dict.fromkeys(reasons)),
            [(passage(rejected.plan, quote), quote) for quote in quotes],
            rejected.plan,
            mended,
        )


def _kept(judged: Judged) -> list[Origin]:
    return [origin for index in judged.kept for origin in judged.plans[index : index + 1]]


def _faults(
    verdicts: Iterable[Judged], origin: Origin, kept: list[Origin]
) -> list[tuple[Finding, Origin | None]]:
    """A plan's own errors, and then those that it has beside a kept plan, with that plan."""
    found = []
    for judged in verdicts:
        for finding in (each for each in judged.verdict.findings if each.is_error):
            about = [each for index in finding.plans for each in judged.plans[index : index + 1]]
            others = [each for each in about if each != origin]
            if origin in about and set(others) <= set(kept):
                found.append((finding, others[0] if others else None))
    return sorted(found, key=lambda fault: fault[1] is not None)


def _title(rejected: Rejected) -> str:
    title = rejected.plan.get("title") if isinstance(rejected.plan, dict) else None
    return title if isinstance(title, str) and title else "Untitled"
