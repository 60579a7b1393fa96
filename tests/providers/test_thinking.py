"""A model that thinks for long and shows nothing of it, and what a try that is broken off costs."""

import socket
from itertools import chain, cycle

import pytest

from loop import BudgetExceeded, ModelError, replay
from loop.providers import exchange, tries
from loop.providers.openai import OpenAI
from loop.providers.settings import Settings
from tests.loopback import KEY, Answer, error
from tests.providers.hosted import OK, PLANS
from tests.samples import events
from tests.streams import event

PINGS = {
    "anthropic": event({"type": "ping"}),
    "openai": b'data: {"choices": [{"index": 0, "delta": {"content": ""}}]}\n\n',
}


def pinging(vendor):
    return Answer(PLANS, edit=lambda sent: chain(sent[:1], cycle([PINGS[vendor], 0.02])))


@pytest.mark.parametrize("sign", ["event", "comment", "blank"])
def test_a_model_may_think_for_as_long_as_its_service_shows_life(run, vendor, sign, monkeypatch):
    monkeypatch.setattr(exchange, "STREAM_TIMEOUTS", 1)
    ping = {"event": PINGS[vendor], "comment": b": keep-alive\n\n", "blank": b" "}[sign]
    thinks = Answer(PLANS, edit=lambda sent: [*[ping, 0.02] * 35, b"\n", b"".join(sent)])
    usage = run([thinks], timeout=0.5, model=f"{vendor}:other").usage
    assert (usage.tokens, usage.estimated) == (1500, False)


@pytest.mark.parametrize("vendor", ["openai"])
def test_openais_reasoning_models_may_think_in_silence(run):
    thinks = Answer(PLANS, edit=lambda sent: [sent[0], 0.7, *sent[1:]])
    assert run([thinks], timeout=0.5).usage.tokens == 1500


@pytest.mark.parametrize(
    ("name", "timeout", "seconds"), [("gpt-5.5", 300, 1200), ("gpt-5.5", 9, 9), ("qwen3", 300, 300)]
)
def test_they_may_even_before_the_response_unless_the_timeout_is_shortened(name, timeout, seconds):
    assert OpenAI(name, Settings(api_key=KEY, timeout=timeout)).patience.unanswered == seconds


def test_the_budget_of_seconds_is_what_ends_a_thought(run, server, vendor, monkeypatch):
    monkeypatch.setattr(exchange, "STREAM_TIMEOUTS", 0)
    monkeypatch.setattr(exchange, "LONGEST_THOUGHT", 0)
    with pytest.raises(BudgetExceeded, match="seconds") as raised:
        run([pinging(vendor)], timeout=0.5, budget={"seconds": 1})
    usage = raised.value.result.usage
    assert (len(server.requests), usage.estimated, usage.cost > 0) == (1, True, True)
    assert replay(raised.value.result.path).status == "verified"


def test_without_a_budget_a_thought_ends_at_last_and_is_counted_by_its_time(
    run, server, vendor, monkeypatch
):
    monkeypatch.setattr(exchange, "STREAM_TIMEOUTS", 1)
    monkeypatch.setattr(exchange, "LONGEST_THOUGHT", 1)
    with pytest.raises(ModelError, match="no whole reply within 1 s") as raised:
        run([pinging(vendor)], timeout=0.5)
    assert len(server.requests) == 1
    assert 35 <= raised.value.result.usage.output_tokens < 35 * 10


def test_an_estimate_stays_within_the_output_limit(run, monkeypatch):
    monkeypatch.setattr(tries, "_TOKENS_A_SECOND", 10**9)
    assert run([Answer(reset=True), OK], max_tokens=700).usage.output_tokens == 700 + 500


@pytest.mark.parametrize(
    "broken",
    [
        Answer(PLANS, delay=5),
        Answer(PLANS, edit=lambda sent: [sent[0], 5]),
        Answer(PLANS, edit=lambda sent: [b": busy\n\n", event(error(500).body)]),
        Answer(reset=True),
        Answer(body=b'{"choices": [{'),
        error(504),
    ],
    ids=["no response", "fell silent", "failed at work", "reset", "half a body", "gateway"],
)
def test_a_try_that_broke_off_has_an_estimate(run, vendor, broken):
    priced = {"anthropic": "anthropic:claude-haiku-5-5", "openai": "openai:gpt-4.1"}
    result = run([broken, OK], timeout=0.5, model=priced[vendor])
    [usage] = (each["usage"] for each in events(result.path) if each["event"] == "billed")
    assert usage["estimated"]
    assert min(usage["input_tokens"], usage["output_tokens"], usage["cost"]) > 0


def test_with_no_price_its_cost_is_unknown(run, vendor):
    with pytest.raises(ModelError) as raised:
        run(lambda body: Answer(reset=True), model=f"{vendor}:brand-new")
    assert raised.value.result.usage.cost is None


def test_a_try_that_was_turned_away_or_never_left_costs_nothing(run):
    assert run([error(500), error(429), OK]).usage.tokens == 1500
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="cannot connect") as raised:
            run([], base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert raised.value.result.usage.tokens == 0
