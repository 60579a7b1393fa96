"""Put a request together from what was labelled, and see what it lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from loop.jobs.draft.corrections import Correction
from loop.jobs.draft.limits import CERTIFIED, ITEM, PRICE, Limits
from loop.jobs.draft.mentions import mentions
from loop.jobs.draft.needs import forms
from loop.jobs.draft.offers import Offer
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import (
    NOBODY,
    OFFER,
    RESTRICTION,
    RULE,
    US,
    Statement,
    cited,
    sources,
)
from loop.jobs.draft.tables import Tables
from loop.records.data import Data, without_empty
from loop.records.draft import DraftDocument
from loop.records.facts import plain_facts
from loop.records.request import MAX_PARTICIPANTS, id_from
from loop.records.text import capital, fold, listed, quoted, words

_OUR_NAME = "Our team"
_SMALL_WORDS = {"a", "an", "the", "of", "for", "to", "in", "on", "and", "with", "can", "has", "its"}
_SPOKEN = {"max_quantity": "capacity", CERTIFIED: "word on certificates"}


class Findings(NamedTuple):
    """All that was labelled. Each party has one name by now."""

    our_name: str
    statements: list[Statement]
    limits: Limits
    offers: list[Offer]
    tables: Tables
    corrections: list[Correction]


def assemble(
    desk: Desk, found: Findings, documents: list[DraftDocument]
) -> tuple[Data, dict[str, str]]:
    """The request, and the basis of its limits. The desk is told what is missing."""
    limits, tables = found.limits, found.tables
    parties = list(_participants(desk, found))
    held = [
        (each["name"], c.get("facts", {}))
        for each in parties
        for c in each.get("capabilities", [])
        if "quote" in c
    ]
    held += [(p.name, c.facts) for p in tables.rows.participants for c in p.capabilities]
    facts = {name for _, known in held for name in known}
    measures, basis = limits.measures(facts)
    counts = [thing for thing in limits.things if limits.measure_of(thing) in measures]
    offered = {each.thing for each in found.offers if each.facts.get(PRICE)}
    in_rows = {c.name for each in tables.rows.participants for c in each.capabilities}
    for thing in counts if tables.items else ():
        measures[limits.measure_of(thing)]["where"] = {ITEM: tables.items[thing]}
        if thing not in offered and tables.items[thing] not in in_rows:
            desk.unsettled.append(
                f"The goal asks for {thing}, and no offer is plainly of that. Give each that is "
                f"the fact `item: {tables.items[thing]}`, or correct that measure's `where`."
            )
    only = {CERTIFIED: limits.certificates} if limits.certificates and CERTIFIED in facts else {}
    if only:
        basis["only"] = next(each.basis for each in limits.found if each.label == "required")
    for limit in limits.found:
        if not (only if limit.label == "required" else limit in limits.usable(facts)):
            desk.unsettled.append(
                f"No offer has the facts to hold plans to {quoted(limit.mention.context)}. Add "
                "them and the limit, unless it can go unchecked."
            )
    desk.missing += _gaps(found, parties, held) if measures else []
    citing = [e for p in parties for e in (*p.get("capabilities", []), *p.get("conditions", []))]
    rules = [each.line.text for each in found.statements if is_our_rule(each)]
    request = {
        "goal": desk.goal,
        "policy": "sourcing" if counts else None,
        "vocabulary": "procurement" if counts else None,
        "measures": measures,
        "only": only,
        "constraints": list(dict.fromkeys(rules)),
        "tables": [table.model_dump(exclude_defaults=True) for table in tables.tables],
        "participants": parties,
        "sources": sources(documents, citing),
    }
    return without_empty(request), basis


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
            has_money = any(one.kind == "money" for one in mentions(each.line.text))
            (desk.unsettled if has_money else desk.dropped).append(
                f"{place}: {text} is about none of the parties."
                + " If it bears on the goal, write it in." * has_money
            )
    in_tables = {each.name: each for each in found.tables.rows.participants}
    corrected_ids = {each.supplier for each in found.corrections}
    said |= {n: said.get(n, []) for n, each in in_tables.items() if each.id in corrected_ids}
    ids = {fold(each.id) for each in in_tables.values()}
    for who, statements in said.items():
        name = found.our_name or _OUR_NAME if who == US else who
        listed_too = in_tables.get(who)
        taken = {fold(each.id) for each in listed_too.capabilities} if listed_too else set()
        corrected = [e for e in found.corrections if listed_too and e.supplier == listed_too.id]
        statements = [s for s in statements if all(s.line != each.line for each in corrected)]
        capabilities = [
            {"id": each.item, "facts": plain_facts({PRICE: each.facts[PRICE]})}
            for each in corrected
        ]
        capabilities += _capabilities(found, who, statements, taken)
        restricting = [
            each.line
            for each in statements
            if each.kind in (RESTRICTION, RULE) and not is_our_rule(each)
        ]
        restricting += [each.line for each in corrected]
        conditions = list({line.text: cited(line, line) for line in restricting}.values())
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
        yield without_empty(party)


def _capabilities(
    found: Findings, who: str, statements: list[Statement], taken: set[str]
) -> Iterator[Data]:
    """Offers with facts, then each other offer whose sentence none of those quotes."""
    offers = [offer for offer in found.offers if offer.who == who]
    for offer in offers:
        item = found.tables.items.get(offer.thing or "")
        is_named = not found.limits.things[1:] or forms(offer.what) & forms(offer.thing or "")
        what = (
            (offer.what if is_named else "") or offer.thing or offer.what or "what the goal needs"
        )
        yield {
            **_named(what, taken),
            "facts": plain_facts(offer.facts) | ({ITEM: item} if item else {}),
            **({"breaks": list(map(plain_facts, offer.breaks))} if offer.breaks else {}),
            **cited(offer.first, offer.last),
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
            yield {**_named(what or line.text, taken), **cited(line, line)}


def _named(what: str, taken: set[str]) -> Data:
    telling = [word for word in words(what) if word not in _SMALL_WORDS and not word.isdigit()]
    name = "_".join(telling[:3]) if what.isascii() or " " in what else id_from(what[:20])
    return {"id": _unique(name, taken), "description": capital(what)}


def _unique(name: str, taken: set[str]) -> str:
    name = name or "item"
    numbered = (f"{name}_{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    taken.add(fold(found := next(each for each in numbered if fold(each) not in taken)))
    return found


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
