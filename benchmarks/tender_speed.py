"""Tenders, beside HiGHS alone on the textbook model of each.

    python benchmarks/tender_speed.py [--request REQUEST] [--warehouses DIR [cap41 ...]]
    python benchmarks/tender_speed.py --random 2000 1999 1999 --quoted 0.0175 --alone 0

Five options of a request file, the best of each warehouse problem, and five of a random tender. DIR
has the capacitated warehouse problems of J. E. Beasley's OR-Library (EJOR 33, 1988) and their
`optima.csv`. `--random LINES SUPPLIERS MOST` has breaks, fees, minimum orders and rebates.

PlanLoop's time is that of `loop.options`: reading, solving, exact checks and reasons. That of HiGHS
alone is solving, and then also building its model with highspy. Imports are not timed. Memory is
the peak so far.
"""

import argparse
import csv
import random
import resource
import time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import highspy

import loop
from loop.problem.problem import Problem
from loop.readers.request import load_request


def warehouses(path):
    numbers = (Decimal(word) for word in path.read_text().split())
    sites, customers = int(next(numbers)), int(next(numbers))
    suppliers = [
        {"id": f"w{i}", "capacity": int(next(numbers)), "fee": float(next(numbers))}
        for i in range(sites)
    ]
    lines, bids = [], []
    for line in (f"c{j}" for j in range(customers)):
        lines.append({"id": line, "quantity": (demand := int(next(numbers)))})
        bids += [
            {"supplier": f"w{i}", "line": line, "price": round(float(cost / demand), 4)}
            for i, cost in enumerate(islice(numbers, sites))
        ]
    return {"goal": "Serve all.", "tender": {"lines": lines, "suppliers": suppliers, "bids": bids}}


def random_tender(line_count, supplier_count, most, seed, quoted=0.85):
    rng = random.Random(seed)
    lines = [{"id": f"L{j}", "quantity": rng.randrange(100, 20_000, 50)} for j in range(line_count)]
    usual = [round(rng.lognormvariate(1.5, 0.8), 2) for _ in lines]
    spend = sum(line["quantity"] * price for line, price in zip(lines, usual, strict=True))
    spend *= quoted / 0.85  # A supplier's terms are in proportion to what it quotes for.
    suppliers, bids = [], []
    for name in (f"s{i}" for i in range(supplier_count)):
        rebate = {"from": round(spend * rng.uniform(0.1, 0.35)), "percent": rng.choice([2, 3, 5])}
        suppliers.append(
            {
                "id": name,
                "fee": round(spend * rng.uniform(0.0005, 0.005)),
                "min_order": round(spend * rng.choice([0, 0.02, 0.05, 0.1])),
                **({"rebate": rebate} if rng.random() < 0.5 else {}),
            }
        )
        level = rng.uniform(0.97, 1.03)
        for line, price in zip(lines, usual, strict=True):
            if rng.random() < 1 - quoted:
                continue
            price = round(price * level * rng.uniform(0.8, 1.25), 2)
            bids.append(bid := {"supplier": name, "line": line["id"], "price": price})
            if rng.random() < 0.4:
                least = round(line["quantity"] * rng.choice([0.3, 0.5, 0.8, 1.2]))
                bids.append({**bid, "price": round(price * 0.94, 2), "min_quantity": least})
    tender = {"lines": lines, "suppliers": suppliers, "bids": bids}
    return {"goal": "Award.", "tender": tender, "measures": {"suppliers": {"at_most": most}}}


def textbook(problem, solver):
    """Fills in the solver. Returns the cost, and whether each supplier is used."""
    market, add = problem.market, solver.addConstr
    free = {(who.id, c.id) for who in problem.eligible for c in who.capabilities}
    bought, used, bills = {line: [] for line in market.lines}, [], []
    for supplier, terms in market.terms.items():
        used.append(on := solver.addBinary())
        goods, units, fees, most = [], [], [float(market.money(supplier, terms.fee)) * on], 0
        for line in (line for line in market.lines if (supplier, line) in free):
            bid, flags = market.bids[supplier, line], []
            top = float(bid.bound("max_quantity") or "inf")
            top = min(
                top, float(max(market.lines[line].quantity, bid.bands[0].least) + bid.step - 1)
            )
            for band in bid.bands:
                price, fee = float(market.unit_price(supplier, band)), market.fee(supplier, band)
                quantity = (
                    solver.addVariable() if bid.step == 1 else bid.step * solver.addIntegral()
                )
                flags.append(solver.addBinary() if bid.bands[1:] or band.least or fee else on)
                add(quantity <= top * flags[-1])
                if band.least:
                    add(quantity >= float(band.least) * flags[-1])
                goods.append(price * quantity)
                units.append(quantity)
                fees += [float(fee) * flags[-1]] if fee else []
                bought[line].append(quantity)
            if flags[0] is not on:
                add(solver.qsum(flags) <= on)
            most += top * float(market.unit_price(supplier, bid.bands[0]))
        value = solver.qsum([0 * on, *goods])
        if terms.min_order:
            add(value >= float(market.money(supplier, terms.min_order)) * on)
        if terms.capacity is not None:
            add(solver.qsum(units) <= float(terms.capacity) * on)
        if terms.rebate:
            reached, rebated = solver.addBinary(), solver.addVariable()
            add(value >= float(market.money(supplier, terms.rebate.from_)) * reached)
            add(rebated <= value)
            add(rebated <= most * reached)
            fees.append(-float(terms.rebate.percent) / 100 * rebated)
        bills.append(value + solver.qsum(fees))
    for line, quantities in bought.items():
        add(solver.qsum(quantities) >= float(market.lines[line].quantity))
    cost = solver.qsum(bills)
    if (count := problem.measures["suppliers"].at_most) is not None:
        add(solver.qsum(used) <= float(count))
    if (share := problem.measures["largest_share"].at_most) is not None:
        for bill in bills:
            add(bill <= float(share) / 100 * cost)
    return cost, used


class Result(NamedTuple):
    costs: list[float]
    gap: float | None
    """Of the last cost for HiGHS alone, and of the first for PlanLoop."""
    cpu: float
    building: float = 0


def highs_alone(request, count, seconds):
    """Each answer's set is ruled out. Nothing is checked, and most quantities need not be whole."""
    problem, solver, found, gap = Problem(load_request(request)), highspy.Highs(), [], None
    solver.silent()
    solver.setOptionValue("mip_rel_gap", 0.0)
    begun = time.process_time()
    cost, used = textbook(problem, solver)
    start, deadline = time.process_time(), time.monotonic() + seconds
    while len(found) < count and gap is None:
        solver.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
        solver.minimize(cost)
        found.append(solver.getObjectiveValue())
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            gap = solver.getInfo().mip_gap * 100
        chosen = [flag for flag, value in zip(used, solver.vals(used), strict=True) if value > 0.5]
        solver.addConstr(solver.qsum([0 * used[0], *chosen]) <= len(chosen) - 1)
    return Result(found, gap, time.process_time() - start, start - begun)


def planloop(request, count, seconds):
    start = time.process_time()
    options = loop.options(request, count, seconds=seconds).options
    costs = [float(option.totals["cost"]) for option in options]
    return Result(costs, options[0].gap if options else None, time.process_time() - start)


def compare(name, request, count, args):
    """Prints a row for each side, and returns their results."""
    sides = {"PlanLoop": (planloop, args.seconds), "HiGHS alone": (highs_alone, args.alone)}
    results = []
    for side, (solve, seconds) in sides.items():
        if seconds:
            results.append(found := solve(request, count, seconds))
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            costs = " ".join(f"{cost:,.2f}" for cost in found.costs)
            gap = "proven" if found.gap is None else f"gap {found.gap:.2f}%"
            gap = gap if costs else "no award"
            times = f"{found.cpu:7.2f} + {found.building:.2f} CPU s"
            print(f"{name:8} {side:12} {times} {megabytes:5.0f} MB  {costs}  {gap}", flush=True)
    return results


def compare_warehouses(args):
    rows = csv.DictReader((args.warehouses / "optima.csv").read_text().splitlines())
    published = {Path(row["instance"]).stem: float(row["optimum"]) for row in rows}
    optima = {name: published[name] for name in args.names or published}
    found = [compare(n, warehouses(args.warehouses / f"{n}.txt"), 1, args) for n in optima]
    for side, results in zip(("PlanLoop", "HiGHS alone"), zip(*found, strict=True), strict=False):
        pairs = zip(results, optima.values(), strict=True)
        right = sum(abs(each.costs[0] - optimum) < 0.01 for each, optimum in pairs)
        cpu, building = sum(r.cpu for r in results), sum(r.building for r in results)
        print(
            f"all      {side:12} {cpu:7.2f} + {building:.2f} CPU s  {right} of {len(optima)} optima"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these warehouse problems")
    parser.add_argument("--request", type=Path)
    parser.add_argument("--warehouses", type=Path)
    parser.add_argument("--random", type=int, nargs="*", default=[200, 30, 5], help="bare for none")
    parser.add_argument("--quoted", type=float, default=0.85, help="the share of lines with a bid")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--alone", type=float, default=30, help="seconds for HiGHS alone, or 0")
    args = parser.parse_args()
    loop.options(random_tender(2, 6, 6, 0), 1)  # For the imports.
    if args.request:
        compare("request", args.request, 5, args)
    if args.warehouses:
        compare_warehouses(args)
    if args.random:
        compare("random", random_tender(*args.random, args.seed, args.quoted), 5, args)


if __name__ == "__main__":
    main()
