"""Time and peak memory of the lexical scan, beside a plain version that takes a pair at a time.

    python benchmarks/scan_speed.py FOLDER [SIZE...]

Capabilities past those in FOLDER are drawn again from the same intents, so a large set is crowded
with duplicates, which is the slow case. The plain version is timed on a sample of the pairs.
"""

import random
import resource
import sys
import time
from collections import defaultdict
from itertools import cycle, islice
from math import comb
from pathlib import Path

from scan_accuracy import read

from loop.scan import scan

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.scan.plain import plain_separability, plain_vectors

SAMPLE = 300


def catalogue(folder, size, rng):
    pools = defaultdict(list)
    for files in read(folder).values():
        for intent, utterances in (each for file in files for each in file):
            pools[intent] += utterances
    return [rng.sample(pool, 10) for pool in islice(cycle(pools.values()), size)]


def plain_seconds(groups, rng):
    vectors = plain_vectors(groups)
    start = time.perf_counter()
    for _ in range(SAMPLE):
        plain_separability(*rng.sample(vectors, 2))
    return (time.perf_counter() - start) / SAMPLE * comb(len(groups), 2)


def main(folder, *sizes):
    rng = random.Random(0)
    scan(["a capability, to load the libraries"])
    for size in map(int, sizes or (500, 5000)):
        groups = catalogue(Path(folder), size, rng)
        listing = [{"id": f"c{i}", "utterances": group} for i, group in enumerate(groups)]
        start = time.perf_counter()
        report = scan(listing)
        seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{size:,} capabilities: {seconds:.2f} s, peak {peak:.0f} MB, "
            f"{len(report.duplicates) + len(report.overlapping):,} findings; "
            f"plain version about {plain_seconds(groups, rng):,.0f} s"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
