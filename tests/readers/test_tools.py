import json
from pathlib import Path

import pytest
from mcp.types import Tool

from loop import InputError, evaluate_batch
from loop.readers.request import load_request
from tests.calls import TABLE, calls

NAMED = {"name": "snapshot", "description": "Copies a table."}
FORMS = [
    [{"type": "function", "function": NAMED | {"parameters": TABLE, "strict": True}}],
    [{"type": "function", **NAMED, "parameters": TABLE}],
    [NAMED | {"input_schema": TABLE, "cache_control": {"type": "ephemeral"}}],
    {"jsonrpc": "2.0", "result": {"tools": [NAMED | {"inputSchema": TABLE}]}},
]


def loaded(tools, **more):
    request = {"goal": "Save it.", "participants": [{"id": "agent", "tools": tools, **more}]}
    return load_request(request).participants[0].capabilities


@pytest.mark.parametrize("form", FORMS)
def test_every_vendors_definitions_are_taken_as_they_are(form):
    Path("tools.json").write_text(json.dumps(form))
    [tool] = loaded("tools.json")
    assert (tool.id, tool.description, tool.parameters) == ("snapshot", "Copies a table.", TABLE)
    assert loaded(form) == [tool] == loaded([Tool(**NAMED, inputSchema=TABLE)])


def test_a_capability_adds_to_its_tool_or_stands_alone():
    own = [{"id": "Snapshot", "gives": "{table} is saved"}, {"id": "wait"}]
    first, second = loaded(FORMS[0], capabilities=own)
    assert (first.id, first.parameters, first.gives) == ("snapshot", TABLE, ["{table} is saved"])
    assert second.parameters is None


@pytest.mark.parametrize(
    ("tools", "said"),
    [
        ("gone.json", r"participants\[1\].tools: gone.json: cannot be read"),
        ("../tools.json", "outside the request's folder"),
        ([{"type": "mcp", "server_label": "files"}], "has no name"),
        (FORMS[0] + FORMS[2], "'snapshot' twice"),
        ([NAMED | {"parameters": {"type": "table"}}], "not a JSON Schema"),
    ],
)
def test_what_is_no_tool_is_refused_at_its_place(tools, said):
    with pytest.raises(InputError, match=said):
        loaded(tools)


def taking(part, **more):
    return {"name": "snapshot", "parameters": {"properties": {"a": part, "b": {}}, **more}}


TREE = {"properties": {"a": {"type": "integer"}, "b": {"$ref": "#/$defs/tree"}}}
PAIR = {"items": [{"type": "string"}, {"type": "integer"}], "additionalItems": False}


@pytest.mark.parametrize(
    ("tool", "good", "bad"),
    [
        (taking({"multipleOf": 0.01}), {"a": 19.99}, {"a": 19.995}),
        (taking(PAIR), {"a": ["x", 1]}, {"a": ["x", "y"]}),
        (taking({"pattern": r"^(?<word>\p{L}+)$"}), {"a": "é"}, {"a": "1"}),
        (
            taking({"$ref": "#/$defs/A%20B/anyOf/0"}, **{"$defs": {"A B": {"anyOf": [PAIR]}}}),
            {"a": ["x"]},
            {"a": [1]},
        ),
        (taking(PAIR), {"a": ["x"]}, {"a": ["x", 1, 2]}),
        (taking({"minimum": 0, "exclusiveMinimum": True}), {"a": 0.1}, {"a": 0}),
        (taking({"maximum": 9, "exclusiveMaximum": False}), {"a": 9}, {"a": 10}),
        (taking({"type": "string", "nullable": True}), {"a": None}, {"a": 1}),
        (taking({}, dependencies={"a": ["b"]}), {"a": 1, "b": 1}, {"a": 1}),
        (taking({"const": {"items": [1]}}), {"a": {"items": [1]}}, {"a": {}}),
        ({"type": "function", "function": {"name": "snapshot"}}, {}, {"a": 1}),
        (
            {"name": "snapshot", "parameters": {"$ref": "#/$defs/tree", "$defs": {"tree": TREE}}},
            {"b": {"a": 1}},
            {"b": {"a": "x"}},
        ),
    ],
)
def test_arguments_are_held_to_what_a_real_schema_means(tool, good, bad):
    def codes(arguments):
        plan = calls("snapshot orders")
        plan["stages"][0]["arguments"] = arguments
        request = {"goal": "Save.", "plans": 1, "participants": [{"id": "agent", "tools": [tool]}]}
        verdict = evaluate_batch([plan], "agent", request=request, vocabulary="agent")
        return [each.code for each in verdict.findings if each.plans]

    assert (codes(good), codes(bad)) == ([], ["bad_arguments"])


def test_a_services_own_tools_take_any_arguments():
    found = loaded([{"type": "web_search"}, {"type": "bash_20250124", "name": "bash"}])
    assert {each.id: each.parameters for each in found} == {
        "web_search": {"type": "object"},
        "bash": {"type": "object"},
    }


def test_a_state_may_name_an_argument_of_a_recursive_model():
    tool = {"name": "grow", "parameters": {"$ref": "#/$defs/tree", "$defs": {"tree": TREE}}}
    [grow] = loaded([tool], capabilities=[{"id": "grow", "gives": ["{a} is grown"]}])
    assert list(grow.parameters["properties"]) == ["a", "b"]
