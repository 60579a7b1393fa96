"""Anthropic's Messages API."""

from typing import Any

from loop.models.failures import Failure
from loop.models.portable import Schema
from loop.models.service import Service
from loop.records.calls import Call, Reply, Stop, Usage

MAX_TOKENS = 16_000
"""The API requires a cap, and reasoning spends it too."""

_STOPS: dict[str, Stop] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}


class Anthropic(Service):
    vendor = "Anthropic"

    async def send(self, client: Any, call: Call, schema: Schema | None) -> Reply:
        body = dict(self.settings.options)
        if schema:
            structured = {"format": {"type": "json_schema", "schema": schema}}
            body["output_config"] = body.get("output_config", {}) | structured
        message = await client.messages.create(
            model=self.name,
            max_tokens=self.settings.max_tokens or MAX_TOKENS,
            system="\n\n".join(m["content"] for m in call.messages if m["role"] == "system"),
            messages=[m for m in call.messages if m["role"] != "system"],
            extra_body=body,
        )
        if message.stop_reason == "schema_enforcement_failed":
            raise Failure(
                "the service could not hold the reply to the schema", usage=_usage(message.usage)
            )
        texts = [block.text for block in message.content if block.type == "text"]
        return Reply(
            text=str(texts[-1] or "") if texts else "",
            usage=_usage(message.usage),
            stop=_STOPS.get(message.stop_reason, "complete"),
            model=message.model,
            request_id=message._request_id,
        )


def _usage(usage: Any) -> Usage:
    if usage is None:
        return Usage()
    cached = usage.cache_read_input_tokens or 0
    return Usage(
        input_tokens=(usage.input_tokens or 0) + cached + (usage.cache_creation_input_tokens or 0),
        cached_tokens=cached,
        output_tokens=usage.output_tokens or 0,
    )
