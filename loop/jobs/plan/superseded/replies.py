"""How rules version 1 read a reply: nothing was mended, and one that was cut off was lost."""

import json
import re
from collections.abc import Iterator
from typing import Any

from loop.jobs.plan.drafts import drafts_in
from loop.jobs.plan.feedback import Drafts
from loop.jobs.replies import unusable
from loop.records.calls import Reply
from loop.records.data import JSON, tidy
from loop.records.text import well_formed

_MAX_STARTS = 200
_OPENING = re.compile(r'\{\s*"|\[\s*\{')


def read_drafts(reply: Reply) -> Drafts:
    """All the plans in a reply."""
    if finding := unusable(reply):
        return Drafts([], [finding])
    return drafts_in(list(_values(_answer_text(reply))))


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
