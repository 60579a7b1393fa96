"""Which runs belong together, from what each says of itself. A damaged one says what it can."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from pydantic_core import from_json, to_json

from loop.records.data import Data
from loop.runs.store import Entry, Link, Run


def entry_of(run: Run, log: bytes, result: bytes | None) -> Entry:
    """A run as it is listed, from its whole log or the first line alone."""
    first, _, rest = log.partition(b"\n")
    accounts = [start := read_object(first)]
    if not is_vouched(first, rest):
        last = read_object(rest.removesuffix(b"\n").rpartition(b"\n")[2])
        accounts = [read_object(result or b""), _part(last, "result"), start]
    return Entry(link_of(run, accounts), rules_of(start), result)


def is_vouched(first: bytes, rest: bytes) -> bool:
    """Whether what follows a log's first line starts with that line's hash."""
    return hashlib.sha256(first).hexdigest().encode() in rest[:200]


def link_of(run: Run, accounts: list[Data]) -> Link:
    """From results and a first line, the most trusted first. The ties of all of them count."""
    accounts = [_part(each, "inputs") | each for each in accounts]
    parents = _texts(_part(each, "parent").get("run_id") for each in accounts)
    related = parents + _texts(each.get("supersedes") for each in accounts)
    for ids in (each.get(key) for each in accounts for key in ("thread", "related")):
        related += _texts(ids) if isinstance(ids, dict | list) else []
    return Link(
        run,
        run_id=[*_texts(each.get("run_id") for each in accounts), run.name][0],
        parent=parents[0] if parents else None,
        job=[*_texts(each.get("job") for each in accounts), "plan"][0],
        related=tuple(dict.fromkeys(related)),
        erased="erased" in accounts[-1],
    )


def rules_of(start: Data) -> str:
    """See `Entry.rules`."""
    inputs = _part(start, "inputs")
    vocabulary = _part(inputs, "vocabulary")
    if start.get("job", "plan") != "plan" or inputs.get("strategy") == "none" or not vocabulary:
        return ""
    policy, labels = (
        hashlib.sha256(to_json(each)).hexdigest()[:6] for each in (inputs.get("policy"), vocabulary)
    )
    return f"vocabulary {ascii(vocabulary.get('name'))[:60]} ({labels}), policy {policy}"


def threads(links: Iterable[Link]) -> list[list[Link]]:
    """The links in their threads, each oldest first. Of two with one id, the later is kept."""
    by_id = {link.run_id: link for link in links}
    ties: dict[str, list[str]] = defaultdict(list)
    for link in by_id.values():
        for other in link.related:
            ties[link.run_id].append(other)
            ties[other].append(link.run_id)
    found, seen = [], set()
    for run_id in by_id:
        members, waiting = [], [run_id]
        while waiting:
            if (member := waiting.pop()) not in seen:
                seen.add(member)
                members.append(member)
                waiting += ties[member]
        if members:
            found.append([by_id[member] for member in sorted(members) if member in by_id])
    return found


def choice_ids(links: Iterable[Link]) -> list[str]:
    """A thread's choices, unverified. The latest is last, even where clocks disagreed."""
    choices = [link for link in links if link.job == "choose"]
    named = {other for link in choices for other in link.related}
    return sorted((link.run_id for link in choices), key=lambda run_id: run_id not in named)


def read_object(text: bytes) -> Data:
    """The JSON object, or an empty one if it is none."""
    # The quicker parser refuses half a surrogate pair, which a raw reply may hold.
    for parse in (partial(from_json, cache_strings="keys"), json.loads):
        with suppress(ValueError, RecursionError):
            return data if isinstance(data := parse(text), dict) else {}
    return {}


def _part(data: Data, key: str) -> Data:
    return part if isinstance(part := data.get(key), dict) else {}


def _texts(values: Iterable[object]) -> list[str]:
    return [each for each in values if each and isinstance(each, str) and each.isprintable()]
