"""The disguise check on shipped cases, each of which has copies of every kind."""

import json

import pytest

from loop import evaluate_batch
from tests.samples import ROOT

CASES = ROOT / "benchmarks/data/tuning/cases"


def failed(name):
    """The kinds of each pair that fails, and whether it is one arrangement."""
    truth = json.loads((CASES / f"{name}.truth.json").read_bytes())
    verdict = evaluate_batch(
        CASES / f"{name}.plans.json",
        {"frozen": True, "min_distance": 0},
        request=CASES / f"{name}.request.yaml",
    )
    pairs = [[truth[i] for i in finding.plans] for finding in verdict.findings if finding.is_error]
    return [(a["arrangement"], b["arrangement"], {a["kind"], b["kind"]}) for a, b in pairs]


@pytest.mark.parametrize(
    ("name", "arrangement", "kinds"),
    [
        pytest.param("flood_sandbags", "A", "original relabelled_reworded", id="teaching unnamed"),
        pytest.param("flood_sandbags", "B", "original relabelled_reworded", id="called teaching"),
        pytest.param("flood_sandbags", "B", "original bystander", id="bystander in a sentence"),
        pytest.param("flood_sandbags", "C", "padded mixed", id="both padded and reworded"),
        pytest.param("choir_recordings", "A", "original reworded", id="two parties, five stages"),
        pytest.param("junior_referees", "B", "original mixed", id="one stage moved"),
    ],
)
def test_a_copy_fails_and_no_real_alternative_does(name, arrangement, kinds):
    found = failed(name)
    assert any(a == arrangement and each == set(kinds.split()) for a, _, each in found)
    assert [pair for pair in found if pair[0] != pair[1]] == []
