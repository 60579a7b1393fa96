"""The plans among a reply's JSON values."""

import json
from typing import Any

from loop.jobs.plan.feedback import Drafts
from loop.jobs.replies import Broken, fault
from loop.records.data import TOO_DEEP
from loop.records.plan import batch_items
from loop.records.text import fold, quoted
from loop.records.verdict import Finding

MAX_DRAFTS = 100


def drafts_in(values: list[Any]) -> Drafts:
    """Plans may come as batches, as lists or one by one, in code fences or among prose."""
    drafts: list[Any] = []
    problem, whole = None, False
    for value in values:
        if isinstance(value, Broken | Exception):
            problem = problem or (value.error if isinstance(value, Broken) else value)
        elif is_plan(value):
            drafts.append(value)
        elif items := batch_of(value):
            drafts += items
            whole = True
    faults = [] if whole or (drafts and not problem) else [_unreadable(problem)]
    if len(drafts) > MAX_DRAFTS:
        message = f"Only the first {MAX_DRAFTS} of {len(drafts):,} plans were read. Send fewer."
        faults.append(fault("too_many", message).model_copy(update={"severity": "warning"}))
    return Drafts(drafts[:MAX_DRAFTS], faults)


def is_plan(value: Any) -> bool:
    """Whether it is meant as one, however faulty."""
    return isinstance(value, dict) and not {"operator", "roles"}.isdisjoint(map(fold, value))


def batch_of(value: Any) -> list[Any]:
    """The items of `{"plans": [...]}`, or of a list with a plan in it."""
    items = [] if is_plan(value) else batch_items(value) or []
    return items if isinstance(value, dict) or any(map(is_plan, items)) else []


def _unreadable(problem: Exception | None) -> Finding:
    fix = 'Answer with one JSON object: {"plans": [...]}.'
    if problem is None:
        return fault("no_plans", f"The reply holds no plans as JSON. {fix}")
    if isinstance(problem, json.JSONDecodeError):
        near = quoted(problem.doc[max(0, problem.pos - 30) : problem.pos + 20])
        return fault("not_json", f"The reply is not valid JSON near {near}: {problem.msg}. {fix}")
    what = TOO_DEEP if isinstance(problem, RecursionError) else problem
    return fault("not_json", f"The reply {what} {fix}")
