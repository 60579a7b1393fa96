"""The solver against trying everything."""

import pytest

from loop.solver.search import best_quantities, solve
from tests.solver.brute import (
    every_option,
    feasible,
    random_request,
    rules_of,
    score,
    without_capacities,
)


def cited(option):
    return frozenset((each.participant, each.capability) for each in option.quantities)


def unlimited(measure):
    return measure.model_copy(update={"at_least": None, "at_most": None})


def agrees(request):
    rules = rules_of(request)
    truth = every_option(rules)
    found = solve(rules.problem, 20, 60)
    assert found.complete
    assert found.status == ("feasible" if truth else "infeasible")
    assert {cited(each): score(rules, each.totals) for each in found.options} == truth
    assert [score(rules, each.totals) for each in found.options] == sorted(truth.values())
    if not truth:
        return explained(rules, found)
    first = solve(rules.problem, 2, 60)
    assert [score(rules, each.totals) for each in first.options] == sorted(truth.values())[:2]
    assert first.complete == (len(truth) <= 2)
    assert best_quantities(rules.problem, cited(found.options[-1]), 60) == found.options[-1]
    choices = [totals for _, totals in feasible(rules)]
    for name, measure in rules.request.measures.items():
        known = [totals[name] for totals in choices if totals[name] is not None]
        pick = min if measure.prefer == "low" else max
        assert found.best.get(name) == (pick(known, default=None) if measure.prefer else None)
    return None


def explained(rules, found):
    measures = rules.request.measures

    def holds(names):
        kept = {name: m if name in names else unlimited(m) for name, m in measures.items()}
        return any(feasible(rules, kept))

    assert not holds(found.conflict)
    assert all(holds(set(found.conflict) - {name}) for name in found.conflict)
    assert found.conflict or found.notes
    nearest = []
    for name, measure in measures.items():
        for side, _ in measure.limits():
            loose = {**measures, name: measure.model_copy(update={side: None})}
            known = [t[name] for _, t in feasible(rules, loose) if t[name] is not None]
            if known:
                nearest.append({"measure": name, side: (min if side == "at_most" else max)(known)})
    assert [each.model_dump() for each in found.relax] == [
        {key: value if key == "measure" else float(value) for key, value in each.items()}
        for each in nearest
    ]


@pytest.mark.parametrize("seed", range(60))
def test_random_requests(seed):
    agrees(random_request(seed))


@pytest.mark.parametrize("seed", range(100, 115))
def test_random_requests_without_capacities(seed):
    agrees(without_capacities(random_request(seed)))
