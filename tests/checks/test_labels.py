import pytest

from loop import evaluate_batch
from loop.checks.judged.labels import map_label, rejection
from loop.readers.builtin import builtins
from loop.readers.vocabulary import load_vocabulary
from loop.records.vocabulary import KINDS
from tests.samples import LESSONS, REPAIR, SHELF, changed

VOCABULARY = load_vocabulary(None)


@pytest.mark.parametrize(
    ("kind", "label", "target"),
    [
        ("role", "Client", "receiver"),
        ("role", "PROVIDERS", "provider"),
        ("role", "reciever", "receiver"),
        ("role", "Organizer", "coordinator"),
        ("role", "专家", "provider"),
        ("operator", "DirectService", "direct_service"),
        ("operator", "cocreation", "co_creation"),
        ("edge", "delivers to", "delivers"),
        ("edge", "supplying", "supplies"),
        ("action", "Handing-over", "hand_over"),
        ("action", "agreed", "agree"),
        ("action", "review phase", "review"),
        *(("edge", label, None) for label in ("paid_by", "is taught by", "does_not_pay", "unpaid")),
        *(
            ("role", label, None)
            for label in ("non-provider", "founder", "teaches", "verify", "", "!")
        ),
        ("role", "food_hygiene_inspector", "verifier"),
        ("role", "Sponsor (main)", "funder"),
        ("role", "inspector_of_works", "verifier"),
        ("operator", "youth_coaching_sessions", "training"),
        ("operator", "shared_kitchen", "pooling"),
        ("edge", "lends_ladders_to", "supplies"),
        ("edge", "delivers_safety_training_to", "teaches"),
        ("action", "Reimburse the drivers each month", "pay"),
        ("action", "kitchen_hygiene_inspection", "verify"),
        *(("role", label, None) for label in ("van_provider", "former_sponsor", "family_member")),
        *(
            ("role", label, None)
            for label in ("sponsor and host", "tutor/host", "funder_inspector")
        ),
        *(("edge", label, None) for label in ("gets_parts_from", "checks_in_with", "stops_paying")),
        *(("action", label, None) for label in ("await_approval", "Run a stall", "test_delivery")),
        ("role", "training", None),
        ("operator", "polling", None),
    ],
)
def test_labels_map_by_synonym_and_form_or_not_at_all(kind, label, target):
    assert map_label(VOCABULARY, kind, label) == target


@pytest.mark.parametrize("name", builtins("vocabulary"))
def test_every_shipped_synonym_maps_to_its_label(name):
    vocabulary = load_vocabulary(name)
    for kind in KINDS:
        for target, label in vocabulary.labels(kind).items():
            assert {map_label(vocabulary, kind, word) for word in (target, *label.synonyms)} == {
                target
            }


@pytest.mark.parametrize(
    ("kind", "label", "expected"),
    [
        ("edge", "funded_by", "swap from and to. Nearest: pays"),
        ("operator", "no training", "negation"),
        ("role", "teaches", "among the edges"),
        ("role", "van lender", "Nearest: supplier"),
    ],
)
def test_a_rejection_says_why_and_what_is_near(kind, label, expected):
    assert expected in rejection(VOCABULARY, kind, label)


def test_mappings_are_reported_and_a_policy_can_refuse_them():
    plans = [REPAIR, changed(LESSONS, operator="Coaching"), SHELF]
    verdict = evaluate_batch(plans)
    assert verdict.passed
    assert verdict.model_dump()["mapped"] == [
        {"plan": 1, "kind": "operator", "from": "Coaching", "to": "training"}
    ]
    strict = evaluate_batch(plans, {"frozen": True, "stray_labels": "reject"})
    assert (strict.findings[0].check, strict.findings[0].plans) == ("vocabulary", [1])
    assert [(pair.a, pair.b) for pair in strict.pairs] == [(0, 2)]
