"""Questions whose numbers are too far apart in size to trust floating point with.

A small one is answered in exact fractions. Of a larger one, a coarse copy can still show that it
has no answer.
"""

import time
from fractions import Fraction
from math import floor, inf

from loop.solver.rows import OutOfTime, Question, Row, TooHard, Unbounded, Values

SMALL = 80
"""The most columns of a question that is answered exactly."""
_MOST_LOTS = 10**7
_WIDEST_RATIO = 10**9  # Between the numbers of one row.
_STEPS = 2000  # Counted, not timed, so that answers repeat.
_ENDLESS = 10**60  # Far beyond the product of any two numbers that can be written.
_COARSE = 10**6


def is_delicate(question: Question) -> bool:
    """Whether HiGHS's tolerances could hide a whole lot, or a whole term of a row."""
    if any(_MOST_LOTS < most < inf for _, most in question.bounds.values()):
        return True
    for terms, bound in (*question.rows, Row(question.cost, 0)):
        sizes = [abs(a) for a in terms.values() if a]
        if sizes and max(*sizes, abs(bound)) > _WIDEST_RATIO * min(sizes):
            return True
    return False


def coarse(question: Question) -> Question:
    """A question in numbers of like size, which has an answer if this one has."""
    spans = {c: int(most) for c, (_, most) in question.bounds.items() if 1000 < most < inf}
    rows = []
    for terms, bound in question.rows:
        wide = {column: a * spans.get(column, 1) for column, a in terms.items()}
        slack = max(map(abs, wide.values()), default=0) // _COARSE
        slight = {c for c, a in wide.items() if abs(a) < slack and question.bounds[c][1] < inf}
        slack -= sum(
            min(0, wide[c]) * int(1 if c in spans else question.bounds[c][1]) for c in slight
        )
        rows.append(Row({c: a for c, a in wide.items() if c not in slight}, bound + slack))
    bounds = {**question.bounds, **dict.fromkeys(spans, (0, 1))}
    return Question(bounds, rows, {}, {*question.fractional, *spans})


def exactly(question: Question, deadline: float) -> Values | None:
    """By branch and bound. Raises TooHard unless the question is small and soon answered."""
    if len(question.bounds) > SMALL:
        raise TooHard
    simplex = _Simplex(question, deadline)
    best, least = None, Fraction(_ENDLESS**2)
    pending = [{c: (low, int(min(high, _ENDLESS))) for c, (low, high) in question.bounds.items()}]
    while pending:
        if (values := simplex.solve(bounds := pending.pop())) is None:
            continue
        if (cost := sum(a * values[c] for c, a in question.cost.items())) > least - 1:
            continue
        if cost < -_ENDLESS // 2:
            raise Unbounded
        broken = [c for c in bounds if values[c] % 1 and c not in question.fractional]
        if not broken:
            best, least = values, Fraction(cost)
            continue
        column = min(broken, key=lambda c: bounds[c][1] - bounds[c][0])
        (low, high), at = bounds[column], floor(values[column])
        pending += [{**bounds, column: (low, at)}, {**bounds, column: (at + 1, high)}]
    return best


class _Simplex:
    """The dual simplex method with Bland's rule. Each row's sum is a variable, numbered below 0."""

    def __init__(self, question: Question, deadline: float) -> None:
        self.basic = {
            -number: {column: Fraction(a) for column, a in row.terms.items() if a}
            for number, row in enumerate(question.rows, 1)
        }
        """Each basic variable in terms of the others."""
        self.sums = {-n: (-(_ENDLESS**2), row.bound) for n, row in enumerate(question.rows, 1)}
        self.reduced = {column: Fraction(a) for column, a in question.cost.items()}
        self.is_high = {column: question.cost.get(column, 0) < 0 for column in question.bounds}
        """For each other variable, whether it is at its upper bound."""
        self.deadline, self.steps = deadline, 0

    def solve(self, columns: dict[int, tuple[int, int]]) -> dict[int, Fraction] | None:
        """The values of least cost within these bounds, if there are any."""
        bounds = columns | self.sums
        while True:
            self.steps += 1
            if self.steps > _STEPS:
                raise TooHard
            if time.monotonic() > self.deadline:
                raise OutOfTime
            at = {name: Fraction(bounds[name][is_high]) for name, is_high in self.is_high.items()}
            for name, terms in self.basic.items():
                at[name] = sum(
                    (a * at[other] for other, a in terms.items() if at[other]), Fraction()
                )
            out = [
                name for name in self.basic if not bounds[name][0] <= at[name] <= bounds[name][1]
            ]
            if not out:
                return {column: at[column] for column in columns}
            leaving = min(out)
            is_over, terms = at[leaving] > bounds[leaving][1], self.basic[leaving]
            able = [name for name, a in terms.items() if ((a > 0) == is_over) == self.is_high[name]]
            if not able:
                return None
            entering = min(able, key=lambda n: (abs(self.reduced.get(n, 0) / terms[n]), n))
            self._exchange(leaving, entering)
            self.is_high[leaving] = is_over

    def _exchange(self, leaving: int, entering: int) -> None:
        terms = self.basic.pop(leaving)
        pivot = terms.pop(entering)
        solved = {leaving: 1 / pivot, **{name: -a / pivot for name, a in terms.items()}}
        for row in (*self.basic.values(), self.reduced):
            if factor := row.pop(entering, 0):
                for name, a in solved.items():
                    if total := row.pop(name, 0) + factor * a:
                        row[name] = total
        self.basic[entering] = solved
        del self.is_high[entering]
