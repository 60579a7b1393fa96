"""What the adapters' tests share."""

import json

from tests.samples import GOOD, batch

NAMES = {"anthropic": "claude-haiku-5-5", "openai": "gpt-6-luna"}
OK = batch(*GOOD)
PLANS = json.dumps(OK)


def schema_sent(request):
    body = request["body"]
    wanted = body.get("output_config", {}).get("format")
    return (wanted or body.get("response_format", {}).get("json_schema", {})).get("schema")


def counted(vendor, read, written, **more):
    """The fields of a reply that used these tokens."""
    names = ("input", "output") if vendor == "anthropic" else ("prompt", "completion")
    return {"usage": {f"{names[0]}_tokens": read, f"{names[1]}_tokens": written, **more}}
