"""The embedded model on every request in a folder. Prints the plans, since they must be read.

python benchmarks/local_model.py FOLDER
"""

import sys
import tempfile
import time
from pathlib import Path

from loop import AttemptsExhausted, PlanLoop
from loop.cli.show import show_run
from loop.runs.references import find_run

if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__))
    lines = []
    with tempfile.TemporaryDirectory() as runs, PlanLoop(model="local", runs=runs) as planner:
        for request in sorted(folder.rglob("*.request.yaml")):
            began = time.monotonic()
            try:
                result = planner.run(request)
            except AttemptsExhausted as error:
                result = error.result
            seconds = time.monotonic() - began
            print(f"\n# {result.goal}\n")
            show_run(find_run(result), as_json=False)
            lines.append(
                f"{request.name:40} {result.outcome:10} {result.attempts} {seconds:5.0f} s"
            )
    print("", *lines, sep="\n")
