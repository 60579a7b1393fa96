"""Feed damaged replies and files to every reader. Exits 1 on a fault.

    python benchmarks/fuzz.py [CASES [FIRST_SEED]]

A reply must lead to a run that ends and replays. A file must be read, or refused with an
InputError; what is read is then used. Each reader gets CASES cases, and a fault names its seed.
"""

import copy
import hashlib
import json
import random
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import chdir, suppress
from pathlib import Path

import yaml

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from loop import AttemptsExhausted, InputError, ModelError, PlanLoop, Reply, evaluate_batch, replay
from loop.testing import ScriptedModel
from tests.samples import GOOD, REPAIR, REQUEST, ROOT, THREE_ATTEMPTS, batch, changed, events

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
ODD_VALUES = [
    *(None, True, 0, -1, 2**64, 10**400, 1e308, 0.5, float("nan"), float("inf")),
    *("", " ", "\x00", "\ud83d", "\u2028", "\x1f", "-", "²", "İ", "a:b", "{{ 7 }}", "x" * 5000),
    *([], {}, [[]], [None], {"": {}}, {"$ref": "#"}, json.loads("[" * 45 + "]" * 45)),
]
ODD_BYTES = [*(bytes([byte]) for byte in b"\x00\xff\n\r\t\"'\\{}[],:&*!|#-"), b"<<: ", b"1e999"]


def slots(data):
    """Every container in the data, with each of its keys."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from slots(data[key])


def reshaped(data, dice):
    """A copy with one or two values dropped, renamed, made odd, or taken from elsewhere in it."""
    data = copy.deepcopy(data)
    for _ in range(dice.randint(1, 2)):
        (holder, key), (other, other_key) = dice.choices(list(slots(data)) or [([0], 0)], k=2)
        odd = copy.deepcopy(dice.choice(ODD_VALUES))
        match dice.randrange(6):
            case 0:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[other_key])
            case 2 if isinstance(holder, dict):
                holder[str(odd)] = holder.pop(key)
            case _:
                holder[key] = odd
    return data


def spliced(content, dice):
    at = dice.randrange(len(content))
    return content[:at] + dice.choice(ODD_BYTES) + content[at + dice.choice([0, 1, 30, 10**6]) :]


def damaged(data, dice, dump=json.dumps):
    if dice.random() < 0.25:
        return spliced(dump(data).encode(), dice)
    return dump(reshaped(data, dice)).encode()


def damaged_file(data, dice):
    name, dump = dice.choice([("input.json", json.dumps), ("input.yaml", yaml.safe_dump)])
    Path(name).write_bytes(damaged(data, dice, dump))
    return Path(name)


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


class Stepper:
    """Replies to the `steps` strategy's questions, of which one in ten is damaged."""

    def __init__(self, dice):
        self.dice = dice

    def complete(self, call):
        answer = {"answer": self.dice.choice(call.schema.get("enum", ["Some words."]))}
        if self.dice.random() < 0.1:
            return Reply(damaged(answer, self.dice).decode(errors="surrogateescape"))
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
    """Most cases mend the hash chain after the damage, so as to reach what lies behind it."""
    result = PlanLoop(model=ScriptedModel(THREE_ATTEMPTS)).run(REQUEST)
    log, logged = result.path / "events.jsonl", events(result.path)
    original = log.read_bytes()
    if dice.random() < 0.2:
        log.write_bytes(spliced(original, dice))
    else:
        at = dice.randrange(len(logged))
        logged[at] = reshaped(logged[at], dice)
        lines = [json.dumps(event).encode() for event in logged[:1]]
        for event in logged[1:]:
            link = {"prev": hashlib.sha256(lines[-1]).hexdigest()}
            lines.append(json.dumps(event | link).encode())
        log.write_bytes(b"\n".join([*lines, b""]))
    with suppress(InputError):
        found = replay(result.path, expect=result.digest, policy="sourcing")
        assert found.status != "verified" or log.read_bytes() == original
        found.model_dump_json()
        with suppress(InputError, AttemptsExhausted, ModelError):
            PlanLoop(model=ScriptedModel([])).resume(result.path)
        return "caught behind the chain" if found.digest else "caught by the reader"
    return "refused"


READERS = [fuzz_reply, fuzz_step, fuzz_request, fuzz_plans, fuzz_policy, fuzz_vocabulary, fuzz_log]


def case(reader, seed):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return reader(random.Random(seed))


def main(cases=1000, first=0):
    faults = 0
    for reader in READERS:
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
    main(*map(int, sys.argv[1:]))
