"""What all adapters share: the key, a deadline, retries, and one event loop for their client."""

import asyncio
import json
import logging
import os
import random
import re
import threading
import time
import weakref
from abc import ABC, abstractmethod
from concurrent.futures import Future
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from loop.errors import InputError, ModelError
from loop.models.failures import Failure, from_status
from loop.models.keys import find_key, key_variable
from loop.models.portable import Schema, portable
from loop.models.settings import Settings
from loop.records.calls import Call, Reply, Usage, Watch, total
from loop.records.text import well_formed

TRIES = 5
LONGEST_WAIT = 120
"""Seconds. If a service asks for more, the run stops and can be resumed."""
FIRST_WAIT = 0.25

_log = logging.getLogger("loop")


class Service(ABC):
    """A model behind HTTP.

    SDK timeouts apply to each read, so only cancelling an async request gives a true deadline.
    All requests therefore run on one background loop, whichever thread or loop they come from.
    """

    vendor: ClassVar[str]
    """As in the SDK's class and, in capitals, its environment variables."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.key = self._key()
        self._lock = threading.Lock()
        self._open: tuple[asyncio.AbstractEventLoop, Any, weakref.finalize[..., Any]] | None = None
        self._process = os.getpid()
        self._not_before = 0.0
        self._takes_schemas = True

    @property
    def sdk(self) -> ModuleType:
        """The vendor's package, imported on first use."""
        return import_module(self.vendor.lower())

    def connect(self, **own: Any) -> Any:
        """A new async client that does not retry by itself."""
        arguments = {
            "api_key": self.key,
            "base_url": self.settings.base_url,
            "default_headers": self._headers(),
            "max_retries": 0,
            "timeout": self.settings.timeout,
        }
        return getattr(self.sdk, f"Async{self.vendor}")(**arguments | own)

    @abstractmethod
    async def send(self, client: Any, call: Call, schema: Schema | None) -> Reply:
        """Make one request."""

    def schema_for(self, call: Call) -> Schema | None:
        """The schema as this service takes it."""
        return portable(call.schema) if self._takes_schemas else None

    def complete(self, call: Call, watch: Watch | None = None) -> Reply:
        future = self._submit(call)
        try:
            return future.result()
        finally:
            future.cancel()

    async def acomplete(self, call: Call, watch: Watch | None = None) -> Reply:
        if not self._open:
            await asyncio.to_thread(self._start)
        return await asyncio.wrap_future(self._submit(call))

    def close(self) -> None:
        """Close the connections and end the thread. A later call opens new ones."""
        with self._lock:
            opened, self._open = self._open, None
        if opened:
            opened[2]()

    def _key(self) -> str:
        variable = key_variable(self.vendor, self.settings)
        key = find_key(self.vendor, self.settings) or ""
        if not key and not self.settings.base_url:
            raise InputError(f"{self.name} needs a key. Set {variable}, or use --model local.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(
                f"The key in {variable} or api_key has stray characters. Copy it anew."
            )
        return key or "no-key"

    def _headers(self) -> dict[str, Any]:
        """Keeps what the environment holds for the vendor away from any other address."""
        if not self.settings.base_url:
            return {}
        lines = os.environ.get(f"{self.vendor.upper()}_CUSTOM_HEADERS", "").splitlines()
        names = [line.partition(":")[0].strip() for line in lines if ":" in line]
        omitted = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], self.sdk.Omit())
        return {n: v for n, v in omitted.items() if n.lower() != "authorization"} | {
            "Authorization": f"Bearer {self.key}"
        }

    def _start(self) -> tuple[asyncio.AbstractEventLoop, Any]:
        with self._lock:
            if self._open and self._process != os.getpid():  # A fork has no thread for the loop.
                self._open[2].detach()
                self._open = None
            if not self._open:
                self._process = os.getpid()
                client, loop = self.connect(), asyncio.new_event_loop()
                thread = threading.Thread(target=_serve, args=(loop, client), daemon=True)
                thread.start()
                self._open = loop, client, weakref.finalize(self, _stop, loop, thread)
            return self._open[:2]

    def _submit(self, call: Call) -> Future[Reply]:
        loop, client = self._start()
        return asyncio.run_coroutine_threadsafe(self._ask(client, call), loop)

    async def _ask(self, client: Any, call: Call) -> Reply:
        billed: list[Usage] = []

        def back_off(state: RetryCallState) -> None:
            billed.append(_failure(state).usage)
            self._back_off(state)

        retrying = AsyncRetrying(
            retry=retry_if_exception(_worth_retrying),
            stop=stop_after_attempt(TRIES),
            wait=_wait,
            before_sleep=back_off,
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._with_or_without_schema, client, call)
        except Failure as failure:
            # `from None`: the SDK's exception holds the request, and with it the key.
            raise ModelError(
                f"{self.name}: {self._safe(failure.what)[:400]} {failure.remedy}"
            ) from None
        # A short key is a placeholder, and may be an ordinary word of a plan.
        text = reply.text.replace(self.key, "[hidden]") if len(self.key) >= 16 else reply.text
        return replace(reply, text=text, usage=total([*billed, reply.usage]))

    async def _with_or_without_schema(self, client: Any, call: Call) -> Reply:
        schema = self.schema_for(call)
        try:
            return await self._once(client, call, schema)
        except Failure as failure:
            if not (schema and failure.blames_schema):
                raise
        reply = await self._once(client, call, None)
        _log.warning("%s refused the schema, so the prompt alone asks for JSON.", self.name)
        # A vendor refuses one schema; another server usually refuses them all.
        self._takes_schemas = not self.settings.base_url
        return reply

    async def _once(self, client: Any, call: Call, schema: Schema | None) -> Reply:
        while (pause := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(pause)
        try:
            async with asyncio.timeout(self.settings.timeout):
                return await self.send(client, call, schema)
        except (TimeoutError, self.sdk.APITimeoutError) as error:
            late = f"no whole reply within {self.settings.timeout:g} s"
            raise Failure(late, "Raise the timeout, or try again later.") from error
        except self.sdk.APIConnectionError as error:
            remedy = "Check the network, the address, and that the server is running."
            raise Failure(f"cannot connect ({error.__cause__ or error})", remedy) from error
        except self.sdk.APIStatusError as error:
            raise from_status(error.status_code, error.body, error.response.headers) from error
        except (self.sdk.APIError, ValueError, TypeError, AttributeError, LookupError) as error:
            # The SDKs do not validate a 200, so a proxy's page or a broken body surfaces here.
            remedy = "Check that the address is that of the API, or try again later."
            raise Failure("the answer was not in the API's format", remedy) from error

    def _back_off(self, state: RetryCallState) -> None:
        failure = _failure(state)
        if failure.status == 429:  # A rate limit is the account's, so all its calls wait.
            self._not_before = max(self._not_before, time.monotonic() + state.upcoming_sleep)
        what = self._safe(failure.what)[:120]
        _log.info("%s: %s Trying again in %.1f s.", self.name, what, state.upcoming_sleep)

    def _safe(self, text: str) -> str:
        """A service's words on one line, without the key or an option's value that it echoes."""
        values = re.findall(r'[:,[] ?"([^"]{12,})"(?!:)', json.dumps(self.settings.options))
        for secret in (self.key, *values):
            text = re.sub(rf"(?<!\w){re.escape(secret)}", "[hidden]", text) if secret[3:] else text
        return " ".join(well_formed(text).split()).rstrip(".") + "."


def _worth_retrying(error: BaseException) -> bool:
    return isinstance(error, Failure) and error.transient and (error.wait or 0) <= LONGEST_WAIT


def _failure(state: RetryCallState) -> Failure:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, Failure)
    return failure


def _wait(state: RetryCallState) -> float:
    asked = _failure(state).wait
    doubling = FIRST_WAIT * 2.0 ** (state.attempt_number - 1) * random.uniform(1, 2)
    return doubling if asked is None else asked


def _serve(loop: asyncio.AbstractEventLoop, client: Any) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        runner.run(client.close())


def _stop(loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
    loop.call_soon_threadsafe(loop.stop)
    if thread is not threading.current_thread():
        thread.join(5)
