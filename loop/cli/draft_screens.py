"""A draft on the screen: its progress, and what it came to."""

import shlex
from collections.abc import Iterator
from typing import Any

from loop.cli.output import note, say
from loop.records.calls import NO_MODEL
from loop.records.draft import Draft
from loop.records.text import counted, listed, quoted, spaced
from loop.runtime.request_file import remarks

_DOING = {
    "parties": "{0}: who is in part {1}",
    "sentences": "{0}: sentence {1} of {2}",
    "limits": "the limits",
    "offers": "{0}: a supplier's figures",
    "columns": "the columns of table {0}",
    "headings": "the headings of table {0}",
    "items": "which rows count",
}


def follow_draft(event: dict[str, Any]) -> bool:
    """Show an event's progress, if it is a draft's own. Returns whether it was."""
    if event["event"] == "start" and event.get("job") == "draft":
        inputs = event["inputs"]
        names = [
            each.get("name") or each["path"] for each in inputs["documents"] + inputs["sheets"]
        ]
        files = listed(dict.fromkeys(names))
        if inputs["strategy"] == "none":
            note(f"Run {event['run_id']}: reading {files}, with no model.")
        else:
            note(f"Run {event['run_id']}: asking {event['setup']['model']} to read {files}.")
        return True
    kind, *place = event.get("step", "").split(".")
    if kind in _DOING and event["event"] == "call":
        note(f"  {_DOING[kind].format(*place)}{', again' if event['attempt'] > 1 else ''}")
    return kind in _DOING


def show_draft(draft: Draft) -> None:
    """What was found and what to check. It ends with what must be settled."""
    if not draft.passed:
        say(f"\nNo request was written for {quoted(draft.goal, 200)}: {draft.outcome}.", bold=True)
    else:
        _show_request(draft)
    for title, lines in remarks(draft).items():
        say(f"\n{title}", bold=True)
        for line in lines:
            say(f"  {line}")


def _show_request(draft: Draft) -> None:
    request: dict[str, Any] = draft.request
    say(f"\nWrote {draft.file}", bold=True)
    for line in _tender(request.get("tender", {})):
        say(f"  {line}")
    for each in request.get("participants", []):
        offered = [one["description"] for one in each.get("capabilities", []) if "quote" in one]
        found = [listed(offered, 3)] if offered else []
        found += [counted(len(each["conditions"]), "condition")] if "conditions" in each else []
        if found:
            say(f"  {each.get('name', each['id'])}: {'; '.join(found)}")
    for table in request.get("tables", []):
        facts = listed(f"{name} from {quoted(c)}" for name, c in table.get("facts", {}).items())
        say(f"  {table['path']}: an offer in each row. Facts: {facts}")
    for name, measure in request.get("measures", {}).items():
        for side in sorted(measure.keys() & {"at_least", "at_most"}):
            limit = f"{spaced(side)} {measure[side]:,} {measure.get('unit', '')}"
            say(f"  Limit: {spaced(name)} {limit}".rstrip())
    for held in request.get("only", {}).values():
        say(f"  Only suppliers with {listed(held)}")
    for rule in request.get("constraints", []):
        say(f"  Rule: {rule}")
    for key in ("require", "exclude"):
        if key in request:
            say(f"  {key.capitalize()}d: {listed(request[key])}")
    first = "Check it"
    if draft.unsettled:
        first = f"It will not run yet. Settle the {counted(len(draft.unsettled), 'question')} below"
    flag = " --model none" * (draft.model == NO_MODEL)
    say(f"{first}, then: planloop run {shlex.quote(str(draft.file))}{flag}")


def _tender(tender: dict[str, Any]) -> Iterator[str]:
    def place(table: dict[str, Any]) -> str:
        return ", ".join(table[key] for key in ("path", "sheet") if key in table)

    for each in tender.get("lines", []):
        if "path" in each:
            yield f"Lines: {place(each)}"
        elif each["quantity"]:
            yield f"Line: {each['quantity']:,} {each['id']}"
    for each in tender.get("bids", []):
        if "path" in each:
            whose = listed(each.get("across") or [each.get("supplier", "each row's supplier")])
            yield f"Bids of {whose}: {place(each)}"
        else:
            yield f"Corrected: {each['supplier']}'s {each['line']} is {each['price']:,}"
    yield from (f"Terms: {place(each)}" for each in tender.get("suppliers", []) if "path" in each)
    for code, rate in tender.get("rates", {}).items():
        yield f"Rate: 1 {code} is {rate} {tender.get('currency', '')}".rstrip()
    if tender.get("split") is False:
        yield "Each line goes to one supplier"
