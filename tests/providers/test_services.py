import json
import pickle
import time
from email.utils import formatdate

import pytest

from loop import ModelError, PlanLoop, replay
from loop.providers import service
from loop.providers.failures import from_status, is_pointless
from loop.providers.service import FIRST_WAIT
from loop.providers.tries import BUSY_TRIES
from tests.loopback import KEY, Answer, error
from tests.providers.hosted import NAMES, OK, PLANS, counted, schema_sent
from tests.samples import REQUEST, changed, events
from tests.streams import event


def test_a_run_uses_native_structured_output_and_logs_what_was_served(run, server, vendor):
    result = run([OK], max_tokens=30_000, options={"metadata": {"user_id": "u1"}})
    [request] = server.requests
    assert '"enum": ["residents", "repairer", "library"]' in json.dumps(schema_sent(request))
    assert request["body"]["metadata"] == {"user_id": "u1"}
    reply = events(result.path)[2]
    assert (reply["model"], reply["request_id"]) == (f"{NAMES[vendor]}-served", "req_1")
    usage = result.usage
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1000, 100, 500)
    assert 0 < usage.cost < 0.1


def test_large_casts_and_details_stay_within_what_the_services_accept(run, server):
    crowd = [{"id": f"p{n}", "capabilities": [f"c{n}"]} for n in range(400)]
    number = {"type": ["number", "null"], "minimum": 0}
    details = {"properties": {"cost": {"$ref": "#/$defs/n"}}, "$defs": {"n": number}}
    run([OK], changed(REQUEST, participants=REQUEST["participants"] + crowd, details=details))
    [request] = server.requests
    assert '"cost": {"anyOf"' in json.dumps(schema_sent(request))


@pytest.mark.parametrize(
    "failure",
    [
        *(error(status) for status in (408, 409, 429, 500, 529)),
        error(400, headers={"x-should-retry": "true"}),
        error(429, "See your usage limits."),
        error(500, "unexpected end of JSON input"),
        Answer(reset=True),
        Answer(PLANS, "error"),
        Answer(PLANS, "error", streams=False),
        Answer(body=b"<html>Gateway</html>", headers={"Content-Type": "text/html"}),
        Answer(body=b'{"choices": [{'),
        Answer(body={"error": {"code": 502, "message": "upstream failed"}}),
    ],
    ids=lambda answer: f"{answer.status} {str(answer.body)[:12]}",
)
def test_what_is_transient_is_retried_and_uses_no_attempt(run, server, failure):
    assert run([failure, failure, OK]).attempts == 1
    assert len({json.dumps(request["body"]) for request in server.requests}) == 1


@pytest.mark.parametrize(
    ("failure", "tries", "remedy"),
    [
        (error(401, f"invalid key {KEY}"), 1, "key was refused"),
        (error(404), 1, "model's name"),
        (error(400, "prompt is too long: 250000 tokens"), 1, "too large for this model"),
        (error(400, "no", code="context_length_exceeded"), 1, "too large for this model"),
        (error(500, "the request exceeds the available context size"), 1, "too large for this"),
        (error(429, "Request too large for gpt on tokens per min"), 1, "too large for this"),
        (error(413), 1, "too large for this model"),
        (error(400, "API key not valid.", type="INVALID_ARGUMENT"), 1, "key was refused"),
        (error(429, type="insufficient_quota"), 1, "credit is spent"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), 1, "credit is spent"),
        (error(429, headers={"Retry-After": "3600"}), 1, "in 3,600 s"),
        (error(503, headers={"x-should-retry": "false"}), 1, "503"),
        (error(503), service.TRIES, "later"),
    ],
    ids=lambda value: str(getattr(value, "status", value)),
)
def test_a_lasting_failure_ends_the_run_with_a_remedy_and_no_key(
    run, server, failure, tries, remedy
):
    with pytest.raises(ModelError, match=remedy) as raised:
        run(lambda body: failure)
    result = raised.value.result
    assert (len(server.requests), result.outcome) == (tries, "model_error")
    assert KEY not in str(raised.value) + (result.path / "events.jsonl").read_text()
    assert replay(result.path).status == "verified"


def test_retry_after_is_honoured(run, server):
    run([error(429, headers={"retry-after-ms": "300", "retry-after": "100"}), OK])
    assert server.requests[1]["at"] - server.requests[0]["at"] >= 0.3
    dated = from_status(503, None, {"retry-after": formatdate(time.time() + 60, usegmt=True)})
    assert dated.wait == pytest.approx(60, abs=5)


def test_cut_off_refused_and_empty_replies_each_get_their_own_finding(run, vendor):
    cut = Answer('{"plans": [', "max_tokens" if vendor == "anthropic" else "length")
    policy = {"frozen": True, "max_attempts": 4}
    result = run([cut, Answer("I cannot.", "refusal"), Answer(None), OK], policy=policy)
    firsts = [attempt.findings[0] for attempt in result.history[:3]]
    assert firsts == ["schema/cut_off", "schema/refused", "schema/empty"]


@pytest.mark.parametrize("streams", [True, False])
@pytest.mark.parametrize(
    ("vendor", "details", "reason"),
    [
        ("anthropic", {"category": "cyber", "explanation": "Malware."}, "(cyber) Malware."),
        ("anthropic", {"category": "bio", "explanation": None}, "(bio)"),
        ("anthropic", {"category": None, "explanation": "Not this."}, "Not this."),
        ("openai", {}, "(content_filter)"),
        ("openai", {"native_finish_reason": "RECITATION"}, "(RECITATION)"),
        (
            "openai",
            {"content_filter_results": {"hate": {"filtered": False}, "harm": {"filtered": True}}},
            "(harm)",
        ),
    ],
)
def test_a_refusal_gives_its_reason_before_what_was_written(run, vendor, details, reason, streams):
    stop = "refusal" if vendor == "anthropic" else "content_filter"
    result = run([Answer(PLANS[:400], stop, details=details, streams=streams), OK])
    verdict = next(each["verdict"] for each in events(result.path) if "verdict" in each)
    assert reason in verdict["findings"][0]["message"]


@pytest.mark.parametrize(
    "limited",
    [
        error(500, "BedrockException - throttlingException: Too many tokens, please wait."),
        error(400, "Too many tokens, please wait before trying again."),
        error(429, "Provider returned error", metadata={"raw": "Too many tokens, please wait."}),
        *(
            Answer(PLANS, edit=lambda events, kind=kind: [event(error(200, **kind).body)])
            for kind in (
                {"code": "429"},
                {"code": "RESOURCE_EXHAUSTED"},
                {"type": "rate_limit_error"},
            )
        ),
    ],
    ids=["500", "400", "upstream's", "number", "Google's", "Anthropic's"],
)
def test_a_rate_limit_is_one_however_it_is_passed_on(run, server, limited):
    with pytest.raises(ModelError, match="rate limit") as raised:
        run(lambda body: limited)
    assert (len(server.requests), raised.value.result.usage.tokens) == (BUSY_TRIES, 0)


def test_a_server_without_schemas_is_asked_in_the_prompt_alone(run, server):
    refusal = error(400, "response_format json_schema is not supported")
    assert run([refusal, "Let me think.", f"```json\n{json.dumps(OK)}\n```"]).attempts == 2
    assert [bool(schema_sent(request)) for request in server.requests] == [True, False, False]


def test_another_address_gets_nothing_that_is_meant_for_the_vendor(
    run, server, vendor, monkeypatch
):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{vendor.upper()}_{name}", "vendor-secret")
    monkeypatch.setenv(
        f"{vendor.upper()}_CUSTOM_HEADERS", "X-Team: vendor-secret\nauthorization: vendor-secret"
    )
    run([OK], api_key=None)
    monkeypatch.setenv("PLANLOOP_API_KEY", "own-key")
    run([OK], api_key=None)
    assert "vendor-secret" not in str([request["headers"].items() for request in server.requests])
    assert server.requests[1]["headers"]["Authorization"] == "Bearer own-key"


def test_the_model_comes_from_the_argument_then_the_request_then_the_environment(
    server, monkeypatch
):
    server.script = lambda body: OK
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url("openai"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert PlanLoop().first_call(REQUEST).step != "plans"  # A key alone leaves it local.
    monkeypatch.setenv("PLANLOOP_MODEL", "openai:environment")
    asking = changed(REQUEST, model="openai:request")
    for model, request in (("openai:argument", asking), (None, asking), (None, REQUEST)):
        with PlanLoop(model=model) as planner:
            planner.run(request)
    assert [each["body"]["model"] for each in server.requests] == [
        "argument",
        "request",
        "environment",
    ]
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("streams", [True, False])
@pytest.mark.parametrize("place", ["reasoning", "tool"])
def test_plans_are_read_wherever_the_server_puts_them(run, place, streams):
    text = f'A sketch: {{"plans": [1]}}. So:\n```json\n{PLANS}\n```' if place != "tool" else PLANS
    result = run([Answer(text, place=place, streams=streams)])
    assert [plan.title for plan in result.plans] == [plan["title"] for plan in OK["plans"]]
    assert result.attempts == 1


def test_reasoning_that_does_not_end_in_an_answer_is_no_answer(run, vendor):
    musing = Answer(f"Perhaps {PLANS}, but no.", place="reasoning")
    cut = Answer(PLANS, "max_tokens" if vendor == "anthropic" else "length", place="reasoning")
    assert run([musing, cut, OK]).attempts == 3


@pytest.mark.parametrize("status", [429, 529])
def test_a_limit_that_names_no_wait_is_outlasted_for_a_minute(run, monkeypatch, status):
    scale = 1 / 250
    monkeypatch.setattr(service, "FIRST_WAIT", FIRST_WAIT * scale)
    first = []

    def limited_for_a_minute(body):
        first.append(time.monotonic())
        return OK if time.monotonic() - first[0] > 60 * scale else error(status)

    assert run(limited_for_a_minute).attempts == 1


@pytest.mark.parametrize(
    ("failure", "pointless"),
    [(error(401), True), (error(402), True), (error(400), False), (error(503), False)],
)
def test_an_error_tells_whether_other_runs_would_fail_too(run, failure, pointless):
    with pytest.raises(ModelError) as raised:
        run(lambda body: failure)
    assert is_pointless(pickle.loads(pickle.dumps(raised.value))) == pointless


def test_a_prompt_that_the_counts_show_was_cut_is_reported(run, vendor, caplog):
    long = changed(REQUEST, context="The hall is open on Saturdays. " * 700)
    run([Answer(PLANS, fields=counted(vendor, 6500, 500))], long)
    assert not caplog.text
    run([Answer(PLANS, fields=counted(vendor, 2048, 500))], long)
    assert "prompt seems to have been cut" in caplog.text


@pytest.mark.parametrize("vendor", ["anthropic"])
def test_a_full_context_is_not_blamed_on_the_output_limit(run):
    with pytest.raises(ModelError, match="too large for this model") as raised:
        run([Answer('{"plans": [', "model_context_window_exceeded")])
    assert raised.value.result.usage.tokens == 1500


def test_the_output_limit_grows_with_the_plans_and_gives_way_if_refused(run, server, vendor):
    def limits(plans, script):
        server.requests.clear()
        with pytest.raises(ModelError):
            run([*script, error(401)], changed(REQUEST, plans=plans), model=f"{vendor}:other")
        return [request["body"].get("max_tokens") for request in server.requests]

    few, many = limits(3, []), limits(20, [error(400, "max_tokens: 44000 > 8192")])
    if vendor == "anthropic":
        assert (few, many) == ([16_800], [44_000, 8192])
    else:
        assert (few, many) == ([None], [44_000, None])
