"""The record as a reviewer is shown it. As in `prompt_data.py`, keys are never renamed."""

from typing import Any

from loop.records.request import LoadedRequest, Source

MAX_SOURCES = 200_000
"""Characters of all sources together. Past that, each is cut to the passages around its quotes."""
_AROUND = 600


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
