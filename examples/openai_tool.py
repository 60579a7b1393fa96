"""PlanLoop as a tool in an OpenAI tool loop. Needs OPENAI_API_KEY.

python examples/openai_tool.py "Our lamps keep breaking. What could we do?"
"""

import json
import sys

from openai import OpenAI

from loop import PlanLoop, PlanLoopError

MODEL = "gpt-5.5"
# The agent chooses the goal. Who can do what is your record, and not for it to invent.
PARTICIPANTS = [
    {"id": "residents", "capabilities": ["errands"]},
    {"id": "repairer", "capabilities": ["fix", "coach"]},
    {"id": "library", "capabilities": ["shelf", "newsletter"]},
]
FUNCTION = {
    "name": "make_plans",
    "description": "Three really different plans by which the neighbourhood could reach a goal.",
    "strict": True,
    "parameters": {
        "type": "object",
        "properties": {"goal": {"type": "string"}},
        "required": ["goal"],
        "additionalProperties": False,
    },
}


def make_plans(planner, call):
    answer = {"role": "tool", "tool_call_id": call.id}
    goal = json.loads(call.function.arguments)["goal"]
    try:
        result = planner.run({"goal": goal, "participants": PARTICIPANTS})
    except PlanLoopError as error:
        return answer | {"content": f"Failed: {error}"}
    return answer | {"content": result.model_dump_json(include={"run_id", "plans"})}


messages = [{"role": "user", "content": " ".join(sys.argv[1:]) or sys.exit(__doc__)}]
with OpenAI() as client, PlanLoop(model=f"openai:{MODEL}") as planner:
    for _turn in range(5):
        completion = client.chat.completions.create(
            model=MODEL, tools=[{"type": "function", "function": FUNCTION}], messages=messages
        )
        reply = completion.choices[0].message
        if not reply.tool_calls:
            break
        messages += [reply, *(make_plans(planner, call) for call in reply.tool_calls)]
print(reply.content)
