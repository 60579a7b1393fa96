"""The `stages` check beside PlanBench's verdicts on Blocksworld plans.

python benchmarks/planbench.py blocks.json
"""

import json
import sys
import time
from pathlib import Path

from loop import evaluate_batch


def first_finding(capabilities, case):
    request = {
        "goal": "Stack the blocks.",
        "participants": [{"id": "hand", "capabilities": capabilities}],
        "given": case["given"],
        "done_when": case["done_when"],
        "plans": 1,
    }
    stages = [{"number": n, "action": "do", **each} for n, each in enumerate(case["stages"], 1)]
    plan = {"title": "", "summary": "", "operator": "direct", "stages": stages}
    findings = evaluate_batch([plan], "agent", request=request, vocabulary="agent").findings
    return next((finding.code for finding in findings), None)


if __name__ == "__main__":
    data = json.loads(Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)).read_bytes())
    began, cases = time.process_time(), data["cases"]
    right = sum(first_finding(data["capabilities"], c) == c["first_finding"] for c in cases)
    print(f"{right} of {len(cases)} verdicts match, in {time.process_time() - began:.1f} CPU s.")
    sys.exit(right < len(cases))
