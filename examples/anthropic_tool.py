"""PlanLoop as a tool in an Anthropic tool loop. Needs ANTHROPIC_API_KEY.

python examples/anthropic_tool.py "Our lamps keep breaking. What could we do?"
"""

import sys

from anthropic import Anthropic

from loop import PlanLoop, PlanLoopError

MODEL = "claude-sonnet-5-6"
# The agent chooses the goal. Who can do what is your record, and not for it to invent.
PARTICIPANTS = [
    {"id": "residents", "capabilities": ["errands"]},
    {"id": "repairer", "capabilities": ["fix", "coach"]},
    {"id": "library", "capabilities": ["shelf", "newsletter"]},
]
TOOL = {
    "name": "make_plans",
    "description": "Three really different plans by which the neighbourhood could reach a goal.",
    "input_schema": {
        "type": "object",
        "properties": {"goal": {"type": "string"}},
        "required": ["goal"],
    },
}


def make_plans(planner, use):
    answer = {"type": "tool_result", "tool_use_id": use.id}
    try:
        result = planner.run({"goal": use.input.get("goal"), "participants": PARTICIPANTS})
    except PlanLoopError as error:
        return answer | {"content": str(error), "is_error": True}
    return answer | {"content": result.model_dump_json(include={"run_id", "plans"})}


messages = [{"role": "user", "content": " ".join(sys.argv[1:]) or sys.exit(__doc__)}]
with Anthropic() as client, PlanLoop(model=f"anthropic:{MODEL}") as planner:
    for _turn in range(5):
        reply = client.messages.create(
            model=MODEL, max_tokens=4000, tools=[TOOL], messages=messages
        )
        if reply.stop_reason != "tool_use":
            break
        answers = [make_plans(planner, use) for use in reply.content if use.type == "tool_use"]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": answers})
print("".join(block.text for block in reply.content if block.type == "text"))
