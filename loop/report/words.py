"""Markers, findings and limits in words for someone who has never heard of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby

from pydantic import JsonValue

from loop.jobs.plan.failure import OWN_CHECKS
from loop.records.calls import Usage
from loop.records.text import capital, dollars, spaced
from loop.records.verdict import Finding

# Control characters but white space, marks that reverse text, and what UTF-8 cannot encode.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SMALL = 4
_MARKER_KINDS = ("operator", "role", "uses", "edge", "link", "stage")
_FINDINGS = {
    "diversity/identical": "These are the same plan under other names.",
    "disguise/failed_before": "These are the same plan under other names.",
    "diversity/too_close": "These plans are too alike.",
    "diversity/too_few": "There are too few plans.",
}
# A finding says what is wrong, and then tells the model how to mend it.
_ADVICE = (
    "Add|Answer|Call|Change|Choose|Cite|Cut|Did you|Do|Drop|Fill|Follow|Give|It has:|Keep|Known:|"
    "Leave|Make|Name|Nearest:|Number|Put|Remove|Round|Say|Send|Shorten|State|Take|Try|Use|Write"
)
_QUOTE_OR_ADVICE = re.compile(rf"(?<!\w)'.*?'(?!\w)|(?<=[.?])( (?:{_ADVICE}) .*)", re.DOTALL)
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
    if known := _FINDINGS.get(f"{finding.check}/{finding.code}"):
        return known
    is_ours = finding.check in {*OWN_CHECKS, "stages", "reply"} - {"review"}
    return without_advice(finding.message) if is_ours else finding.message


def without_advice(message: str) -> str:
    """One of PlanLoop's own messages, up to where it says how to mend the plan."""
    return _QUOTE_OR_ADVICE.sub(lambda found: "" if found[1] else found[0], message)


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


def passage(plan: JsonValue, quote: str) -> str:
    """The first of a draft's texts that holds the quote, or else the quote."""
    texts = (data_text(value) for _, value in data_items(plan))
    return next((text for text in texts if any(hit for _, hit in pieces(text, [quote]))), quote)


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


def data_outline(value: JsonValue, depth: int = 0) -> Iterator[tuple[int, str]]:
    """Nested data as lines, each with how deep it lies. A small record in a list takes one."""
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value if isinstance(value, list) else [], 1)
    )
    for key, item in parts:
        head = f"{key}." if isinstance(key, int) else f"{spaced(key)}:"
        is_small = (
            isinstance(item, dict) and len(item) <= _SMALL and all(map(_is_plain, item.values()))
        )
        if _is_plain(item):
            yield depth, f"{head} {data_text(item)}"
        elif is_small and isinstance(key, int):
            yield depth, f"{head} " + "; ".join(line for _, line in data_outline(item))
        else:
            yield depth, head
            yield from data_outline(item, depth + 1)


def _is_plain(value: JsonValue) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    return not (isinstance(value, dict) and value)


def spent(usage: Usage) -> str:
    """'$0.0123; 900 tokens in, 300 out'. Neither is ever 0 for want of a count."""
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    tokens = f"{usage.input_tokens:,} tokens in{cached}, {usage.output_tokens:,} out"
    if usage.cost is None and not usage.tokens:
        tokens = "tokens unknown"
    return f"{dollars(usage.cost)}; {tokens}" + " (partly estimated)" * usage.estimated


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
