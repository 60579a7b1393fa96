"""OpenAI's Chat Completions API, and the servers that speak it."""

import re
from typing import Any

from loop.models.failures import from_status
from loop.models.portable import Schema
from loop.models.service import Service
from loop.records.calls import Call, Reply, Stop, Usage

_STOPS: dict[str, Stop] = {"length": "cut_off", "content_filter": "refused"}


class OpenAI(Service):
    vendor = "OpenAI"

    @property
    def _limit_name(self) -> str:
        """OpenAI's own models refuse the old name, even through a proxy; Ollama ignores the new."""
        theirs = not self.settings.base_url or re.match(r"gpt-\d|o\d", self.name)
        return "max_completion_tokens" if theirs else "max_tokens"

    async def send(self, client: Any, call: Call, schema: Schema | None) -> Reply:
        body: dict[str, Any] = {}
        if schema:
            strict = {"name": "answer", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": strict}
        if self.settings.max_tokens:
            body[self._limit_name] = self.settings.max_tokens
        completion = await client.chat.completions.create(
            model=self.name, messages=call.messages, extra_body=body | self.settings.options
        )
        # OpenRouter reports failures with a 200, in either of two places.
        if error := getattr(completion, "error", None) or getattr(
            completion.choices[0], "error", None
        ):
            code = error.get("code") if isinstance(error, dict) else None
            raise from_status(code if isinstance(code, int) else 502, error, {})
        choice = completion.choices[0]
        refusal = choice.message.refusal
        return Reply(
            text=_text(refusal or choice.message.content),
            usage=_usage(completion.usage),
            stop="refused" if refusal else _STOPS.get(choice.finish_reason, "complete"),
            model=completion.model,
            request_id=completion._request_id,
        )


def _text(content: Any) -> str:
    if isinstance(content, list):  # Some compatible servers answer in parts.
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def _usage(usage: Any) -> Usage:
    if usage is None:
        return Usage()
    return Usage(
        input_tokens=usage.prompt_tokens or 0,
        cached_tokens=getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0,
        output_tokens=usage.completion_tokens or 0,
    )
