"""`replace` beside `regenerate`, with the embedded model, on four requests at five plans each.

    python benchmarks/retries.py FOLDER

The default policy seldom needs a retry, so a stricter one is run too. The comparison is paired:
all four runs of a request share the model's replies to the first attempt, and each counts them.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import mean

from loop import AttemptsExhausted, Call, PlanLoop, Reply, Result
from loop.models.local.server import Local
from loop.models.settings import Settings
from loop.readers.request import load_request

POLICIES = {"default": {}, "min_distance 0.7": {"min_distance": 0.7, "max_attempts": 2}}


class SharedFirstAttempt:
    def __init__(self, model: Local) -> None:
        self.model, self.replies = model, {}

    def complete(self, call: Call) -> Reply:
        if call.attempt > 1:
            return self.model.complete(call)
        if call.key not in self.replies:
            self.replies[call.key] = self.model.complete(call)
        return self.replies[call.key]


def run(path: Path, model: SharedFirstAttempt, policy: dict[str, object]) -> Result:
    request = load_request(path).model_copy(update={"plans": 5})
    with tempfile.TemporaryDirectory() as runs:
        try:
            return PlanLoop(model=model, strategy="steps", policy=policy, runs=runs).run(request)
        except AttemptsExhausted as error:
            return error.result


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__))
    local = Local("", Settings(timeout=3600))
    results = {key: [] for key in product(POLICIES, ["replace", "regenerate"])}
    for path in sorted(folder.rglob("*.request.yaml"))[:4]:
        model = SharedFirstAttempt(local)
        for (name, retry), found in results.items():
            found.append(run(path, model, {"frozen": True, "retry": retry, **POLICIES[name]}))
            tokens = [attempt.usage.output_tokens for attempt in found[-1].history]
            print(
                path.name, name, retry, found[-1].outcome, len(found[-1].plans), tokens, flush=True
            )
    for (name, retry), found in results.items():
        retries = [each.usage.output_tokens for result in found for each in result.history[1:]]
        print(
            f"{name:17} {retry:11} passed "
            f"{sum(result.passed for result in found)} of {len(found)}, "
            f"{mean(result.attempts for result in found):.2f} attempts, "
            f"{mean(result.usage.output_tokens for result in found):.0f} output tokens a run, "
            f"{f'{mean(retries):.0f} a retry' if retries else 'no retry'}"
        )
