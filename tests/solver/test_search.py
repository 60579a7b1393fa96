"""What an option is, at the edges."""

import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

import loop
from loop.problem.wording import explain
from loop.solver import highs, minimum
from loop.solver.search import best_quantities
from tests.solver.brute import problem_of, request_of

UNITS = {"each": 1, "at_least": 10}
COST = {"each": "price", "once": "fee", "prefer": "low"}
SELLERS = {
    "a": {"price": 2, "max_quantity": 6},
    "b": {"price": 3, "max_quantity": 10},
    "c": {"price": 4, "fee": 5},
}


def options(facts, n=5, more=None, **measures):
    return loop.options(request_of(facts, measures, **more or {}), n)


def taken(found):
    return [{q.participant: q.quantity for q in option.quantities} for option in found.options]


def test_a_set_counts_only_if_it_beats_every_part_of_itself():
    found = options(SELLERS, units=UNITS, cost=COST)
    assert taken(found) == [{"a": 6, "b": 4}, {"b": 10}, {"a": 6, "c": 4}, {"c": 10}]
    assert (found.complete, found.best) == (True, {"cost": 24})
    assert options(SELLERS, 4, units=UNITS, cost=COST).complete
    assert not options(SELLERS, 3, units=UNITS, cost=COST).complete


def test_with_no_ranking_the_smallest_sets_come_with_no_more_than_is_needed():
    found = options(SELLERS, units=UNITS)
    assert sorted(taken(found), key=str) == [{"b": 10}, {"c": 10}]


def test_later_preferences_choose_among_ties_also_for_the_last_place():
    facts = {f"s{price}": {"price": price, "days": 7} for price in (5, 9, 2, 8, 3, 7, 1, 6)}
    time = {"highest": "days", "prefer": "low"}
    found = options(facts, 2, time=time, units=UNITS, cost={"each": "price", "prefer": "low"})
    assert taken(found) == [{"s1": 10}, {"s2": 10}]


def test_using_nothing_is_no_option_unless_a_capability_without_facts_could_do():
    facts = {"a": {"fee": 5}, "b": {"fee": 7}}
    assert taken(options(facts, cost={"once": "fee", "prefer": "low"})) == [{"a": 1}, {"b": 1}]
    poor = {"once": "fee", "at_most": 4}
    assert options(facts, cost=poor).model_dump()["relax"] == [{"measure": "cost", "at_most": 5}]
    assert taken(options(facts | {"c": {}}, cost=poor)) == [{}]


def test_what_is_required_need_not_have_facts_or_capabilities():
    request = request_of(SELLERS, {"units": UNITS, "cost": COST}, require=["Plant", "audit", "c"])
    request["participants"] += ["plant", {"id": "lab", "capabilities": ["calibrate", "audit"]}]
    best = loop.options(request).options[0]
    assert [(q.participant, q.capability, q.quantity) for q in best.quantities] == [
        ("a", "part", 6),
        ("b", "part", 3),
        ("c", "part", 1),
        ("lab", "audit", 1),
    ]


def test_an_unknown_ranking_total_comes_last_and_is_never_infeasible():
    facts = {"a": {"price": None}, "b": {"price": 3, "fee": 0}}
    found = options(facts, units=UNITS, cost=COST)
    assert [option.totals["cost"] for option in found.options] == [30, None]
    alone = options(facts, more={"exclude": "b"}, units=UNITS, cost=COST)
    assert (alone.status, alone.best) == ("feasible", {})
    assert alone.notes == ["Some totals cannot be known, as price is unknown: a (part)."]


def test_an_infeasible_answer_says_what_is_unknown_or_barred():
    facts = {"a": {"price": None, "grade": "A"}, "b": {"price": 1, "fee": 0, "grade": "B"}}
    request = request_of(facts, {"cost": COST | {"at_most": 9}}, only={"grade": "A"})
    assert explain(loop.options(request), problem_of(request).request).splitlines() == [
        "No plan can meet this limit: cost at most 9.",
        "No change of a single limit was found that would be enough.",
        "Left out, as its price is unknown: a (part).",
        "Left out, as the request needs 'grade: A' and the record says 'B': b (part).",
    ]
    found = loop.options(request | {"require": "b"})
    assert (found.status, found.conflict) == ("infeasible", [])
    assert found.notes[-1] == "'b' is required, but is left out."


def test_an_exact_amount_that_no_lot_fits_can_move_either_way():
    found = options({"a": {"step": 100}}, units={"each": 1, "at_least": 5050, "at_most": 5050})
    assert found.model_dump()["relax"] == [
        {"measure": "units", "at_least": 5000},
        {"measure": "units", "at_most": 5100},
    ]


@pytest.mark.parametrize("need", [10**3, 10**7, 10**10, 10**13])
def test_no_bound_is_invented_and_no_fee_is_dodged(need):
    facts = {"a": {"price": 1, "fee": 0, "max_quantity": need - 1}, "b": {"price": 2, "fee": 900}}
    found = options(facts, units={"each": 1, "at_least": need}, cost=COST)
    assert taken(found) == [{"a": need - 1, "b": 1}, {"b": need}]


def test_quantities_that_offset_each_other_need_no_bound():
    facts = {
        "buy": {"net": 1, "price": 3, "fee": 1},
        "sell": {"net": -1, "price": -2, "fee": 1, "sold": 1},
        "dear": {"net": 1, "price": 4, "fee": 0},
    }
    net, sold = {"each": "net", "at_least": 0}, {"each": "sold", "at_least": 50}
    found = options(facts, net=net, sold=sold, cost=COST)
    assert taken(found) == [{"buy": 50, "sell": 50}, {"sell": 50, "dear": 50}]


@pytest.mark.parametrize("price", ["0.1", "0.333333333333333", "1234567.891", "0.000001234"])
def test_a_limit_is_met_exactly_and_missed_by_the_last_digit(price):
    facts = {"a": {"price": price, "fee": 0}, "b": {"price": price, "fee": 0.07}}
    total, units = Decimal(price) * 3, {"each": 1, "at_least": 3}
    assert taken(options(facts, units=units, cost=COST | {"at_most": str(total)})) == [{"a": 3}]
    less = total - Decimal(1).scaleb(total.adjusted() - 14)
    missed = options(facts, units=units, cost=COST | {"at_most": f"{less:f}"})
    assert missed.relax[-1].at_most == total


def test_an_unbounded_ranking_is_an_error_only_if_it_truly_is():
    most = {"each": 1, "prefer": "high"}
    with pytest.raises(loop.InputError, match=r"'units' ranks .* rise without end.* max_quantity"):
        options(SELLERS, units=most)
    assert taken(options(SELLERS, 1, units=most, fees={"once": "fee", "at_most": 4})) == [
        {"a": 6, "b": 10}
    ]
    assert options(SELLERS, units=most, count={"once": 1, "at_least": 4}).status == "infeasible"
    assert options(SELLERS, cost=COST, units=most).best == {"cost": 2}


def test_time_running_out_at_any_point_never_gives_a_false_answer(monkeypatch):
    def statuses(cost):
        calls = 0
        while True:
            left = iter(range(calls, -1, -1))

            def run(question, deadline, left=left, **keywords):
                return highs.run(question, deadline if next(left, 0) else 0, **keywords)

            monkeypatch.setattr(minimum, "run", run)
            found = options(SELLERS, units=UNITS, cost=cost)
            yield found.status, found.complete
            if not any(note.startswith("Time ran out") for note in found.notes):
                return
            calls += 1

    unknown = ("unknown", False)
    assert set(statuses(COST)) == {unknown, ("feasible", False), ("feasible", True)}
    assert set(statuses(COST | {"at_most": 23})) == {unknown, ("infeasible", True)}


def test_best_quantities_use_exactly_what_is_cited():
    problem = problem_of(request_of(SELLERS, {"units": UNITS, "cost": COST}, exclude="c"))
    a, b, c = ((name, "part") for name in "abc")
    assert best_quantities(problem, [b, a, ("plant", "pays")], 9).totals == {
        "units": 10,
        "cost": 24,
    }
    assert [best_quantities(problem, cited, 9) for cited in ([a], [a, c], [])] == [None] * 3


def test_threads_get_the_same_answer():
    facts = {f"s{i}": {"price": 2, "fee": 0, "max_quantity": 4} for i in range(8)}
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: options(facts, units=UNITS, cost=COST), range(8))
    assert (len(first.options), others) == (5, [first] * 7)


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("loop.solver.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "highspy", None)
    with pytest.raises(loop.InputError, match=r"\[solver\] extra"):
        options(SELLERS, units=UNITS)
