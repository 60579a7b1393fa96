"""PlanLoop beside a plain CP-SAT model, on projects with a published shortest finish.

    python benchmarks/schedules.py FOLDER [PART_OF_A_NAME ...]

Each folder inside FOLDER has PSPLIB files (Kolisch and Sprecher, EJOR 96, 1996) and an `optima.csv`
with `instance` and `optimum`. Both sides get one worker and 30 s. PlanLoop's time is that of
`loop.options(request, 1)`: reading, solving, checking exactly, and the solves for `worth`.
"""

import csv
import re
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ortools.sat.python import cp_model

import loop

SECONDS = 30


class Project(NamedTuple):
    modes: dict[int, list[tuple[int, dict[str, int]]]]
    """For each job, the length and the demands of each way to do it."""
    before: dict[int, list[int]]
    there: dict[str, int]
    """Resources start with R, and budgets with N."""


def read(path):
    parts = {
        part.split()[0]: part for part in re.split(r"\*{9,}", path.read_text()) if part.strip()
    }

    def rows(title):
        lines = (line.split() for line in parts[title].splitlines())
        return [list(map(int, line)) for line in lines if line and line[0].isdigit()]

    names = ["".join(each) for each in re.findall(r"([RN]) (\d)", parts["RESOURCEAVAILABILITIES:"])]
    order = rows("PRECEDENCE")
    lines = iter(row[-len(names) - 1 :] for row in rows("REQUESTS/DURATIONS:"))
    modes = {job: [next(lines) for _ in range(count)] for job, count, *_ in order}
    return Project(
        {job: [(m[0], dict(zip(names, m[1:], strict=True))) for m in modes[job]] for job in modes},
        {job: [row[0] for row in order if job in row[3:]] for job in modes},
        dict(zip(names, rows("RESOURCEAVAILABILITIES:")[0], strict=True)),
    )


def request_of(project):
    resources = {name: n for name, n in project.there.items() if name[0] == "R"}
    budgets = {name.lower(): n for name, n in project.there.items() if name[0] == "N"}
    capabilities = [
        {
            "id": f"job_{job}_mode_{mode}",
            "needs": [f"job {each} is done" for each in project.before[job]],
            "gives": f"job {job} is done",
            "holds": {name: demands[name] for name in resources if demands[name]},
            "facts": {"days": days, **{name: demands[name.upper()] for name in budgets}},
        }
        for job, modes in project.modes.items()
        for mode, (days, demands) in enumerate(modes, 1)
    ]
    return {
        "goal": "Finish the project.",
        "participants": [{"id": "crew", "capabilities": capabilities}],
        "resources": resources,
        "done_when": f"job {max(project.modes)} is done",
        "measures": {
            "days": {"finish": "days", "prefer": "low"},
            **{name: {"once": name, "at_most": n} for name, n in budgets.items()},
        },
    }


def planloop(project):
    found = loop.options(request_of(project), 1, seconds=SECONDS).options
    return (found[0].totals["days"], found[0].gap is None) if found else (None, False)


def plain(project):
    """One interval for each job, whose length and demands follow its mode."""
    model = cp_model.CpModel()
    horizon = sum(max(days for days, _ in modes) for modes in project.modes.values())
    runs, demands = {}, {name: [] for name in project.there}

    def chosen(flags, values):
        if len(set(values)) == 1:
            return values[0]
        value = model.new_int_var_from_domain(cp_model.Domain.from_values(values), "")
        for flag, each in zip(flags, values, strict=True):
            model.add(value == each).only_enforce_if(flag)
        return value

    for job, modes in project.modes.items():
        model.add_exactly_one(flags := [model.new_bool_var("") for _ in modes])
        start, end = model.new_int_var(0, horizon, ""), model.new_int_var(0, horizon, "")
        runs[job] = model.new_interval_var(start, chosen(flags, [m[0] for m in modes]), end, "")
        for name, each in demands.items():
            each.append(chosen(flags, [m[1][name] for m in modes]))
    for job, earlier in project.before.items():
        for each in earlier:
            model.add(runs[job].start_expr() >= runs[each].end_expr())
    for name, there in project.there.items():
        if name[0] == "R":
            model.add_cumulative(list(runs.values()), demands[name], there)
        else:
            model.add(sum(demands[name]) <= there)
    model.minimize(runs[max(runs)].end_expr())
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 0
    solver.parameters.max_time_in_seconds = SECONDS
    status = solver.solve(model)
    return round(solver.objective_value), status == cp_model.OPTIMAL


def main(folder, *wanted):
    print(f"{'':14}{'published':>10}{'PlanLoop':>10}{'CPU s':>8}{'plain':>10}{'CPU s':>8}")
    summaries, spent_by = [], Counter()
    for side in (planloop, plain):  # So that neither pays for its imports.
        side(Project({1: [(1, {})]}, {1: []}, {}))
    for optima in sorted(Path(folder).glob("*/optima.csv")):
        rows = list(csv.DictReader(optima.read_text().splitlines()))
        rows = [row for row in rows if any(part in row["instance"] for part in wanted or [""])]
        scores = {planloop: Counter(), plain: Counter()}
        for row in rows:
            project, line = read(optima.parent / row["instance"]), ""
            for side, score in scores.items():
                start = time.process_time()
                finish, is_proven = side(project)
                spent, reached = time.process_time() - start, finish == int(row["optimum"])
                score.update(reached=reached, proven=reached and is_proven, spent=spent)
                spent_by[side] += spent
                line += f"{finish!s:>9}{' ' if is_proven else '?'}{spent:8.2f}"
            print(f"{row['instance']:14}{row['optimum']:>10}{line}", flush=True)
        summaries += [
            f"{optima.parent.name}, {side.__name__}: {score['reached']} of {len(rows)} reached, "
            f"{score['proven']} proven, {score['spent']:.1f} CPU s"
            for side, score in scores.items()
        ]
    ratio = f"PlanLoop takes {spent_by[planloop] / spent_by[plain]:.2f} times as long in all."
    print("", *summaries, ratio, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
