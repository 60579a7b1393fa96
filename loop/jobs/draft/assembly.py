"""Put a request together from what was labelled, and see what it lacks."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from loop.jobs.draft.limits import CERTIFIED, PRICE, Limits
from loop.jobs.draft.offers import Offer
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import NOBODY, OFFER, RESTRICTION, RULE, US, Line, Statement
from loop.jobs.draft.tables import Tables
from loop.records.draft import DraftDocument
from loop.records.facts import as_json
from loop.records.request import MAX_PARTICIPANTS, id_from
from loop.records.text import capital, fold, listed, quoted, words

Data = dict[str, Any]

_OUR_NAME = "Our team"
_SMALL_WORDS = {"a", "an", "the", "of", "for", "to", "in", "on", "and", "with", "can", "has", "its"}
_THING = re.compile(r" (\D{2,40}?)(?: (?:within|by|for|in|at|from|to|that|with)\b|[,.]|$)")
_SPOKEN = {"max_quantity": "capacity", CERTIFIED: "word on certificates"}


class Findings(NamedTuple):
    """All that was labelled. Each party has one name by now."""

    our_name: str
    statements: list[Statement]
    limits: Limits
    offers: list[Offer]
    tables: Tables


def assemble(
    desk: Desk, found: Findings, documents: list[DraftDocument]
) -> tuple[Data, dict[str, str]]:
    """The request, and the basis of its limits. The desk is told what is missing."""
    limits, tables = found.limits, found.tables
    parties = list(_participants(desk, found))
    held = [
        (each["name"], c.get("facts", {})) for each in parties for c in each.get("capabilities", [])
    ]
    held += [(p.name, c.facts) for p in tables.rows.participants for c in p.capabilities]
    facts = {name for _, known in held for name in known}
    measures, basis = limits.measures(facts)
    if tables.where and "quantity" in measures:
        measures["quantity"]["where"] = tables.where
    only = {CERTIFIED: limits.certificates} if limits.certificates and CERTIFIED in facts else {}
    if only:
        basis["only"] = next(each.basis for each in limits.found if each.label == "required")
    for limit in limits.found:
        if not (only if limit.label == "required" else limit in limits.usable(facts)):
            desk.missing.append(f"No facts to hold plans to {quoted(limit.mention.context)}.")
    desk.missing += _gaps(found, parties, held) if measures else []
    cited = {
        each["source"]
        for party in parties
        for each in (*party.get("capabilities", []), *party.get("conditions", []))
    }
    rules = [each.line.text for each in found.statements if is_our_rule(each)]
    request = {
        "goal": desk.goal,
        "policy": "sourcing" if "quantity" in measures else None,
        "vocabulary": "procurement" if "quantity" in measures else None,
        "measures": measures,
        "only": only,
        "constraints": list(dict.fromkeys(rules)),
        "tables": [table.model_dump(exclude_defaults=True) for table in tables.tables],
        "participants": parties,
        "sources": [
            {"id": each.id, **({"path": each.path} if each.path else {"text": each.text})}
            for each in documents
            if each.id in cited
        ],
    }
    return _without_empty(request), basis


def is_our_rule(statement: Statement) -> bool:
    """Another party's rule is a condition of dealing with it, and binds no other plan."""
    return statement.kind == RULE and statement.who in (US, NOBODY)


def _participants(desk: Desk, found: Findings) -> Iterator[Data]:
    said: dict[str, list[Statement]] = {US: []}
    for each in found.statements:
        if each.who != NOBODY:
            said.setdefault(each.who, []).append(each)
        elif each.kind in (OFFER, RESTRICTION):
            place, text = each.line.document.name, quoted(each.line.text, 120)
            desk.dropped.append(f"{place}: {text} is about none of the parties.")
    in_tables = {each.name: each for each in found.tables.rows.participants}
    ids = {fold(each.id) for each in in_tables.values()}
    for who, statements in said.items():
        name = found.our_name or _OUR_NAME if who == US else who
        listed_too = in_tables.get(who)
        taken = {fold(each.id) for each in listed_too.capabilities} if listed_too else set()
        capabilities = list(_capabilities(desk.goal, found, who, statements, taken))
        restricting = [
            each.line
            for each in statements
            if each.kind in (RESTRICTION, RULE) and not is_our_rule(each)
        ]
        conditions = list({line.text: _cited(line, line) for line in restricting}.values())
        if not (capabilities or conditions or who == US):
            continue
        if not listed_too and len(ids) >= MAX_PARTICIPANTS:
            desk.dropped.append(f"{quoted(name)}: a request holds {MAX_PARTICIPANTS} participants.")
            continue
        party = {
            "id": listed_too.id if listed_too else _unique(id_from(name), ids),
            "name": name,
            "about": "Those who want the goal reached." if who == US else "",
            "capabilities": capabilities,
            "conditions": conditions,
        }
        yield _without_empty(party)


def _capabilities(
    goal: str, found: Findings, who: str, statements: list[Statement], taken: set[str]
) -> Iterator[Data]:
    """Offers with facts, then each other offer whose sentence none of those quotes."""
    offers = [offer for offer in found.offers if offer.who == who]
    for offer in offers:
        facts = {k: as_json(v) if isinstance(v, Decimal) else v for k, v in offer.facts.items()}
        what = offer.what or _thing(goal, found.limits)
        yield {
            **_named(what, taken),
            "facts": facts | found.tables.where,
            **_cited(offer.first, offer.last),
        }
    seen = set()
    for line, _, kind, what in statements:
        key = (line.text, fold(what))
        is_quoted = any(
            o.first.document is line.document and o.first.number <= line.number <= o.last.number
            for o in offers
        )
        if kind == OFFER and not is_quoted and key not in seen:
            seen.add(key)
            yield {**_named(what or line.text, taken), **_cited(line, line)}


def _thing(goal: str, limits: Limits) -> str:
    """What the goal counts: the words after its quantity."""
    quantity = limits.first("quantity_needed")
    found = _THING.match(goal.partition(quantity.text)[2]) if quantity else None
    return found[1] if found else "what the goal needs"


def _named(what: str, taken: set[str]) -> Data:
    telling = [word for word in words(what) if word not in _SMALL_WORDS and not word.isdigit()]
    name = "_".join(telling[:3]) if what.isascii() or " " in what else id_from(what[:20])
    return {"id": _unique(name, taken), "description": capital(what)}


def _unique(name: str, taken: set[str]) -> str:
    name = name or "item"
    numbered = (f"{name}_{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    taken.add(fold(found := next(each for each in numbered if fold(each) not in taken)))
    return found


def _cited(first: Line, last: Line) -> Data:
    return {"source": first.document.id, "quote": first.until(last)}


def _gaps(found: Findings, parties: list[Data], held: list[tuple[str, Data]]) -> Iterator[str]:
    """The facts that the limits need and that some offer lacks."""
    limits = found.limits
    wanted = [*limits.needed, *([CERTIFIED] if limits.certificates else [])]
    wanted += ["max_quantity"] if limits.first("quantity_needed") else []
    with_facts = {name for name, facts in held if facts}
    without = [
        p["name"] for p in parties[1:] if "capabilities" in p and p["name"] not in with_facts
    ]
    for fact in wanted:
        lacking = [name for name, facts in held if facts and facts.get(fact) is None]
        if names := dict.fromkeys(lacking + (without if fact == PRICE else [])):
            spoken = "lead time" if fact == fold(limits.time_unit) else _SPOKEN.get(fact, fact)
            yield f"No {spoken.replace('_', ' ')} for {listed(names, 50)}."
    if limits.first("quantity_needed") and not limits.first("total_budget"):
        yield "No budget: plans are ranked by cost, and none is too dear."


def _without_empty(data: Data) -> Data:
    return {key: value for key, value in data.items() if value}
