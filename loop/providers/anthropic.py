"""Anthropic's Messages API."""

import logging
from typing import Any

from loop.providers.adapter import amount, answer, count
from loop.providers.exchange import Assembly, Json
from loop.providers.failures import TOO_LARGE, Failure, from_body, unenforced
from loop.providers.forms import Form
from loop.providers.portable import Schema, portable
from loop.providers.service import Service
from loop.records.calls import Call, Reply, Stop, Usage

SMALL_LIMIT = 8192
"""The API requires an output limit. This one is for a server that refuses a larger."""
NULLABLES = 16
"""The most that a schema may have."""

_FULL = "model_context_window_exceeded"
_STOPS: dict[str, Stop] = {"max_tokens": "cut_off", _FULL: "cut_off", "refusal": "refused"}
_FIELD_OF = {"text": "text", "thinking": "thinking", "tool_use": "input"}


class Events(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._message: Json = {}
        self._blocks: list[tuple[Json, list[str]]] = []

    def add(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                delta = event["delta"]
                self._append(
                    delta.get("text") or delta.get("thinking") or delta.get("partial_json")
                )
            case "content_block_start":
                self._blocks.append((block := event["content_block"], []))
                self._append(block.get("text") or block.get("thinking"))
            case "message_start":
                self._message, self.begun = dict(event["message"]), True
            case "message_delta":
                counts = {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
                self._message["usage"] = (self._message.get("usage") or {}) | counts
                self._message |= {k: v for k, v in event["delta"].items() if v is not None}
                self.stopped = bool(self._message.get("stop_reason"))
            case "message_stop":
                self.ended = True
            case _ if event.get("error"):
                raise from_body(event)

    def text(self) -> str:
        shown = (pieces for block, pieces in self._blocks[-1:] if block.get("type") != "thinking")
        return "".join(next(shown, []))

    def whole(self) -> Json:
        content = [
            block | {_FIELD_OF.get(str(block.get("type")), ""): "".join(pieces)}
            if pieces
            else block
            for block, pieces in self._blocks
        ]
        return self._message | {"content": content}

    def _append(self, piece: object) -> None:
        if piece:
            self._blocks[-1][1].append(text := str(piece))
            self.size += len(text)


class Anthropic(Service):
    vendor = "Anthropic"
    assembly = Events

    def schema_for(self, call: Call) -> Schema | None:
        return portable(call.schema, NULLABLES)

    def body(self, call: Call, form: Form) -> Json:
        body: Json = {
            "model": self.name,
            "max_tokens": self.settings.max_tokens or form.limit or SMALL_LIMIT,
            "messages": [m for m in call.messages if m["role"] != "system"],
        }
        if system := "\n\n".join(m["content"] for m in call.messages if m["role"] == "system"):
            marked = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
            body["system"] = marked if form.cache else system
        body |= self.options
        if form.schema:
            structured = {"format": {"type": "json_schema", "schema": form.schema}}
            body["output_config"] = body.get("output_config", {}) | structured
        return body

    def request(self, client: Any, body: Json, stream: bool) -> Any:
        rest = dict(body)
        named = {key: rest.pop(key) for key in ("model", "max_tokens", "messages")}
        return client.messages.with_streaming_response.create(
            **named, extra_body=rest, **{"stream": True} if stream else {}
        )

    def reply(self, data: Json) -> Reply:
        if data.get("error"):
            raise from_body(data)
        reason = str(data.get("stop_reason"))
        if reason == "schema_enforcement_failed":
            raise unenforced()
        if reason == "error":
            raise Failure("the service failed while the model wrote (stop_reason: error)")
        texts, thoughts, inputs = (
            [block.get(field) or "" for block in data["content"] if block["type"] == kind]
            for kind, field in _FIELD_OF.items()
        )
        stop = _STOPS.get(reason, "complete")
        thought = str(thoughts[-1]) if thoughts and stop == "complete" else ""
        text = answer(str(texts[-1]) if texts else "", inputs, thought)
        if stop == "refused" and isinstance(details := data.get("stop_details"), dict):
            category, why = details.get("category"), details.get("explanation")
            text = " ".join(map(str, filter(None, [category and f"({category})", why, text])))
        if reason == _FULL:
            if "}" not in text:
                raise Failure("the context was full before any answer", TOO_LARGE, False)
            logging.getLogger("loop").warning("%s ran out of context. %s", self.name, TOO_LARGE)
        return Reply(text, self.usage(data), stop, data.get("model"))

    def usage(self, data: Json) -> Usage:
        said = data.get("usage")
        fresh, written = count(said, "input_tokens"), count(said, "output_tokens")
        cost = amount(said, "cost")
        if fresh is None or written is None:
            return Usage(output_tokens=written or 0, cost=cost)
        cached = count(said, "cache_read_input_tokens") or 0
        stored = count(said, "cache_creation_input_tokens") or 0
        return Usage(
            input_tokens=fresh + cached + stored,
            cached_tokens=cached,
            cache_write_tokens=stored,
            output_tokens=written,
            cost=cost,
        )
