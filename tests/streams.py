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


def as_frames(message, piece):
    """The same in the binary frames of AWS."""
    events = (b64encode(_compact(each).encode()) for each in message_events(message, piece))
    return [frame("event", "chunk", {"bytes": each.decode()}) for each in events]


def frame(kind, name, data):
    """`kind` is `event` or `exception`."""
    fields = {":message-type": kind, f":{kind}-type": name}
    headers = b"".join(
        struct.pack(f">B{len(k)}sBH{len(v)}s", len(k), k.encode(), 7, len(v), v.encode())
        for k, v in fields.items()
    )
    payload = _compact(data).encode()
    sizes = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    whole = sizes + struct.pack(">I", crc32(sizes)) + headers + payload
    return whole + struct.pack(">I", crc32(whole))


def event(data):
    return f"event: {data['type']}\ndata: {_compact(data)}\n\n".encode()


def message_events(message, piece):
    usage = message.get("usage") or {}
    stop = {key: message.get(key) for key in ("stop_reason", "stop_details")}
    start = message | dict.fromkeys(stop) | {"content": [], "usage": usage | {"output_tokens": 3}}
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
    yield {"type": "message_delta", "delta": stop, "usage": counts}
    yield {"type": "message_stop"}


def _chunks(completion, piece, with_usage):
    [choice] = completion["choices"]
    top = {key: completion[key] for key in ("id", "created", "model")}
    top["object"] = "chat.completion.chunk"

    def chunk(delta, **end):
        return top | {"choices": [{"index": 0, "delta": delta, "finish_reason": None} | end]}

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
    yield chunk({}, **{key: value for key, value in choice.items() if key != "message"})
    if with_usage:
        yield top | {"choices": [], "usage": completion.get("usage")}


def _pieces(text, size):
    return [text[at : at + size] for at in range(0, len(text or ""), size)]


def _compact(data):
    return json.dumps(data, separators=(",", ":"))
