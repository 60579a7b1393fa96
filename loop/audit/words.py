"""Markers, findings and limits in words for someone who has never heard of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from pydantic import JsonValue

from loop.checks.distance import REARRANGE
from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.options import Relaxation
from loop.records.plan import Plan
from loop.records.verdict import Finding

_MARKER_KINDS = ("operator", "role", "uses", "edge", "link", "stage")
_FINDINGS = {
    "identical": "These are the same plan under other names.",
    "failed_before": "These are the same plan under other names.",
    "too_few": "There are too few plans.",
}
# What a finding says when its own message may not be shared.
_GISTS = {
    "maybe_same": "These may be the same plan under other names, so read both.",
    "unrecorded_figure": "This figure is not on record.",
    "unrecorded_credential": "This credential is not on record.",
    "absent_participant": "This gives work to someone who is not in the plan.",
    "unknown_fact": "It rests on a fact that is unknown.",
    "unsupported": "The reviewer found that the record does not support this.",
    "breaks_rule": "The reviewer found that this breaks a rule.",
    "off_goal": "The reviewer found that this would not serve the goal.",
}


def spaced(label: str) -> str:
    """An id or a label as words."""
    return label.replace("_", " ")


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def limits_of(measure: Measure | Relaxation, unit: str = "") -> str:
    """'at most 120,000 USD', or nothing if there is no limit."""
    unit = measure.unit if isinstance(measure, Measure) else unit
    match measure.at_least, measure.at_most:
        case None, None:
            return ""
        case None, most:
            return f"at most {written(most, unit)}"
        case least, None:
            return f"at least {written(least, unit)}"
        case least, most:
            start = "exactly" if least == most else f"{written(least)} to"
            return f"{start} {written(most, unit)}"


def plainly(finding: Finding) -> str:
    """A finding's message, without what only the model needs to hear."""
    return _FINDINGS.get(finding.code) or finding.message.replace(REARRANGE, "").strip()


def gist(finding: Finding) -> str:
    """What a finding says, with no word from the request, a reply or a user's check."""
    return _GISTS.get(finding.code, "Its text is in the full report.")


def marker_words(markers: Iterable[str], name_of: Callable[..., str]) -> list[str]:
    """'stage:2:hand_over' as 'Stage 2: hand over', in the order in which a plan is read."""

    def place(parts: list[str]) -> tuple[int, int]:
        kind = (*_MARKER_KINDS, parts[0]).index(parts[0])
        return kind, len(parts[1]) if parts[0] == "stage" and parts[1:] else 0

    return [_phrase(parts, name_of) for parts in sorted(map(_parts, markers), key=place)]


def pieces(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """The text cut into runs, each with whether it lies within one of the quotes."""
    inside: set[int] = set()
    for words in filter(None, map(str.split, quotes)):
        for found in re.finditer(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE):
            inside.update(range(*found.span()))
    if not inside:
        return [(text, False)]
    runs = groupby(enumerate(text), key=lambda item: item[0] in inside)
    return [("".join(letter for _, letter in run), marked) for marked, run in runs]


def passage(plan: Plan, quote: str) -> str:
    """The first of a plan's texts that holds the quote, or else the quote."""
    texts = [plan.summary, *(each.description for each in plan.stages)]
    texts += [*(each.what for each in plan.edges), plan.title, *data_lines(plan.details or {})]
    return next((text for text in texts if any(hit for _, hit in pieces(text, [quote]))), quote)


def data_lines(value: JsonValue, path: str = "") -> Iterator[str]:
    """Nested data as a line for each value: 'parts 1, fuses: 2'."""
    if isinstance(value, dict) and (value or not path):
        for key, item in value.items():
            yield from data_lines(item, f"{path}, {spaced(key)}" if path else spaced(key))
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for number, item in enumerate(value, 1):
            yield from data_lines(item, f"{path} {number}")
    else:
        items = value if isinstance(value, list) else [value] * (value != {})
        texts = (item if isinstance(item, str) else json.dumps(item) for item in items)
        yield f"{path}: {', '.join(texts) or 'none'}"


def _parts(marker: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", part) for part in re.findall(r"(?:\\.|[^:])+", marker)] or [""]


def _phrase(parts: list[str], name_of: Callable[..., str]) -> str:
    match parts:
        case ["operator", operator]:
            return f"Approach: {spaced(operator)}"
        case ["role", who, role]:
            return f"{capital(name_of(who))} as {spaced(role)}"
        case ["uses", who, what]:
            return f"Uses {name_of(who, what)} from {name_of(who)}"
        case ["edge", source, kind, target]:
            return f"From the {spaced(source)} to the {spaced(target)}: {spaced(kind)}"
        case ["link", source, kind, target]:
            return f"From {name_of(source)} to {name_of(target)}: {spaced(kind)}"
        case ["stage", number, action]:
            return f"Stage {number}: {spaced(action)}"
    return spaced(" ".join(parts))
