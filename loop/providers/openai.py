"""OpenAI's Chat Completions API, and the servers that speak it."""

import re
from collections import defaultdict
from typing import Any
from urllib.parse import urlsplit

from loop.providers.adapter import amount, answer, as_text, count
from loop.providers.exchange import Assembly, Json, Patience
from loop.providers.failures import Failure, from_body, unenforced
from loop.providers.forms import Form, shed
from loop.providers.portable import Schema, portable
from loop.providers.service import Service
from loop.providers.settings import TIMEOUT
from loop.records.calls import Call, Reply, Stop, Usage

SMALL_DEFAULT = 4096
"""The output limit that many compatible servers have unless they are given one."""
SILENT_THINKING = 4
"""How many timeouts OpenAI's reasoning models get, since they may send nothing as they think."""

_STOPS: dict[str, Stop] = {
    "length": "cut_off",
    "max_tokens": "cut_off",
    "model_length": "cut_off",
    "content_filter": "refused",
}
_FAULTS = ("error", "abort", "insufficient_system_resource", "network_error")
_REASONING = ("reasoning_content", "reasoning")
_REASONS = re.compile(r"(openai/)?(gpt-[5-9]|o\d)")
_TAKES_BREAKPOINTS = re.compile(r"(openai/)?gpt-(5\.[6-9]|[6-9])")


class Chunks(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._top: Json = {}
        self._finish: Json = {}
        self._texts: dict[str, list[str]] = {k: [] for k in ("content", "refusal", *_REASONING)}
        self._arguments: dict[object, list[str]] = defaultdict(list)

    def add(self, event: Json) -> None:
        if model := event.get("model"):
            self._top["model"] = model
        if usage := event.get("usage") or (event.get("x_groq") or {}).get("usage"):
            self._top["usage"] = usage
        choice = (event.get("choices") or [{}])[0]
        if error := event.get("error") or choice.get("error"):
            self.stopped = True
            raise from_body(error)
        self.begun = True
        if choice.get("index"):  # One of several choices, asked for in the options.
            return
        if choice.get("finish_reason"):
            self._finish, self.stopped = choice, True
        for key, value in (choice.get("delta") or choice.get("message") or {}).items():
            if value and key in self._texts:
                self._append(self._texts[key], _text(value))
            elif value and key == "tool_calls":
                for call in value:
                    piece = (call.get("function") or {}).get("arguments") or ""
                    self._append(self._arguments[call.get("index")], as_text(piece))

    def text(self) -> str:
        return "".join(self._texts["content"] or next(iter(self._arguments.values()), []))

    def whole(self) -> Json:
        message: Json = {key: "".join(pieces) for key, pieces in self._texts.items()}
        calls = [{"function": {"arguments": "".join(each)}} for each in self._arguments.values()]
        choice = self._finish | {"message": message | {"tool_calls": calls}}
        return self._top | {"choices": [choice]}

    def _append(self, pieces: list[str], piece: str) -> None:
        if piece:
            pieces.append(piece)
            self.size += len(piece)


class OpenAI(Service):
    vendor = "OpenAI"
    assembly = Chunks

    @property
    def patience(self) -> Patience:
        """A shortened timeout still holds for a service that does not even begin its response."""
        if not (self._is_azure or _REASONS.match(self.name)):
            return super().patience
        timeout = self.settings.timeout
        thinking = SILENT_THINKING * timeout
        return Patience(timeout if timeout < TIMEOUT else thinking, thinking, timeout)

    def schema_for(self, call: Call) -> Schema | None:
        schema = portable(call.schema)
        return schema and shed(schema, _within_limits)

    def limit_for(self, call: Call) -> int | None:
        """OpenAI's own default is the most that the model can write."""
        fits = self._is_theirs or (call.expected_tokens or 0) <= SMALL_DEFAULT
        return None if fits else super().limit_for(call)

    def body(self, call: Call, form: Form) -> Json:
        body: Json = {"model": self.name, "messages": call.messages}
        if form.cache and call.messages[0]["role"] == "system":
            body |= self._cache_marks(call)
        if form.schema:
            strict = {"name": "answer", "strict": True, "schema": form.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": strict}
        if limit := self.settings.max_tokens or form.limit:
            # OpenAI's models refuse the old name, even through a proxy; Ollama ignores the new.
            body["max_completion_tokens" if self._is_theirs else "max_tokens"] = limit
        return body | self.options

    def request(self, client: Any, body: Json, stream: bool) -> Any:
        rest = {"stream_options": {"include_usage": True}} | body if stream else dict(body)
        model, messages = rest.pop("model"), rest.pop("messages")
        return client.chat.completions.with_streaming_response.create(
            model=model,
            messages=messages,
            extra_body=rest,
            timeout=self.patience.thinking,
            **{"stream": True} if stream else {},
        )

    def reply(self, data: Json) -> Reply:
        # OpenRouter reports failures with a 200, in either of two places.
        if error := data.get("error") or data["choices"][0].get("error"):
            raise from_body(error)
        choice = data["choices"][0]
        finish = str(choice.get("finish_reason")).lower()
        if finish in _FAULTS:
            raise Failure(f"the service failed while the model wrote (finish_reason: {finish})")
        if finish == "schema_enforcement_failed":
            raise unenforced()
        message, stop = choice["message"], _STOPS.get(finish, "complete")
        if refusal := message.get("refusal"):
            return Reply(_text(refusal), self.usage(data), "refused", data.get("model"))
        calls = [each.get("function") for each in message.get("tool_calls") or ()]
        arguments = [each["arguments"] for each in [*calls, message.get("function_call")] if each]
        reasoning = next(filter(None, map(message.get, _REASONING)), "")
        thought = _text(reasoning) if stop == "complete" else ""
        text = answer(_text(message.get("content")), arguments, thought)
        if stop == "refused":
            text = f"({_filtered(choice) or finish}) {text}".rstrip()
        return Reply(text, self.usage(data), stop, data.get("model"))

    def usage(self, data: Json) -> Usage:
        said = data.get("usage")
        if not isinstance(said, dict):
            return Usage()
        cost = amount(said, "cost")
        if cost is not None and said.get("is_byok"):  # OpenRouter's fee, and the upstream's bill.
            cost += amount(said.get("cost_details"), "upstream_inference_cost") or 0
        read, written = count(said, "prompt_tokens"), count(said, "completion_tokens")
        if read and (everything := count(said, "total_tokens") or 0) > read:
            written = max(written or 0, everything - read)  # Gemini counts thinking only there.
        if written is None:
            return Usage(cost=cost)
        read, details = read or 0, said.get("prompt_tokens_details")
        hits = count(details, "cached_tokens") or count(said, "prompt_cache_hit_tokens") or 0
        cached = min(read, hits)
        return Usage(
            input_tokens=read,
            cached_tokens=cached,
            cache_write_tokens=min(read - cached, count(details, "cache_write_tokens") or 0),
            output_tokens=written,
            cost=cost,
        )

    @property
    def _is_azure(self) -> bool:
        """There, a deployment's name does not tell its model."""
        own = "Azure" in type(self.client).__name__ or "api-version=" in self.address
        return own or (urlsplit(self.address).hostname or "").endswith(".azure.com")

    @property
    def _is_theirs(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        proxied = not self.settings.base_url and self.client is None
        named = re.match(r"gpt-\d|o\d", self.name)
        return bool(proxied or self._is_azure or named or host.endswith(".openai.com"))

    def _cache_marks(self, call: Call) -> Json:
        """Older models, and most other servers, cache a repeated start without being told."""
        system, *rest = call.messages
        part: Json = {"type": "text", "text": system["content"]}
        messages = [{"role": "system", "content": [part]}, *rest]
        if _TAKES_BREAKPOINTS.match(self.name):
            part["prompt_cache_breakpoint"] = {"mode": "explicit"}
            return {"messages": messages, "prompt_cache_options": {"mode": "explicit"}}
        if self.name.startswith("anthropic/"):
            part["cache_control"] = {"type": "ephemeral"}
            return {"messages": messages}
        return {}


def _text(content: Any) -> str:
    if isinstance(content, list):  # Some compatible servers answer in parts.
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def _filtered(choice: Json) -> str:
    """What a filter objected to: Azure's categories, or the upstream's reason at OpenRouter."""
    results = choice.get("content_filter_results") or {}
    names = [
        name for name, each in results.items() if isinstance(each, dict) and each.get("filtered")
    ]
    return ", ".join(names) or str(choice.get("native_finish_reason") or "")


def _within_limits(enums: list[list[Any]]) -> bool:
    """OpenAI's published limits, with room left for the names of fields."""
    sizes = [(len(values), sum(len(str(value)) for value in values)) for values in enums]
    return (
        sum(values for values, _ in sizes) <= 1000
        and sum(characters for _, characters in sizes) <= 100_000
        and not any(values > 250 and characters > 15_000 for values, characters in sizes)
    )
