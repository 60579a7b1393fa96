"""Sort what a service can answer into what is worth retrying and what needs the user."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

from loop.records.calls import Usage

_SPENT = re.compile(r"insufficient_quota|(spend|usage)[ _]limit|credit[ _]balance", re.I)
_SCHEMA = re.compile(r"schema|response_format|output_config|structured|grammar", re.I)
_REMEDIES = {
    401: "The key was refused: check it.",
    403: "The key may not use this model: check its permissions.",
    404: "Check the model's name, and that an address ends as its server expects (often /v1).",
    413: "The prompt is too large: shorten the request.",
}


@dataclass
class Failure(Exception):
    """One request that failed."""

    what: str
    remedy: str = "Try again later."
    transient: bool = True
    wait: float | None = None
    """Seconds that the service asked for."""
    status: int | None = None
    usage: Usage = field(default_factory=Usage)
    """What was billed all the same."""

    @property
    def blames_schema(self) -> bool:
        return self.status in (400, 422, 500, 501) and bool(_SCHEMA.search(self.what))


def from_status(status: int, body: Any, headers: Mapping[str, str]) -> Failure:
    """The failure behind an HTTP error, in either vendor's shape or none."""
    detail = body.get("error", body) if isinstance(body, dict) else body
    said = detail.get("message", detail) if isinstance(detail, dict) else detail
    what = f"HTTP {status}: {said or 'no reason given'}"
    # A plain rate limit may speak of usage limits too, so for a 429 only the codes count.
    codes = str({**detail, "message": ""} if status == 429 and isinstance(detail, dict) else body)
    if status == 402 or (status < 500 and _SPENT.search(codes)):
        return Failure(what, "The quota or credit is spent: add some.", False, status=status)
    transient = {"true": True, "false": False}.get(
        headers.get("x-should-retry", ""), status in (408, 409, 429) or status >= 500
    )
    if transient:
        wait = _retry_after(headers)
        remedy = f"Try again {f'in {wait:,.0f} s' if wait and wait > 1 else 'later'}."
        return Failure(what, remedy, wait=wait, status=status)
    remedy = _REMEDIES.get(status, "Check the model's name, the options and the request's size.")
    return Failure(what, remedy, False, status=status)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    wait = math.nan
    with suppress(KeyError, ValueError):
        wait = parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    for name, unit in (("retry-after", 1), ("retry-after-ms", 0.001)):
        with suppress(KeyError, ValueError):
            wait = float(headers[name]) * unit
    return max(wait, 0) if math.isfinite(wait) else None
