"""Schedules whose right values are worked by hand, and the example project."""

import json
import random
import shutil
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner

import loop
from loop.cli import main
from loop.solver.rows import OutOfTime
from loop.solver.schedules.cpsat import Solver

EXAMPLE = Path(__file__).parents[2] / "examples" / "project"
COST, DAYS = {"once": "cost", "prefer": "low"}, {"finish": "days", "prefer": "low"}


def task(who, what, days, cost=1, needs="", **holds):
    facts = {"days": days, "cost": cost}
    return who, {"id": what, "gives": what, "needs": needs.split(), "holds": holds, "facts": facts}


def project(*tasks, measures=None, **more):
    """Done when the last task is."""
    return {
        "goal": "Finish.",
        "participants": [
            {"id": who, "capabilities": [each for doer, each in tasks if doer == who]}
            for who in dict(tasks)
        ],
        "done_when": tasks[-1][1]["id"],
        "measures": measures or {"days": DAYS, "cost": COST},
    } | more


def by_day(deadline):
    return {"cost": COST, "days": {"finish": "days", "at_most": deadline}}


def totals(found):
    return [(each.totals["cost"], each.totals["days"]) for each in found.options]


def times(option):
    return {stage.uses: (stage.start, stage.end) for stage in option.stages}


def command(*words):
    return CliRunner().invoke(main, list(words), catch_exceptions=False)


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "shop"))
    return "request.yaml"


SLOW_OR_DEAR = (task("p", "a", 2, 5), task("r", "a", 4, 1), task("q", "b", 3, 2, "a"))


@pytest.mark.parametrize(("crew", "finish"), [(3, 9), (4, 7), (5, 5), (7, 4)])
def test_tasks_run_together_as_far_as_a_resource_allows(crew, finish):
    work = task("p", "a", 4, crew=3), task("p", "b", 3, crew=2), task("p", "c", 2, crew=2)
    request = project(*work, task("p", "end", 0, needs="a b c"), resources={"crew": crew})
    assert totals(loop.options(request)) == [(4, finish)]


def test_a_resource_is_left_idle_for_a_task_that_decides_the_end():
    work = task("p", "long", 5, saw=1), task("p", "mark", 1), task("p", "cut", 1, 1, "mark", saw=1)
    rest = task("p", "dry", 9, needs="cut"), task("p", "end", 0, needs="long dry")
    [option] = loop.options(project(*work, *rest, resources={"saw": 1})).options
    assert (times(option)["long"], option.totals["days"]) == ((2, 7), 11)


def test_fractions_of_a_day_add_up_exactly():
    work = task("p", "a", 0.1), task("p", "b", 0.2, needs="a")
    assert totals(loop.options(project(*work, measures=by_day(0.3)))) == [(2, Decimal("0.3"))]
    [nearest] = loop.options(project(*work, measures=by_day(0.2999))).relax
    assert nearest.at_most == Decimal("0.3")


def test_lengths_too_fine_to_be_exact_are_refused():
    with pytest.raises(loop.InputError, match=r"too many digits.* 'a' from 'p'"):
        loop.options(project(task("p", "a", 0.333333333333333), task("p", "b", 90, needs="a")))


def test_an_unknown_length_gives_an_unknown_finish_and_meets_no_deadline():
    work = task("p", "a", None, 1), task("q", "a", 3, 5)
    assert totals(loop.options(project(*work))) == [(5, 3), (1, None)]
    found = loop.options(project(*work, measures=by_day(99)))
    assert totals(found) == [(5, 3)]
    assert found.unused == {"p": "left out, as its days is unknown"}


def test_a_task_that_holds_more_than_there_is_is_left_out():
    work = task("p", "a", 1, crew=3), task("q", "a", 2, crew=2)
    found = loop.options(project(*work, resources={"crew": 2}))
    assert totals(found) == [(1, 2)]
    assert "more of 'crew' than the 2" in found.unused["p"]


def test_what_is_given_is_not_done_again():
    found = loop.options(project(*SLOW_OR_DEAR, given="a"))
    assert (totals(found), found.complete) == ([(2, 3)], True)
    with pytest.raises(loop.InputError, match="nothing is left"):
        loop.options(project(*SLOW_OR_DEAR, given="b"))


def test_a_conflict_names_both_limits_and_their_nearest_values():
    found = loop.options(project(*SLOW_OR_DEAR, measures=by_day(6)), limits={"cost": 6})
    assert (found.status, found.conflict) == ("infeasible", ["cost", "days"])
    assert [(each.measure, each.at_most) for each in found.relax] == [("cost", 7), ("days", 7)]


@pytest.mark.parametrize(
    ("needs", "cause"),
    [("", "nothing gives 'wirng'. Did you mean 'wiring'?"), ("test", "a circle: 'test', which")],
)
def test_an_end_that_cannot_be_reached_is_traced_to_its_cause(needs, cause):
    work = (
        task("p", "wiring", 1, needs=needs),
        task("p", "test", 1, 1, (needs and "wiring") or "wirng"),
    )
    found = loop.options(project(*work))
    assert found.status == "infeasible"
    assert cause in found.notes[0]


def test_likely_slips_in_a_table_are_named():
    work = task("p", "a", 1), task("p", "paint", 9, needs="a"), task("q", "b", 1, needs="a")
    loose, eager = loop.options(project(*work, task("r", "b", 1))).notes
    assert loose.startswith("Nothing in `done_when` rests on paint.")
    assert eager == "Waits for nothing, unlike others of its name: b from r."


def test_a_firm_that_is_too_slow_is_not_said_to_meet_the_deadline():
    request = project(*SLOW_OR_DEAR, measures=by_day(5))
    found = loop.options(request)
    assert (found.unused, found.worth) == (
        {"r": "cannot be used within the limit on days"},
        {"days": 4},
    )
    forced = loop.options(request, require=["r"])
    assert totals(forced) == [(8, 5)]
    assert forced.notes == ["Option 1 has a more than once: from p, r."]


def crowded(size, **more):
    draw = random.Random(1)
    work = [
        task(who, f"t{i}", draw.randint(2, 9), draw.randint(1, 9), needs, crew=draw.randint(1, 4))
        for i in range(size)
        for needs in [f"t{draw.randrange(i)}" if i > size // 3 else ""]
        for who in "pq"
    ]
    end = task("p", "end", 0, 0, " ".join(f"t{i}" for i in range(size)))
    return project(*work, end, resources={"crew": 5}, **more)


def stop_after(monkeypatch, work):
    """A time limit that falls at the same point on every machine."""
    run = Solver._run

    def limited(solver, question, most, end, in_turn=False):
        return run(solver, question, min(most, work), end, in_turn)

    monkeypatch.setattr(Solver, "_run", limited)


@pytest.mark.parametrize("deadline", [None, 105])
def test_out_of_time_a_sound_schedule_comes_with_its_gap(monkeypatch, deadline):
    stop_after(monkeypatch, 0.02)
    request = crowded(45, measures=deadline and by_day(deadline))
    found = loop.options(request, seconds=600)
    [option] = found.options
    assert (option.gap > 0, found.complete, found.best, found.worth) == (True, False, {}, {})
    assert found.notes == ["Time ran out, so there may be better options."]
    ways = {(p["id"], c["id"]): c for p in request["participants"] for c in p["capabilities"]}
    runs = [(ways[s.by, s.uses], s.start, s.end) for s in option.stages]
    assert len(runs) == 46
    assert max(end for _, _, end in runs) == option.totals["days"] <= (deadline or 999)
    for way, start, end in runs:
        assert end - start == way["facts"]["days"]
        assert all(times(option)[need][1] <= start for need in way["needs"])
        assert sum(w["holds"].get("crew", 0) for w, a, b in runs if a <= start < b) <= 5


def test_a_tie_that_is_hard_to_break_leaves_time_for_the_next_options(monkeypatch):
    stop_after(monkeypatch, 0.05)
    request = crowded(45, measures={"cost": COST, "days": DAYS})
    pairs = zip(*(each["capabilities"] for each in request["participants"]), strict=False)
    cheapest = sum(min(way["facts"]["cost"] for way in pair) for pair in pairs)
    found = loop.options(request, 2, seconds=600)
    assert [(each.totals["cost"], each.gap) for each in found.options] == [(cheapest, 0)] * 2
    assert found.notes == ["Time ran out, so there may be better options."]


def test_with_no_time_nothing_is_claimed():
    found = loop.options(project(*SLOW_OR_DEAR), seconds=1e-9)
    assert (found.status, found.complete, found.options) == ("unknown", False, [])


def test_a_limit_whose_cost_is_not_proven_has_no_figure(monkeypatch):
    def give_up(*_):
        raise OutOfTime

    monkeypatch.setattr(Solver, "turn_to_explaining", lambda s: setattr(s, "_run", give_up))
    found = loop.options(project(*SLOW_OR_DEAR, measures=by_day(5)))
    assert (totals(found), found.worth) == ([(7, 5)], {})
    assert found.notes[0] == "What the limit on days costs was not proven in the time."


def test_the_example_has_its_options_scenarios_and_reasons(shop):
    found = loop.options(shop, 2)
    # The cheapest doer of each task comes to 30,550 and 26 days. Alder strips out 3 days sooner
    # for 1,400 more. Or Fir's counter, at 1,600 more, is fitted a day sooner.
    assert [list(o.totals.values()) for o in found.options] == [[31_950, 23], [32_150, 25]]
    assert (found.worth, found.best) == ({"duration": 1400}, {"cost": 31_950, "duration": 19})
    costs = {name: each.options[0].totals["cost"] for name, each in found.scenarios.items()}
    assert costs == {"open early": 35_750, "no Cedar": 32_350}
    why = loop.why(shop, "dogwood_heating")
    assert (why.used, why.difference, why.price_cut) == (False, 400, Decimal("7.2"))


def test_the_example_runs_with_no_model_is_updated_and_replays(shop):
    assert command("run", shop, "--model", "none").exit_code == 0
    table = Path("tasks.csv")
    table.write_text(table.read_text().replace("Inspection,1,250", "Inspection,2,300"))
    updated = json.loads(command("update", "last", "--json").stdout)
    assert [(each["totals"], each["passed"]) for each in updated["repriced"][:2]] == [
        ({"cost": 32_000, "duration": 24}, True),
        ({"cost": 32_200, "duration": 26}, False),
    ]
    assert command("replay", "last").stdout.startswith("verified")


def test_without_the_extra_plans_are_checked_and_options_say_what_to_install(monkeypatch):
    for name in list(sys.modules):
        if name.startswith("ortools"):
            monkeypatch.setitem(sys.modules, name, None)
        elif name.startswith("loop.solver.schedules."):
            monkeypatch.delitem(sys.modules, name)
    request = project(
        *SLOW_OR_DEAR, measures=by_day(6), policy="agent", vocabulary="agent", plans=1
    )
    with pytest.raises(loop.InputError, match=r'pip install "\.\[schedule\]"'):
        loop.options(request)
    stages = [
        {"number": 1, "action": "do", "by": "r", "uses": "a"},
        {"number": 2, "action": "do", "by": "q", "uses": "b"},
    ]
    plan = {"title": "Slow", "summary": "In turn.", "operator": "direct", "stages": stages}
    verdict = loop.evaluate_batch([plan], request=request)
    assert (verdict.passed, verdict.totals[0]["days"]) == (False, 7)
