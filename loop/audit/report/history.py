"""A log's events, gathered by attempt."""

from collections import defaultdict
from dataclasses import dataclass, field

from loop.audit.report.reading import Reading
from loop.log.events import Called, Judged, Origin, Replied
from loop.records.calls import Usage, total


@dataclass
class Exchange:
    """A call, and its reply if one came."""

    call: Called
    reply: Replied | None = None


@dataclass
class Attempt:
    """`ruling` is None if the attempt was cut short. `titles` are of the plans that it judged."""

    exchanges: list[Exchange] = field(default_factory=list)
    ruling: Judged | None = None
    titles: list[str] = field(default_factory=list)

    @property
    def usage(self) -> Usage:
        return total([each.reply.usage for each in self.exchanges if each.reply])

    @property
    def by_plan(self) -> dict[int | None, list[Exchange]]:
        """The `steps` strategy interleaves its plans' calls; a reader follows one at a time."""
        groups = defaultdict(list)
        for exchange in self.exchanges:
            groups[exchange.call.plan].append(exchange)
        return dict(groups)


def attempts(reading: Reading) -> dict[int, Attempt]:
    """Each attempt that was begun, by its number."""
    titles = _titles(reading)
    found: dict[int, Attempt] = defaultdict(Attempt)
    for event in reading.events:
        match event:
            case Called():
                found[event.attempt].exchanges.append(Exchange(event))
            case Replied() if asked := found[event.attempt].exchanges:
                asked[-1].reply = event
            case Judged():
                found[event.attempt].ruling = event
                found[event.attempt].titles = [titles.get(each, "") for each in event.plans]
    return dict(found)


def _titles(reading: Reading) -> dict[Origin, str]:
    pool = reading.pool
    plans = zip(pool.origins, pool.candidates, strict=True) if pool else ()
    return {origin: candidate.plan.title for origin, candidate in plans if candidate.plan}
