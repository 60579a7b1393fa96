import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop import Reply
from loop.checks.admission import admit
from loop.checks.verdict import judge
from loop.jobs.plan.replies import read_answer, read_drafts
from loop.readers.request import load_request
from loop.runtime.evaluate import rules_for
from tests.samples import GOOD, REPAIR, REQUEST, batch

TEXT = json.dumps(batch(*GOOD))
RULES = rules_for(load_request(REQUEST), None, None, None)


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
    ],
    ids=["plain", "list", "fence", "prose", "thinking", "one by one", "key case", "batches"],
)
def test_plans_are_found_wherever_they_stand(text):
    drafts, faults, _ = read_drafts(Reply(text), 2)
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
    [fault] = read_drafts(Reply(text), 2)[1]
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
        drafts, faults, _ = read_drafts(Reply(text), 2)
        verdict = judge(admit(drafts, RULES), RULES, faults)
        assert verdict.model_dump_json()
        assert len(drafts) >= 3 or not verdict.passed
