"""The sentence that says why a run found too few plans."""

import pytest

from loop import AttemptsExhausted, PlanLoop, Reply
from loop.testing import ScriptedModel
from tests.samples import LESSONS, REPAIR, REQUEST, SHELF, changed, relabelled, retitled

STRAY = changed(SHELF, operator="magic")
UNGROUNDED = changed(SHELF, roles=[*SHELF["roles"], {"participant": "mayor", "role": "funder"}])


@pytest.mark.parametrize(
    ("replies", "sentence"),
    [
        (
            [[REPAIR, retitled(REPAIR), relabelled(REPAIR)]] * 3,
            "Only 1 of the 3 plans needed was found; "
            "the other 8 were the same plan under other names.",
        ),
        (
            [[REPAIR, LESSONS, UNGROUNDED], [retitled(REPAIR)], [UNGROUNDED]],
            "Only 2 of the 3 plans needed were found; of the other 3, 2 relied on something that "
            "is not on record and 1 was the same plan under other names.",
        ),
        (
            [[STRAY]] * 3,
            "None of the 3 plans needed was found; "
            "the 3 that the model wrote used a label that the vocabulary lacks.",
        ),
        (
            [[REPAIR], [], {"plans": []}],
            "Only 1 of the 3 plans needed was found; the model offered no other.",
        ),
        (
            [Reply("No.", stop="refused")] * 3,
            "None of the 3 plans needed was found; the model refused.",
        ),
    ],
)
def test_a_failed_run_says_what_became_of_every_plan(replies, sentence):
    with pytest.raises(AttemptsExhausted) as raised:
        PlanLoop(model=ScriptedModel(replies)).run(REQUEST)
    assert str(raised.value) == raised.value.result.error == sentence
