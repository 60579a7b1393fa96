"""A log's events, gathered by attempt."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from loop.records.calls import Usage, total
from loop.records.text import joined
from loop.records.verdict import Finding
from loop.report.ending import fate
from loop.report.reading import Reading
from loop.runs.events import Called, Judged, Origin, Replied


@dataclass
class Exchange:
    """A call, and its reply if one came."""

    call: Called
    reply: Replied | None = None


class Written(NamedTuple):
    """A plan as an attempt judged it. `fate` says why it was not kept."""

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
        return total([each.reply.usage for each in self.exchanges if each.reply])

    @property
    def by_plan(self) -> dict[int | None, list[Exchange]]:
        """The `steps` strategy interleaves its plans' calls; a reader follows one at a time."""
        groups = defaultdict(list)
        for exchange in self.exchanges:
            groups[exchange.call.plan if exchange.call.purpose == "write" else None].append(
                exchange
            )
        return dict(groups)

    @property
    def fed_back(self) -> list[Finding]:
        """The findings that the model was really shown. A prompt may cut a long one short."""
        asked = " ".join(" ".join(self.next_prompts).split())
        findings = self.judged.verdict.findings if self.judged else []
        return [each for each in findings if " ".join(each.message.split())[:200] in asked]


def attempts(reading: Reading) -> dict[int, Attempt]:
    """Each attempt that was begun, by its number."""
    titles = _titles(reading)
    found: dict[int, Attempt] = defaultdict(Attempt)
    waiting = {}
    for event in reading.events:
        match event:
            case Called():
                waiting[event.key] = Exchange(event)
                found[event.attempt].exchanges.append(waiting[event.key])
                if event.purpose == "write" and (before := found.get(event.attempt - 1)):
                    before.next_prompts += [message["content"] for message in event.messages[-1:]]
            case Replied() if event.key in waiting:
                waiting.pop(event.key).reply = event
            case Judged():
                found[event.attempt].judged = event
                found[event.attempt].plans = [
                    Written(titles.get(origin, ""), origin[0], at in event.kept, _fate(event, at))
                    for at, origin in enumerate(event.plans)
                ]
    return dict(found)


def grouped(findings: Iterable[Finding]) -> list[tuple[Finding, str]]:
    """Each message once, errors first, with all that it is about: 'Plans 1 and 2; 1 and 3'."""
    alike: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: not finding.is_error):
        alike[finding.message].append(finding)
    return [
        (same[0], _about([each.plans for each in same if each.plans])) for same in alike.values()
    ]


def _about(groups: list[list[int]]) -> str:
    named = "; ".join(joined(index + 1 for index in group) for group in groups)
    return named and f"Plan{'s' * (sum(map(len, groups)) > 1)} {named}"


def _fate(judged: Judged, at: int) -> str:
    """By the first error that is this plan's own, or that it has beside a plan that was kept."""
    for finding in judged.verdict.findings if at not in judged.kept else []:
        others = [index for index in finding.plans if index != at]
        if finding.is_error and at in finding.plans and set(others) <= set(judged.kept):
            return fate(finding, str(others[0] + 1) if others else None)
    return ""


def _titles(reading: Reading) -> dict[Origin, str]:
    pool = reading.job and reading.job.pool
    plans = zip(pool.origins, pool.candidates, strict=True) if pool else ()
    return {origin: candidate.plan.title for origin, candidate in plans if candidate.plan}
