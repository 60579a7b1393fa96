"""A scripted stand-in that labels sentences, figures and columns by the words in them."""

import json
import re

import jsonschema

from loop import Reply
from loop.providers.portable import portable

GOAL = "Get 5,000 housings within 60 days for at most $120,000, from ISO 9001 certified suppliers."
NOTES = """# Calls

Alder Castings, Inc. can cast up to 3,000 housings. Alder asks $21.50 each and a tooling fee of
$4,000. Alder delivers in 42 days and is ISO 9001 certified. Alder wants 30% up front.

Birch can cast up to 4,000 housings at $23.80 each in 35 days. Birch holds ISO 9001.
Birch is not NSF 61 approved. The weather was fine.

Cedar can test castings. Drawings must stay confidential.
"""
PARTIES = ["Alder Castings, Inc.", "Alder", "Birch", "Cedar"]
FIGURES = {
    "Get_5000": "quantity_needed",
    "within_60": "deadline",
    "most_120000": "total_budget",
    "from_ISO": "required",
    "ISO": "holds",
    "up_to": "most_available",
    "_each$": "unit_price",
    "fee_of": "one_off_fee",
    "_(days|weeks)$": "lead_time",
    "^Supplier$": "supplier_name",
    "^Part$": "item",
    "^Unit_price$": "unit_price",
    "^MOQ$": "smallest_order",
    "^Lead_time$": "lead_time",
    "^Certificates$": "certificates",
    "^Housings$": "needed",
}


class Labeller:
    """`spoil(call, answer)` may give another answer in place of the sound one."""

    def __init__(self, spoil=None):
        self.calls, self._spoil = [], spoil

    def complete(self, call):
        self.calls.append(call)
        answer = sound_answer(call)
        if self._spoil:
            answer = self._spoil(call, answer)
        else:
            jsonschema.validate(answer, portable(call.schema))
        return Reply(answer if isinstance(answer, str) else json.dumps(answer))


def sound_answer(call):
    keys, question = call.schema["properties"], call.messages[1]["content"]
    if call.step.startswith("parties"):
        return {"others": [name for name in PARTIES if name in question], "us": ""}
    if call.step.startswith("sentences"):
        return {key: [_statement(re.search(f"^{key}: (.*)", question, re.M)[1])] for key in keys}
    if call.step.startswith("offers"):
        offer = keys["offers"]["items"]["properties"]
        what = {"what": "housings"} if "what" in offer else {}
        return {"offers": [what | {"figures": _labels(offer["figures"]["properties"])}]}
    return _labels(keys)


def _statement(text):
    who = next((name for name in PARTIES if name in text), "nobody")
    if "must" in text:
        return {"who": "us", "kind": "our_rule", "what": ""}
    if who == "nobody" or re.search("wants|not", text):
        return {"who": who, "kind": "other" if who == "nobody" else "restriction", "what": ""}
    return {"who": who, "kind": "offer", "what": " ".join(re.findall(r"\b[a-z]+\b", text)[:3])}


def _labels(keys):
    def label(key, allowed):
        fitting = (v for words, v in FIGURES.items() if v in allowed and re.search(words, key))
        return next(fitting, allowed[-1])

    return {key: label(key, schema["enum"]) for key, schema in keys.items()}
