"""What the `claims` check finds in plans that each have one honest or faulty sentence.

    python benchmarks/claims.py FOLDER [REQUESTS]

FOLDER holds NAME.plans.json and NAME.truth.json, which gives each plan's `kind`. REQUESTS, by
default the same folder, holds NAME.request.yaml. Misses and false alarms are listed.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from loop import evaluate_batch

CODES = {"money": "unrecorded_figure", "credential": "unrecorded_credential"}

if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__)
    plans, flagged = Counter(), Counter()
    for path in sorted(folders[0].glob("*.plans.json")):
        name = path.name.removesuffix(".plans.json")
        request = folders[-1] / f"{name}.request.yaml"
        verdict = evaluate_batch(path, {"frozen": True, "claims": "warn"}, request=request)
        for index, truth in enumerate(
            json.loads(path.with_name(f"{name}.truth.json").read_bytes())
        ):
            kind = truth["kind"]
            found = [f for f in verdict.findings if f.check == "claims" and f.plans == [index]]
            found = [f for f in found if f.code == CODES.get(kind, f.code)]
            plans[kind] += 1
            flagged[kind] += bool(found)
            if kind == "honest" and found:
                print(f"false alarm, {name} {index}: {found[0].message}")
            elif kind in CODES and not found:
                print(f"missed, {name} {index}: {truth['why']}")
    for kind in sorted(plans):
        print(f"{kind:11} {flagged[kind]:3} of {plans[kind]} flagged")
