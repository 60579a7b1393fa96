"""An agent that carries out a plan on SQLite, and plans the rest again when a step fails.

python migrate.py anthropic:claude-sonnet-5-6
"""

import sqlite3
import sys
from pathlib import Path

from loop import PlanLoop, choose

REQUEST = Path(__file__).with_name("request.yaml")

# The tools' schemas allow only letters and `_` in a name, and PlanLoop has held the plan to them.
TOOLS = {
    "back_up": 'CREATE TABLE "{table}_backup" AS SELECT * FROM "{table}"',
    "add_unique_index": 'CREATE UNIQUE INDEX "{table}_{column}" ON "{table}" ([{column}])',
    "copy_distinct": """CREATE TABLE "{table}_copy" AS SELECT * FROM "{table}"
        WHERE rowid IN (SELECT min(rowid) FROM "{table}" GROUP BY [{column}])""",
    "swap_in_copy": """BEGIN; DROP TABLE "{table}"; ALTER TABLE "{table}_copy" RENAME TO "{table}";
        CREATE UNIQUE INDEX "{table}_{column}" ON "{table}" ([{column}]); COMMIT""",
}


def carry_out(plan, db):
    """None if all went well, or else how far it got. Number order is always an allowed order."""
    for stage in plan.stages:
        print(f"{stage.number}. {stage.uses} {stage.arguments}")
        try:
            db.executescript(TOOLS[stage.uses].format(**stage.arguments))
        except sqlite3.Error as error:
            db.rollback()
            print(f"   failed: {error}")
            return {"done": range(1, stage.number), "failed": stage.number, "note": str(error)}
    return None


def pick(run):
    for number, (plan, totals) in enumerate(zip(run.plans, run.verdict.totals, strict=True), 1):
        print(f"Plan {number}: {plan.title}, {totals['window']} minutes. {plan.summary}")
    number = int(input("Which plan? "))
    choose(run, number, by="operator", reason="Picked at the prompt")
    return number


def main(model):
    db = sqlite3.connect(":memory:")
    db.executescript("""CREATE TABLE customers (email TEXT);
        INSERT INTO customers VALUES ('a@example.com'), ('b@example.com'), ('a@example.com')""")
    with PlanLoop(model=model) as planner:
        print("Planning...")
        run = planner.run(REQUEST)
        while progress := carry_out(run.plans[(number := pick(run)) - 1], db):
            run = planner.replan(run, number, **progress)
    print("Done:", db.execute("SELECT email FROM customers").fetchall())


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
