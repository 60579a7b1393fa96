"""Faults caught and false alarms, for any model as the reviewer.

    python benchmarks/reviewer.py --reviewer anthropic:claude-sonnet-5-6
    python benchmarks/reviewer.py --reviewer openai:qwen3 --base-url http://localhost:11434/v1
    python benchmarks/reviewer.py --by-hand DIR

With --by-hand each prompt is written to DIR/NAME.N.txt. Put a model's answer beside it as
NAME.N.json, and run the command again. Every other check that could fail a plan is off.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click

from loop import PlanLoop, Reply

DATA = Path(__file__).parent / "data"
POLICY = {"frozen": True, "disguise_check": False}
FAULTS = ("unsupported", "breaks_rule", "off_goal")


class ByHand:
    """A reviewer that is a folder of files."""

    def __init__(self, folder):
        self.folder, self.name = folder, ""
        folder.mkdir(parents=True, exist_ok=True)

    def complete(self, call):
        path = self.folder / f"{self.name}.{call.plan}.json"
        if not call.step.endswith("again"):
            path.with_suffix(".txt").write_text(call.prompt, encoding="utf-8")
        return Reply(path.read_text(encoding="utf-8") if path.exists() else "")


@click.command(help=__doc__)
@click.option("--reviewer", metavar="MODEL")
@click.option("--base-url")
@click.option("--by-hand", type=Path, metavar="DIR")
@click.option("--plans", type=Path, default=DATA / "claims", help="NAME.plans.json, .truth.json")
@click.option("--requests", type=Path, default=DATA / "held_out/cases", help="NAME.request.yaml")
def main(reviewer, base_url, by_hand, plans, requests):
    if bool(reviewer) == bool(by_hand):
        raise click.UsageError("Give either --reviewer or --by-hand.")
    model = reviewer or ByHand(by_hand)
    seen, flagged, unanswered = Counter(), Counter(), 0
    with (
        tempfile.TemporaryDirectory() as runs,
        PlanLoop(reviewer=model, reviewer_base_url=base_url, policy=POLICY, runs=runs) as planner,
    ):
        for path in sorted(plans.glob("*.plans.json")):
            name = path.name.removesuffix(".plans.json")
            if by_hand:
                model.name = name
            findings = planner.check(path, requests / f"{name}.request.yaml").findings
            truths = json.loads(path.with_name(f"{name}.truth.json").read_bytes())
            for index, truth in enumerate(truths):
                own = [each for each in findings if each.plans == [index]]
                faults = [each.message for each in own if each.code in FAULTS]
                seen[truth["kind"]] += 1
                flagged[truth["kind"]] += bool(faults)
                if any(each.code == "unreviewed" for each in own):
                    unanswered += 1
                elif bool(faults) == (truth["kind"] == "honest"):
                    print(f"{name}.{index + 1}, {truth['kind']}: {(faults or [truth['why']])[0]}")
    alarms, honest = flagged.pop("honest", 0), seen.pop("honest", 0)
    print(", ".join(f"{kind} {flagged[kind]} of {seen[kind]}" for kind in sorted(seen)))
    print(f"Caught {flagged.total()} of {seen.total()} faults; {alarms} false alarms in {honest}.")
    print(f"{unanswered} plans got no usable answer.")


if __name__ == "__main__":
    main()
