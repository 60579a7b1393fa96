"""Both vendors' batch services on loopback. Each request is answered by the server's script."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from tests import loopback
from tests.loopback import Answer, Loopback, error

EXPIRE = Answer(status=408)
"""In a script, for a request that the service does not come to."""


@dataclass
class Batch:
    id: str
    requests: dict
    """Bodies by custom id."""
    file_id: str | None = None
    rejection: str | None = None
    """The code with which OpenAI turns the whole batch away."""
    answers: dict = field(default_factory=dict)
    looks: int = 0


class Vendors(Loopback):
    """A batch ends at the second look, unless `held`.

    `on_create(batch)` may return an Answer to send in place of the batch, which is then kept only
    if `keeps`. `refusal` answers every request. The next `cut` downloads lack their last line.
    """

    def __init__(self, script):
        super().__init__(script)
        self.RequestHandlerClass = _Handler
        self.batches, self.files = {}, {}
        self.held, self.keeps, self.refusal = False, False, None
        self.cut = 0
        self.on_create = lambda batch: None

    def submitted(self):
        return [body for batch in self.batches.values() for body in batch.requests.values()]

    def has_ended(self, batch, faults):
        batch.looks += 1
        if not (batch.answers or batch.rejection or self.held or batch.looks < 2):
            for key, body in reversed(batch.requests.items()):
                problem = next(faults(body), "stream" in body and "stream is not supported")
                answer = error(400, problem) if problem else self.script(body)
                batch.answers[key] = (
                    answer if isinstance(answer, Answer) else Answer(json.dumps(answer))
                )
        return bool(batch.answers)


class _Handler(loopback._Handler):
    def do_POST(self):
        if "batches" not in self.path and self.path != "/v1/files":
            return super().do_POST()
        server, data = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if server.refusal:
            return self._answer(server.refusal)
        if self.path == "/v1/files":
            server.files[name := f"file-{len(server.files)}"] = re.findall(rb'{"custom_id.*', data)
            return self._send(Answer(), {"id": name})
        body, name = json.loads(data), f"batch_{len(server.batches)}"
        if file_id := body.get("input_file_id"):
            pairs = [
                (each["custom_id"], each["body"]) for each in map(json.loads, server.files[file_id])
            ]
            assert len({body["model"] for _, body in pairs}) == 1
        else:
            pairs = [(each["custom_id"], each["params"]) for each in body["requests"]]
        assert all(re.fullmatch(r"[\w-]{1,64}", key) for key, _ in pairs)
        server.batches[name] = batch = Batch(name, dict(pairs), file_id)
        if not (instead := server.on_create(batch)):
            return self._send(Answer(), self._described(batch))
        if not server.keeps:
            del server.batches[name]
        return self._answer(instead)

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        if server.refusal:
            return self._answer(server.refusal)
        match url.path.replace("/messages", "").split("/")[2:]:
            case ["batches"]:
                return self._send(Answer(), self._page(parse_qs(url.query), "messages" in url.path))
            case ["batches", name] if name in server.batches:
                return self._send(Answer(), self._described(server.batches[name]))
            case ["batches", name, "results"]:
                return self._lines(_anthropic_results(server.batches[name]))
            case ["files", name, "content"]:
                name, kind = name.split("-")
                return self._lines(_openai_results(server.batches[name], kind == "output"))
        return self._answer(error(404, "no such batch"))

    def _page(self, query, anthropic):
        """One batch a page, newest first."""
        known = [b for b in reversed(self.server.batches.values()) if anthropic != bool(b.file_id)]
        for after in query.get("after", query.get("after_id", [])):
            known = known[[batch.id for batch in known].index(after) + 1 :]
        data = [self._described(batch) for batch in known[:1]]
        return {
            "data": data,
            "has_more": len(known) > 1,
            "last_id": (data and data[0]["id"]) or None,
        }

    def _described(self, batch):
        if not batch.file_id:
            ended = self.server.has_ended(batch, loopback._anthropic_faults)
            counts = dict.fromkeys(["canceled", "errored", "expired", "processing", "succeeded"], 0)
            results = f"{self.server.url}/v1/messages/batches/{batch.id}/results"
            return {
                "id": batch.id,
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": counts
                | {"succeeded" if ended else "processing": len(batch.requests)},
                "results_url": results if ended else None,
            }
        described = {"id": batch.id, "input_file_id": batch.file_id, "status": "in_progress"}
        if batch.rejection:
            errors = {"data": [{"code": batch.rejection, "message": "The batch was turned away."}]}
            return described | {"status": "failed", "errors": errors}
        if not self.server.has_ended(batch, loopback._openai_faults):
            return described
        return described | {
            "request_counts": {"completed": len(list(_openai_results(batch, True)))},
            "status": "expired" if EXPIRE in batch.answers.values() else "completed",
            "output_file_id": f"{batch.id}-output",
            "error_file_id": f"{batch.id}-errors",
        }

    def _answer(self, answer):
        self._send(answer, answer.body)

    def _lines(self, lines):
        if self.server.cut:
            self.server.cut, lines = self.server.cut - 1, list(lines)[:-1]
        text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
        self._send(Answer(), text.encode())


def _anthropic_results(batch):
    for key, answer in batch.answers.items():
        if answer == EXPIRE:
            result = {"type": "expired"}
        elif answer.status == 200:
            result = {
                "type": "succeeded",
                "message": loopback._message(answer, batch.requests[key]),
            }
        else:
            kind = {400: "invalid_request_error", 402: "billing_error"}.get(
                answer.status, "api_error"
            )
            result = {"type": "errored", "error": {"error": answer.body["error"] | {"type": kind}}}
        yield {"custom_id": key, "result": result}


def _openai_results(batch, successes):
    for key, answer in batch.answers.items():
        if (answer.status == 200) != successes:
            continue
        if answer == EXPIRE:
            yield {"custom_id": key, "response": None, "error": {"code": "batch_expired"}}
        else:
            body = answer.body or loopback._completion(answer, batch.requests[key])
            yield {"custom_id": key, "response": {"status_code": answer.status, "body": body}}
