"""Record the batches of a release: `python -m tests.batch.released.record CHECKOUT VERSION`.

Every reply is scripted. The archive holds each list, the files that it reads, and its runs.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from tests.batch.helpers import ThreeAttempts, numbered, street, write_lines
from tests.batch.vendors import Vendors
from tests.loopback import KEY, error
from tests.samples import GOOD, write


def record(checkout, version, server):
    def batch(name, requests, *flags):
        command = [sys.executable, "-m", "loop", "batch", write_lines(f"{name}.jsonl", requests)]
        command += ["--runs", name, "--model", "openai:gpt-5.5", "--api-key", KEY, "--json"]
        command += ["--base-url", server.base_url("openai"), "--option", "seed=1", *flags]
        env = {"PATH": os.environ["PATH"], "PYTHONPATH": checkout}
        done = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False)
        print(name, [row["outcome"] for row in json.loads(done.stdout)["requests"]])

    Path("survey.md").write_text("I mend kettles, and have had apprentices.\n")
    write("bare.json", {"frozen": True})
    write("own.json", {"frozen": True, "max_attempts": 2, "min_distance": 0.4})
    write(
        "labels.json", {"extends": "collaboration", "name": "ours", "operators": {"swap": "Swap."}}
    )
    shutil.copy(Path(checkout, "configs/sourcing.yaml"), "copied.yaml")
    labels = yaml.safe_load(Path(checkout, "vocab/collaboration.yaml").read_bytes())
    write("whole.json", labels | {"name": "whole"})
    finished = [
        numbered(2, vocabulary="whole.json"),
        *[numbered(0)] * 2,
        *(numbered(1, policy=name) for name in ("bare.json", "own.json", "software")),
        numbered(3, sources=[{"id": "survey", "path": "survey.md"}], differ_from=GOOD[:1]),
    ]
    if version != "0.1.0":
        finished.append(numbered(2, vocabulary="labels.json"))
        write("strict.json", {"frozen": True, "claims": "error", "require_capability": False})
        Path("quotes.csv").write_text(
            "Supplier,Part,Price,Certificates,Contact\n"
            'Alder,Housing,$21.50,"ISO 9001 valid to 2099-08-31",Ann\n'
            'Birch,Housing,$19.00,"ISO 9001, expired",Bo\n'
            "Cedar,Housing,$20.00,ISO 9001,Cy\n"
        )
        facts = {"price": "Price", "certified": "Certificates"}
        table = {"path": "quotes.csv", "participant": "Supplier", "capability": "Part"}
        buying = numbered(4, tables=[table | {"facts": facts}], only={"certified": "ISO 9001"})
        buying["measures"] = {"cost": {"each": "price", "at_most": 900, "unit": "USD"}}
        finished += [numbered(1, policy="strict.json"), buying, buying | {"policy": "copied.yaml"}]
    server.script = lambda _body: {"plans": GOOD}
    batch("finished", finished)

    attempts = ThreeAttempts()
    server.script = lambda body: error(400) if attempts.asked[street(body), 1] else attempts(body)
    batch("stopped", map(numbered, range(2)))

    if version != "0.1.0":
        server.held = True
        batch("waiting", map(numbered, range(2)), "--deferred", "--total-budget", "seconds=12")
        write("sent.json", {each.id: each.requests for each in server.batches.values()})


def main(checkout, version):
    archive = Path(__file__).resolve().with_name(version)
    with tempfile.TemporaryDirectory() as folder, Vendors(None) as server:
        os.chdir(folder)
        record(checkout, version, server)
        shutil.make_archive(str(archive), "xztar")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), sys.argv[2])
