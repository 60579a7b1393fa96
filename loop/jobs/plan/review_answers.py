"""What a reviewer must answer, and the findings that come of it."""

import re

from loop.jobs.replies import whole_object
from loop.jobs.schemas import TEXT, array, choice, record
from loop.records.calls import Reply
from loop.records.plan import Plan
from loop.records.text import fold, quoted
from loop.records.verdict import Finding

MAX_FAULTS = 5
_KINDS = {
    "unsupported": "is not supported by the record",
    "breaks_rule": "breaks a rule",
    "off_goal": "would not serve the goal",
}

FAULTS = record({"faults": array(record({"quote": TEXT, "why": TEXT, "kind": choice(_KINDS)}))})
SAME = record({"why": TEXT, "quote": TEXT, "verdict": choice(["same", "different"])})


def read_faults(reply: Reply, plans: list[Plan]) -> list[Finding] | None:
    """The findings on one plan, or None if the reply is no answer to `FAULTS`."""
    faults = whole_object(reply).get("faults")
    if not isinstance(faults, list) or not all(
        _has_texts(f, "quote", "why", "kind") for f in faults
    ):
        return None
    if any(fold(fault["kind"]) not in _KINDS for fault in faults):
        return None
    findings = [
        _finding(fold(fault["kind"]), _KINDS[fold(fault["kind"])], fault, plans) for fault in faults
    ]
    return sorted(findings, key=lambda finding: not finding.is_error)[:MAX_FAULTS]


def read_same(reply: Reply, plans: list[Plan]) -> list[Finding] | None:
    """The findings on a pair, or None if the reply is no answer to `SAME`."""
    answer = whole_object(reply)
    if not _has_texts(answer, "quote", "why", "verdict"):
        return None
    same = _finding("same_plan", "is the other plan in new words", answer, plans)
    return {"same": [same], "different": []}.get(fold(answer["verdict"]))


def _has_texts(answer: object, *keys: str) -> bool:
    return isinstance(answer, dict) and all(isinstance(answer.get(key), str) for key in keys)


def _finding(code: str, what: str, answer: dict[str, str], plans: list[Plan]) -> Finding:
    """It counts only if the words that it quotes are there. Otherwise it is a mere remark."""
    why = quoted(answer["why"], 300)
    if words := _located(answer["quote"], plans):
        message = f"{quoted(words, 160)} {what}. The reviewer says: {why}"
        return Finding(check="review", code=code, message=message, quote=words)
    message = f"The reviewer quoted words that are not in the plan, so this does not count: {why}"
    return Finding(check="review", code="misquoted", severity="warning", message=message)


def _located(quote: str, plans: list[Plan]) -> str | None:
    """The plan's own words for a quote, whose case, spacing and punctuation may have slipped."""
    parts = re.findall(r"\w+", quote[:2000])
    if len("".join(parts)) < 2:
        return None
    pattern = re.compile(r"\W+".join(parts), re.IGNORECASE)
    names = [
        name for plan in plans for r in plan.roles for name in (r.participant, *r.capabilities)
    ]
    for text in [*(text for plan in plans for text in plan.texts), *names]:
        if quote.strip() in text:
            return quote.strip()
        if found := pattern.search(text):
            return found[0]
    return None
