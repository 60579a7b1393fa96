"""A second model reads plans against the record, and decides pairs that structure cannot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal

from loop.checks.checklist import check_pair
from loop.checks.exact.limits import plan_totals
from loop.jobs.plan.pool import Pool
from loop.jobs.prompts import renderer
from loop.jobs.replies import whole_object
from loop.jobs.schemas import TEXT, array, choice, record
from loop.jobs.state import Replies, Steps
from loop.records.calls import Call, Message, Reply
from loop.records.facts import written
from loop.records.inputs import PlanInputs
from loop.records.plan import Plan
from loop.records.request import LoadedRequest, Source
from loop.records.text import fold, quoted
from loop.records.verdict import Finding, at

Numbers = tuple[int, ...]

LITTLE_WORTH = "The embedded model is little better than chance at this, so it only warns."
MAX_FAULTS = 5
_KINDS = {
    "unsupported": "is not supported by the record",
    "breaks_rule": "breaks a rule",
    "off_goal": "would not serve the goal",
}

FAULTS = record({"faults": array(record({"quote": TEXT, "why": TEXT, "kind": choice(_KINDS)}))})
SAME = record({"why": TEXT, "quote": TEXT, "verdict": choice(["same", "different"])})
MAX_SOURCES = 200_000
"""Characters of all sources together. Past that, each is cut to the passages around its quotes."""
_AROUND = 600


class Review:
    """Each plan, and each doubtful pair, is read once in a run."""

    def __init__(self, inputs: PlanInputs, pool: Pool) -> None:
        self._pool, self._decides = pool, inputs.review == "error"
        self._render = renderer(inputs.templates, "review")
        self._system = self._render("system", record=record_data(inputs.request))
        self._seen: set[Numbers] = set()
        self._said: dict[str, list[Finding]] = {}
        """By the question, so that a plan which is sent again is not read again."""

    def read(self, attempt: int, numbers: Sequence[int]) -> Steps[bool]:
        """Note in the pool what the reviewer says of these. Says whether any was new to it."""
        groups = [(number,) for number in numbers] + list(self._doubtful(numbers))
        questions = {group: self._question(group) for group in groups if group not in self._seen}
        self._seen.update(questions)
        unasked = {text: group for group, text in questions.items() if text not in self._said}
        calls = {group: self._call(attempt, group, text) for text, group in unasked.items()}
        answers = yield from self._answers(calls)
        again = {group: self._again(calls[group]) for group in calls if group not in answers}
        answers |= yield from self._answers(again)
        for text, group in unasked.items():
            self._said[text] = answers.get(group, [_unreviewed(group)])
        for group, text in questions.items():
            self._note(group, self._said[text])
        return bool(questions)

    def _doubtful(self, numbers: Sequence[int]) -> Iterator[Numbers]:
        """Pairs that the disguise check can only warn of."""
        valid, rules = self._pool.valid, self._pool.rules
        for a, b in combinations(numbers, 2) if self._decides else ():
            finding = check_pair(valid[a], valid[b], rules)
            if finding and finding.code == "maybe_same":
                yield a, b

    def _question(self, group: Numbers) -> str:
        plans = [self._plan_data(self._pool.valid[number].plan) for number in group]
        return self._render("pair", plans=plans) if group[1:] else self._render("plan", plans=plans)

    def _plan_data(self, plan: Plan) -> dict[str, Any]:
        totals = plan_totals(plan, self._pool.rules)
        return {
            "plan": plan.model_dump(mode="json", exclude_defaults=True),
            "totals": {name: written(total) for name, total in totals.items()},
        }

    def _call(self, attempt: int, group: Numbers, question: str) -> Call:
        return Call(
            attempt=attempt,
            plan=group[-1] + 1,
            step=f"review.beside_{group[0] + 1}" if group[1:] else "review.faults",
            purpose="review",
            messages=[
                {"role": "system", "content": self._system},
                {"role": "user", "content": question},
            ],
            schema=SAME if group[1:] else FAULTS,
        )

    def _again(self, call: Call) -> Call:
        system, question = call.messages
        reminded = f"{question['content']}\n\n{self._render('again')}"
        messages: list[Message] = [system, {"role": "user", "content": reminded}]
        return replace(call, step=f"{call.step}.again", messages=messages)

    def _answers(self, calls: dict[Numbers, Call]) -> Steps[dict[Numbers, list[Finding]]]:
        """Those that could be read."""
        replies: Replies = yield list(calls.values())
        answers = {}
        for group, call in calls.items():
            plans = [self._pool.valid[number].plan for number in group]
            found = (read_same if group[1:] else read_faults)(replies[call.key], plans)
            if found is not None:
                answers[group] = found
        return answers

    def _note(self, group: Numbers, findings: list[Finding]) -> None:
        if not self._decides:
            findings = [
                each.model_copy(
                    update={"severity": "warning", "message": f"{each.message} {LITTLE_WORTH}"}
                )
                for each in findings
            ]
        self._pool.note(group, [at(each, *range(len(group))) for each in findings])
        if group[1:] and all(each.code == "same_plan" for each in findings):
            self._pool.decided.add(group)


def _unreviewed(group: Numbers) -> Finding:
    """A plan that nobody read fails. A pair stays as doubtful as it was."""
    severity: Literal["error", "warning"] = "warning" if group[1:] else "error"
    message = "The reviewer twice gave no usable answer, so this was not reviewed. Try another one."
    return Finding(check="review", code="unreviewed", severity=severity, message=message)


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


def record_data(request: LoadedRequest) -> dict[str, Any]:
    """`record` in the template."""
    shown = {"goal", "context", "constraints", "participants", "exclude", "measures", "only"}
    everything = sum(len(source.text) for source in request.sources) <= MAX_SOURCES
    return {
        **request.model_dump(mode="json", include=shown),
        "sources": {s.id: s.text if everything else _passages(s, request) for s in request.sources},
        "cut": not everything,
    }


def _passages(source: Source, request: LoadedRequest) -> str:
    share = MAX_SOURCES // len(request.sources)
    if len(source.text) <= share:
        return source.text
    quotes = [
        quote
        for each in request.participants
        for cites, quote in (
            *((c.source, c.quote) for c in each.capabilities),
            *((c.source, c.quote) for c in each.conditions),
        )
        if quote and cites == source.id
    ][: share // _AROUND]
    starts = sorted({max(0, source.text.find(quote) - _AROUND // 2) for quote in quotes}) or [0]
    length = share // len(starts)
    ends = [
        min(start + length, following)
        for start, following in zip(starts, [*starts[1:], len(source.text)], strict=True)
    ]
    return " […] ".join(source.text[start:end] for start, end in zip(starts, ends, strict=True))
