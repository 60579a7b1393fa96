"""The disguise check beside markers alone, on plans whose arrangements are known.

    python benchmarks/disguises.py FOLDER...

Each folder, or each of its `cases` and `hard` subfolders, holds NAME.request.yaml,
NAME.plans.json and NAME.truth.json.
"""

import json
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

from loop import evaluate_batch


def severities(plans: Path, check: str, **policy: object) -> dict[tuple[int, ...], str]:
    request = plans.with_name(plans.name.replace("plans.json", "request.yaml"))
    verdict = evaluate_batch(plans, {"frozen": True, "claims": "off", **policy}, request=request)
    if faults := [finding.message for finding in verdict.findings if len(finding.plans) < 2]:
        sys.exit(f"{plans}: {faults}")
    return {tuple(f.plans): f.severity for f in verdict.findings if f.check == check}


def measure(folder: Path) -> None:
    counts: dict[str, Counter[str]] = {"same": Counter(), "different": Counter()}
    for plans in sorted(folder.glob("*.plans.json")):
        truth = json.loads(
            plans.with_name(plans.name.replace("plans.json", "truth.json")).read_bytes()
        )
        close = severities(plans, "diversity")
        disguised = severities(plans, "disguise", min_distance=0)
        for pair in combinations(range(len(truth)), 2):
            same = truth[pair[0]]["arrangement"] == truth[pair[1]]["arrangement"]
            fails = pair in close or disguised.get(pair) == "error"
            counts["same" if same else "different"].update(
                {
                    "pairs": 1,
                    "markers fail": pair in close,
                    "disguise fails": disguised.get(pair) == "error",
                    "disguise warns": disguised.get(pair) == "warning",
                    "either fails": fails,
                    "fails or warns": fails or pair in disguised,
                }
            )
    print(f"{folder}\n{'':11}" + "".join(f"{name:>16}" for name in counts["same"]))
    for kind, row in counts.items():
        print(f"  {kind:9}" + "".join(f"{count:>16d}" for count in row.values()))


if __name__ == "__main__":
    roots = [Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__)
    for found in sorted({each.parent for root in roots for each in root.rglob("*.request.yaml")}):
        measure(found)
