"""An agent's request and plans of calls for it, written for tests."""

TABLE = {"type": "object", "properties": {"table": {"type": "string"}}, "required": ["table"]}


def tool(name, minutes, needs=(), gives=(), removes=(), **more):
    states = {"needs": list(needs), "gives": list(gives), "removes": list(removes)}
    return {"id": name, "parameters": TABLE, "facts": {"minutes": minutes}, **states, **more}


BACKED_UP, WIDE = "{table} is backed up", "{table} has a bigint id"
MIGRATION = {
    "goal": "Give orders a bigint id.",
    "policy": "agent",
    "vocabulary": "agent",
    "plans": 1,
    "participants": [
        {
            "id": "agent",
            "capabilities": [
                tool("snapshot", 5, gives=[BACKED_UP], holds={"primary": 1}),
                tool("rewrite_table", 40, [BACKED_UP], [WIDE], [BACKED_UP], holds={"primary": 1}),
                tool("add_shadow", 2, [BACKED_UP], ["{table} has a shadow"]),
                tool("backfill", 25, ["{table} has a shadow"], [WIDE]),
                tool("drop_table", 1, removes=[BACKED_UP, WIDE]),
            ],
        }
    ],
    "resources": {"primary": 1},
    "done_when": ["orders has a bigint id"],
    "measures": {"window": {"finish": "minutes", "at_most": 60, "unit": "minutes"}},
}


def calls(*steps, **more):
    """A plan from steps such as "snapshot orders" or ("backfill orders", [1, 2])."""
    stages = []
    for number, step in enumerate(steps, 1):
        text, after = (step, None) if isinstance(step, str) else step
        uses, table = text.split()
        call = {"uses": uses, "arguments": {"table": table}, "after": after}
        stages.append({"number": number, "action": "do", "by": "agent", **call})
    return {"title": "Widen", "summary": "Widen it.", "operator": "direct", "stages": stages} | more


REWRITE = calls("snapshot orders", "rewrite_table orders")
SHADOW = calls("snapshot orders", "add_shadow orders", "backfill orders", title="Shadow")
