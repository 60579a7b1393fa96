import json
import logging
import subprocess
import sys

import pytest
import structlog

from loop import (
    AttemptsExhausted,
    Finding,
    InputError,
    ModelError,
    PlanLoop,
    Reply,
    evaluate_batch,
    replay,
)
from loop.testing import ScriptedModel
from tests.samples import (
    GOOD,
    LESSONS,
    REFERRALS,
    REPAIR,
    REQUEST,
    ROOT,
    SHELF,
    THREE_ATTEMPTS,
    batch,
    changed,
    events,
    relabelled,
    retitled,
)


def run(replies, request=REQUEST, **settings):
    """The result, passed or not, and the model. Every run must replay."""
    model = ScriptedModel(replies)
    try:
        result = PlanLoop(model=model, **settings).run(request)
    except (AttemptsExhausted, ModelError) as error:
        result = error.result
    assert replay(result.path).status == "verified"
    return result, model


def titles(result):
    return [plan.title for plan in result.plans]


def verdicts(result):
    return [event["verdict"] for event in events(result.path) if event["event"] == "verdict"]


def test_a_good_reply_passes_at_once_with_its_labels_mapped():
    result, _ = run([batch(REPAIR, changed(LESSONS, operator="Coaching"), SHELF)])
    assert (result.passed, result.outcome, result.attempts) == (True, "passed", 1)
    assert result.plans[1].operator == "training"
    assert result.model_dump(mode="json") == json.loads((result.path / "result.json").read_bytes())


def test_replace_keeps_the_good_plans_and_asks_for_the_rest():
    result, model = run([batch(REPAIR, retitled(REPAIR), LESSONS), batch(SHELF)])
    assert titles(result) == ["Saturday repairs", "Fix-it lessons", "A tool shelf"]
    assert [rejected.plan["title"] for rejected in result.rejected] == ["Another name"]
    assert "identical" in result.rejected[0].reasons[0]
    assert model.calls[0].schema == model.calls[1].schema
    assert model.calls[1].prompt + "\n" == (ROOT / "tests/fixtures/retry_prompt.txt").read_text()


def test_regenerate_starts_again_and_fails_with_its_best_batch():
    replies = [batch(REPAIR, retitled(REPAIR)), batch(REPAIR, LESSONS), batch(SHELF)]
    result, model = run(replies, policy={"frozen": True, "retry": "regenerate"})
    assert (result.outcome, result.attempts) == ("exhausted", 3)
    assert titles(result) == ["Saturday repairs", "Fix-it lessons"]
    assert "Write 3 new plans" in model.calls[2].prompt
    assert "Another name" not in model.calls[2].prompt


def test_spare_plans_are_candidates_and_the_widest_set_wins():
    result, _ = run([batch(REPAIR, "junk", REFERRALS, LESSONS, SHELF)])
    assert result.verdict.closest.distance > evaluate_batch(GOOD).closest.distance
    assert titles(result) == ["Newsletter referrals", "Fix-it lessons", "A tool shelf"]
    assert len(result.rejected) == 2


def test_a_failed_plan_that_returns_under_new_labels_is_named_and_still_fails():
    near = changed(REPAIR, title="Home visits")
    for stage, text in zip(
        near["stages"],
        [
            "Owners phone to book a weekday slot.",
            "Toasters get fixed in the kitchen.",
            "A receipt is left.",
        ],
        strict=True,
    ):
        stage["description"] = text
    result, _ = run([batch(REPAIR, near, SHELF), batch(relabelled(near)), batch(LESSONS)])
    codes = {f["code"]: f["message"] for f in verdicts(result)[1]["findings"]}
    assert "'Home visits', which failed in attempt 1" in codes["returned"]
    assert "failed_before" in codes
    assert result.attempts == 3


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply('{"plans": [{"title"', stop="cut_off"), "cut_off"),
        (Reply("No.", stop="refused"), "refused"),
        (" \n", "empty"),
        ("Here are some ideas.", "no_plans"),
        ('{"plans": [{"title": \ud83d', "not_json"),
    ],
)
def test_an_unusable_reply_costs_an_attempt_and_is_fed_back(reply, code):
    result, model = run([reply, batch(*GOOD)])
    finding = verdicts(result)[0]["findings"][0]
    assert (result.attempts, finding["code"]) == (2, code)
    assert finding["message"] in model.calls[1].prompt


def test_the_prompt_has_quotes_but_no_sources_or_metadata_and_text_stays_text():
    request = changed(
        REQUEST, goal="{{ 7 * 7 }}\n# Labels", metadata={"ticket": "T-88"}, exclude=["shelf"]
    )
    prompt = PlanLoop(model="openai:any").first_call(request).prompt
    assert '"{{ 7 * 7 }}\\n# Labels"' in prompt
    assert "I mend kettles" in prompt
    assert not any(text in prompt for text in ("and lamps", "T-88", '- "shelf"'))


def test_differ_from_names_a_plan_of_an_earlier_run():
    first, _ = run([batch(*GOOD)])
    request = changed(REQUEST, differ_from=f"{first.run_id[:-3]}:2")
    result, model = run([batch(*GOOD), batch(REFERRALS)], request)
    assert "Fix-it lessons" in model.calls[0].prompt
    assert titles(result) == ["Saturday repairs", "A tool shelf", "Newsletter referrals"]


def no_shelves(plans, request):
    for index, plan in enumerate(plans):
        if plan.operator == "pooling":
            yield Finding(check="space", code="shelf", plans=[index], message="No room for it.")
        plan.roles.clear()


def test_a_users_check_bars_plans_and_is_fed_back():
    result, model = run([batch("junk", *GOOD), batch(REFERRALS)], checks=[no_shelves])
    assert "Plan 4: No room for it." in model.calls[1].prompt
    assert "A tool shelf" not in titles(result)
    assert all(plan.roles for plan in result.plans)
    assert "the findings of the user's checks" in replay(result.path).on_trust


def test_a_users_check_on_the_whole_batch_holds_for_the_set_returned():
    def needs_a_broker(plans, request):
        if all(plan.operator != "brokering" for plan in plans):
            return [Finding(code="broker", message="One plan must use a broker.")]
        return []

    result, _ = run([batch(*GOOD), batch(REFERRALS)], checks=[needs_a_broker])
    assert result.verdict.passed
    assert (result.attempts, titles(result)[-1]) == (2, "Newsletter referrals")


def test_each_call_is_on_disk_before_it_is_made_whatever_the_host_configures(tmp_path):
    def drop(*_):
        raise structlog.DropEvent

    class Peeking:
        def complete(self, call):
            [folder] = (tmp_path / "runs").iterdir()
            assert events(folder)[-1]["messages"] == call.messages
            return Reply(json.dumps(THREE_ATTEMPTS[call.attempt - 1]))

    structlog.configure(
        processors=[drop], wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL)
    )
    try:
        assert PlanLoop(model=Peeking()).run(REQUEST).attempts == 3
    finally:
        structlog.reset_defaults()


def test_on_event_sees_the_log_and_cannot_stop_the_run():
    seen = []

    def listener(event):
        seen.append(event)
        raise RuntimeError

    result, _ = run([batch(*GOOD)], on_event=listener)
    assert seen == events(result.path)
    assert [event["event"] for event in seen] == ["start", "call", "reply", "verdict", "end"]


def test_a_model_that_raises_keeps_the_log_and_the_best_batch():
    result, _ = run([batch(REPAIR, LESSONS), RuntimeError("key sk-secret")])
    assert (result.outcome, len(result.plans)) == ("model_error", 2)
    assert "sk-secret" not in (result.path / "events.jsonl").read_text()


@pytest.mark.parametrize(
    "settings",
    [
        {"policy": {"min_distance": 0.5}},
        {"policy": "strict"},
        {"policy": {"frozen": True, "decisive_facets": ["colour"]}},
        {"model": "gpt-6-sol"},
        {"model": "anthropic:claude-haiku-5-5"},
        {"model": "local:missing.gguf"},
        {"model": "openai:x", "base_url": "localhost:11434"},
        {"base_url": "http://127.0.0.1:9/v1"},
        {"strategy": "magic"},
        {"budget": {"token": 5}},
    ],
)
def test_bad_settings_stop_before_any_log(settings, tmp_path):
    with pytest.raises(InputError):
        PlanLoop(**settings).run(REQUEST)
    assert not (tmp_path / "runs").exists()


def test_importing_loads_no_sdk_and_configures_no_logging():
    code = (
        "import logging, sys; from loop import *; import structlog; PlanLoop(model='openai:x');"
        "print({'openai', 'anthropic', 'numpy'} & set(sys.modules), logging.root.handlers,"
        " structlog.is_configured())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set() [] False\n"


def test_a_pair_that_never_failed_inherits_no_clash_from_a_copy():
    mixed = changed(
        LESSONS,
        roles=REPAIR["roles"],
        stages=[
            a | {"description": b["description"], "by": b["by"]}
            for a, b in zip(LESSONS["stages"], REPAIR["stages"], strict=True)
        ],
    )
    result, _ = run(
        [[REPAIR, LESSONS, mixed], GOOD], policy={"frozen": True, "retry": "regenerate"}
    )
    assert (result.passed, result.attempts) == (True, 2)


@pytest.mark.parametrize("reply", [Reply("x", stop="length"), Reply("x", usage=None), Reply(None)])
def test_a_malformed_reply_from_ones_own_model_is_a_model_error(reply):
    assert run([reply])[0].outcome == "model_error"


def test_a_detail_may_share_its_name_with_a_schema_keyword():
    details = {"properties": {"definitions": {"type": "string"}}}
    schema = PlanLoop(model="openai:x").first_call(changed(REQUEST, details=details)).schema
    assert "definitions" in json.dumps(schema)
