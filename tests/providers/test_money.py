import asyncio
import contextlib
import json
import re
import time

import genai_prices
import pytest

from loop import BudgetExceeded, InputError, ModelError, PlanLoop, Reply, Usage, replay
from loop.events import PlanArrived, RunStarted
from loop.providers.prices import cost, published
from loop.records.budget import Budget
from tests.loopback import KEY, Answer
from tests.providers.hosted import NAMES, OK, PLANS, counted, schema_sent
from tests.samples import REQUEST, ROOT, events

# Dollars per million tokens: 2 to read, 0.10 from the cache, 2.50 into it, and 10 to write.
SAME_PRICES = {"anthropic": "anthropic:claude-sonnet-5-6", "openai": "openai:gpt-6.2-sol"}


def failed(vendor, shape):
    spent = counted(vendor, 10_000, 1000)
    return {
        "stream": Answer("{", "error", fields=spent),
        "whole": Answer("{", "error", fields=spent, streams=False),
        "under 200": Answer(body={"error": {"code": 502, "message": "upstream"}} | spent),
        "status": Answer(status=500, body={"error": {"message": "upstream"}} | spent),
    }[shape]


@pytest.mark.parametrize("shape", ["stream", "whole", "under 200", "status"])
def test_the_budget_holds_between_billed_tries(run, server, vendor, shape):
    with pytest.raises(BudgetExceeded) as raised:
        run(lambda body: failed(vendor, shape), budget={"tokens": 12_000})
    result = raised.value.result
    assert (len(server.requests), result.usage.tokens) == (2, 22_000)
    assert result.usage.cost == pytest.approx(0.003)
    assert replay(result.path).status == "verified"


def test_every_billed_try_counts_when_all_fail(run, vendor):
    with pytest.raises(ModelError) as raised:
        run(lambda body: failed(vendor, "stream"))
    assert raised.value.result.usage.tokens == 55_000


def test_a_broken_stream_is_counted_by_its_length_and_marked_so(run):
    broken = Answer("x" * 40_000, piece=10_000, edit=lambda events: events[:-3])
    billed = events(run([broken, OK]).path)[2]
    assert (billed["event"], billed["usage"]["estimated"]) == ("billed", True)
    assert billed["usage"]["output_tokens"] == pytest.approx(10_000, abs=10)
    assert billed["usage"]["cost"] > 0


@pytest.mark.parametrize(
    "slow",
    [
        Answer(PLANS, delay=30),
        Answer(PLANS, pace=1),
        Answer(status=429, body={}, headers={"Retry-After": "60"}),
    ],
    ids=["silent", "writing", "waiting"],
)
def test_the_budget_of_seconds_holds_during_a_try(run, slow):
    began = time.monotonic()
    with pytest.raises(BudgetExceeded, match="seconds") as raised:
        run([slow], budget={"seconds": 0.4})
    assert time.monotonic() - began < 20
    assert replay(raised.value.result.path).status == "verified"


def test_cache_reads_and_writes_have_their_own_prices(run, vendor):
    if vendor == "anthropic":
        cache = {"cache_read_input_tokens": 20_000, "cache_creation_input_tokens": 4000}
        spent = counted(vendor, 1000, 500, **cache)
    else:
        cache = {"cached_tokens": 20_000, "cache_write_tokens": 4000}
        spent = counted(vendor, 25_000, 500, prompt_tokens_details=cache)
    usage = run([Answer(PLANS, fields=spent)], model=SAME_PRICES[vendor]).usage
    assert (usage.input_tokens, usage.cache_write_tokens) == (25_000, 4000)
    assert usage.cost == pytest.approx(0.002 + 0.002 + 0.01 + 0.005)


def test_the_same_start_is_marked_for_the_cache_in_every_attempt(run, server, vendor):
    run(["no plans", OK])
    bodies = [request["body"] for request in server.requests]
    if vendor == "anthropic":
        [first], [second] = (body["system"] for body in bodies)
        assert first["cache_control"] == {"type": "ephemeral"}
    else:
        [first], [second] = (body["messages"][0]["content"] for body in bodies)
        assert first["prompt_cache_breakpoint"] == bodies[0]["prompt_cache_options"]
    assert first == second
    assert schema_sent(server.requests[0]) == schema_sent(server.requests[1])


def test_a_server_that_refuses_the_marks_gets_none_again(run, server):
    refusal = Answer(status=400, body={"error": "unknown field: cache_control"})
    run([refusal, "no plans", OK])
    marked = ["cache" in json.dumps(request["body"]) for request in server.requests]
    assert marked == [True, False, False]


@pytest.mark.parametrize("vendor", ["openai"])
def test_thinking_that_shows_only_in_the_total_is_output(run, vendor):
    reply = Answer(PLANS, fields=counted(vendor, 1000, 500, total_tokens=9000))
    usage = run([reply], model="openai:gemini-2.5-pro").usage
    price = published("gemini-2.5-pro", Usage(input_tokens=1000, output_tokens=8000))
    assert (usage.output_tokens, usage.cost) == (8000, pytest.approx(price or -1))


def test_a_reported_cost_wins_over_the_list_but_not_over_own_prices(run, vendor):
    reply = Answer(PLANS, fields=counted(vendor, 1000, 500, cost=0.42))
    assert run([reply]).usage.cost == 0.42
    assert run([reply], budget={"input_price": 1, "output_price": 2}).usage.cost == 0.002


@pytest.mark.parametrize("counts", [(-1, 500), (1000, -1), ("many", None), (1e30, True)], ids=str)
def test_counts_that_cannot_be_leave_the_reply_with_its_cost_unknown(run, vendor, counts):
    result = run([Answer(PLANS, fields=counted(vendor, *counts, cost=-1))])
    assert (result.attempts, result.usage.cost) == (1, None)


def test_an_unknown_price_is_unknown_and_cannot_back_a_money_limit(run, vendor):
    assert run([OK], model=f"{vendor}:brand-new").usage.cost is None
    with pytest.raises(InputError, match="price"):
        run([], model=f"{vendor}:brand-new", budget={"usd": 1})


@pytest.mark.parametrize("read", [1000, 200_000, 200_001, 300_000])
@pytest.mark.parametrize(
    "name", ["claude-haiku-5-5", "claude-sonnet-4-5", "gpt-5.5", "gpt-6.2-sol", "gemini-2.5-pro"]
)
def test_list_prices_are_what_genai_prices_makes_them(name, read):
    counts = {"input_tokens": read, "cache_write_tokens": 200, "output_tokens": 50}
    theirs = genai_prices.calc_price(genai_prices.Usage(cache_read_tokens=300, **counts), name)
    assert published(name, Usage(cached_tokens=300, **counts)) == float(theirs.total_price)


def test_every_model_in_the_readme_has_a_price():
    named = re.findall(
        r"(?:anthropic:claude|openai:gpt)[\w.-]*\w", (ROOT / "README.md").read_text()
    )
    assert named
    assert all(cost(name, Usage(input_tokens=1), Budget()) for name in named)


@pytest.mark.parametrize(
    ("named", "usd"),
    [
        ("claude-sonnet-5-6", 0.007),
        ("openai:gpt-6.2-sol", 0.007),
        ("global.anthropic.claude-sonnet-5-5", 0.007),
        ("my-own", None),
        (None, None),
    ],
)
def test_an_own_model_is_priced_by_the_model_that_its_reply_names(named, usd):
    class Own:
        def complete(self, call):
            return Reply(PLANS, Usage(input_tokens=1000, output_tokens=500), model=named)

    assert PlanLoop(model=Own()).run(REQUEST).usage.cost == pytest.approx(usd)


def test_a_stream_that_the_caller_gives_up_is_counted(server, vendor):
    async def first_plan(planner):
        async with contextlib.aclosing(planner.astream(REQUEST)) as stream:
            async for event in stream:
                if isinstance(event, RunStarted):
                    folder = event.path
                elif isinstance(event, PlanArrived):
                    return folder
        return None

    server.script = [Answer(PLANS, pace=0.02)]
    address = {"base_url": server.base_url(vendor), "api_key": KEY}
    with PlanLoop(model=f"{vendor}:{NAMES[vendor]}", **address) as planner:
        result = events(asyncio.run(first_plan(planner)))[-1]["result"]
    assert (result["outcome"], result["usage"]["cost"] > 0) == ("interrupted", True)
