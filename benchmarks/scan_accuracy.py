"""Precision, recall and F1 of the scan on sets with planted duplicates.

    python benchmarks/scan_accuracy.py FOLDER [--examples N] [--redraw SEED] [--refit]

FOLDER holds SOURCE_N.json and SOURCE_N.truth.json; see docs/scan.md. Files are pooled by source.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from loop.scan import _examples, scan
from loop.scan._lexical import Corpus


def read(folder):
    """For each source, its files: lists of (intent, utterances)."""
    sources = defaultdict(list)
    for truth in sorted(folder.glob("*.truth.json")):
        name = truth.name.removesuffix(".truth.json")
        intent = json.loads(truth.read_bytes())["intent"]
        listed = json.loads((folder / f"{name}.json").read_bytes())["capabilities"]
        file = [(intent[each["id"]], each["utterances"]) for each in listed]
        sources[name.rpartition("_")[0]].append(file)
    return sources


def redraw(files, rng):
    """As many new files from the same utterances, each with 15 other intents split in two."""
    pools = defaultdict(list)
    for file in files:
        for intent, utterances in file:
            pools[intent] += utterances
    for _ in files:
        split = rng.sample(sorted(pools), 15)
        drawn = {intent: rng.sample(pool, 20) for intent, pool in pools.items()}
        halves = [(intent, drawn[intent][10:]) for intent in split]
        yield [(intent, drawn[intent][:10]) for intent in pools] + halves


def judge(file, examples):
    """For each method, the pairs that it flags."""
    groups = [utterances[:examples] for _, utterances in file]
    listing = [{"id": str(i), "utterances": group} for i, group in enumerate(groups)]
    lexicon = Corpus(groups).whole_words()
    pairs = lexicon.close_pairs(0.1)
    usual = pairs[lexicon.measure(pairs).separability <= 0.5].tolist()
    yield "separability <= 0.50", usual
    for embed in (False, True):
        report = scan(listing, embed=embed)
        name = "scan --embed" if embed else "scan"
        yield name, positions(report.duplicates)
        yield f"{name}, with overlapping", positions(report.duplicates + report.overlapping)


def positions(pairs):
    return [(int(pair.a), int(pair.b)) for pair in pairs]


def tally(file, pairs):
    """Right, flagged and planted pairs."""
    intents = [intent for intent, _ in file]
    right = sum(intents[a] == intents[b] for a, b in pairs)
    return np.array([right, len(pairs), len(intents) - len(set(intents))])


def figures(counts):
    right, flagged, planted = counts
    return f"{right / max(flagged, 1):.2f} / {right / planted:.2f} / {f1(counts):.2f}"


def f1(counts):
    return 2 * counts[0] / (counts[1] + counts[2])


def held_out(sources, embed):
    """Each source's counts when a file's cut is the best for the files of other numbers."""
    key = "embedding" if embed else "lexical"
    cuts = np.arange(0.68, 0.95, 0.01)
    counts = {}
    for source, files in sources.items():
        for number, file in enumerate(files):
            found = list(_examples.by_examples(Corpus([texts for _, texts in file]), embed=embed))
            counts[source, number] = np.array(
                [
                    tally(file, [each[:2] for each in found if each.scores[key] >= cut])
                    for cut in cuts
                ]
            )
    totals = defaultdict(int)
    for (source, number), own in counts.items():
        others = sum(each for (_, other), each in counts.items() if other != number)
        totals[source] += own[np.argmax(f1(others.T))]
    return totals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--examples", type=int, help="keep this many utterances a capability")
    parser.add_argument("--redraw", type=int, metavar="SEED", help="plant other duplicates")
    parser.add_argument("--refit", action="store_true", help="fit each file's cut on the others")
    args = parser.parse_args()
    sources = read(args.folder)
    if args.redraw is not None:
        rng = random.Random(args.redraw)
        sources = {source: list(redraw(files, rng)) for source, files in sources.items()}
    rows = defaultdict(lambda: defaultdict(int))
    if args.refit:
        rows = {"scan": held_out(sources, False), "scan --embed": held_out(sources, True)}
    else:
        for source, files in sources.items():
            for file in files:
                for method, pairs in judge(file, args.examples):
                    rows[method][source] += tally(file, pairs)
    print(f"{'precision / recall / F1':32}", *(f"{source:20}" for source in sources))
    for method, counts in rows.items():
        print(f"{method:32}", *(f"{figures(counts[source]):20}" for source in sources))


if __name__ == "__main__":
    main()
