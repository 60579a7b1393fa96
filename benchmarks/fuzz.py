"""Feed damaged replies and files to every reader. Exits 1 on a fault.

    python benchmarks/fuzz.py [CASES [FIRST_SEED [READER...]]]

A reply must lead to a run that ends and replays. A file must be read, or refused with an
InputError; what is read is then used. Each reader gets CASES cases, and a fault names its seed.
"""

import asyncio
import copy
import json
import random
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import chdir, suppress
from functools import cache
from pathlib import Path

import yaml
from click.testing import CliRunner

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from benchmarks.damage import (
    ODD_CELLS,
    damage_file,
    damage_log,
    damaged,
    damaged_file,
    reshaped,
    spliced,
)
from loop import (
    AttemptsExhausted,
    InputError,
    ModelError,
    PlanLoop,
    Reply,
    RunError,
    choose,
    evaluate_batch,
    replay,
)
from loop.cli import main as planloop
from loop.readers.request import load_request
from loop.testing import ScriptedModel
from tests.draft.labeller import GOAL, NOTES, Labeller
from tests.forging import as_a_later_release, forge
from tests.golden.deciding import award_thread
from tests.golden.scenes import Dice
from tests.loopback import KEY, Answer, Loopback
from tests.readers.documents import pdf, word
from tests.readers.spreadsheets import MEASURES, ROWS, TABLE, save
from tests.samples import GOOD, REPAIR, REQUEST, ROOT, THREE_ATTEMPTS, batch, changed, run_folders
from tests.sourcing import HOUSINGS, ORDERS, order

DETAILS = {"properties": {"cost": {"type": "number", "multipleOf": 0.5}, "who": {"pattern": "^a"}}}
FULL_REQUEST = REQUEST | {
    "plans": 3,
    "exclude": ["newsletter"],
    "constraints": ["It must cost nothing."],
    "differ_from": [changed(REPAIR, stages=[])],
    "details": DETAILS,
    "metadata": {"ticket": 7},
}
FULL_BATCH = batch(
    *(changed(plan, details={"cost": 1.5}, facets={"duration": "days"}) for plan in GOOD)
)
POLICY, VOCABULARY = (
    yaml.safe_load((ROOT / name).read_bytes())
    for name in ("configs/default.yaml", "vocab/collaboration.yaml")
)


def run(model, request=REQUEST, **settings):
    """The outcome of a whole run, whose log must replay."""
    try:
        result = PlanLoop(model=model, **settings).run(request)
    except (AttemptsExhausted, ModelError) as error:  # A policy can want more replies than we have.
        result = error.result
    except InputError:
        assert not Path("runs").exists(), "Bad input must be refused before the run starts."
        return "refused"
    found = replay(result.path, expect=result.digest)
    assert found.status == "verified", found.difference
    return result.outcome


class Stepper(Dice):
    """Replies to the `steps` strategy's questions, of which one in four is damaged."""

    def complete(self, call):
        answer = self.value(call.schema)
        if self.random.random() < 0.25:
            return Reply(damaged(answer, self.random).decode(errors="surrogateescape"))
        return Reply(json.dumps(answer))


def fuzz_reply(dice):
    replies = (damaged(FULL_BATCH, dice).decode(errors="surrogateescape") for _ in range(3))
    return run(ScriptedModel(replies), REQUEST | {"details": DETAILS})


def fuzz_step(dice):
    return run(Stepper(dice), REQUEST | {"details": DETAILS}, strategy="steps")


def fuzz_request(dice):
    return run(ScriptedModel([FULL_BATCH] * 3), request=damaged_file(FULL_REQUEST, dice))


def fuzz_policy(dice):
    return run(ScriptedModel([FULL_BATCH] * 3), policy=damaged_file(POLICY, dice))


def fuzz_vocabulary(dice):
    return run(ScriptedModel([FULL_BATCH] * 3), vocabulary=damaged_file(VOCABULARY, dice))


def fuzz_plans(dice):
    with suppress(InputError):
        verdict = evaluate_batch(damaged_file(FULL_BATCH, dice), request=FULL_REQUEST)
        return "passed" if json.loads(verdict.model_dump_json())["passed"] else "failed"
    return "refused"


def fuzz_log(dice):
    result = PlanLoop(model=ScriptedModel(THREE_ATTEMPTS)).run(REQUEST)
    return replay_damaged(result, result, dice)


def replay_damaged(result, victim, dice):
    """`victim` is the run itself, or one that it follows from."""
    log = victim.path / "events.jsonl"
    original = log.read_bytes()
    damage_log(victim.path, dice)
    with suppress(InputError):
        found = replay(result.path, expect=result.digest, policy="sourcing")
        assert found.status != "verified" or log.read_bytes() == original
        found.model_dump_json()
        with suppress(InputError, AttemptsExhausted, ModelError):
            PlanLoop(model=ScriptedModel([])).resume(victim.path)
        return "caught behind the chain" if found.digest else "caught by the reader"
    return "refused"


def fuzz_limits(dice):
    replies = (damaged(ORDERS, dice).decode(errors="surrogateescape") for _ in range(3))
    return run(ScriptedModel(replies), request=damaged_file(HOUSINGS, dice))


def fuzz_table(dice):
    rows = copy.deepcopy(ROWS)
    for _ in range(dice.randint(0, 2)):
        row = dice.choice(rows)
        row[dice.randrange(len(row))] = dice.choice(ODD_CELLS)
    path = Path(save(rows, dice.choice(["csv", "semicolons", "tabs", "xlsx"])))
    if dice.random() < 0.4:
        damage_file(path, dice)
    request = {"goal": "Buy.", "tables": [{"path": str(path), **TABLE}], "measures": MEASURES}
    return run(ScriptedModel([ORDERS] * 3), request)


def fuzz_document(dice):
    text = REQUEST["sources"][0]["text"]
    Path("a.eml").write_text(f"From: a@example.org\nContent-Type: text/html\n\n<p>{text}</p>")
    path = dice.choice(
        [pdf(Path("a.pdf"), [text]), word(Path("a.docx"), "Survey", text), Path("a.eml")]
    )
    damage_file(path, dice)
    return run(ScriptedModel([GOOD]), REQUEST | {"sources": [{"id": "survey", "path": str(path)}]})


def fuzz_draft(dice):
    def spoil(_call, answer):
        spoilt = dice.random() < 0.6
        return damaged(answer, dice).decode(errors="surrogateescape") if spoilt else answer

    Path("calls.md").write_text(NOTES)
    try:
        draft = PlanLoop(model=Labeller(spoil)).draft(["calls.md", save(ROWS, "csv")], goal=GOAL)
        if not draft.unsettled:
            load_request(draft.file)
    except AttemptsExhausted as error:
        draft = error.result
    assert replay(draft.path).status == "verified"
    return "some dropped" if draft.dropped else "whole"


def fuzz_review(dice):
    fault = {"faults": [{"quote": "evening classes", "why": "No.", "kind": "breaks_rule"}]}
    answers = (
        dice.choice([{"faults": []}, damaged(fault, dice).decode(errors="surrogateescape")])
        for _ in range(99)
    )
    return run(ScriptedModel([GOOD] * 3), reviewer=ScriptedModel(answers))


def fuzz_stream(dice):
    """One event of the first reply's stream is damaged, while plans are read from it."""

    def edit(stream):
        at = dice.randrange(len(stream))
        return [*stream[:at], spliced(stream[at], dice), *stream[at + 1 :]]

    async def follow(planner):
        with suppress(RunError):
            async for event in planner.astream(REQUEST):
                last = event
        return last.result

    vendor = dice.choice(["anthropic", "openai"])
    with Loopback([Answer(json.dumps(batch(*GOOD)), edit=edit), *[GOOD] * 9]) as server:
        reach = {"base_url": server.base_url(vendor), "api_key": KEY}
        with PlanLoop(model=f"{vendor}:m", **reach) as planner:
            result = asyncio.run(follow(planner))
    assert replay(result.path).status == "verified"
    return f"{result.outcome} in {'one call' if len(server.requests) == 1 else 'more'}"


def fuzz_thread(dice):
    planner = PlanLoop(model=ScriptedModel([ORDERS, [order(birch=3900, corvo=1100)]]))
    first = planner.run(HOUSINGS)
    revised = planner.revise(first, 1, "Less from Corvo.")
    choice = choose(revised, 1, by="Plant", reason="Fine.")
    outcome = replay_damaged(choice, dice.choice([first, revised, choice]), dice)
    for command in (
        ["runs"],
        ["show", choice.path],
        ["report", first.path],
        ["export", first.path],
    ):
        CliRunner().invoke(planloop, list(map(str, command)), catch_exceptions=False)
    return outcome


@cache
def award_files():
    award_thread()
    return {path: path.read_bytes() for path in Path("runs").rglob("*") if path.is_file()}


def fuzz_award(dice):
    """A thread with a signature and an update. The forger makes every hash and result agree."""
    for path, content in award_files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    victim = dice.choice(run_folders())

    def edit_line(logged):
        at = dice.randrange(len(logged) - 1)
        logged[at] = reshaped(logged[at], dice)

    def edit_result(logged):
        logged[-1]["result"] = reshaped(logged[-1]["result"], dice)

    forge(victim, dice.choice([edit_line, edit_result]))
    with suppress(InputError), as_a_later_release():
        found = replay("last", signers="runs/signers", policy="default")
        assert found.status != "verified" or victim == run_folders()[-1]
        command = dice.choice(["show", "report", "export"])
        CliRunner().invoke(planloop, [command, "last"], catch_exceptions=False)
        if (own := replay(victim)).status == "verified":
            return "left to the signature"
        return "caught behind the chain" if own.digest else "caught by the reader"
    return "refused"


READERS = [value for name, value in list(globals().items()) if name.startswith("fuzz_")]


def case(reader, seed):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return reader(random.Random(seed))


def main(cases=1000, first=0, *names):
    faults = 0
    for reader in [globals()[f"fuzz_{name}"] for name in names] or READERS:
        outcomes = Counter()
        for seed in range(first, first + cases):
            try:
                outcomes[case(reader, seed)] += 1
            except Exception:
                outcomes["FAULTS"] += 1
                print(f"{reader.__name__}, seed {seed}:", traceback.format_exc(-3), sep="\n")
        print(f"{reader.__name__:16}", ", ".join(f"{n:,} {of}" for of, n in outcomes.items()))
        faults += outcomes["FAULTS"]
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), *sys.argv[3:])
