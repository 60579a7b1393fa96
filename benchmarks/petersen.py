"""Do the options reach the published optima of Petersen's seven project-selection problems?

    python benchmarks/petersen.py mknap1.txt

The file is from J. E. Beasley's OR-Library, and the problems from C. C. Petersen, Management
Science 13 (1967). A project is a capability, and the value and each budget are `once` measures.
"""

import sys
import time
from decimal import Decimal
from itertools import islice
from pathlib import Path

import loop


def problems(path):
    numbers = iter(Path(path).read_text().split())
    for _ in range(int(next(numbers))):
        projects, budgets, optimum = int(next(numbers)), int(next(numbers)), Decimal(next(numbers))
        names = ["value", *(f"budget_{i}" for i in range(budgets))]
        rows = {name: list(islice(numbers, projects)) for name in names}
        capabilities = [
            {"id": f"project_{i}", "facts": {name: row[i] for name, row in rows.items()}}
            for i in range(projects)
        ]
        measures = {
            "value": {"once": "value", "prefer": "high"},
            **{name: {"once": name, "at_most": next(numbers)} for name in names[1:]},
        }
        participants = [{"id": "lab", "capabilities": capabilities}]
        yield {"goal": "Choose.", "participants": participants, "measures": measures}, optimum


def main(path):
    print("projects  budgets  published    found  CPU s")
    missed = 0
    for request, optimum in problems(path):
        start = time.process_time()
        found = loop.options(request, 1).options[0].totals["value"]
        size = len(request["participants"][0]["capabilities"]), len(request["measures"]) - 1
        print(f"{size[0]:8} {size[1]:8} {optimum:10} {found:8} {time.process_time() - start:6.2f}")
        missed += found != optimum
    sys.exit(f"{missed} missed." if missed else 0)


if __name__ == "__main__":
    main(sys.argv[1])
