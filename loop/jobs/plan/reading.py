"""Read a reply's plans, mending what can be mended without a guess at what was meant.

Each mending is a warning in the attempt's verdict. A half-written plan is never completed.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from loop.checks.exact.details import retyped
from loop.jobs.plan.feedback import Drafts
from loop.jobs.plan.tasks import MendSyntax
from loop.jobs.replies import Answer, Broken, fault, scan, unfenced, unusable
from loop.jobs.state import Steps
from loop.records.calls import Reply
from loop.records.data import JSON, MAX_BYTES, TOO_DEEP, tidy
from loop.records.plan import batch_items
from loop.records.result import Shortfall
from loop.records.text import fold, quoted
from loop.records.verdict import Finding
from loop.runs.events import Mended

MAX_MENDED = 200_000
"""Characters of broken JSON in one reply. The library that mends it is not linear."""
_MAX_WRAPPERS = 4
_BATCH = re.compile(r'\{\s*"plans"\s*:\s*\[\s*\{')
MAX_DRAFTS = 100


def read_drafts(reply: Reply) -> Steps[Drafts]:
    """All the plans in a reply. Of one that was cut off, those that are whole."""
    if finding := unusable(reply):
        return Drafts(_whole_plans(reply) if finding.code == "cut_off" else [], [finding])
    answer, mendings = scan(reply.text), []
    if answer.still_thinking and answer.ends_in_prose:
        return drafts_in([])
    if final := _after_drafts(answer):
        answer, mendings = final, ["it held drafts, so only its last plans were read"]
    values = answer.values
    if (bare := unfenced(answer.text)).startswith('"') and (inner := _decoded(bare)):
        values = [inner]
    if not any(map(batch_of, values)):
        broken = [value for value in values if isinstance(value, Broken)]
        if broken and sum(len(each.text) for each in broken) <= MAX_MENDED:
            values = yield from _with_syntax_mended(values, broken)
            mendings += ["its JSON was not valid"] * (values != answer.values)
    unwrapped = [next(_batches(value), value) for value in values]
    mendings += ["its plans were wrapped in something else"] * (unwrapped != values)
    if answer.still_thinking and (batches := list(filter(batch_of, unwrapped))):
        unwrapped = batches[-1:]
        mendings.append("its thinking never ended, so only its last plans were read")
    return _with_shortfall(drafts_in(unwrapped), unwrapped, mendings)


def with_details_retyped(drafts: Drafts, schema: dict[str, Any] | None) -> Drafts:
    """Where `details` has "12.5" for a number, or null for a key that may only be left out."""
    if schema is None:
        return drafts
    plans, changed = list(drafts.plans), False
    for i, plan in enumerate(plans):
        if isinstance(plan, dict) and (details := retyped(schema, plan.get("details"))) is not None:
            plans[i], changed = plan | {"details": details}, True
    mendings = [_mended("a value in `details` had the wrong type")] * changed
    return drafts._replace(plans=plans, faults=[*drafts.faults, *mendings])


def _after_drafts(answer: Answer) -> Answer | None:
    """From the last batch on, if one before it is a draft. A batch sent in parts has none."""
    *earlier, last = [0, *(found.start() for found in _BATCH.finditer(answer.text))]
    if not earlier[1:]:
        return None
    before, final = scan(answer.text[:last]), scan(answer.text[last:])
    drafted, given = (max(map(len, map(batch_of, a.values)), default=0) for a in (before, final))
    return final if drafted > 1 and not 0 < given < drafted else None


def _whole_plans(reply: Reply) -> list[Any]:
    """A whole batch with words on both sides may be part of a thought that has no opening tag."""
    answer = scan(reply.text[:MAX_BYTES])
    answer = _after_drafts(answer) or answer
    amid_words = answer.ends_in_prose and not unfenced(answer.text).startswith(("{", "["))
    is_draft = answer.still_thinking or (amid_words and any(map(batch_of, answer.values)))
    found = [] if is_draft else drafts_in(answer.values).plans
    return [plan for plan in found if isinstance(plan, dict) and batch_items(plan) == [plan]]


def _with_syntax_mended(values: list[Any], broken: list[Broken]) -> Steps[list[Any]]:
    """A mending stands only if plans come of it."""
    mended: Mended = yield MendSyntax([each.text for each in broken])
    found = {id(each): _decoded(text) for each, text in zip(broken, mended.texts, strict=True)}
    useful = {key: v for key, v in found.items() if is_plan(v) or next(_batches(v), None)}
    return [useful.get(id(value), value) for value in values]


def _batches(value: Any, depth: int = 0) -> Iterator[Any]:
    """Batches as tool calls wrap them: under other keys, or written out as one JSON text."""
    if depth > _MAX_WRAPPERS or is_plan(value):
        return
    if isinstance(value, str):
        yield from _batches(_decoded(value), depth + 1)
    elif isinstance(value, dict) and (key := next((k for k in value if fold(k) == "plans"), None)):
        inner = _decoded(value[key]) if isinstance(value[key], str) else value[key]
        if (items := batch_items(inner)) is not None:
            yield value | {key: [_as_plan(item) for item in items]}
    elif batch_of(value):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _batches(part, depth + 1)


def _as_plan(item: Any) -> Any:
    return plan if isinstance(item, str) and is_plan(plan := _decoded(item)) else item


def _decoded(text: str) -> Any:
    """None unless the text is a JSON object, list or text."""
    with suppress(ValueError, RecursionError):
        if text.lstrip()[:1] in ('"', "{", "["):
            return tidy(JSON.decode(text))
    return None


def _with_shortfall(drafts: Drafts, values: list[Any], mendings: list[str]) -> Drafts:
    objects = [value for value in values if isinstance(value, dict) and not is_plan(value)]
    shortfall = next(filter(None, map(_shortfall, objects)), None)
    faults = drafts.faults
    if not drafts.plans and (shortfall or any(batch_items(each) == [] for each in objects)):
        message = "The model offered none. Write plans, or say in `shortfall` why none exists."
        faults = [] if shortfall else [fault("no_plans", message)]
    return Drafts(drafts.plans, [*faults, *map(_mended, mendings)], shortfall)


def _shortfall(answer: dict[str, Any]) -> Shortfall | None:
    said = answer.get("shortfall")
    said = said if isinstance(said, dict) else {"reason": said}
    reason, need = (" ".join(str(said.get(key) or "").split()) for key in ("reason", "would_need"))
    return Shortfall(reason=reason[:1000], would_need=need[:1000]) if reason else None


def _mended(what: str) -> Finding:
    finding = fault("mended", f"The reply was mended: {what}.")
    return finding.model_copy(update={"severity": "warning"})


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
