"""The vendors' batch services, which take many calls at once and answer within a day."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from loop.providers.exchange import well_formed_reply
from loop.providers.service import Service

Bodies = dict[str, dict[str, Any]]
"""Requests by their custom ids."""

QUEUE_FULL, CANCELLED = 429, 499
"""The statuses of requests that a batch service never ran."""

_CHAT = "/v1/chat/completions"


class Item(NamedTuple):
    """What became of one request, as if it had been made alone.

    An error that has no HTTP status comes under 200, as in a stream.
    """

    custom_id: str
    status: int
    body: Any


_CANCELLED = Item("", CANCELLED, {"error": {"message": "the batch was cancelled"}})
_EXPIRED = Item("", 200, {"error": {"code": "batch_expired", "message": "it was not run in time"}})
_MISSING = Item("", 200, {"error": {"message": "the batch ended with no result for this call"}})


class Submission(NamedTuple):
    """Requests that were sent together, or may have been."""

    name: str
    """Each of its custom ids starts with this."""
    size: int
    file_id: str | None = None
    batch_id: str | None = None
    """None until the service is known to have it."""


class Closed(NamedTuple):
    """A batch that has ended."""

    items: int
    """How many results it has at least. Fewer means that the download was cut short."""
    rest: Item
    """The fate of any request that has none."""


class Undecided(Exception):
    """Whether the service has a submission cannot be told yet."""


class BatchService(ABC):
    """One model's batch service. Use its methods inside `failures()`."""

    def __init__(self, service: Service) -> None:
        self.service, self.client = service, service.connect()

    @abstractmethod
    async def ping(self) -> None:
        """Make a request that costs nothing."""

    async def upload(self, bodies: Bodies) -> str | None:
        """Whatever comes before `create` and costs nothing. Returns a file's id."""
        return None

    @abstractmethod
    async def create(self, submission: Submission, bodies: Bodies) -> str:
        """Start the work, and return its batch id. Neither vendor knows a repeat for one."""

    @abstractmethod
    async def find(self, submission: Submission) -> str | None:
        """The batch id of a submission whose `create` was never answered, if it has one."""

    @abstractmethod
    async def ended(self, batch_id: str) -> Closed | None:
        """None while it runs."""

    @abstractmethod
    def items(self, batch_id: str) -> AsyncIterator[Item]:
        """The results of a batch that has ended, in any order."""

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turn the SDK's exceptions into a Failure, whose `status` is 0 if nothing was sent."""
        with self.service.failures(), well_formed_reply():
            yield


class AnthropicBatches(BatchService):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._batches = self.client.messages.batches
        self._first_ids: dict[str, str] = {}

    async def ping(self) -> None:
        await self._batches.list(limit=1)

    async def create(self, submission: Submission, bodies: Bodies) -> str:
        requests = [{"custom_id": key, "params": body} for key, body in bodies.items()]
        return str((await self._batches.create(requests=[], extra_body={"requests": requests})).id)

    async def find(self, submission: Submission) -> str | None:
        """A batch carries no name, so any of the same size has to end and show its ids."""
        running = False
        async for batch in self._batches.list(limit=100):
            if sum(batch.request_counts.to_dict().values()) != submission.size or batch.archived_at:
                continue
            if batch.processing_status != "ended":
                running = True
            elif (await self._first_id(batch.id)).startswith(submission.name):
                return str(batch.id)
        if running:
            raise Undecided
        return None

    async def ended(self, batch_id: str) -> Closed | None:
        if (batch := await self._batches.retrieve(batch_id)).processing_status != "ended":
            return None
        return Closed(sum(batch.request_counts.to_dict().values()), _MISSING)

    async def items(self, batch_id: str) -> AsyncIterator[Item]:
        async for line in await self._batches.results(batch_id):
            result = line.to_dict(warnings=False)["result"]
            match result["type"]:
                case "succeeded":
                    item = Item("", 200, result["message"])
                case "errored":
                    item = Item("", 200, result["error"])
                case "canceled":
                    item = _CANCELLED
                case _:
                    item = _EXPIRED
            yield item._replace(custom_id=line.custom_id)

    async def _first_id(self, batch_id: str) -> str:
        if batch_id not in self._first_ids:
            lines = await self._batches.results(batch_id)
            self._first_ids[batch_id] = (await anext(lines)).custom_id
            await lines.close()
        return self._first_ids[batch_id]


class OpenAIBatches(BatchService):
    async def ping(self) -> None:
        await self.client.batches.list(limit=1)

    async def upload(self, bodies: Bodies) -> str:
        lines = (
            json.dumps({"custom_id": key, "method": "POST", "url": _CHAT, "body": body}) + "\n"
            for key, body in bodies.items()
        )
        file = "calls.jsonl", "".join(lines).encode()
        return str((await self.client.files.create(file=file, purpose="batch")).id)

    async def create(self, submission: Submission, bodies: Bodies) -> str:
        batch = await self.client.batches.create(
            input_file_id=submission.file_id, endpoint=_CHAT, completion_window="24h"
        )
        return str(batch.id)

    async def find(self, submission: Submission) -> str | None:
        async for batch in self.client.batches.list(limit=100):
            if batch.input_file_id == submission.file_id:
                return str(batch.id)
        return None

    async def ended(self, batch_id: str) -> Closed | None:
        batch = await self.client.batches.retrieve(batch_id)
        match batch.status:
            case "failed" if batch.errors and batch.errors.data:  # None of it was run.
                error = {"type": "invalid_request_error"} | batch.errors.data[0].to_dict()
                full = error.get("code") == "token_limit_exceeded"
                rest = Item("", QUEUE_FULL if full else 200, {"error": error})
            case "cancelled":
                rest = _CANCELLED
            case "expired":
                rest = _EXPIRED
            case "completed" | "failed":
                rest = _MISSING
            case _:
                return None
        return Closed(batch.request_counts.completed if batch.request_counts else 0, rest)

    async def items(self, batch_id: str) -> AsyncIterator[Item]:
        batch = await self.client.batches.retrieve(batch_id)
        answered = 0
        async for item in self._items_in(batch.output_file_id):
            answered += 1
            yield item
        # Errors must not make up the count for answers that a short download lacks.
        if not batch.request_counts or answered >= batch.request_counts.completed:
            async for item in self._items_in(batch.error_file_id):
                yield item

    async def _items_in(self, file_id: str | None) -> AsyncIterator[Item]:
        if not file_id:
            return
        async with self.client.files.with_streaming_response.content(file_id) as file:
            async for line in _lines(file.iter_bytes()):
                result = json.loads(line)
                response, error = result.get("response") or {}, result.get("error")
                if response.get("body") or (response and not error):
                    yield Item(result["custom_id"], response["status_code"], response.get("body"))
                elif error:
                    status = CANCELLED if error.get("code") == "batch_cancelled" else 200
                    yield Item(result["custom_id"], status, {"error": error})


BATCH_SERVICES: dict[str, type[BatchService]] = {
    "anthropic": AnthropicBatches,
    "openai": OpenAIBatches,
}


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Split at line feeds alone. The SDK's own splits at U+2028 too, which a reply may hold."""
    rest = b""
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line
    if rest.strip():
        yield rest
