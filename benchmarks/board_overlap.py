"""How well the board finds known duplicates, beside TF-IDF cosine in the same run.

python benchmarks/board_overlap.py DATA [--embed] [--only PREFIX]

DATA holds tasks.jsonl (id, title, description; oldest first) and truth.json
({"duplicates": {id: [earlier ids]}}). Each task is submitted in turn and ranks those before it.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import numpy as np
from scipy import sparse

from loop.board import Board
from loop.records.text import words

Ranking = dict[int, float]
"""Scores by the earlier task's position."""


def read_tasks(folder: Path) -> list[dict[str, str]]:
    with (folder / "tasks.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def by_board(tasks: list[dict[str, str]], embed: bool) -> Iterator[Ranking]:
    with Board(":memory:", embed=embed) as board:
        for task in tasks:
            found = board.suggestions(board.submit(task["title"], task["description"]).id, 10)
            yield {each.candidate_task_id - 1: each.similarity_score for each in found}


def by_tfidf(tasks: list[dict[str, str]]) -> Iterator[Ranking]:
    columns: dict[str, int] = {}
    cells = [
        (1 + math.log(count), row, columns.setdefault(word, len(columns)))
        for row, task in enumerate(tasks)
        for word, count in Counter(words(f"{task['title']} {task['description']}")).items()
    ]
    values, *places = zip(*cells, strict=True)
    counts = sparse.csr_array((values, places), shape=(len(tasks), len(columns)))
    squares, uses = counts * counts, np.zeros(len(columns))
    for row in range(len(tasks)):
        own = counts[[row]].toarray()[0]
        uses += own > 0
        idf = (np.log((row + 2) / (uses + 1)) + 1) ** 2
        lengths = np.sqrt(squares @ idf) + 1e-12
        cosines = (counts @ (own * idf) / lengths / lengths[row])[:row]
        yield {int(i): float(cosines[i]) for i in np.argsort(-cosines)[:10]}


def report(name: str, rankings: dict[int, Ranking], truth: dict[int, list[int]]) -> None:
    ranks, found, alarms = [], [], []
    for row, scores in rankings.items():
        if row not in truth:
            alarms.append(max(scores.values(), default=0))
            continue
        best = max(scores.get(each, 0) for each in truth[row])
        ahead = sum(score >= best for each, score in scores.items() if each not in truth[row])
        ranks.append(1 + ahead if best else math.inf)
        found.append(best)
    recall = " ".join(f"@{k} {mean(rank <= k for rank in ranks):.3f}" for k in (1, 5, 10))
    bands = [
        f"{mean(s >= 0.5 for s in scores):.1%} / {mean(s > 0.8 for s in scores):.1%}"
        for scores in (found, alarms)
    ]
    print(
        f"{name:20} {len(ranks):3} queries  recall {recall}  MRR {mean(1 / r for r in ranks):.3f}"
        f"  duplicates {bands[0]}  false alarms {bands[1]}"
    )


def report_small_boards(tasks: list[dict[str, str]], truth: dict[int, list[int]], embed: bool):
    """Boards of five: a task, its duplicate if it has one, and the tasks filed just before it."""
    rankings = {}
    for row in [*truth, *range(10, len(tasks), 20)]:
        twins = truth.get(row, [])
        others = [each for each in range(max(0, row - 20), row) if each not in twins]
        rows = sorted([*others, *twins[-1:]][-4:])
        *_, last = by_board([tasks[each] for each in [*rows, row]], embed)
        rankings[row] = {rows[place]: score for place, score in last.items()}
    report("boards of five", rankings, truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--only", default="", metavar="PREFIX", help="only ids that begin so")
    args = parser.parse_args()
    tasks = [task for task in read_tasks(args.data) if task["id"].startswith(args.only)]
    row_of = {task["id"]: row for row, task in enumerate(tasks)}
    duplicates = json.loads((args.data / "truth.json").read_bytes())["duplicates"]
    truth = {
        row_of[new]: [row_of[each] for each in old]
        for new, old in duplicates.items()
        if new in row_of
    }
    cut = len(tasks) * 2 // 3
    parts = {"all": range(1, len(tasks)), "first 2/3": range(1, cut)}
    parts["last 1/3"] = range(cut, len(tasks))
    for name, method in (("TF-IDF", by_tfidf(tasks)), ("board", by_board(tasks, args.embed))):
        rankings = list(method)
        for part, rows in parts.items():
            report(f"{name}, {part}", {row: rankings[row] for row in rows}, truth)
    report_small_boards(tasks, truth, args.embed)


if __name__ == "__main__":
    main()
