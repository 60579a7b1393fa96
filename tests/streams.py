"""A whole reply of either vendor, as the events that would stream it."""

import json
import struct
from base64 import b64encode
from zlib import crc32


def as_events(reply, piece, with_usage=True):
    """The bytes of each event, with `piece` characters of text in each."""
    if "choices" in reply:
        chunks = [f"data: {_compact(each)}\n\n" for each in _chunks(reply, piece, with_usage)]
        return [text.encode() for text in (*chunks, "data: [DONE]\n\n")]
    return [event(each) for each in message_events(reply, piece)]


def as_frames(message):
    """The same in the binary frames of AWS."""
    headers = b"\x0d:message-type\x07\x00\x05event\x0b:event-type\x07\x00\x05chunk"
    for each in message_events(message, 60):
        payload = _compact({"bytes": b64encode(_compact(each).encode()).decode()}).encode()
        sizes = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        frame = sizes + struct.pack(">I", crc32(sizes)) + headers + payload
        yield frame + struct.pack(">I", crc32(frame))


def event(data):
    return f"event: {data['type']}\ndata: {_compact(data)}\n\n".encode()


def message_events(message, piece):
    usage = message.get("usage") or {}
    start = message | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": start}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        at, kind = {"index": index}, block["type"]
        if kind == "tool_use":
            empty, text = {"input": {}}, json.dumps(block["input"])
            delta, field = "input_json_delta", "partial_json"
        else:
            empty, text, delta, field = {kind: ""}, block[kind], f"{kind}_delta", kind
        yield {"type": "content_block_start", **at, "content_block": block | empty}
        for each in _pieces(text, piece):
            yield {"type": "content_block_delta", **at, "delta": {"type": delta, field: each}}
        yield {"type": "content_block_stop", **at}
    counts = {"output_tokens": usage.get("output_tokens")}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"]},
        "usage": counts,
    }
    yield {"type": "message_stop"}


def _chunks(completion, piece, with_usage):
    [choice] = completion["choices"]
    top = {key: completion[key] for key in ("id", "created", "model")}
    top["object"] = "chat.completion.chunk"

    def chunk(delta, finish=None):
        return top | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk({"role": "assistant"})
    for key in ("reasoning_content", "content", "refusal"):
        yield from (chunk({key: each}) for each in _pieces(choice["message"].get(key), piece))
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        function = call["function"]
        yield chunk(
            {"tool_calls": [call | {"index": index, "function": function | {"arguments": ""}}]}
        )
        for each in _pieces(function["arguments"], piece):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": each}}]})
    yield chunk({}, choice["finish_reason"])
    if with_usage:
        yield top | {"choices": [], "usage": completion.get("usage")}


def _pieces(text, size):
    return [text[at : at + size] for at in range(0, len(text or ""), size)]


def _compact(data):
    return json.dumps(data, separators=(",", ":"))
