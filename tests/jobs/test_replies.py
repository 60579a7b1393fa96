import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop import Reply, replay
from loop.checks.admission import admit
from loop.checks.verdict import judge
from loop.jobs.plan import reading
from loop.jobs.replies import read_answer, read_object
from loop.readers.request import load_request
from loop.records.data import JSON, typed
from loop.runtime.evaluate import rules_for
from loop.runtime.hooks import Hooks
from loop.runtime.tasks import perform
from tests.samples import GOOD, REPAIR, REQUEST, batch, changed
from tests.sourcing import outcome

TEXT = json.dumps(batch(*GOOD))
RULES = rules_for(load_request(REQUEST), None, None, None)
SKETCH = json.dumps(batch(changed(REPAIR, title="A sketch")))


def read_drafts(text, stop="complete"):
    steps, answer = reading.read_drafts(Reply(text, stop=stop)), None
    try:
        while True:
            answer = perform(steps.send(answer), Hooks())
    except StopIteration as done:
        return done.value


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        json.dumps(GOOD),
        f"\ufeff```json\n{TEXT}\n```",
        f'Sure {{friend}}, see [1]. As in {{"plans": [...]}}:\n{TEXT}\nHope that helps {{"ok": 1}}',
        f"<think>{json.dumps(batch(REPAIR))}</think>{TEXT}",
        "\n\n".join(f"Plan:\n{json.dumps(plan)}" for plan in GOOD),
        TEXT.replace('"plans"', '"Plans"').replace('"roles"', '"ROLES"'),
        "\n".join(f"```json\n{json.dumps(batch(plan))}\n```" for plan in GOOD),
        f"A sketch: {SKETCH} </think>{TEXT}",
        f"It's like {SKETCH[:90]} or so</think>{TEXT}",
        f"<thinking>{SKETCH}</thinking>{TEXT}",
        f"[THINK]{SKETCH}[/THINK]{TEXT}",
        json.dumps(batch(*GOOD[:2])) + json.dumps(batch(GOOD[2])),
        f"<think>{SKETCH}</think><THINK>{SKETCH}</THINK>{TEXT}",
        TEXT.replace("in brief", "with </think> in it"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_plans_are_found_wherever_they_stand(text):
    drafts, faults, _ = read_drafts(text)
    assert ([draft["title"] for draft in drafts], faults) == ([p["title"] for p in GOOD], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"plans": ' + "[" * 100_000, "nested"),
        ('{"plans": [], "plans": []}', "repeats the key"),
        (TEXT[:-40], "not valid JSON"),
        ("x" * 10_000_001, "over 10 MB"),
        ('{"' * 500_000, "not valid JSON"),
        (json.dumps([REPAIR] * 101), "first 100"),
    ],
    ids=["deep", "repeat", "broken", "huge", "brackets", "many"],
)
def test_what_cannot_be_read_is_a_finding(text, expected):
    [fault] = read_drafts(text)[1]
    assert expected in fault.message


@pytest.mark.parametrize("text", ['"fix"', "fix", '{"answer": "fix"}', '```json\n"fix"\n```'])
def test_a_steps_answer_is_read_in_any_form(text):
    assert read_answer(Reply(text)) == "fix"


junk = st.sampled_from(["NaN", "null", "[]", "{}", "1e999", '"\\ud83d"', "true", '""', "9" * 5000])


@given(st.integers(0, len(TEXT)), st.integers(0, 30), st.text(max_size=3), st.integers(1, 60), junk)
def test_any_damage_ends_in_a_verdict_that_can_be_written(at, cut, typed, nth, value):
    head, *values = TEXT.split('": "')
    values[nth % len(values)] = value + ', "x": "' + values[nth % len(values)]
    swapped = '": "'.join([head, *values]).replace(f'": "{value}', f'": {value}')
    for text in (TEXT[:at] + typed + TEXT[at + cut :], swapped):
        drafts, faults, _ = read_drafts(text)
        verdict = judge(admit(drafts, RULES), RULES, faults)
        assert verdict.model_dump_json()
        assert len(drafts) >= 3 or not verdict.passed


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"parameters": batch(*GOOD)}),
        json.dumps([{"name": "answer", "arguments": TEXT}]),
        json.dumps({"plans": json.dumps(GOOD)}),
        json.dumps({"plans": [json.dumps(plan) for plan in GOOD]}),
        json.dumps({"plans": batch(*GOOD)}),
        json.dumps(TEXT),
        f"```json\n{json.dumps(TEXT)}\n```",
        f"<think>Perhaps {SKETCH}. Better: {TEXT}",
        TEXT.replace("}]}]}", "},]},],}"),
        TEXT.replace('"plans": [', '"plans": [ // it\'s {three}\n').replace(
            '"edges"', '/* " */ "edges"'
        ),
        TEXT.replace("_", "\\_"),
        f"Here you are: {batch(*GOOD)!r}. That's all {{folks}}.",
        json.dumps({"parameters": batch(*GOOD)})[:-1] + ",}",
    ],
    ids=lambda text: repr(text[:24]),
)
def test_a_slip_is_mended_and_logged_and_costs_no_attempt(text):
    result, _ = outcome(REQUEST, text)
    assert [plan.model_dump(exclude_defaults=True) for plan in result.plans] == [
        plan.model_dump(exclude_defaults=True) for plan in outcome(REQUEST, TEXT)[0].plans
    ]
    assert set(result.history[0].findings) == {"schema/mended"}
    assert replay(result.path).status == "verified"


@given(st.integers(1, len(TEXT) - 1), st.sampled_from(["complete", "cut_off"]), st.booleans())
def test_whole_plans_are_kept_and_a_half_written_one_is_never_completed(end, stop, as_python):
    text = (repr(batch(*GOOD)) if as_python else TEXT)[:end]
    kept = typed(read_drafts(text, stop).plans)
    assert kept == GOOD[: len(kept)]
    assert as_python or len(kept) == sum(json.dumps(plan) in text for plan in GOOD)


@pytest.mark.parametrize(
    ("text", "stop"),
    [
        (f"<think>{TEXT} But wait", "cut_off"),
        (f"<think>{TEXT} No, these are bad.", "complete"),
        (f"A sketch: {TEXT} No, these are bad because", "cut_off"),
        (f"Draft: {TEXT} Final: {TEXT[:90]}", "cut_off"),
        (f"Draft: {TEXT} Final: {TEXT[:90]}", "complete"),
    ],
    ids=range(5),
)
def test_plans_that_the_model_went_on_from_are_not_an_answer(text, stop):
    assert read_drafts(text, stop).plans == []


@pytest.mark.parametrize("final", [TEXT, TEXT[:-1] + ",}"], ids=["whole", "mended"])
def test_of_two_batches_the_last_is_the_answer(final):
    draft = json.dumps(batch(*(changed(plan, title="A draft") for plan in GOOD)))
    assert typed(read_drafts(f"Draft: {draft}\nFinal:\n{final}").plans) == GOOD


def test_an_object_is_the_last_one_and_never_part_of_a_broken_one():
    assert read_object(Reply('Like {"faults": []}. So: {"faults": ["a"]}')) == {"faults": ["a"]}
    assert read_object(Reply('{"faults": [{"quote": "x", "was": {"faults": []}')) == {}


def test_a_hostile_reply_is_decoded_only_a_few_times(monkeypatch):
    starts, decode = [], JSON.raw_decode
    monkeypatch.setattr(JSON, "raw_decode", lambda *at: starts.append(at[1]) or decode(*at))
    assert read_drafts('{"a":[' * 150 + "1," * 50_000).faults[0].code == "not_json"
    assert len(starts) <= 10
