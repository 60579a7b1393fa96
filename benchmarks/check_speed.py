"""`check` as a whole process: three plans beside importing a peer, and then 1,000 plans.

    python benchmarks/check_speed.py FOLDER

FOLDER holds NAME.plans.json and NAME.request.yaml. Needs the [bench] extra.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def unlike(plan: dict, pool: list[dict], dice: random.Random) -> dict:
    """The slow case: the same cast, and no twin at which the search could stop."""
    stages = [stage for each in pool for stage in each["stages"]]
    words = [word for stage in stages for word in stage["description"].split()]
    return plan | {
        "operator": dice.choice(pool)["operator"],
        "stages": [
            {
                "number": number,
                "action": dice.choice(stages)["action"],
                "by": dice.choice(plan["roles"])["participant"],
                "description": " ".join(dice.sample(words, 12)),
            }
            for number in range(1, 9)
        ],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__))
    source = min(folder.rglob("*.plans.json"))
    request = source.with_name(source.name.replace("plans.json", "request.yaml"))
    plans, dice = json.loads(source.read_bytes())["plans"], random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "plans.json")
        check = ["-m", "loop", "check", path, "--request", request]
        path.write_text(json.dumps(plans[:3]))
        rounds = [
            (measure(*check)[0], measure("-c", "import instructor, openai")[0]) for _ in range(11)
        ]
        ours, peer = map(median, zip(*rounds, strict=True))
        print(f"3 plans: {ours:.2f} s; the peer's import: {peer:.2f} s; ratio {ours / peer:.2f}")
        for name, many in {
            "copies": dice.choices(plans, k=1000),
            "unlike": [unlike(plans[0], plans, dice) for _ in range(1000)],
        }.items():
            path.write_text(json.dumps(many))
            print("1,000 plans, {}: {:.1f} s, {:.0f} MB".format(name, *measure(*check)))
