"""Sort what a service can answer into what is worth retrying and what needs the user."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

from loop.errors import ModelError
from loop.records.calls import Usage

LONGEST_WAIT = 120
"""Seconds. If a service asks for more, the run stops and can be resumed."""
TOO_LARGE = "The prompt is too large for this model: shorten the request, or use a larger context."
UNSENT = 0
"""The status of a request that never left."""

_SPENT = re.compile(r"insufficient_quota|(spend|usage)[ _]limit|credit[ _]balance", re.I)
_BAD_KEY = re.compile(r"api[ _-]?key[ _](is )?(not valid|invalid|expired)", re.I)
_OVERFLOW = re.compile(
    r"context[ _](length|window|size|limit)|(prompt|input) (is )?too (long|large)|too many tokens"
    r"|input token count|request too large|reduce the length",
    re.I,
)
_THROTTLED = re.compile(r"throttling|too many (tokens|requests)[^.]{0,40}\bwait", re.I)
_UNENFORCED = re.compile(r"json_validate_failed|schema_enforcement_failed|failed_generation")
_LABELS = {
    400: "invalid_request_error invalid_argument validationexception",
    401: "authentication_error invalid_api_key unauthenticated",
    402: "billing_error",
    403: "permission_error permission_denied accessdeniedexception",
    404: "not_found_error model_not_found not_found resourcenotfoundexception",
    408: "timeout_error request_timeout batch_expired modeltimeoutexception",
    413: "request_too_large",
    429: "rate_limit_error rate_limit_exceeded too_many_requests insufficient_quota "
    "resource_exhausted throttlingexception servicequotaexceededexception",
    529: "overloaded_error server_is_overloaded",
}
"""What Anthropic, OpenAI, Google and AWS call an error where it has no HTTP status."""
_STATUS_OF = {label: status for status, labels in _LABELS.items() for label in labels.split()}
_STATUS_OF |= {str(status): status for status in range(400, 600)}
_REMEDIES = {
    401: "The key was refused: check it.",
    403: "The key may not use this model: check its permissions.",
    404: "Check the model's name, and that an address ends as its server expects (often /v1).",
}


@dataclass
class Failure(Exception):
    """One request that failed. Its text is the service's, and may hold a key."""

    what: str = field(repr=False)
    remedy: str = "Try again later."
    transient: bool = True
    wait: float | None = None
    """Seconds that the service asked for."""
    status: int | None = None
    usage: Usage = field(default_factory=Usage)
    """What was billed all the same."""
    pointless: bool = False
    """Whether other calls to this model would fail in the same way."""
    unenforced: bool = False
    """Whether the service took the schema, and then could not hold the model to it."""
    tries: int | None = None
    """How many it is worth in all, where that is fewer than usual."""

    @property
    def busy(self) -> bool:
        """Whether it is a limit that may take a minute to lift, and does not say how long."""
        return self.status in (429, 529) and self.wait is None

    @property
    def may_be_the_form(self) -> bool:
        """Whether it says nothing of a cause, and the service counted no work."""
        return self.status in (200, 500) and (self.usage.estimated or not self.usage.tokens)

    @property
    def broke_off(self) -> bool:
        """Whether the model may have been at work. 504 and 524 are a gateway's timeouts."""
        return self.status in (None, 200, 504, 524)


class Pause:
    """A rate limit is the account's, so all calls to its model wait it out together."""

    def __init__(self, on_wait: Callable[[float], None] = lambda seconds: None) -> None:
        self._until, self._on_wait = 0.0, on_wait

    def left(self) -> float:
        """Seconds to go; at most 0 if there is no pause."""
        return self._until - time.monotonic()

    def extend(self, seconds: float) -> None:
        """Wait for a limit that another process has met."""
        self._until = max(self._until, time.monotonic() + seconds)

    def begin(self, seconds: float) -> None:
        """Wait for a limit that was met here, and pass it on."""
        self.extend(seconds)
        self._on_wait(seconds)


def is_pointless(error: BaseException) -> bool:
    """Whether a run ended for a reason that would end every other run of its model."""
    return isinstance(error, ModelError) and error._pointless


def unenforced(what: str = "the service could not hold the reply to the schema") -> Failure:
    return Failure(what, "Try again, or use another model.", unenforced=True)


def silent(seconds: float) -> Failure:
    remedy = "Raise the timeout, or try again later."
    return Failure(f"no text or ping from the service within {seconds:,g} s", remedy)


def malformed() -> Failure:
    remedy = "Check that the address is that of the API, or try again later."
    return Failure("the answer was not in the API's format", remedy, status=200)


def from_body(body: Any) -> Failure:
    """The failure that a service reports under HTTP 200, as streams, batches and gateways do."""
    detail = _detail(body)
    labels = [str(each) for each in map(detail.get, ("code", "type", "status")) if each]
    status = next(filter(None, (_STATUS_OF.get(each.lower()) for each in labels)), 502)
    return _sorted(labels[0] if labels else "error", status, detail, {})


def from_status(status: int, body: Any, headers: Mapping[str, str]) -> Failure:
    """The failure behind an HTTP error, in either vendor's shape or none."""
    return _sorted(f"HTTP {status}", status, _detail(body), headers)


def _sorted(label: str, status: int, detail: dict[str, Any], headers: Mapping[str, str]) -> Failure:
    reason = _reason(detail) or "no reason given"
    what = f"{label}: {reason}"[:100_000]
    codes = str({key: value for key, value in detail.items() if key != "message"})[:100_000]
    # A plain rate limit may speak of usage limits too, so for a 429 only the codes count.
    said = codes if status == 429 else f"{codes} {what}"
    if _UNENFORCED.search(said):  # First, as the body then quotes the model's text.
        return unenforced(what)
    if status == 402 or (status < 500 and _SPENT.search(said)):
        spent = "The quota or credit is spent: add some."
        return Failure(what, spent, False, status=status, pointless=True)
    if _THROTTLED.search(f"{codes} {what}"):  # A gateway may pass it on under any status.
        status = 429
    elif status == 413 or _OVERFLOW.search(said) or reason.startswith("Request too large"):
        return Failure(what, TOO_LARGE, False, status=status)
    transient = {"true": True, "false": False}.get(
        headers.get("x-should-retry", ""), status in (408, 409, 429) or status >= 500
    )
    if transient:
        wait = _retry_after(headers)
        remedy = f"Try again {f'in {wait:,.0f} s' if wait and wait > 1 else 'later'}."
        remedy = f"That is a rate limit. {remedy}" if status == 429 else remedy
        soon = (wait or 0) <= LONGEST_WAIT
        return Failure(what, remedy, soon, wait, status, pointless=not soon)
    meant = 401 if _BAD_KEY.search(said) else status
    if meant in _REMEDIES and "moderation" not in what:
        return Failure(what, _REMEDIES[meant], False, status=meant, pointless=True)
    remedy = "Check the model's name, the options and the request's size."
    return Failure(what, remedy, False, status=status)


def _detail(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # Gemini's errors come in a list.
        body = body[0]
    detail = body.get("error") or body if isinstance(body, dict) else body
    return detail if isinstance(detail, dict) else {"message": detail}


def _reason(detail: dict[str, Any]) -> str:
    """The message, and after it the one that a gateway passes on from its upstream."""
    said = detail.get("message", detail or None) or ""
    metadata = detail.get("metadata")
    if not (raw := metadata.get("raw") if isinstance(metadata, dict) else None):
        return str(said)
    with suppress(ValueError, TypeError, RecursionError):
        raw = json.loads(raw)
    return f"{said}: {_detail(raw).get('message') or raw}"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    wait = math.nan
    with suppress(KeyError, ValueError):
        wait = parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    for name, unit in (("retry-after", 1), ("retry-after-ms", 0.001)):
        with suppress(KeyError, ValueError):
            wait = float(headers[name]) * unit
    return max(wait, 0) if math.isfinite(wait) else None
