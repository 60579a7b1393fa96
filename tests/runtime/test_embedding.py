"""PlanLoop inside a program: typed details, async checks, options for one run, streams and logs."""

import asyncio
import json
import logging
import pickle
from contextlib import aclosing
from datetime import date

import pytest
import structlog
from pydantic import BaseModel, field_validator

from loop import (
    AttemptsExhausted,
    BudgetExceeded,
    Finding,
    InputError,
    PlanLoop,
    evaluate_batch,
    events,
    replay,
)
from loop.testing import ScriptedModel
from tests.loopback import KEY, Answer
from tests.samples import (
    GOOD,
    REFERRALS,
    REPAIR,
    REQUEST,
    THREE_ATTEMPTS,
    batch,
    changed,
    write,
)


class Quote(BaseModel):
    start: date
    days: int

    @field_validator("days")
    @classmethod
    def whole_weeks(cls, days):
        if days % 7:
            raise ValueError("must be whole weeks")
        return days


def quoted(plans, days=7):
    return [changed(plan, details={"start": "2030-01-02", "days": days}) for plan in plans]


def planner(*replies, **settings):
    return PlanLoop(model=ScriptedModel(replies), **settings)


def hosted(server):
    return PlanLoop(model="openai:m", base_url=server.base_url("openai"), api_key=KEY)


def test_details_come_back_typed_and_the_models_validators_hold():
    result = planner(quoted(GOOD[:2]) + quoted(GOOD[2:], 3), quoted(GOOD[2:])).run(
        REQUEST, details=Quote
    )
    assert result.plans[2].details == Quote(start=date(2030, 1, 2), days=7)
    assert "must be whole weeks" in result.rejected[0].reasons[0]
    assert json.loads(result.model_dump_json())["plans"][0]["details"]["start"] == "2030-01-02"
    assert replay(result.path).status == "verified"
    with pytest.raises(AttemptsExhausted) as failed:
        planner(*[quoted([REPAIR])] * 3).run(REQUEST, details=Quote)
    assert isinstance(failed.value.result.plans[0].details, Quote)
    with pytest.raises(InputError, match="pydantic model"):
        planner().run(REQUEST, details={"type": "object"})


async def awaited(plans, request):
    await asyncio.to_thread(int)
    return [
        Finding(code="shelf", plans=[i], message="No.")
        for i, p in enumerate(plans)
        if p.operator == "pooling"
    ]


async def yielded(plans, request):
    for finding in await awaited(plans, request):
        yield finding


@pytest.mark.parametrize("check", [awaited, yielded, lambda *given: awaited(*given)])
def test_a_check_may_be_async_anywhere(check):
    async def inside_a_loop():
        return planner(GOOD, [REFERRALS]).run(REQUEST, checks=[check])

    for result in (
        asyncio.run(inside_a_loop()),
        asyncio.run(planner(GOOD, [REFERRALS], checks=[check]).arun(REQUEST)),
    ):
        assert result.rejected[0].reasons == ["No."]
    verdict = evaluate_batch(["no plan", *GOOD], request=REQUEST, checks=[check])
    assert [each.plans for each in verdict.findings if each.code == "shelf"] == [[3]]


def test_async_checks_run_in_the_callers_loop_and_end_with_it():
    async def main():
        loops, waiting = [], asyncio.Event()

        async def hanging(plans, request):
            loops.append(asyncio.get_running_loop())
            waiting.set()
            await asyncio.Event().wait()

        run = asyncio.create_task(planner(GOOD).arun(REQUEST, checks=[hanging]))
        await waiting.wait()
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)
        assert (loops, run.cancelled()) == ([asyncio.get_running_loop()], True)

    asyncio.run(main())
    assert replay("last").outcome == "interrupted"


def test_options_for_one_run_do_not_outlast_it():
    own, ours = [], []
    shared = planner(GOOD, on_event=ours.append)
    with pytest.raises(BudgetExceeded):
        shared.run(REQUEST, budget={"tokens": 0}, on_event=own.append)
    assert own == ours
    assert shared.run(REQUEST).passed
    assert len(own) < len(ours)
    with pytest.raises(TypeError, match="budgte"):
        shared.run(REQUEST, budgte={})
    with pytest.raises(InputError, match="name a folder"):
        PlanLoop(runs=None)


def test_a_stream_tells_of_each_plan_once_and_before_the_reply_ends(server):
    sketch = json.dumps(batch(REFERRALS))
    server.script = [Answer(f"<think>{sketch}</think>{json.dumps(batch(*GOOD))}", pace=0.01)]

    async def main():
        with hosted(server) as streaming:
            return [event async for event in streaming.astream(REQUEST)]

    told = asyncio.run(main())
    assert [type(each) for each in told[:3]] == [
        events.RunStarted,
        events.CallSent,
        events.PlanArrived,
    ]
    arrived = [each for each in told if isinstance(each, events.PlanArrived)]
    assert [(e.plan.title, e.checked) for e in arrived] == [(p["title"], False) for p in GOOD]
    assert (told[-2].kept, told[-1].result.passed) == ([0, 1, 2], True)


def test_a_stream_ends_with_the_result_then_raises_and_closing_it_stops_the_run(server):
    async def main():
        told = []
        with pytest.raises(AttemptsExhausted):  # noqa: PT012
            async for event in planner(*[[REPAIR]] * 3).astream(REQUEST):
                told.append(event)
        assert told[-1].result.outcome == "exhausted"
        server.script = [Answer(json.dumps(batch(*GOOD)), pace=0.05)]
        with hosted(server) as streaming:
            async with aclosing(streaming.astream(REQUEST)) as stream:
                async for event in stream:
                    if isinstance(event, events.PlanArrived):
                        break

    asyncio.run(main())
    assert replay("last").outcome == "interrupted"


def test_progress_logs_follow_the_programs_own_setup_and_are_silent_without_one(capsys, caplog):
    planner(GOOD).run(REQUEST)
    assert capsys.readouterr() == ("", "")
    try:
        structlog.configure(processors=[capture := structlog.testing.LogCapture()])
        result = planner(*THREE_ATTEMPTS).run(REQUEST)
    finally:
        structlog.reset_defaults()
    assert {line["run_id"] for line in capture.entries} == {result.run_id}
    assert [line["event"] for line in capture.entries][-2:] == ["attempt_judged", "run_ended"]
    assert "kettles" not in str(capture.entries)
    logger = logging.getLogger("loop.progress")
    logger.addHandler(caplog.handler)
    try:
        with caplog.at_level(logging.INFO, logger.name):
            result = planner(GOOD).run(REQUEST)
    finally:
        logger.removeHandler(caplog.handler)
    assert f"run_id={result.run_id}" in caplog.text


def test_with_json_logs_every_line_on_stderr_is_json(cli, server):
    server.script = [GOOD]
    flags = ["--model", "openai:m", "--base-url", server.base_url("openai"), "--log-format", "json"]
    done = cli("run", write("r.json", REQUEST), *flags, "--json")
    lines = [json.loads(line) for line in done.stderr.splitlines()]
    [ended] = [line for line in lines if line["event"] == "run_ended"]
    assert (ended["run_id"], ended["level"]) == (json.loads(done.stdout)["run_id"], "info")


def test_a_typed_result_goes_wherever_an_untyped_one_does(recwarn):
    result = planner(quoted(GOOD)).run(REQUEST, details=Quote)
    assert pickle.loads(pickle.dumps(result)).plans[0].details == result.plans[0].details
    assert not evaluate_batch(result.plans, request=REQUEST | {"differ_from": result.plans}).passed
    assert not recwarn.list


def test_null_leaves_out_a_key_of_a_nested_optional_model():
    class Ship(BaseModel):
        port: str
        days: int = 3

    class Order(BaseModel):
        ship: Ship | None = None

    reply = [each | {"details": {"ship": {"port": "Hull", "days": None}}} for each in GOOD]
    assert planner(reply).run(REQUEST, details=Order).plans[0].details.ship == Ship(port="Hull")
