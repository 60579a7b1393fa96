import re

import pytest

from loop.jobs.plan.stepwise.sentences import PHRASE, SENTENCE, ended, sentence, trimmed

RAMBLE = "so on " * SENTENCE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The lab tests it", "The lab tests it."),
        ("The lab tests it,", "The lab tests it."),
        ("St. Anne's opens at 2.30\np.m.", "St. Anne's opens at 2.30 p.m."),
        ("志愿者帮老人挂号。", "志愿者帮老人挂号。"),
        (f"The lab tests it. Then it will, {RAMBLE}"[:SENTENCE], "The lab tests it."),
        (f"The lab tests it, and {RAMBLE}"[:SENTENCE], "The lab tests it."),
        (RAMBLE[:SENTENCE], f"{RAMBLE[:SENTENCE].strip()}…"),
    ],
)
def test_a_sentence_ends_properly_or_shows_that_it_was_cut(text, expected):
    assert ended(text) == expected


def test_a_phrase_loses_its_full_stop_and_its_cut_end():
    assert trimmed("Repair days.") == "Repair days"
    assert trimmed(f"Repair days, {RAMBLE}"[:PHRASE]) == "Repair days"


def test_a_name_in_a_pattern_is_only_text():
    pattern = sentence("", "a+b (uk)")["pattern"]
    assert re.match(pattern, "The a+b (uk) will deliver.")
    assert not re.match(pattern, "The aab uk will deliver.")
