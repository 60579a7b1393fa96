"""Print the JSON Schema of one line of a run log: python docs/make_log_schema.py > FILE."""

import json

from loop.runs.events import EVENT, FORMAT

schema = EVENT.json_schema(mode="serialization")
head = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": f"One line of a PlanLoop events.jsonl, format {FORMAT}",
}
print(json.dumps(head | schema, indent=1))
