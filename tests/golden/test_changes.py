"""The golden logs notice a check that is lost, and do not mind one that is added."""

import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loop import replay
from loop.checks import checklist
from tests.samples import ROOT, events

RUNS = sorted((log.parent for log in Path(__file__).parent.rglob("events.jsonl")), reverse=True)
LOGGED = [event for run in RUNS for event in events(run)]

SWITCHED_OFF = {
    "loop.checks.distance.is_close": lambda *_: False,
    "loop.checks.distance.deciding_facets": lambda *_: [],
    "loop.checks.distance.trade_off": lambda *_: [],
    "loop.checks.distance.other_suppliers": lambda *_: [],
    "loop.checks.disguise.returns.Returns.findings": lambda *_: [],
    "loop.checks.disguise.wording.stem": lambda word, *_: word,
    "loop.checks.mapping.map_label": lambda *_, **__: None,
}

NEXT_RELEASE = {
    "loop/records/plan.py": ("    summary: str\n", '    summary: str\n    risk: str = ""\n'),
    "loop/records/policy.py": ("    frozen:", "    needs_risk: bool = False\n    frozen:"),
    "loop/records/result.py": ("    attempts: int\n", "    attempts: int\n    risks: int = 0\n"),
    "loop/records/request.py": ("    goal: Text\n", "    goal: Text = Field(max_length=5)\n"),
    "loop/log/events.py": ("\nFORMAT = ", "\nFORMAT = 1 + "),
    "configs/default.yaml": ("frozen:", "needs_risk: true\nfrozen:"),
    "loop/checks/checklist.py": (
        "PLAN_CHECKS: list[PlanCheck] = [",
        """
def risk(plan, rules):
    if rules.policy.needs_risk and not plan.risk:
        yield Finding(code="no_risk", message="Name a risk.")

PLAN_CHECKS = [risk,""",
    ),
}


def some_log_fails():
    return any(replay(run).status != "verified" for run in RUNS)


@pytest.mark.parametrize(
    ("name", "check"),
    [(name, check) for name in ("PLAN_CHECKS", "PAIR_CHECKS") for check in vars(checklist)[name]],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_no_check_can_be_left_out(name, check, monkeypatch):
    others = [each for each in vars(checklist)[name] if each is not check]
    monkeypatch.setattr(checklist, name, others)
    assert some_log_fails()


@pytest.mark.parametrize("name", SWITCHED_OFF)
def test_no_part_of_a_check_can_be_switched_off(name, monkeypatch):
    monkeypatch.setattr(name, SWITCHED_OFF[name])
    assert some_log_fails()


def test_the_logs_verify_after_new_fields_a_new_check_and_a_new_format(cli):
    for folder in ("loop", "configs", "prompts", "vocab"):
        shutil.copytree(ROOT / folder, folder)
    for file, (old, new) in NEXT_RELEASE.items():
        text = Path(file).read_text(encoding="utf-8")
        assert old in text, file
        Path(file).write_text(text.replace(old, new, 1), encoding="utf-8")

    def changed(*arguments):
        command = [sys.executable, "-m", "loop", *arguments]
        return subprocess.run(command, env={"PYTHONPATH": "."}, capture_output=True, text=True)

    replayed = changed("replay", *RUNS)
    assert replayed.returncode == 0, replayed.stdout + replayed.stderr
    assert (
        "Name a risk."
        in changed("check", ROOT / "benchmarks/data/claims/hive_mites.plans.json").stdout
    )


def values(data, key):
    if isinstance(data, dict):
        yield from [data[key]] if key in data else []
        data = list(data.values())
    for item in data if isinstance(data, list) else []:
        yield from values(item, key)


def codes(tree):
    """Given as `code=`, or first to a helper that makes a finding, or yielded with a message."""
    for node in ast.walk(tree):
        match node:
            case (
                ast.keyword(arg="code", value=ast.Constant(code))
                | ast.Call(ast.Name("_finding" | "fault" | "Fault"), [ast.Constant(code), *_])
                | ast.Yield(ast.Tuple([ast.Constant(code), ast.JoinedStr()]))
            ):
                yield code


def test_every_finding_code_is_in_some_log():
    files = [file for each in ("checks", "jobs") for file in (ROOT / "loop" / each).rglob("*.py")]
    known = {code for file in files for code in codes(ast.parse(file.read_bytes()))}
    assert len(known) > 35
    assert known - set(values(LOGGED, "code")) == set()


def test_every_kind_of_event_is_in_some_log():
    schema = json.loads((ROOT / "docs/log.schema.json").read_bytes())
    kinds = set(schema["discriminator"]["mapping"])
    assert kinds == {event["event"] for event in LOGGED}
