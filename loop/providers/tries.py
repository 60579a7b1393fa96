"""The tries of one call: waits, plainer forms, and an account of each try that was billed."""

import asyncio
import logging
import math
import random
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from loop.errors import BudgetExceeded
from loop.providers.adapter import Adapter
from loop.providers.exchange import Exchange
from loop.providers.failures import Failure
from loop.providers.prices import published
from loop.records.calls import Call, Reply, Usage, Watch, total

BUSY_TRIES = 9
"""Enough for the waits between them to outlast a limit per minute."""

_PLAIN_AFTER = 3
"""Tries after which a simple gateway may be choking on the stream or the cache mark."""

_CHARACTERS_A_TOKEN = 4
_TOKENS_A_SECOND = 35
"""As Anthropic's SDK reckons how long a reply takes."""

_log = logging.getLogger("loop")


class Tries:
    """With no `watch` to report failed tries to, their usage is added to the reply's."""

    def __init__(self, service: Adapter, client: Any, call: Call, watch: Watch | None) -> None:
        self._service, self._client, self._call = service, client, call
        self._unreported: list[Usage] = []
        self._watch = watch or Watch(self._unreported.append, lambda text: None, None)
        self._first = self._form = service.form_for(call)
        self._secrets = service.secrets
        self._unenforced = 0
        self._objection = ""
        self._shown = False

    async def reply(self, tries: int, first_wait: float) -> Reply:
        """Raises ModelError when no try is left, and BudgetExceeded when none may be made."""

        def is_last(state: RetryCallState) -> bool:
            failure = _failure(state)
            return state.attempt_number >= (
                failure.tries or (BUSY_TRIES if failure.busy else tries)
            )

        def wait(state: RetryCallState) -> float:
            asked = _failure(state).wait
            doubling = first_wait * 2.0 ** (state.attempt_number - 1) * random.uniform(1, 2)
            return doubling if asked is None else asked

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, Failure) and error.transient),
            stop=is_last,
            wait=wait,
            before_sleep=self._announce,
            reraise=True,
        )
        try:
            async with asyncio.timeout(self._watch.seconds):
                reply: Reply = await retrying(self._in_any_form)
        except Failure as failure:
            error: Exception = self._service.model_error(failure, self._secrets)
        except TimeoutError:
            error = BudgetExceeded(
                "The budget of seconds ran out during a call. "
                "Going on needs a larger --budget seconds=N."
            )
        else:
            self._conclude(reply)
            spent = total([*self._unreported, reply.usage]) if self._unreported else reply.usage
            return replace(reply, usage=spent)
        raise error  # Out here it has no context, which would hold the request and its key.

    async def _in_any_form(self) -> Reply:
        """A refused form is not a failed try: the next is sent at once."""
        while True:
            try:
                return await self._once()
            except Failure as caught:
                failure = caught
            self._unenforced += failure.unenforced
            if self._form.schema:
                self._objection = self._said(failure)
            if failure.unenforced and self._unenforced > 1:
                self._form = replace(self._form, schema=None)
            plainer = self._form.after(failure)
            await self._bill(failure.usage, last=not (plainer or failure.transient))
            if not plainer:
                raise failure
            _log.info("%s: %s Asking in a plainer form.", self._service.name, self._said(failure))
            self._form = plainer

    async def _once(self) -> Reply:
        service, form = self._service, self._form
        while (seconds := service.pause.left()) > 0:
            await asyncio.sleep(seconds)
        if self._shown:
            self._show("")
        exchange = Exchange(service.assembly(), self._show)
        incoming = exchange.incoming
        patience = service.patience._replace(endless=self._watch.seconds is not None)
        data: Any = None
        try:
            with service.failures():
                try:
                    body = service.body(self._call, form)
                    request = service.request(self._client, body, form.stream)
                    data = await exchange.body(self._client, request, patience)
                except service.sdk.APIError as error:
                    incoming.sent = error.request.headers
                    raise
                finally:
                    self._secrets = self._secrets.and_those_in(incoming.sent)
            reply = service.read(data, incoming.request_id, self._secrets)
        except Failure as failure:
            if failure.usage.tokens or failure.usage.cost:
                failure.usage = self._priced(failure.usage, data)
            elif failure.broke_off or incoming.assembly.begun or incoming.kept_alive:
                failure.usage = self._spent_on(exchange)
            raise
        except asyncio.CancelledError:
            await self._bill(self._spent_on(exchange), last=True)
            raise
        service.served = reply.model
        return reply

    def _spent_on(self, exchange: Exchange) -> Usage:
        """What a try that gave no reply was billed, or else an estimate.

        Thinking may not show, so the output is reckoned by the time as well as by the text.
        """
        service, stream = self._service, exchange.incoming.assembly
        usage = service.usage(data := stream.whole())
        if not (stream.stopped and usage.output_tokens):
            thought = math.ceil(_TOKENS_A_SECOND * (time.monotonic() - exchange.began))
            thought = min(thought, service.settings.max_tokens or self._form.limit or thought)
            guess = {
                "input_tokens": usage.input_tokens or _tokens(len(self._call.prompt)),
                "output_tokens": max(usage.output_tokens, _tokens(stream.size), thought),
                "estimated": True,
            }
            usage = usage.model_copy(update=guess)
        return self._priced(usage, data)

    def _priced(self, usage: Usage, data: Any) -> Usage:
        """By the model that was served, which a deployment's name does not tell."""
        served = (data.get("model") if isinstance(data, dict) else None) or self._service.served
        if usage.cost is not None or not usage.input_tokens or not served:
            return usage
        cost = published(str(served), usage, self._service.vendor.lower())
        return usage.model_copy(update={"cost": cost})

    async def _bill(self, usage: Usage, last: bool) -> None:
        """After a last try the failure is the news, whatever is left of the budget."""
        if usage.tokens or usage.cost:
            with suppress(*[BudgetExceeded] * last):
                await asyncio.to_thread(self._watch.on_billed, usage)

    def _show(self, text: str) -> None:
        self._shown = bool(text)
        self._watch.on_text(self._secrets.from_answer(text))

    def _announce(self, state: RetryCallState) -> None:
        failure, seconds = _failure(state), state.upcoming_sleep
        if state.attempt_number == _PLAIN_AFTER and failure.may_be_the_form:
            self._form = replace(self._form, stream=False, cache=False)
        if failure.status == 429:
            self._service.pause.begin(seconds)
        _log.info(
            "%s: %s Trying again in %.1f s.", self._service.name, self._said(failure), seconds
        )

    def _said(self, failure: Failure) -> str:
        return self._secrets.from_complaint(failure.what)[:200]

    def _conclude(self, reply: Reply) -> None:
        name = self._service.name
        if self._form != self._first:
            self._service.remember(self._call, self._form)
        if self._first.schema and not self._form.schema:
            _log.warning(
                "%s refused the schema, so the prompt alone asks for JSON (%s)",
                name,
                self._objection,
            )
        if _seems_cut(self._call, reply.usage):
            _log.warning(
                "The prompt seems to have been cut: it has %s characters, and %s counted only %s "
                "tokens. Give the model a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or "
                "shorten the request.",
                f"{len(self._call.prompt):,}",
                name,
                f"{reply.usage.input_tokens:,}",
            )


def _failure(state: RetryCallState) -> Failure:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, Failure)
    return failure


def _seems_cut(call: Call, usage: Usage) -> bool:
    """Whether the server counted fewer tokens than any tokenizer makes of this prompt.

    No server's context is under 1,024 tokens, so a smaller count is only a wrong one.
    """
    return 1024 <= usage.input_tokens < len(call.prompt) / (1.5 * _CHARACTERS_A_TOKEN)


def _tokens(characters: int) -> int:
    return math.ceil(characters / _CHARACTERS_A_TOKEN)
