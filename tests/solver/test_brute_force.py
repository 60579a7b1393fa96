"""The solver against trying everything."""

from math import inf

import pytest

from loop.solver import search
from loop.solver.search import best_quantities, solve
from tests.solver.brute import choices, problem_of, random_request, without_capacities
from tests.solver.brute_tenders import awards, random_tender

SIGN = {"at_most": 1, "at_least": -1, "low": 1, "high": -1}


def close(name, number):
    """Shares are told apart to a hundredth of a percent."""
    return pytest.approx(number, rel=1e-12, abs=0.01 if name == "largest_share" else 0)


def within(limits, everything):
    return [
        (chosen, totals)
        for chosen, totals in everything
        if all(
            totals[name] is not None and SIGN[side] * totals[name] <= SIGN[side] * value
            for (name, side), value in limits.items()
        )
    ]


def agrees(request, everything):
    problem, measures = problem_of(request), request["measures"]
    limits = {
        (name, side): measure[side]
        for name, measure in measures.items()
        for side in ("at_least", "at_most")
        if measure.get(side) is not None
    }
    preferred = {
        name: SIGN[each["prefer"]] for name, each in measures.items() if each.get("prefer")
    }
    ranking = next(iter(preferred), None)

    def score(totals):
        if not ranking:
            return 0
        return inf if totals[ranking] is None else preferred[ranking] * float(totals[ranking])

    def members(option):
        return frozenset(each[0] if problem.market else each for each in option.cited)

    best, feasible = {}, within(limits, everything)
    for chosen, totals in feasible:
        best[chosen] = min(score(totals), best.get(chosen, inf))
    truth = {s: n for s, n in best.items() if not any(t < s and best[t] <= n for t in best)}
    found = solve(problem, 20, 60)
    assert found.complete
    assert found.status == ("feasible" if truth else "infeasible")
    assert {members(each): score(each.totals) for each in found.options} == close(ranking, truth)
    if not truth:
        return explained(found, limits, everything)
    first = solve(problem, 2, 60, explain=False)
    for some in (found, first):
        scores = [score(each.totals) for each in some.options]
        assert scores == close(ranking, sorted(truth.values())[: len(scores)])
    assert first.complete == (len(truth) <= 2)
    fitted = best_quantities(problem, found.options[-1].cited, 60)
    assert fitted.cited == found.options[-1].cited
    assert score(fitted.totals) == close(ranking, score(found.options[-1].totals))
    for name, sign in preferred.items():
        if known := [sign * totals[name] for _, totals in feasible if totals[name] is not None]:
            assert sign * float(found.best[name]) == close(name, float(min(known)))
            ways = [*found.options, *found.reaching.values()]
            assert found.best[name] in [each.totals[name] for each in ways]
    winners = {who for each in found.options for who, _ in each.cited}
    assert found.unused.keys() == {who for who, _ in problem.offers} - winners
    for who, reason in found.unused.items():
        can = any(who == each[0] for chosen, _ in feasible for each in chosen)
        assert reason.startswith("meets every limit") == can
    return None


def explained(found, limits, everything):
    def hold(names):
        return bool(within({key: n for key, n in limits.items() if key[0] in names}, everything))

    assert not hold(found.conflict)
    assert all(hold(set(found.conflict) - {name}) for name in found.conflict)
    assert found.conflict or found.notes
    nearest = {}
    for name, side in limits:
        loose = within({key: n for key, n in limits.items() if key != (name, side)}, everything)
        if known := [SIGN[side] * totals[name] for _, totals in loose if totals[name] is not None]:
            nearest[name, side] = close(name, float(SIGN[side] * min(known)))
    assert nearest == {
        (each.measure, side): value
        for each in found.relax
        for side, value in each.model_dump(exclude={"measure"}).items()
    }


@pytest.mark.parametrize("seed", range(40))
def test_random_requests(seed):
    agrees(request := random_request(seed), list(choices(request)))


@pytest.mark.parametrize("seed", range(100, 110))
def test_random_requests_without_capacities(seed):
    agrees(request := without_capacities(random_request(seed)), list(choices(request)))


@pytest.mark.parametrize("seed", range(50))
def test_random_tenders(seed):
    agrees(request := random_tender(seed), list(awards(request)))


@pytest.mark.parametrize("seed", range(50, 65))
def test_random_tenders_that_are_guessed_first(seed, monkeypatch):
    monkeypatch.setattr(search, "_MANY_PIECES", 0)
    agrees(request := random_tender(seed), list(awards(request)))
