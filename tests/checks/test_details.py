import pytest

from loop import InputError, evaluate_batch, replay
from tests.samples import GOOD, REPAIR, REQUEST, changed
from tests.sourcing import outcome

SLOW = r"^(\w+\s?)+$"
SENTENCE = "Repair cafe in the library hall every Saturday morning!"


def faults(schema, details):
    verdict = evaluate_batch(
        [changed(REPAIR, details=details)], request=REQUEST | {"details": schema}
    )
    return [each.message for each in verdict.findings if each.code == "wrong_details"]


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        ("date", "2030-02-28", ["next spring", "2030-02-30", "20300228"]),
        ("date-time", "2030-02-28T09:00:00Z", ["2030-02-28", "soon"]),
        ("time", "00:00:00", ["25:00:00", "noon"]),
        ("duration", "P1W2DT3.5H", ["P", "two weeks"]),
        ("email", "buyer@example.org", ["the buyer"]),
        ("uri", "https://example.org/a", ["our web site"]),
        ("uuid", "12345678-1234-5678-1234-567812345678", ["1234"]),
        ("ipv4", "192.0.2.1", ["192.0.2"]),
    ],
)
def test_formats_are_held(form, right, wrong):
    schema = {"properties": {"it": {"type": "string", "format": form}}}
    assert [len(faults(schema, {"it": each})) for each in (right, *wrong)] == [0, *[1] * len(wrong)]


@pytest.mark.parametrize(
    ("schema", "details"),
    [
        ({"properties": {"it": {"pattern": SLOW}}}, {"it": SENTENCE}),
        ({"properties": {"it": {"pattern": "^(a|aa)+$"}}}, {"it": "a" * 80 + "!"}),
        ({"patternProperties": {SLOW: {}}, "additionalProperties": False}, {SENTENCE: 1}),
        ({"patternProperties": {SLOW: {}}, "unevaluatedProperties": False}, {SENTENCE: 1}),
        (
            {
                "$schema": "https://json-schema.org/draft/2020-12/schema",
                "properties": {"it": {"pattern": SLOW}, "next": {"$ref": "#"}},
            },
            {"next": {"it": SENTENCE}},
        ),
    ],
)
def test_a_pattern_that_would_take_for_ever_is_a_finding(schema, details):
    assert len(faults(schema, details)) == 1


def test_patterns_still_mean_what_they_say():
    schema = {
        "properties": {"name": {"pattern": r"^(?!x)\w+$"}},
        "patternProperties": {"^n_": {"type": "number"}, "_1$": {"minimum": 5}},
        "additionalProperties": False,
    }
    assert faults(schema, {"name": "Café", "n_1": 5}) == []
    for wrong in ({"name": "xy"}, {"n_2": "a"}, {"n_1": 4}, {"other": 1}):
        assert len(faults(schema, wrong)) == 1


def test_references_that_multiply_are_refused_or_stopped():
    parts = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(16)}
    with pytest.raises(InputError, match="once its references are followed"):
        faults({"$defs": parts | {"d16": {}}, "$ref": "#/$defs/d0"}, {})
    deep = {}
    for _ in range(40):
        deep = {"a": deep}
    assert "too deep" in faults({"properties": {"a": {"allOf": [{"$ref": "#"}] * 2}}}, deep)[0]


def test_a_number_in_quotes_is_mended_only_where_a_number_is_wanted():
    maybe = {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    kinds = {
        "cost": {"type": "number"},
        "days": maybe,
        "code": {"type": "string"},
        "ok": {"type": "boolean"},
    }
    schema = {"properties": kinds | {"note": {"type": "string"}}}
    sent = {"cost": "12.5", "days": "3", "code": "12", "ok": "true", "note": None}
    result, _ = outcome(
        REQUEST | {"details": schema}, [changed(each, details=sent) for each in GOOD]
    )
    assert result.plans[0].details == {"cost": 12.5, "days": 3, "code": "12", "ok": True}
    assert result.history[0].findings == ["schema/mended"]
    assert replay(result.path).status == "verified"
