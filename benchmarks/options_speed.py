"""Five options among 500 capabilities, beside HiGHS alone on the same problems.

    python benchmarks/options_speed.py [--capabilities 500] [--seed 0] [SHAPE ...]

HiGHS alone gets the textbook model, and is asked five times with each answer's set ruled out. It
reads no request, checks nothing exactly, and does not see whether a smaller set does as well. Each
side runs in a process of its own, so time includes imports and memory is that process's peak.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time

OPTIONS = 5
SHAPES = [
    *("one_part", "odd_lots", "large_order", "no_capacity"),
    *("five_parts", "fastest", "all_alike", "most_units", "projects", "impossible"),
]


def make_request(shape, count, seed):
    rng = random.Random(seed)
    parts = 5 if shape == "five_parts" else 1
    offers = [
        {
            "part": f"p{i % parts}",
            "price": round(rng.uniform(18, 30), 2),
            "tooling": rng.choice([0, 1500, 4000, 9000]),
            "days": rng.randint(14, 80),
            "min_quantity": rng.randrange(100, 1300, 100),
            "max_quantity": rng.randrange(1500, 4600, 100),
            "step": rng.choice([1, 10, 50, 100]),
        }
        for i in range(count)
    ]
    need = 50_000 if shape == "large_order" else 5000
    budget = need * parts * (17 if shape == "impossible" else 26)
    measures = {
        **{
            f"p{i}": {"each": 1, "where": {"part": f"p{i}"}, "at_least": need} for i in range(parts)
        },
        "cost": {"each": "price", "once": "tooling", "at_most": budget, "prefer": "low"},
        "lead_time": {"highest": "days", "at_most": 60, "prefer": "low"},
    }
    if shape == "no_capacity":
        offers = [{k: v for k, v in each.items() if k != "max_quantity"} for each in offers]
    elif shape == "odd_lots":
        for each in offers:
            each["step"] = rng.choice([7, 12, 25, 48, 144])
            each["max_quantity"] += rng.randrange(100)
    elif shape == "all_alike":
        offers = [
            {**offers[0], "price": 20, "tooling": 500, "days": 30, "max_quantity": 1500}
        ] * count
    elif shape == "most_units":
        measures["p0"]["prefer"] = "high"
    elif shape == "fastest":
        measures = {"lead_time": measures.pop("lead_time"), **measures}
    elif shape == "projects":
        offers = [{k: rng.randint(10, 1000) for k in ("value", "money", "hours")} for _ in offers]
        measures = {
            "value": {"once": "value", "prefer": "high"},
            **{name: {"once": name, "at_most": 20 * count} for name in ("money", "hours")},
        }
    participants = [
        {"id": f"s{i}", "capabilities": [{"id": "offer", "facts": facts}]}
        for i, facts in enumerate(offers)
    ]
    return {"goal": "Choose.", "participants": participants, "measures": measures}


def planloop(request):
    import loop

    found = loop.options(request, OPTIONS, seconds=60)
    ranking = next(name for name, each in request["measures"].items() if "prefer" in each)
    return [float(option.totals[ranking]) for option in found.options] or found.status


def highs_alone(request):
    import highspy

    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("time_limit", 60.0)
    offers = [each["capabilities"][0]["facts"] for each in request["participants"]]
    used = [solver.addBinary() for _ in offers]
    amounts = []
    for facts, flag in zip(offers, used, strict=True):
        amounts.append(facts["step"] * solver.addIntegral() if "step" in facts else None)
        if "step" in facts:
            solver.addConstr(amounts[-1] >= facts["min_quantity"] * flag)
            solver.addConstr(amounts[-1] <= facts.get("max_quantity", 10_000) * flag)
    ranking = None
    for measure in request["measures"].values():
        counted = [
            ({**facts, 1: 1}, flag, amount)
            for facts, flag, amount in zip(offers, used, amounts, strict=True)
            if measure.get("where", {}).items() <= facts.items()
        ]
        if peak := measure.get("highest"):
            total = 1 * solver.addVariable()
            for facts, flag, _ in counted:
                solver.addConstr(total >= facts[peak] * flag)
        else:
            each, once = measure.get("each"), measure.get("once")
            terms = [facts[each] * amount for facts, _, amount in counted if each]
            total = solver.qsum(terms + [facts[once] * flag for facts, flag, _ in counted if once])
        if "at_least" in measure:
            solver.addConstr(total >= measure["at_least"])
        if "at_most" in measure:
            solver.addConstr(total <= measure["at_most"])
        if "prefer" in measure and ranking is None:
            ranking = total, solver.minimize if measure["prefer"] == "low" else solver.maximize
    best = []
    for _ in range(OPTIONS):
        ranking[1](ranking[0])
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return best or solver.modelStatusToString(solver.getModelStatus()).lower()
        best.append(round(solver.getObjectiveValue(), 2))
        chosen = [flag for flag, value in zip(used, solver.vals(used), strict=True) if value > 0.5]
        solver.addConstr(solver.qsum(chosen) <= len(chosen) - 1)
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=SHAPES)
    parser.add_argument("--capabilities", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--side", help=argparse.SUPPRESS)
    args = parser.parse_args()
    sides = {"planloop": planloop, "highs_alone": highs_alone}
    if args.side:
        answer = sides[args.side](make_request(args.shapes[0], args.capabilities, args.seed))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps([answer, time.process_time(), megabytes]))
        return
    print(f"{'shape':12} {'side':12} {'wall s':>7} {'CPU s':>7} {'MB':>5}  ranking totals")
    for shape in args.shapes:
        for side in sides:
            size = [f"--capabilities={args.capabilities}", f"--seed={args.seed}"]
            start = time.perf_counter()
            output = subprocess.check_output(
                [sys.executable, __file__, shape, *size, "--side", side]
            )
            wall = time.perf_counter() - start
            answer, cpu, megabytes = json.loads(output)
            print(
                f"{shape:12} {side:12} {wall:7.2f} {cpu:7.2f} {megabytes:5.0f}  {answer}",
                flush=True,
            )


if __name__ == "__main__":
    main()
