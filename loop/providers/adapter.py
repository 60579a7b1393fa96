"""What all adapters share: their client, the form of a request, and how a reply is read."""

import json
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

from loop.errors import ModelError, kind_of
from loop.providers import clients
from loop.providers.exchange import Assembly, Json, Patience, well_formed_reply
from loop.providers.failures import UNSENT, Failure, Pause, from_body, from_status, silent
from loop.providers.forms import Form
from loop.providers.keys import Secrets, usable_key
from loop.providers.portable import Schema
from loop.providers.settings import Settings
from loop.records.calls import Call, Reply, Usage
from loop.records.text import well_formed

_REASONING_TOKENS = 12_000
_LIMITS = 16_000, 64_000
_SCHEMAS_KEPT = 64


class Adapter(ABC):
    """How to put a call to one API, and how to read what comes back. It sends nothing."""

    vendor: ClassVar[str]
    """As in the SDK's class and, in capitals, its environment variables."""
    assembly: ClassVar[type[Assembly]]

    def __init__(self, name: str, settings: Settings, client: Any = None) -> None:
        self.name, self.settings, self.client = name, settings, client
        if client is None:
            self.key = usable_key(self.vendor, name, settings)
            self.address = clients.address(self.vendor, settings)
        else:
            key = getattr(client, "api_key", None)
            self.key, self.address = key if isinstance(key, str) else "", str(client.base_url)
        self.secrets = Secrets.of(self.key, self.address, settings).and_those_in(
            getattr(client, "default_headers", {})
        )
        self.options = {key: value for key, value in settings.options.items() if key != "stream"}
        self.pause = Pause()
        self.served: str | None = None
        """The model that last answered, which a deployment's name does not tell."""
        self._lock = threading.Lock()
        self._taken = Form(None, stream=settings.options.get("stream") is not False)
        self._schemas: deque[tuple[Schema, Schema | None]] = deque(maxlen=_SCHEMAS_KEPT)
        """Calls' schemas and what is sent for each, the latest first."""

    @abstractmethod
    def schema_for(self, call: Call) -> Schema | None:
        """The call's schema as this service takes it."""

    @abstractmethod
    def body(self, call: Call, form: Form) -> Json:
        """The request's JSON, without what asks for a stream."""

    @abstractmethod
    def request(self, client: Any, body: Json, stream: bool) -> Any:
        """The SDK's context manager for the raw response."""

    @abstractmethod
    def reply(self, data: Json) -> Reply:
        """What a response's JSON says. Raises Failure if that is no answer."""

    @abstractmethod
    def usage(self, data: Json) -> Usage:
        """What a response's JSON says was billed."""

    @property
    def sdk(self) -> ModuleType:
        """The vendor's package, imported on first use."""
        return import_module(self.vendor.lower())

    def connect(self, **own: Any) -> Any:
        """A new async client that does not retry by itself."""
        try:
            return clients.new_client(self.sdk, self.vendor, self.key, self.settings, **own)
        except Failure as failure:
            raise self.model_error(failure) from None

    @property
    def patience(self) -> Patience:
        """For a service that sends pings while its model thinks."""
        timeout = self.settings.timeout
        return Patience(timeout, timeout, timeout)

    def limit_for(self, call: Call) -> int | None:
        """An output limit with room for twice the expected answer, and for reasoning."""
        least, most = _LIMITS
        return min(most, max(least, _REASONING_TOKENS + 2 * (call.expected_tokens or 0)))

    def form_for(self, call: Call) -> Form:
        """The fullest form that this service is not known to refuse."""
        with self._lock:
            known = next((pair for pair in self._schemas if pair[0] == call.schema), None)
            if not known:
                self._schemas.appendleft(known := (call.schema, self.schema_for(call)))
        limit = None if self.settings.max_tokens else self.limit_for(call)
        return replace(self._taken, schema=known[1], limit=limit)

    def remember(self, call: Call, taken: Form) -> None:
        """Note the plainer form that worked. A refused schema says nothing of any other."""
        with self._lock:
            self._taken = replace(taken, schema=None)
            self._schemas.appendleft((call.schema, taken.schema))

    def read(
        self, data: Any, request_id: str | None = None, secrets: Secrets | None = None
    ) -> Reply:
        """The reply in a response's JSON, with no key in any field. Raises Failure."""
        try:
            with well_formed_reply():
                if isinstance(data, list) and data[0]["error"]:
                    raise from_body(data)
                reply = self.reply(data)
        except Failure as failure:
            failure.usage = self.usage(data) if isinstance(data, dict) else Usage()
            raise
        hide = (secrets or self.secrets).from_answer
        model, request_id = (
            hide(each)[:200] if each and isinstance(each, str) else None
            for each in (reply.model, request_id)
        )
        return Reply(hide(well_formed(reply.text)), reply.usage, reply.stop, model, request_id)

    def refused(self, status: int, body: Any, headers: Mapping[str, str]) -> Failure:
        """The failure behind an HTTP error, with what it says was billed."""
        usage = self.usage(body) if isinstance(body, dict) else Usage()
        return replace(from_status(status, body, headers), usage=usage)

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turn what the SDK or its connection raises into a Failure."""
        import httpx2

        try:
            yield
        except (TimeoutError, httpx2.TimeoutException):
            raise silent(self.settings.timeout) from None
        except self.sdk.APIStatusError as error:
            body = error.body
            with suppress(ValueError, RuntimeError):
                body = error.response.json()  # OpenAI's SDK leaves out all but its `error`.
            raise self.refused(error.status_code, body, error.response.headers) from None
        except self.sdk.APIConnectionError as error:
            cause = error.__cause__ or error
            unsent = httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError
            status = UNSENT if isinstance(cause, unsent) else None
            if status is None and isinstance(error, self.sdk.APITimeoutError):
                raise silent(self.settings.timeout) from None
            proxy = self.client is None and clients.proxy_variable(self.address)
            way = f"the proxy in {proxy}" if proxy else "the network"
            remedy = f"Check {way}, the address, and that the server is running."
            what = f"cannot connect ({str(cause) or kind_of(cause)})"
            raise Failure(what, remedy, status=status, pointless=True) from None
        except (httpx2.RequestError, OSError, RuntimeError) as error:
            # A user's async client may hold a connection of another event loop.
            if isinstance(error, RuntimeError) and "event loop" not in str(error).lower():
                raise
            raise Failure(f"the connection broke ({kind_of(error)})") from None

    def model_error(self, failure: Failure, secrets: Secrets | None = None) -> ModelError:
        """Raise it `from None`: what led to it may hold the request, and with it the key."""
        what = (secrets or self.secrets).from_complaint(failure.what)
        error = ModelError(f"{self.name}: {what} {failure.remedy}")
        error._pointless = failure.pointless
        return error


def count(fields: object, key: str) -> int | None:
    """A count that can be believed, or None."""
    value: Any = fields.get(key) if isinstance(fields, dict) else None
    return int(value) if type(value) in (int, float) and 0 <= value < 10**9 else None


def amount(fields: object, key: str) -> float | None:
    """A sum of money that can be believed, or None."""
    value: Any = fields.get(key) if isinstance(fields, dict) else None
    return float(value) if type(value) in (int, float) and 0 <= value < 10**6 else None


def answer(text: str, arguments: list[object], reasoning: str) -> str:
    """All that may hold the answer, since not every server puts it in the text.

    Reasoning that seems to end in the answer goes on as a thought that was never closed.
    """
    if arguments:
        return "\n".join(filter(None, [text, *map(as_text, arguments)]))
    ends_in_json = '"' in reasoning and reasoning.rstrip("` \r\n").endswith(("}", "]"))
    return f"<think>{reasoning}" if ends_in_json and not text.strip() else text


def as_text(arguments: object) -> str:
    """A tool call's arguments, which come as JSON or as its text."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
