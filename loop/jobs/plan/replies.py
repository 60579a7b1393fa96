"""Find the JSON in a reply. Whatever a model returns ends in data or a finding."""

import json
import re
from collections.abc import Iterator
from typing import Any

from loop.jobs.plan.feedback import Drafts
from loop.records.calls import Reply
from loop.records.data import JSON, MAX_BYTES, TOO_DEEP, tidy
from loop.records.plan import batch_items
from loop.records.result import Shortfall
from loop.records.text import fold, quoted, well_formed
from loop.records.verdict import Finding

MAX_DRAFTS = 100
_MAX_STARTS = 200
_OPENING = re.compile(r'\{\s*"|\[\s*\{')


def unusable(reply: Reply) -> Finding | None:
    """The finding for a reply that did not come whole."""
    if reply.stop == "refused":
        said = f" It said: {quoted(reply.text, 160)}" if reply.text.strip() else ""
        return fault("refused", f"The model refused. Reword the goal, or use another model.{said}")
    if reply.stop == "cut_off":
        return fault(
            "cut_off",
            "The reply was cut off at the output limit. Write shorter text, or raise max_tokens.",
        )
    if not reply.text.strip():
        return fault("empty", "The reply was empty. Answer with the JSON, or use another model.")
    if len(reply.text) > MAX_BYTES:
        return fault("too_large", "The reply is over 10 MB. Write far less.")
    return None


def read_drafts(reply: Reply, version: int) -> Drafts:
    """All the plans in a reply, which may stand in a code fence or among prose."""
    if finding := unusable(reply):
        return Drafts([], [finding])
    drafts: list[Any] = []
    problem, whole = None, False
    for value in _values(_answer_text(reply)):
        if isinstance(value, Exception):
            problem = problem or value
        elif _is_plan(value):
            drafts.append(value)
        elif (items := batch_items(value)) and (
            isinstance(value, dict) or any(map(_is_plan, items))
        ):
            drafts += items
            whole = True
    faults = [] if whole or (drafts and not problem) else [_unreadable(problem)]
    shortfall = _shortfall(read_object(reply)) if version >= 2 else None
    if not drafts and version >= 2 and (shortfall or batch_items(read_object(reply)) == []):
        message = "The model offered none. Write plans, or say in `shortfall` why none exists."
        faults = [] if shortfall else [fault("no_plans", message)]
    if len(drafts) > MAX_DRAFTS:
        message = f"Only the first {MAX_DRAFTS} of {len(drafts):,} plans were read. Send fewer."
        faults.append(fault("too_many", message).model_copy(update={"severity": "warning"}))
    return Drafts(drafts[:MAX_DRAFTS], faults, shortfall)


def read_answer(reply: Reply) -> str:
    """The short answer to a step: a JSON string, an object's `answer`, or bare text."""
    text = _answer_text(reply).strip().removeprefix("```json").strip("`\n ")
    for value in _values(text):
        if isinstance(value, dict) and isinstance(value.get("answer"), str):
            return str(value["answer"]).strip()
    try:
        return well_formed(json.loads(text)).strip() if text.startswith('"') else text
    except ValueError:
        return text.strip('"')


def read_object(reply: Reply) -> dict[str, Any]:
    """The first JSON object in a reply, or an empty one."""
    return next((value for value in _values(_answer_text(reply)) if isinstance(value, dict)), {})


def _answer_text(reply: Reply) -> str:
    """The reply without the reasoning that some servers leave in front of it."""
    text = well_formed(reply.text)
    return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text


def fault(code: str, message: str) -> Finding:
    """A finding about a reply as a whole."""
    return Finding(check="schema", code=code, message=message)


def _shortfall(answer: dict[str, Any]) -> Shortfall | None:
    said = answer.get("shortfall")
    said = said if isinstance(said, dict) else {"reason": said}
    reason, need = (" ".join(str(said.get(key) or "").split()) for key in ("reason", "would_need"))
    return Shortfall(reason=reason[:1000], would_need=need[:1000]) if reason else None


def _is_plan(value: Any) -> bool:
    return isinstance(value, dict) and not {"operator", "roles"}.isdisjoint(map(fold, value))


def _values(text: str) -> Iterator[Any]:
    """Each outermost JSON object or list of objects in the text, or the error in its place."""
    at = 0
    for _ in range(_MAX_STARTS):
        if not (opening := _OPENING.search(text, at)):
            return
        try:
            value, at = JSON.raw_decode(text, opening.start())
            yield tidy(value)
        except (ValueError, RecursionError) as error:
            at = max(at, opening.start() + 1)
            yield error


def _unreadable(problem: Exception | None) -> Finding:
    fix = 'Answer with one JSON object: {"plans": [...]}.'
    if problem is None:
        return fault("no_plans", f"The reply holds no plans as JSON. {fix}")
    if isinstance(problem, json.JSONDecodeError):
        near = quoted(problem.doc[max(0, problem.pos - 30) : problem.pos + 20])
        return fault("not_json", f"The reply is not valid JSON near {near}: {problem.msg}. {fix}")
    what = TOO_DEEP if isinstance(problem, RecursionError) else problem
    return fault("not_json", f"The reply {what} {fix}")
