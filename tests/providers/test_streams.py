import json
import time
from itertools import chain, repeat

import pytest

from loop import Call, ModelError
from loop.providers import exchange
from loop.records.calls import Watch
from tests.loopback import KEY, Answer, error
from tests.providers.hosted import OK, PLANS, schema_sent
from tests.streams import event

CALL = Call(messages=[{"role": "user", "content": "Plans?"}], schema={"type": "string"})
MEGABYTE = 1_000_000


def test_text_is_shown_as_it_comes_without_the_key_and_not_for_every_token(adapter, server):
    text, shown = f"{KEY} {PLANS}", []
    pause = lambda events: [*events[:400], 0.5, *events[400:]]  # noqa: E731
    server.script = [Answer(text, piece=2, edit=pause)]
    reply = adapter.complete(CALL, Watch(print, shown.append, None))
    assert reply.text == f"[hidden] {PLANS}"
    assert any(700 < len(each) < 800 and reply.text.startswith(each) for each in shown)
    assert len(shown) < 100


def test_the_text_of_a_try_that_broke_is_taken_back(adapter, server):
    shown = []
    server.script = [Answer(PLANS, edit=lambda events: [*events[:20], 0.5]), OK]
    adapter.complete(CALL, Watch(lambda usage: None, shown.append, None))
    assert shown[0]
    assert "" in shown


def test_a_reply_that_keeps_coming_may_take_longer_than_the_timeout(run, server):
    run([Answer(PLANS, pace=0.8 / (len(PLANS) / 60))], timeout=0.5)
    assert time.monotonic() - server.requests[0]["at"] > 0.8


@pytest.mark.parametrize("streams", [True, False])
def test_trickled_bytes_do_not_put_off_the_deadline(run, vendor, streams):
    slow = Answer(PLANS, trickle=0.01, streams=streams)
    with pytest.raises(ModelError, match=r"within 0\.05 s"):
        run(lambda body: slow, timeout=0.05, model=f"{vendor}:other")


def test_an_endless_reply_is_given_up_and_not_paid_for_again(run, server, monkeypatch):
    monkeypatch.setattr(exchange, "STREAM_TIMEOUTS", 1.5)
    with pytest.raises(ModelError, match="no whole reply") as raised:
        run(lambda body: Answer(PLANS, piece=1, pace=0.01), timeout=0.5)
    assert len(server.requests) == 1
    assert raised.value.result.usage.output_tokens > 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda events: [
            each.replace(b"\n", b"\r\n").replace(b"data: ", b"data:") for each in events
        ],
        lambda events: [b": OPENROUTER PROCESSING\n\n", *events[:-1], events[-1].rstrip()],
        lambda events: [
            bytes([byte]) for byte in b"".join(events).replace(b"\\u00e9", "é".encode())
        ],
        lambda events: [*events, 60],
        lambda events: events[:-1],
    ],
    ids=["CRLF", "comments", "split letters", "left open", "no last event"],
)
def test_streams_as_servers_really_send_them_give_the_same_text(adapter, server, edit):
    server.script = [Answer("Café \u2028 \ud83d\ude00", piece=4, edit=edit)]
    reply = adapter.complete(CALL)
    assert (reply.text, reply.usage.tokens) == ("Café \u2028 😀", 1500)


@pytest.mark.parametrize(
    "ending",
    [[], [event(error(529, type="overloaded_error").body)], [b"data: {broken\n\n"]],
    ids=["closed", "error", "garbage"],
)
def test_a_stream_that_breaks_uses_no_attempt(run, ending):
    assert run([Answer(PLANS, edit=lambda events: events[:20] + ending), OK]).attempts == 1


def test_an_error_in_a_stream_is_sorted_by_its_type(run, server):
    spent = event(error(429, type="insufficient_quota").body)
    with pytest.raises(ModelError, match="credit is spent"):
        run([Answer(PLANS, edit=lambda events: [events[0], spent])])


@pytest.mark.parametrize(
    "said", ["Your organization must be verified to stream this model.", "unknown: stream_options"]
)
def test_a_server_that_refuses_to_stream_is_asked_without(run, server, said):
    assert run([error(400, said), "no plans", OK]).usage.tokens == 3000
    assert [each["body"].get("stream") for each in server.requests] == [True, None, None]
    assert all(map(schema_sent, server.requests))


def test_streaming_can_be_turned_off(run, server):
    run([OK], options={"stream": False})
    assert "stream" not in json.dumps(list(server.requests[0]["body"]))


@pytest.mark.parametrize("shape", ["events", "one event", "not streamed", "error"])
def test_a_huge_reply_is_read_only_up_to_the_limit(run, shape):
    sent = []

    def endless(events):
        start, rest = {
            "events": (events[:-5], events[-5]),
            "one event": ([b'data: {"text": "'], b"x" * MEGABYTE),
        }.get(shape, ([b'{"text": "'], b"x" * MEGABYTE))
        for part in chain(start, repeat(rest, 100)):
            sent.append(len(part))
            yield part

    huge = Answer("x" * 3 * MEGABYTE, piece=MEGABYTE, edit=endless)
    huge.status = 400 if shape == "error" else 200
    with pytest.raises(
        ModelError, match="HTTP 400" if shape == "error" else "over 10 MB"
    ) as raised:
        run(lambda body: huge)
    assert sum(sent) < 70 * MEGABYTE
    assert (raised.value.result.path / "events.jsonl").stat().st_size < 100_000


@pytest.mark.parametrize("choked", [error(500, "oops"), Answer(body=b"")], ids=["500", "empty"])
def test_a_gateway_that_chokes_on_streams_is_asked_without(run, choked):
    assert run(lambda body: choked if body.get("stream") else OK).attempts == 1
