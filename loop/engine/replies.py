"""Find the JSON in a reply. Whatever a model returns ends in data or a finding."""

import json
import re
from collections.abc import Iterator
from typing import Any

from loop.engine.brief import Drafts
from loop.records.calls import Reply
from loop.records.files import JSON, MAX_BYTES, TOO_DEEP, tidy
from loop.records.plan import batch_items
from loop.records.text import quoted, well_formed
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


def read_drafts(reply: Reply) -> Drafts:
    """The plans in a reply, which may stand in a code fence or among prose."""
    if finding := unusable(reply):
        return [], [finding]
    found: list[Any] = []
    lone: list[Any] = []
    problem = None
    for value in _values(_answer_text(reply)):
        if isinstance(value, Exception):
            problem = problem or value
        elif (items := batch_items(value)) and items[0] is value:
            lone.append(value)
        elif items and any(batch_items(item) for item in items if isinstance(item, dict)):
            found = items  # The last batch is the answer; one before it is a draft or an example.
        elif items and not found and isinstance(value, dict):
            found = items
    drafts = found or lone
    faults = [_unreadable(problem)] if not found and (problem or not lone) else []
    if len(drafts) > MAX_DRAFTS:
        message = f"Only the first {MAX_DRAFTS} of {len(drafts):,} plans were read. Send fewer."
        faults.append(fault("too_many", message).model_copy(update={"severity": "warning"}))
    return drafts[:MAX_DRAFTS], faults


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
