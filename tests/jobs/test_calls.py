"""Plans of calls, from the prompt to a replanning."""

import json
from pathlib import Path

import pytest

from loop import InputError, PlanLoop, replay
from loop.jobs.prompts import built_in
from loop.providers.portable import portable
from loop.testing import ScriptedModel
from tests.calls import MIGRATION, REWRITE, SHADOW, calls, tool
from tests.samples import changed, events
from tests.sourcing import outcome


def stage_schema(call):
    return portable(call.schema)["properties"]["plans"]["items"]["properties"]["stages"]["items"]


def with_tool(extra):
    request = changed(MIGRATION)
    request["participants"][0]["capabilities"].append(extra)
    return request


def test_one_actor_writes_each_step_once_under_a_strict_schema():
    result, [call] = outcome(changed(MIGRATION, plans=2), [REWRITE, SHADOW])
    assert result.passed
    assert [role.capabilities for role in result.plans[0].roles] == [["snapshot", "rewrite_table"]]
    assert "roles" not in call.schema["properties"]["plans"]["items"]["properties"]
    assert stage_schema(call)["properties"]["arguments"]["anyOf"][1]["required"] == ["table"]
    assert replay(result).status == "verified"


def test_arguments_that_no_strict_schema_can_hold_come_as_a_text():
    free = tool("tag", 1) | {"parameters": {"properties": {"tags": {"type": "object"}}}}
    plan = changed(REWRITE)
    for stage in plan["stages"]:
        stage["arguments"] = json.dumps(stage["arguments"])
    result, [call] = outcome(with_tool(free), [plan])
    assert stage_schema(call)["properties"]["arguments"] == {"type": "string"}
    assert result.plans[0].stages[0].arguments == {"table": "orders"}


def test_a_null_for_what_is_left_out_and_a_label_in_another_case_are_mended():
    speed = {"properties": {"speed": {"enum": ["low"]}, "note": {"type": "string"}}}
    stage = {"number": 3, "action": "do", "by": "agent", "uses": "tune"}
    stages = [*REWRITE["stages"], stage | {"arguments": {"speed": "Low", "note": None}}]
    plan = changed(REWRITE, stages=json.dumps(stages))
    result, _ = outcome(with_tool(tool("tune", 1) | {"parameters": speed}), [plan])
    assert (result.attempts, result.plans[0].stages[2].arguments) == (1, {"speed": "low"})
    assert replay(result).status == "verified"


def test_a_retry_has_errors_apart_from_warnings_and_no_raw_marker():
    broken = json.dumps({"plans": [calls("rewrite_table orders")]})[:-1] + ",}"
    _, (_, retry) = outcome(MIGRATION, broken, [REWRITE])
    errors, warnings = retry.messages[1]["content"].split("Warnings, which fail nothing")
    assert ("snapshot could give it" in errors, "was mended" in warnings) == (True, True)
    assert "stage:" not in retry.prompt


def test_replan_starts_from_what_is_done_and_counts_what_was_spent():
    first, _ = outcome(MIGRATION, [SHADOW])
    again, slow = calls("backfill orders"), calls("rewrite_table orders")
    model = ScriptedModel([[again], [slow], {"plans": [], "shortfall": {"reason": "No time."}}])
    with pytest.raises(Exception, match="No time") as failure:
        PlanLoop(model=model).replan(first, 1, done=[1, 2], failed=3, note="It deadlocked.")
    rest = failure.value.result
    assert rest.history[0].findings[0] == "stages/repeats_failed"
    assert "12 minutes over the limit of 28" in rest.rejected[1].reasons[0]  # 5 + 2 + 25 are gone.
    assert all(words in model.calls[0].prompt for words in ("It deadlocked.", "has a shadow"))
    assert (rest.parent.run_id, replay(rest).status) == (first.run_id, "verified")
    allowed = PlanLoop(model=ScriptedModel([[again]]))
    assert allowed.replan(first, 1, done=[1, 2], failed=3, may_repeat=True).passed


@pytest.mark.parametrize(
    ("limit", "progress", "said"),
    [
        (60, {"done": [1, 2]}, "`done_when` already holds"),
        (45, {"done": [1], "failed": 2}, "took 45 of the 45 minutes allowed for window"),
    ],
)
def test_replan_asks_no_model_when_nothing_is_left_or_nothing_fits(limit, progress, said):
    window = MIGRATION["measures"]["window"] | {"at_most": limit}
    first, _ = outcome(changed(MIGRATION, measures={"window": window}), [REWRITE])
    model = ScriptedModel([[REWRITE]])
    with pytest.raises(InputError, match=said):
        PlanLoop(model=model).replan(first, 1, **progress)
    assert not model.calls


def test_a_second_replanning_still_knows_the_first_failure():
    request = changed(MIGRATION, measures={"parties": {"count": "participants", "at_most": 1}})
    shadow = calls("add_shadow orders", "backfill orders")
    planner = PlanLoop(model=ScriptedModel([[REWRITE], [shadow]]))
    second = planner.replan(planner.run(request), 1, done=[1], failed=2)
    planner = PlanLoop(model=ScriptedModel([[calls("rewrite_table orders")], [shadow]]))
    third = planner.replan(second, 1, done=[1])
    assert third.history[0].findings[0] == "stages/repeats_failed"
    assert third.verdict.totals == [{"parties": 0}]  # The agent has been counted.


def test_a_plan_that_failed_its_checks_is_replanned_only_if_what_it_spent_is_known():
    odd = changed(REWRITE, stages=[{"number": 1, "action": "do", "uses": "vacuum"}])
    planner = PlanLoop(model=ScriptedModel([[REWRITE]]))
    timed, _ = outcome(MIGRATION, *[[odd]] * 3)
    with pytest.raises(InputError, match="the window of those stages is unknown"):
        planner.replan(timed, 1, failed=1)
    untimed, _ = outcome(changed(MIGRATION, measures={}), *[[odd]] * 3)
    assert planner.replan(untimed, 1, failed=1).passed


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--done", "1,4"], "no stage 4"),
        (["--done", "1", "--failed", "1"], "both done and failed"),
        (["--done", "one"], "as in 1,2"),
    ],
)
def test_progress_that_cannot_be_is_refused(cli, flags, said):
    outcome(MIGRATION, [REWRITE])
    done = cli("replan", "last:1", *flags)
    assert (done.exit_code, said in done.stderr) == (2, True), done.stderr


def test_a_small_model_works_back_from_the_goal():
    words = {"idea": "Save and rewrite it.", "title": "Rewrite", "kind1": "save", "kind2": "change"}
    table = {"table": "orders"}
    first, second = (
        ['"rewrite_table"', table, table, words],
        [*[table] * 3, words | {"kind3": "do"}],
    )
    result, asked = outcome(changed(MIGRATION, plans=2), *first, *second, strategy="steps")
    assert asked[0].schema["enum"] == ["rewrite_table", "backfill"]
    assert result.verdict.totals == [{"window": 5 + 40}, {"window": 5 + 2 + 25}]
    assert replay(result).status == "verified"


def test_with_no_goal_state_a_small_model_is_offered_each_possible_call_once():
    words = {"idea": "Save it.", "title": "Save", "kind1": "save"}
    script = '"snapshot"', {"table": "orders"}, '"nothing more"', words
    result, asked = outcome(changed(MIGRATION, done_when=[]), *script, strategy="steps")
    assert asked[0].schema["enum"] == ["snapshot", "drop_table"]
    assert asked[2].schema["enum"] == ["rewrite_table", "add_shadow", "drop_table", "nothing more"]
    assert result.passed


def test_a_users_template_is_used_logged_and_held_to_its_name():
    Path("own").mkdir()
    Path("own/batch.jinja").write_text(built_in("batch").replace("You design", "Calmly design"))
    result, [call] = outcome(MIGRATION, [REWRITE], prompts="own")
    assert "Calmly" in call.prompt
    assert "Calmly" in events(result.path)[0]["inputs"]["templates"]["batch"]
    assert replay(result).status == "verified"
    for name, text, said in [
        ("batch", "{% macro system() %}{% endmacro %}", "its macro `system`"),
        ("batch", "\n{% if %}", "batch.jinja, line 2"),
        ("bach", "", "Did you mean 'batch.jinja'"),
    ]:
        Path(f"own/{name}.jinja").write_text(text)
        with pytest.raises(InputError, match=said):
            outcome(MIGRATION, [REWRITE], prompts="own")
