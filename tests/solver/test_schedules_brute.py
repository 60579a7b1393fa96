"""Small seeded projects, against every order of every set. None of PlanLoop's code judges them."""

import random
from fractions import Fraction
from itertools import combinations, permutations

import pytest

import loop

STATES = "abcd"
TICKS = 2  # To the day.


def project(seed):
    draw = random.Random(seed)
    capabilities = {}
    for i in range(draw.randint(4, 6)):
        gives = draw.sample(STATES, draw.choice([0, 1, 1, 1, 1, 2, 2]))
        capabilities[draw.choice("pqr"), f"c{i}"] = {
            "gives": gives,
            "needs": draw.sample(STATES, draw.choice([0, 0, 0, 1, 1, 2])),
            "holds": {name: draw.randint(1, 2) for name in draw.sample("xy", draw.randint(0, 2))},
            "facts": {
                "days": draw.choice([0, 0, 0.5, 1, 1.5, 2, 4]),
                "cost": draw.choice([-1, 0, 1, 2, 2, 3, 5.25]),
                "risk": draw.randint(-1, 3),
                "score": draw.randint(0, 2),
            },
        }
    kinds = {
        "days": ({"finish": "days"}, "low", {"at_most": draw.choice([1, 2, 2.75, 4, 6])}),
        "cost": ({"once": "cost"}, "low", {"at_most": draw.randint(2, 9)}),
        "risk": ({"highest": "risk"}, "low", {"at_most": draw.randint(0, 2)}),
        "score": ({"once": "score"}, "high", {"at_least": 2, **draw.choice([{}, {"at_most": 3}])}),
        "firms": ({"count": "participants"}, "low", {draw.choice(["at_most", "at_least"]): 2}),
    }
    measures = {}
    for name in draw.sample(sorted(kinds), draw.randint(0, 4)) + ["days"] * draw.randint(0, 1):
        total, prefer, limits = kinds[name]
        measures[name] = (
            total | draw.choice([{}, limits]) | draw.choice([{}, *[{"prefer": prefer}] * 2])
        )
    given = sorted({state for each in capabilities.values() for state in each["gives"]}) or ["a"]
    request = {
        "goal": "Finish.",
        "participants": [
            {
                "id": who,
                "capabilities": [
                    {"id": c, **capabilities[p, c]} for p, c in capabilities if p == who
                ],
            }
            for who in sorted({who for who, _ in capabilities})
        ],
        "resources": {"x": 2, "y": 3},
        "done_when": draw.sample(given, min(len(given), draw.randint(1, 3))),
        "require": draw.choice([[], [], [], [draw.choice(draw.choice(sorted(capabilities)))]]),
        "measures": measures,
    }
    return request, capabilities


def finish_in(order, resources):
    """Each at the first tick at which its needs hold and there is room. None if one never can."""
    since, load, last = {}, {}, 0
    for each in order:
        if not since.keys() >= set(each["needs"]):
            return None
        start = max((since[need] for need in each["needs"]), default=0)
        length, holds = int(each["facts"]["days"] * TICKS), each["holds"].items()
        while any(
            load.get((name, start + tick), 0) + amount > resources[name]
            for name, amount in holds
            for tick in range(length)
        ):
            start += 1
        for name, amount in holds:
            for tick in range(start, start + length):
                load[name, tick] = load.get((name, tick), 0) + amount
        since |= {state: min(since.get(state, 999), start + length) for state in each["gives"]}
        last = max(last, start + length)
    return Fraction(last, TICKS)


def sound_sets(request, capabilities):
    """Each set that reaches the goal, with its totals."""
    found = {}
    for size in range(1, len(capabilities) + 1):
        for chosen in combinations(capabilities, size):
            used = [capabilities[cited] for cited in chosen]
            had = {name for cited in chosen for name in cited}
            had |= {state for each in used for state in each["gives"]}
            if not had >= {*request["require"], *request["done_when"]}:
                continue
            ends = {finish_in(order, request["resources"]) for order in permutations(used)}
            if ends := ends - {None}:
                facts = {name: [each["facts"][name] for each in used] for name in used[0]["facts"]}
                found[frozenset(chosen)] = {
                    "days": min(ends),
                    "cost": sum(facts["cost"]),
                    "risk": max(facts["risk"]),
                    "score": sum(facts["score"]),
                    "firms": len({who for who, _ in chosen}),
                }
    return found


def within(sets, measures):
    return {
        chosen: totals
        for chosen, totals in sets.items()
        if all(
            of.get("at_least", -99) <= totals[name] <= of.get("at_most", 99)
            for name, of in measures.items()
        )
    }


@pytest.mark.parametrize("seed", range(100))
def test_options_conflicts_and_nearest_values_are_those_of_brute_force(seed, monkeypatch):
    if seed % 4 == 0:
        monkeypatch.setattr("loop.solver.schedules.network._LARGE", 0)
    request, capabilities = project(seed)
    measures, sets = request["measures"], sound_sets(request, capabilities)
    signs = {n: 1 if of["prefer"] == "low" else -1 for n, of in measures.items() if "prefer" in of}
    fit = within(sets, measures)
    ranks = {chosen: [sign * fit[chosen][n] for n, sign in signs.items()] for chosen in fit}
    right = [s for s in fit if not any(t < s and ranks[t][:1] <= ranks[s][:1] for t in fit)]
    count = [1, 2, 64][seed % 3]

    found = loop.options(request, count)

    assert found.status == ("feasible" if right else "infeasible")
    assert found.complete == (len(right) <= count)
    listed = [frozenset(option.cited) for option in found.options]
    assert len(set(listed) & set(right)) == len(listed)
    place = (lambda chosen: ranks[chosen]) if signs else len
    assert list(map(place, listed)) == sorted(map(place, right))[:count]
    for chosen, option in zip(listed, found.options, strict=True):
        assert option.totals == {name: fit[chosen][name] for name in measures}
    if right:
        best = {n: sign * min(sign * each[n] for each in fit.values()) for n, sign in signs.items()}
        assert found.best == best
        worth = {}
        for ranking, sign in list(signs.items())[:1]:
            for name in measures:
                free = within(sets, measures | {name: {}}).values()
                worth[name] = sign * best[ranking] - min(sign * each[ranking] for each in free)
        assert found.worth == {name: gain for name, gain in worth.items() if gain}
        return
    conflict = {name: measures[name] for name in found.conflict}
    assert not within(sets, conflict)
    assert all(within(sets, conflict | {name: {}}) for name in conflict)
    nearest = []
    for name, of in conflict.items():
        totals = [each[name] for each in within(sets, measures | {name: {}}).values()]
        if below := [total for total in totals if total < of.get("at_least", -99)]:
            nearest.append({"measure": name, "at_least": max(below)})
        if above := [total for total in totals if total > of.get("at_most", 99)]:
            nearest.append({"measure": name, "at_most": min(above)})
    assert [each.model_dump() for each in found.relax] == nearest
