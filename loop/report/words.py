"""Markers, findings and limits in words for someone who has never heard of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby

from pydantic import JsonValue

from loop.checks.distance import REARRANGE
from loop.records.plan import Plan
from loop.records.text import capital, spaced
from loop.records.verdict import Finding

# Control characters but white space, marks that reverse text, and what UTF-8 cannot encode.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKER_KINDS = ("operator", "role", "uses", "edge", "link", "stage")
_FINDINGS = {
    "diversity/identical": "These are the same plan under other names.",
    "disguise/failed_before": "These are the same plan under other names.",
    "diversity/too_few": "There are too few plans.",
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


def plainly(finding: Finding) -> str:
    """A finding's message, without what only the model needs to hear."""
    if finding.check == "claims":  # Its last sentence says how to mend the plan.
        return "".join(finding.message.rpartition(". ")[:2]).strip() or finding.message
    known = _FINDINGS.get(f"{finding.check}/{finding.code}")
    return known or finding.message.replace(REARRANGE, "").strip()


def gist(finding: Finding) -> str:
    """What a finding says, with no word from the request, a reply or a user's check."""
    return _GISTS.get(finding.code, "Its text is in the full report.")


def marker_words(markers: Iterable[str], name_of: Callable[..., str]) -> list[str]:
    """Markers as phrases, in the order in which a plan is read."""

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
    holding = (text for text in plan.texts if any(hit for _, hit in pieces(text, [quote])))
    return next(holding, quote)


def data_items(value: JsonValue, path: str = "") -> Iterator[tuple[str, JsonValue]]:
    """Each value in nested data, by the way to it: 'parts 1, fuses'. A plain list is one value."""
    if isinstance(value, dict) and (value or not path):
        for key, item in value.items():
            yield from data_items(item, f"{path}, {spaced(key)}" if path else spaced(key))
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for number, item in enumerate(value, 1):
            yield from data_items(item, f"{path} {number}")
    else:
        yield path, value


def data_text(value: JsonValue) -> str:
    """One of those values."""
    items = value if isinstance(value, list) else [] if value == {} else [value]
    return ", ".join(it if isinstance(it, str) else json.dumps(it) for it in items) or "none"


def data_lines(value: JsonValue) -> list[str]:
    """Nested data as a line for each value."""
    return [f"{path}: {data_text(item)}" for path, item in data_items(value)]


def when(time: datetime) -> str:
    """To the minute."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def inert(text: str) -> str:
    """The text with U+FFFD for each character that would act on its reader's program."""
    return _ACTIVE.sub("\ufffd", text)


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
