"""Read a reply's plans, mending what can be mended without a guess at what was meant.

Each mending is a warning in the attempt's verdict. A half-written plan is never completed.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from loop.checks.exact.details import retyped
from loop.checks.rules import Rules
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
_STRUCTURED = ("roles", "edges", "stages", "quantities", "facets", "details")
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


def with_values_mended(drafts: Drafts, rules: Rules) -> Drafts:
    """Where a list is sent as JSON text, or a value has a form that its schema nearly allows.

    Services' strict modes make a model send null for what it leaves out, and PlanLoop may ask
    for `arguments` as a text. Neither is the model's fault, so neither is noted.
    """
    plans: list[Any] = []
    notes: dict[str, None] = {}
    schema = rules.request and rules.request.details
    for raw in drafts.plans:
        if not isinstance(raw, dict):
            plans.append(raw)
            continue
        plan = {key: _unpacked(v) if fold(key) in _STRUCTURED else v for key, v in raw.items()}
        if plan != raw:
            notes["a list or an object was sent as a text"] = None
        if schema and (details := retyped(schema, plan.get("details"))) is not None:
            plan["details"], notes["a value in `details` had the wrong form"] = details, None
        if isinstance(plan.get("stages"), list):
            plan["stages"] = [_with_arguments(stage, rules) for stage in plan["stages"]]
        plans.append(plan)
    return drafts._replace(plans=plans, faults=[*drafts.faults, *map(_mended, notes)])


def _with_arguments(stage: Any, rules: Rules) -> Any:
    if not (isinstance(stage, dict) and "arguments" in stage):
        return stage
    arguments = _unpacked(stage["arguments"] or {})
    owned = rules.record.get(str(stage.get("by")), {})
    tool = owned.get(str(stage.get("uses")))
    mended = retyped(tool.parameters, arguments) if tool and tool.parameters else None
    return stage | {"arguments": arguments if mended is None else mended}


def _unpacked(value: Any) -> Any:
    inner = _decoded(value) if isinstance(value, str) else None
    return inner if isinstance(inner, dict | list) else value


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
