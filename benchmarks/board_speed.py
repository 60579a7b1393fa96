"""Submit plus suggestions as a board grows, beside a Python scan of word sets in memory.

python benchmarks/board_speed.py DATA [--db EMPTY_DATABASE] [--sizes 3500 100000]

Past the end of DATA/tasks.jsonl, each task joins one real title to another's description.
"""

import argparse
import heapq
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from board_overlap import read_tasks

from loop.board import Board
from loop.records.text import words

TIMED = 200
NEW_PROCESS = """
import sys, time
from loop.board import Board
start = time.perf_counter()
Board(sys.stdin.read()).suggestions(1)
print(f"{(time.perf_counter() - start) * 1000:.0f}", end="")
"""


def endless(tasks: list[dict[str, str]]) -> Iterator[tuple[str, str]]:
    yield from ((task["title"], task["description"]) for task in tasks)
    rng = random.Random(0)
    while True:
        yield rng.choice(tasks)["title"], rng.choice(tasks)["description"]


def scan(sets: list[frozenset[str]], own: frozenset[str]) -> float:
    start = perf_counter()
    heapq.nlargest(10, (len(own & other) / len(own | other) for other in sets))
    return (perf_counter() - start) * 1000


def measure(board: Board, db: str, tasks: Iterator[tuple[str, str]], sizes: list[int]) -> None:
    sets: list[frozenset[str]] = []
    for size in sorted(sizes):
        times = []
        for title, description in islice(tasks, size - len(sets)):
            start = perf_counter()
            task = board.submit(title, description)
            if task.id > size - TIMED:
                board.suggestions(task.id)
                times.append((perf_counter() - start) * 1000)
            sets.append(frozenset(map(sys.intern, words(f"{title} {description}"))))
        command = [sys.executable, "-c", NEW_PROCESS]
        first = subprocess.check_output(command, input=db, text=True)
        print(
            f"{size:,} tasks: {median(times):.1f} ms (95th percentile "
            f"{quantiles(times, n=20)[-1]:.1f}); open and answer in a new process {first} ms; "
            f"scan {median(scan(sets, own) for own in sets[-9:]):.0f} ms",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db", help="an empty database; by default a temporary SQLite file")
    parser.add_argument("--sizes", type=int, nargs="+", default=[3500, 100_000])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Board(db := args.db or f"{folder}/db") as board:
        if board.tasks(limit=1):
            parser.error("--db already holds tasks")
        measure(board, db, endless(read_tasks(args.data)), args.sizes)


if __name__ == "__main__":
    main()
