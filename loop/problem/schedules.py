"""When each stage runs: in number order, as early as its `after` and the resources allow."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple


class Task(NamedTuple):
    """A stage to be placed."""

    length: Fraction
    after: tuple[int, ...]
    """The indexes of earlier tasks."""
    holds: Mapping[str, Fraction]


class Span(NamedTuple):
    start: Fraction
    end: Fraction


def placed(tasks: Sequence[Task], resources: Mapping[str, Fraction]) -> list[Span] | None:
    """None if a task holds more of a resource than there is. A later task may fill a gap."""
    spans: list[Span] = []
    for task in tasks:
        if any(amount > resources.get(name, 0) for name, amount in task.holds.items()):
            return None
        ready = max((spans[i].end for i in task.after), default=Fraction())
        rivals = [
            (span, other.holds)
            for span, other in zip(spans, tasks, strict=False)
            if span.end > ready and other.length and other.holds.keys() & task.holds.keys()
        ]
        starts = sorted({ready, *(span.end for span, _ in rivals)})
        tries = (Span(start, start + task.length) for start in starts)
        spans.append(next(span for span in tries if _fits(span, task, rivals, resources)))
    return spans


def deciding(tasks: Sequence[Task], spans: Sequence[Span]) -> set[int]:
    """The tasks that decide the end: the last, and all that one of them had to wait for."""
    end = max((span.end for span in spans), default=0)
    found = {i for i, span in enumerate(spans) if span.end == end}
    for i in reversed(range(len(tasks))):
        if i in found:
            just_before = [j for j in range(i) if spans[j].end == spans[i].start]
            rivals = (j for j in just_before if tasks[j].holds.keys() & tasks[i].holds.keys())
            found.update([j for j in just_before if j in tasks[i].after] or rivals)
    return found


def _fits(
    span: Span,
    task: Task,
    rivals: list[tuple[Span, Mapping[str, Fraction]]],
    resources: Mapping[str, Fraction],
) -> bool:
    """Use only rises where a task starts, so those are the moments to look at."""
    moments = [span.start, *(other.start for other, _ in rivals)]
    return all(
        amount + sum(held.get(name, 0) for other, held in rivals if other.start <= at < other.end)
        <= resources.get(name, 0)
        for at in moments
        if span.start <= at < span.end
        for name, amount in task.holds.items()
    )
