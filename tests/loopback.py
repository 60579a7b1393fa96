"""A loopback server that speaks both vendors' APIs, and refuses what the real services refuse."""

import json
import re
import socket
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from urllib.parse import urlsplit

from tests.streams import as_events, as_frames

KEY = "dummy-key-0123456789"


@dataclass
class Answer:
    """What to send back. Anything else in a script is the model's text, or data to send as JSON."""

    text: str | None = ""
    stop: str | None = None
    """The vendor's own stop reason."""
    status: int = 200
    body: object = None
    """Sent in place of a well-formed reply: bytes as they are, anything else as JSON."""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    trickle: float = 0
    """Seconds between bytes."""
    reset: bool = False
    place: str = "text"
    """Where the text is: also `reasoning`, or `tool` for a tool call's arguments."""
    fields: dict = field(default_factory=dict)
    """In place of those at the top of the reply, such as `usage`."""
    details: dict = field(default_factory=dict)
    """Why it stopped: Anthropic's `stop_details`, or more fields of OpenAI's choice."""
    streams: bool = True
    """False for a server that ignores `stream`."""
    piece: int = 60
    """Characters in each event of a stream."""
    pace: float = 0
    """Seconds for which the model writes each piece, streamed or not."""
    edit: object = None
    """A function from a stream's events to those to send. A number among them is a pause."""


def error(status, message="failed", headers=None, **fields):
    detail = {"type": "api_error", "message": message, **fields}
    return Answer(status=status, body={"type": "error", "error": detail}, headers=headers or {})


class Loopback(ThreadingHTTPServer):
    """`script` is a list of answers in order, or a function from a request's body to one."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, script=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = script, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def base_url(self, vendor):
        return self.url if vendor == "anthropic" else f"{self.url}/v1"

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen = {"path": self.path, "headers": self.headers, "body": body, "at": time.monotonic()}
        self.server.requests.append(seen)
        path = urlsplit(self.path).path
        bedrock = path.endswith("/invoke-with-response-stream")
        anthropic = bedrock or path == "/v1/messages" or path.endswith("awPredict")
        if not anthropic and not re.fullmatch(
            r"/(v1|openai/deployments/.+)/chat/completions", path
        ):
            answer = error(404, "no such route")
        elif problem := next((_anthropic_faults if anthropic else _openai_faults)(body), None):
            answer = error(400, problem, type="invalid_request_error")
        else:
            script = self.server.script
            answer = script(body) if callable(script) else script.pop(0)
        if not isinstance(answer, Answer):
            answer = Answer(answer if isinstance(answer, str) else json.dumps(answer))
        reply = (_message if anthropic else _completion)(answer, body)
        plain = answer.body is not None or answer.reset
        with suppress(OSError):
            if bedrock and not plain:
                self._stream(
                    answer, as_frames(reply, answer.piece), "application/vnd.amazon.eventstream"
                )
            elif body.get("stream") and answer.streams and not plain:
                counted = body.get("stream_options", {}).get("include_usage")
                self._stream(answer, as_events(reply, answer.piece, counted))
            else:
                time.sleep(answer.pace * len(answer.text or "") / answer.piece)
                self._send(answer, reply if answer.body is None else answer.body)

    def _stream(self, answer, events, kind="text/event-stream"):
        time.sleep(answer.delay)
        self._begin(answer, {"Content-Type": kind, "Transfer-Encoding": "chunked"})
        if answer.edit:
            events = answer.edit(events)
        elif answer.trickle:
            events = [part for byte in b"".join(events) for part in (bytes([byte]), answer.trickle)]
        elif not answer.pace:
            events = [b"".join(events)]
        began = time.monotonic()
        for number, event in enumerate(events):
            if not isinstance(event, bytes):
                time.sleep(event)
                continue
            time.sleep(max(0, began + number * answer.pace - time.monotonic()))
            self.wfile.write(b"%x\r\n%b\r\n" % (len(event), event))
        self.wfile.write(b"0\r\n\r\n")

    def _begin(self, answer, headers):
        self.send_response(answer.status)
        ids = {"request-id": "req_1", "x-request-id": "req_1"}
        for name, value in (headers | ids | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, answer, reply):
        time.sleep(answer.delay)
        if answer.reset:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self._begin(answer, {"Content-Type": "application/json", "Content-Length": len(data)})
        step = 1 if answer.trickle else max(1, len(data))
        for start in range(0, len(data), step):
            self.wfile.write(data[start : start + step])
            time.sleep(answer.trickle)

    def log_message(self, *_):
        pass


def _message(answer, body):
    thinking = {"type": "thinking", "thinking": "{not the answer}", "signature": "s"}
    content = [thinking, *([{"type": "text", "text": answer.text}] if answer.text else [])]
    if answer.place == "reasoning":
        content = [thinking | {"thinking": answer.text}]
    elif answer.place == "tool":
        tool = {"type": "tool_use", "id": "toolu_1", "name": _tool_name(body)}
        content = [tool | {"input": json.loads(answer.text)}]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": f"{body.get('model')}-served",
        "content": content,
        "stop_reason": answer.stop or "end_turn",
        "stop_details": answer.details or None,
        "usage": {"input_tokens": 900, "cache_read_input_tokens": 100, "output_tokens": 500},
    } | answer.fields


def _completion(answer, body):
    refused = answer.stop == "refusal"
    message = {"role": "assistant", "content": None if refused else answer.text}
    if answer.place == "reasoning":
        message |= {"content": "", "reasoning_content": answer.text}
    elif answer.place == "tool":
        function = {"name": _tool_name(body), "arguments": answer.text}
        calls = [{"id": "call_1", "type": "function", "function": function}]
        message |= {"content": None, "tool_calls": calls}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": f"{body['model']}-served",
        "choices": [
            {
                "index": 0,
                "message": message | {"refusal": answer.text if refused else None},
                "finish_reason": "stop" if refused else answer.stop or "stop",
            }
            | answer.details
        ],
        "usage": {
            "prompt_tokens": 1000,
            "prompt_tokens_details": {"cached_tokens": 100},
            "completion_tokens": 500,
            "total_tokens": 1500,
        },
    } | answer.fields


def _tool_name(body):
    tool = body.get("tools", [{"name": "answer"}])[0]
    return tool.get("function", tool)["name"]


def _anthropic_faults(body):
    yield from (
        f"{key} is not supported" for key in ("temperature", "top_p", "top_k") if key in body
    )
    if "max_tokens" not in body:
        yield "max_tokens: field required"
    roles = [message["role"] for message in body["messages"]]
    if roles[-1] == "assistant":
        yield "messages: no prefill"
    if roles[0] == "system" or ("assistant", "system") in pairwise(roles):
        yield "messages: a system message must follow a user's turn"
    bounds = {"maxItems", "minLength", "maxLength", "minimum", "maximum", "uniqueItems", "oneOf"}
    if wanted := body.get("output_config", {}).get("format"):
        yield from _schema_faults(wanted["schema"], bounds | {"not", "allOf"})


def _openai_faults(body):
    if body["model"].startswith("gpt-"):
        yield from (
            f"{key} is not supported" for key in ("temperature", "max_tokens") if key in body
        )
    if wanted := body.get("response_format", {}).get("json_schema"):
        yield from strict_faults(wanted["schema"])


def strict_faults(schema):
    """What OpenAI's strict mode refuses."""
    nodes = list(_nodes(schema))
    yield from _schema_faults(schema, {"not", "allOf", "oneOf", "if", "uniqueItems"})
    if sum(len(node.get("enum", ())) for node in nodes) > 1000:
        yield "Invalid schema: over 1000 enum values"
    if any(set(node.get("properties", ())) != set(node.get("required", ())) for node in nodes):
        yield "Invalid schema: every property must be required"


def _schema_faults(schema, unsupported):
    if schema.get("type") != "object":
        yield "Invalid schema: the root must be an object"
    for node in _nodes(schema):
        yield from (f"Invalid schema: {key} is not supported" for key in unsupported & node.keys())
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "Invalid schema: additionalProperties must be false"


def _nodes(node):
    yield node
    inner = [*node.get("properties", {}).values(), *node.get("anyOf", ())]
    for child in inner + ([node["items"]] if "items" in node else []):
        yield from _nodes(child)
