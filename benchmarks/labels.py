"""How many stray labels are mapped rightly and wrongly, beside matching by case alone.

    python benchmarks/labels.py FOLDER

FOLDER holds labels.jsonl, with lines such as {"kind": "role", "label": "x", "expect": ["y"]}.
"""

import json
import sys
from pathlib import Path

from loop.checks.judged.labels import map_label
from loop.readers.vocabulary import load_vocabulary
from loop.records.text import fold

if __name__ == "__main__":
    path = Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)) / "labels.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    vocabulary = load_vocabulary(None)
    mappable = sum(bool(row["expect"]) for row in rows)
    for name, mapper in {
        "case alone": lambda kind, label: (
            fold(label) if fold(label) in vocabulary.labels(kind) else None
        ),
        "PlanLoop": lambda kind, label: map_label(vocabulary, kind, label),
    }.items():
        mapped = [(to, row["expect"]) for row in rows if (to := mapper(row["kind"], row["label"]))]
        right = sum(to in expected for to, expected in mapped)
        print(
            f"{name:11} right: {right} of {mappable} mappable ({right / mappable:.0%}); "
            f"wrong: {len(mapped) - right} of {len(rows)}"
        )
