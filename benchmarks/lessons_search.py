"""Lesson search beside a Python scan of sets in memory: the same answers, and how fast.

python benchmarks/lessons_search.py [--db EMPTY_DATABASE] [--count 100000]
"""

import argparse
import heapq
import random
import tempfile
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from loop.lessons import Lessons

# How many concepts exist, and how strongly use falls with rank (1 is Zipf's law, 0 is even use).
SHAPES = {"zipf": (5000, 1), "even": (2000, 0), "few": (200, 0)}


def scan(sets: list[set[str]], query: set[str], threshold: float) -> list[tuple[float, int]]:
    found = []
    for number, concepts in enumerate(sets, 1):
        if shared := len(concepts & query):
            score = shared / (len(concepts) + len(query) - shared)
            if score >= threshold:
                found.append((score, shared, -number))
    return [(score, -number) for score, _, number in heapq.nlargest(5, found)]


def measure(store: Lessons, shape: str, count: int) -> None:
    size, skew = SHAPES[shape]
    names = [f"c{rank}" for rank in range(size)]
    weights = list(accumulate(1 / rank**skew for rank in range(1, size + 1)))
    rng = random.Random(0)

    def concepts() -> set[str]:
        return set(rng.choices(names, cum_weights=weights, k=rng.randint(3, 8)))

    sets = [concepts() for _ in range(count)]
    drafts = [{"title": f"L{i}", "text": "", "concepts": each} for i, each in enumerate(sets)]
    start = perf_counter()
    store.load({"lessons": drafts})
    print(f"{shape}: {count:,} lessons loaded in {perf_counter() - start:.0f} s")
    queries = [concepts() for _ in range(100)]
    for threshold in (0.3, 0):
        ours, plain, equal = [], [], 0
        for query in queries:
            start = perf_counter()
            hits = store.search(query, 5, threshold)
            middle = perf_counter()
            expected = scan(sets, query, threshold)
            ours.append((middle - start) * 1000)
            plain.append((perf_counter() - middle) * 1000)
            equal += [(hit.score, hit.id) for hit in hits] == expected
        print(
            f"  threshold {threshold}: {equal} of {len(queries)} equal; database "
            f"{median(ours):.1f} ms (95th percentile {quantiles(ours, n=20)[-1]:.1f}); "
            f"scan {median(plain):.1f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", help="an empty database; by default a temporary SQLite file")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--shape", choices=SHAPES, default="zipf")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Lessons(args.db or Path(folder, "db")) as store:
        if store.lessons(limit=1):
            parser.error("--db already holds lessons")
        measure(store, args.shape, args.count)


if __name__ == "__main__":
    main()
