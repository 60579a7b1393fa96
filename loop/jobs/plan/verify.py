"""Hold a logged result to today's, although a release may reword its messages.

Codes, numbers and plans must be equal. A message must be today's, or else the one that the run's
own verdicts logged for the same finding.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from loop.log.difference import expect_same
from loop.records.data import Place
from loop.records.result import Result

MESSAGES: Any = {"findings": {"__all__": {"message"}}}
REWORDED = "the wording of findings, which is not this release's"

_UNCOMPARED: Any = {"verdict": MESSAGES, "rejected": {"__all__": {"reasons"}}, "overlaps": True}


def verify_result(logged: Result, expected: Result, wording: Mapping[str, str]) -> str | None:
    """`wording` has the logged message for each of today's that some verdict holds."""
    dumps = (each.model_dump(exclude=_UNCOMPARED) for each in (logged, expected))
    expect_same(next(dumps), next(dumps), ("result",))
    on_trust = None
    for (place, written), (_, todays) in zip(_texts(logged), _texts(expected), strict=True):
        if len(written) != len(todays):
            expect_same(written, todays, place)
        for i, (text, today) in enumerate(zip(written, todays, strict=True)):
            if text != today:
                on_trust = REWORDED
                if known := max(filter(today.endswith, wording), key=len, default=None):
                    expect_same(text, today.removesuffix(known) + wording[known], (*place, i))
    return on_trust


def _texts(result: Result) -> Iterator[tuple[Place, list[str]]]:
    yield ("result", "verdict", "findings"), [each.message for each in result.verdict.findings]
    for i, rejected in enumerate(result.rejected):
        yield ("result", "rejected", i, "reasons"), rejected.reasons
