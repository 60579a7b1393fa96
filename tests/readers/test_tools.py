import json
from pathlib import Path

import pytest
from mcp.types import Tool

from loop import InputError
from loop.readers.request import load_request
from tests.calls import TABLE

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
        ([{"type": "web_search"}], "has no name"),
        (FORMS[0] + FORMS[2], "'snapshot' twice"),
        ([NAMED | {"parameters": {"type": "table"}}], "not a JSON Schema"),
    ],
)
def test_what_is_no_tool_is_refused_at_its_place(tools, said):
    with pytest.raises(InputError, match=said):
        loaded(tools)
