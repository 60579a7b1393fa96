import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from loop import Call, ModelError
from loop.providers.portable import portable
from tests.loopback import Answer, error, strict_faults
from tests.providers.hosted import OK, schema_sent
from tests.samples import GOOD, REQUEST, batch, changed

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
SCALARS = [TEXT, NUMBER, {"type": ["integer", "null"]}, {"enum": ["a", 1]}, {"const": "b"}]
VALUES = st.sampled_from(["a", "b", 1, 2.5, None])
KEYS = st.sampled_from("xyz")


def call(**properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return Call(messages=[{"role": "user", "content": "Well?"}], schema=schema)


def enum(size, stem):
    return {"type": "string", "enum": [f"{stem}{n}" for n in range(size)]}


@st.composite
def fitting(draw, value):
    """A schema that holds for the value and names all its keys, in one of the ways to say so."""
    if isinstance(value, list):
        parts = [draw(fitting(item)) for item in value]
        forms = [{"items": {"anyOf": [*parts, TEXT]}}, {"prefixItems": parts, "items": NUMBER}]
        return {"type": "array"} | draw(st.sampled_from(forms))
    if not isinstance(value, dict):
        valid = [each for each in SCALARS if Draft202012Validator(each).is_valid(value)]
        one, other = draw(st.sampled_from(valid)), draw(st.sampled_from(SCALARS))
        narrowed = {"allOf": [one, draw(st.sampled_from(valid))]}
        return draw(st.sampled_from([one, {"anyOf": [other, one]}, narrowed]))
    schema = {"type": "object", "properties": {"absent": TEXT}}
    never = {"properties": {"other": NUMBER}, "required": ["other"]}
    for key, item in value.items():
        part = {"properties": {key: draw(fitting(item))}}
        part["required"] = draw(st.sampled_from([[], [key]]))
        way = draw(
            st.sampled_from(
                [
                    part,
                    {"allOf": [part]},
                    {"oneOf": [never, part]},
                    {"if": {"required": [key]}, "then": part, "else": never},
                    {"if": never | {"properties": {key: {"const": "c"}}}, "else": part},
                    {"dependentSchemas": {key: part}},
                ]
            )
        )
        clash = way.keys() & schema.keys()
        schema = {"allOf": [schema, way]} if clash else schema | way
    return schema


def as_sent(value, schema):
    """The value as a strict service has to write it: with null for each key that it lacks."""
    for option in schema.get("anyOf", [schema]):
        written = value
        if isinstance(value, dict) and "properties" in option:
            parts = option["properties"]
            written = dict.fromkeys(parts) | {
                key: as_sent(item, parts.get(key, {})) for key, item in value.items()
            }
        elif isinstance(value, list) and "items" in option:
            written = [as_sent(item, option["items"]) for item in value]
        if Draft202012Validator(option).is_valid(written):
            return written
    return value


NESTED = st.recursive(
    VALUES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=5
)


@settings(max_examples=150, phases=[Phase.generate])
@given(st.dictionaries(KEYS, NESTED, min_size=1), st.data())
def test_whatever_is_valid_can_be_sent(value, data):
    schema = {"type": "object"} | data.draw(fitting(value))
    Draft202012Validator(schema).validate(value)
    reduced = portable(schema)
    assert not list(strict_faults(reduced))
    Draft202012Validator(reduced).validate(as_sent(value, reduced))


@pytest.mark.parametrize(
    "beside",
    [
        {"allOf": [{"properties": {"days": NUMBER}, "required": ["days"]}]},
        {"oneOf": [{"properties": {key: NUMBER}, "required": [key]} for key in ("days", "weeks")]},
        {
            "if": {"required": ["kind"]},
            "then": {"properties": {"days": NUMBER}, "required": ["days"]},
        },
        {"additionalProperties": NUMBER, "minProperties": 2},
        {"patternProperties": {"^d": NUMBER}, "minProperties": 2},
        {"required": ["days"]},
    ],
    ids=lambda beside: next(iter(beside)),
)
def test_details_pass_with_a_model_that_is_held_to_the_schema_sent(run, beside):
    def held(body):
        plans = batch(*(changed(each, details={"kind": "hire", "days": 3}) for each in GOOD))
        if schema := schema_sent({"body": body}):
            details = schema["properties"]["plans"]["items"]["properties"]["details"]
            for plan in plans["plans"]:
                plan["details"] = as_sent(plan["details"], details)
                Draft202012Validator(details).validate(plan["details"])
        return plans

    details = {"properties": {"kind": TEXT, "note": TEXT}} | beside
    assert run(held, changed(REQUEST, details=details)).attempts == 1


def test_formats_and_patterns_are_sent_until_they_are_refused(adapter, server):
    day, code = TEXT | {"format": "date"}, TEXT | {"pattern": "^[A-Z]{3}$"}
    size, odd = {"type": "integer", "enum": [1, 2]}, TEXT | {"pattern": "(?=a)", "format": "isbn"}
    server.script = [error(400, "Invalid schema: 'format' is not permitted"), OK]
    adapter.complete(call(day=day, code=code, size=size, odd=odd))
    first, second = (list(schema_sent(each)["properties"].values()) for each in server.requests)
    assert (first, second) == ([day, code, size, TEXT], [TEXT, TEXT, size, TEXT])


def test_the_largest_enums_go_first_and_a_refusal_holds_for_that_schema_only(adapter, server):
    def enums(body):
        parts = schema_sent({"body": body})["properties"].values()
        return [len(part.get("enum", ())) for part in parts]

    too_much = error(400, "The compiled grammar is too large.")
    server.script = lambda body: too_much if sum(enums(body)) > 100 else OK
    large = call(a=enum(5, "a"), b=enum(1200, "b"), c=enum(400, "c"))
    for each in (large, large, call(a=enum(90, "a"))):
        adapter.complete(each)
    first = [[5, 1200, 400]] if adapter.vendor == "Anthropic" else []
    sent = [enums(request["body"]) for request in server.requests]
    assert sent == [*first, [5, 0, 400], [5, 0, 0], [5, 0, 0], [90]]


@pytest.mark.parametrize("vendor", ["anthropic"])
def test_fields_beyond_the_nullables_that_anthropic_allows_stay_optional(adapter):
    schema = {"type": "object", "properties": {f"p{n}": TEXT for n in range(20)}}
    sent = adapter.schema_for(Call(messages=[], schema=schema))
    assert json.dumps(sent).count("null") == len(sent["required"]) == 16
    assert len(sent["properties"]) == 20


UPSTREAM = {"raw": json.dumps({"error": {"message": "Thinking is not allowed here"}})}
GEMINI = [{"error": {"code": 400, "message": "Request contains an invalid argument."}}]


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (error(400, "Provider returned error", metadata=UPSTREAM), "error: Thinking is not"),
        (
            Answer(
                body={
                    "error": {
                        "code": 400,
                        "message": "Provider returned error",
                        "metadata": UPSTREAM,
                    }
                }
            ),
            "error: Thinking is not",
        ),
        (Answer(status=400, body=GEMINI), "400: Request contains an invalid argument"),
    ],
    ids=["OpenRouter", "under 200", "Gemini"],
)
def test_a_vague_refusal_is_tried_without_the_schema_and_its_reason_shown(
    run, server, caplog, refusal, reason
):
    run([refusal, OK])
    assert [bool(schema_sent(each)) for each in server.requests] == [True, False]
    assert reason in caplog.text
    with pytest.raises(ModelError, match=reason):
        run(lambda body: refusal)


@pytest.mark.parametrize(
    "failure",
    [
        error(
            400,
            "Failed to generate JSON.",
            code="json_validate_failed",
            failed_generation="A usage limit",
        ),
        Answer("{", "schema_enforcement_failed"),
    ],
    ids=["Groq", "Claude"],
)
def test_a_schema_that_is_not_held_to_is_tried_again_and_then_left_out(run, server, failure):
    assert run([failure, failure, OK]).attempts == 1
    assert [bool(schema_sent(each)) for each in server.requests] == [True, True, False]
