import asyncio
import time

import anthropic
import openai
import pytest

from loop import BudgetExceeded, InputError, ModelError, PlanLoop
from loop.providers import clients, service
from loop.providers.tries import BUSY_TRIES
from tests.loopback import KEY, Answer, Loopback, error
from tests.providers.hosted import OK, PLANS, schema_sent
from tests.samples import REQUEST
from tests.streams import frame

TOKEN = "gateway-token-9876543210"
# The SDK's class, its arguments, the model, and how the path of a request ends.
READY = {
    "OpenAI": ({"api_key": KEY}, "openai:gpt-6.2-sol", "/v1/chat/completions"),
    "AzureOpenAI": (
        {"azure_ad_token_provider": lambda: KEY, "api_version": "2026-01-01"},
        "openai:my-deployment",
        "/deployments/my-deployment/chat/completions?api-version=2026-01-01",
    ),
    "Anthropic": ({"api_key": KEY}, "anthropic:claude-sonnet-5-6", "/v1/messages"),
    "AnthropicBedrock": (
        {"api_key": KEY, "aws_region": "eu-west-1"},
        "anthropic:global.anthropic.claude-sonnet-5-5",
        "claude-sonnet-5-5/invoke-with-response-stream",
    ),
    "AnthropicVertex": (
        {"access_token": KEY, "region": "global", "project_id": "p"},
        "anthropic:claude-sonnet-5-6",
        "claude-sonnet-5-6:streamRawPredict",
    ),
}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(service, "FIRST_WAIT", 0.0001)


def ready(server, kind, prefix=""):
    arguments, model, _ = READY[kind]
    url = server.url + {"OpenAI": "/v1", "AzureOpenAI": "/openai"}.get(kind, "")
    make = getattr(openai if "OpenAI" in kind else anthropic, prefix + kind)
    return model, make(base_url=url, default_headers={"X-Gateway": TOKEN}, **arguments)


@pytest.mark.parametrize("prefix", ["", "Async"])
@pytest.mark.parametrize("kind", READY)
def test_a_ready_client_serves_run_and_arun_with_our_prices_and_stays_open(server, kind, prefix):
    model, client = ready(server, kind, prefix)
    served = "gpt-6.2-sol" if "OpenAI" in kind else "claude-sonnet-5-5"
    server.script = lambda body: Answer(PLANS, fields={"model": served})
    with PlanLoop(model=model, client=client, budget={"usd": 1}) as planner:
        ways = [planner.run, lambda request: asyncio.run(planner.arun(request))] * 2
        assert [way(REQUEST).usage.cost for way in ways] == [0.00681] * 4
    assert (client.is_closed(), client.max_retries, len(server.requests)) == (False, 2, 4)
    for request in server.requests:
        assert request["path"].endswith(READY[kind][2])
        assert request["headers"]["X-Gateway"] == TOKEN
        assert schema_sent(request)


@pytest.mark.parametrize("kind", ["AzureOpenAI", "AnthropicVertex"])
def test_a_ready_client_has_our_retries_alone_and_its_tokens_hidden(server, kind):
    model, client = ready(server, kind)
    server.script = lambda body: error(503, f"Bearer%20{KEY} {TOKEN}")
    with pytest.raises(ModelError, match=r"503: (Bearer%20)?\[hidden\] \[hidden\]"):
        PlanLoop(model=model, client=client).run(REQUEST)
    assert len(server.requests) == service.TRIES


@pytest.mark.parametrize(
    ("kind", "said", "tries", "remedy"),
    [
        ("throttlingException", "Too many tokens, please wait", BUSY_TRIES, "That is a rate limit"),
        ("validationException", "Input is too long for requested model", 1, "The prompt is too"),
        ("validationException", "Odd field", 1, "Check the model's name"),
        ("modelStreamErrorException", "It broke", service.TRIES, "Try again later"),
    ],
)
def test_bedrocks_errors_inside_a_stream_are_sorted_by_their_kind(
    server, kind, said, tries, remedy
):
    model, client = ready(server, "AnthropicBedrock")
    failed = frame("exception", kind, {"message": said})
    server.script = lambda body: Answer(PLANS, edit=lambda frames: [*frames[:5], failed])
    with pytest.raises(ModelError, match=f"{kind}: {said}. {remedy}"):
        PlanLoop(model=model, client=client).run(REQUEST)
    assert len(server.requests) == tries


@pytest.mark.parametrize("prefix", ["", "Async"])
def test_bedrocks_pings_give_a_model_time_to_think(server, prefix):
    model, client = ready(server, "AnthropicBedrock", prefix)
    server.script = [Answer(PLANS, edit=lambda sent: [sent[0], *[sent[1], 0.02] * 35, *sent[2:]])]
    assert PlanLoop(model=model, client=client, timeout=0.5).run(REQUEST).usage.tokens == 1500


def test_a_deployments_broken_try_is_priced_as_the_model_that_last_answered(server):
    model, client = ready(server, "AzureOpenAI")
    served = {"model": "gpt-6.2-sol"}
    server.script = [Answer("no", fields=served), Answer(reset=True), Answer(PLANS, fields=served)]
    usage = PlanLoop(model=model, client=client, budget={"usd": 1}).run(REQUEST).usage
    assert (usage.estimated, usage.cost > 2 * 0.00681) == (True, True)


def test_a_sync_client_is_held_to_the_budget_of_seconds(server):
    model, client = ready(server, "OpenAI")
    server.script, began = [Answer(PLANS, pace=1)], time.monotonic()
    with pytest.raises(BudgetExceeded):
        PlanLoop(model=model, client=client, budget={"seconds": 0.3}).run(REQUEST)
    assert time.monotonic() - began < 20


@pytest.mark.parametrize(
    ("wrong", "fix"),
    [
        ({"model": "anthropic:claude"}, "must be openai:NAME"),
        ({"model": None}, "must be openai:NAME"),
        ({"api_key": KEY}, "Drop base_url and api_key"),
        ({"client": openai.OpenAI}, "give a client"),
    ],
)
def test_a_client_that_does_not_suit_is_refused_with_the_fix(server, wrong, fix):
    model, client = ready(server, "OpenAI")
    with pytest.raises(InputError, match=fix):
        PlanLoop(**{"model": model, "client": client} | wrong).run(REQUEST)


def test_an_address_may_have_a_query_and_the_whole_route(run, server, vendor):
    route = "/v1/messages" if vendor == "anthropic" else "/openai/deployments/d/chat/completions"
    run([OK], base_url=f"{server.url}{route}?api-version=2026-01-01")
    [request] = server.requests
    assert request["path"] == f"{route}?api-version=2026-01-01"
    assert request["headers"]["api-key"] == KEY


@pytest.fixture
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.usefixtures("no_proxies")
def test_a_model_on_this_machine_is_reached_past_any_proxy(run, server, vendor, monkeypatch):
    with Loopback() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks"))
        run([OK])
        monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", server.base_url(vendor))
        run([OK], base_url=None)
    assert (len(server.requests), proxy.requests) == (2, [])


@pytest.mark.usefixtures("no_proxies")
@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("ALL_PROXY", "socks"), ("all_proxy", "socks5"), ("HTTP_PROXY", "http")],
)
def test_a_proxy_that_does_not_work_is_named(run, monkeypatch, variable, scheme):
    monkeypatch.setattr(clients, "_is_direct", lambda url: False)
    with Loopback(lambda body: Answer(reset=True)) as proxy:
        monkeypatch.setenv(variable, proxy.url.replace("http://", f"{scheme}://me:hunter2@"))
        with pytest.raises(ModelError, match=f"proxy in {variable}") as raised:
            run([OK])
    assert "hunter2" not in str(raised.value)
