"""Find the limits in the goal and in our own rules, and make measures of them."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from loop.jobs.draft.cues import is_floor, narrowed
from loop.jobs.draft.mentions import Mention, mentions
from loop.jobs.draft.needs import forms, need_at, needs
from loop.jobs.draft.questions import OTHER, Desk, Question, keyed, labelling, labels
from loop.jobs.state import Steps
from loop.readers.units import codes
from loop.records.facts import as_json
from loop.records.text import fold, quoted

PRICE, FEE, CERTIFIED, ITEM = "price", "fee", "certified", "item"

_LABELS = {
    "money": ["total_budget", "highest_unit_price"],
    "time": ["deadline"],
    "count": ["quantity_needed", "most_suppliers"],
    "certificate": ["required"],
}
_ANOTHER_TOTAL = "most_in_total"
_GOAL = "the goal"
_MOST_MENTIONS = 40


class Limit(NamedTuple):
    label: str
    mention: Mention
    basis: str
    """Where it is said, and in which words."""
    thing: str = ""
    """What a quantity counts."""

    @property
    def fact(self) -> str:
        """The fact that offers must have for it to mean anything."""
        unit = fold(self.mention.unit)
        return {"deadline": unit, _ANOTHER_TOTAL: f"{unit}_per_unit"}.get(self.label, PRICE)


class Limits(NamedTuple):
    """Those of one draft."""

    found: list[Limit]

    def first(self, label: str) -> Mention | None:
        return next((each.mention for each in self.found if each.label == label), None)

    @property
    def things(self) -> list[str]:
        """The line items: what each quantity counts."""
        return [each.thing for each in self.found if each.label == "quantity_needed"]

    def measure_of(self, thing: str) -> str:
        """The name of the measure that counts it."""
        return f"quantity_{fold(thing)}".rstrip("_") if self.things[1:] else "quantity"

    @property
    def certificates(self) -> list[str]:
        return list(dict.fromkeys(e.mention.text for e in self.found if e.label == "required"))

    @property
    def time_unit(self) -> str:
        """That of lead times, which is also the name of their fact."""
        return deadline.unit if (deadline := self.first("deadline")) else "days"

    @property
    def currency(self) -> str:
        signs = (each.mention.unit for each in self.found if each.mention.kind == "money")
        return codes(next(signs, ""))[0]

    @property
    def facts(self) -> dict[str, str]:
        """For each label that a supplier's figure or column can get, the fact that it becomes."""
        others = (each.fact for each in self.found if each.label == _ANOTHER_TOTAL)
        return {
            "unit_price": PRICE,
            "one_off_fee": FEE,
            "lead_time": fold(self.time_unit),
            "smallest_order": "min_quantity",
            "most_available": "max_quantity",
            "order_multiple": "step",
        } | {fact: fact for fact in others}

    @property
    def needed(self) -> list[str]:
        """The facts without which an offer cannot be held to the limits."""
        return list(dict.fromkeys([PRICE, *(e.fact for e in self.found if e.label != "required")]))

    def usable(self, facts: Collection[str]) -> list[Limit]:
        """The limits on totals that these facts allow."""
        return [each for each in self.found if each.label != "required" and each.fact in facts]

    def measures(self, facts: Collection[str]) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
        """Those that these facts allow, and the basis of each limit."""
        cost: dict[str, Any] = {"once": PRICE}
        found: dict[str, dict[str, Any]] = {}
        basis = {}
        if self.first("quantity_needed") and PRICE in facts:
            cost = {"each": PRICE, **({"once": FEE} if FEE in facts else {}), "prefer": "low"}
            found = {**{self.measure_of(each): {} for each in self.things}, "cost": cost}
        sooner = {"prefer": "low"} if found else {}
        for limit in self.usable(facts):
            value, unit = as_json(limit.mention.value), codes(limit.mention.unit)[0]
            most = {"at_most": value, **({"unit": unit} if unit else {})}
            kinds: dict[str, tuple[str, dict[str, Any]]] = {
                "quantity_needed": (self.measure_of(limit.thing), {"each": 1, "at_least": value}),
                "total_budget": ("cost", cost | most),
                "highest_unit_price": ("unit_price", {"highest": PRICE, **most}),
                "deadline": ("lead_time", {"highest": limit.fact, **most, **sooner}),
                "most_suppliers": ("suppliers", {"count": "participants", "at_most": value}),
                _ANOTHER_TOTAL: (f"total_{unit}", {"each": limit.fact, **most}),
            }
            name, measure = kinds[limit.label]
            found[name], basis[name] = measure, limit.basis
        return found, basis


def read_limits(desk: Desk, rules: Iterable[tuple[str, str]]) -> Steps[Limits]:
    """`rules` are sentences, each after the name of its file. The goal's limits come first."""
    said = [
        (where, text, m) for where, text in [(_GOAL, desk.goal), *rules] for m in mentions(text)
    ]
    asked = keyed((each[2].context, each) for each in said[:_MOST_MENTIONS])
    options = {
        key: _options(text, mention, desk.small) for key, (_, text, mention) in asked.items()
    }
    question = Question(
        "limits",
        "the limits",
        desk.render(
            "limits",
            sentences=list(dict.fromkeys(text for _, text, _ in asked.values())),
            mentions={key: mention.text for key, (_, _, mention) in asked.items()},
            labels=sorted({label for each in options.values() for label in each}),
        ),
        labelling(options),
        lambda answer, faults: labels(answer, options, faults),
    )
    kept: dict[tuple[str, object], Limit] = {}
    for answer in (yield from desk.ask([question] if asked else [])):
        for key, (where, text, mention) in asked.items():
            if label := answer.get(key):
                thing = need_at(text, mention).thing if label == "quantity_needed" else ""
                limit = Limit(label, mention, f"{where}: {quoted(text, 200)}", thing)
                _keep(desk, kept, limit, where)
            elif where == _GOAL:
                _no_limit(desk, mention)
    desk.unsettled += [
        f"{where}: the figures from {quoted(mention.context)} on are not read. Add their limits."
        for where, _, mention in said[_MOST_MENTIONS : _MOST_MENTIONS + 1]
    ]
    return Limits(list(kept.values()))


def _keep(desk: Desk, kept: dict[tuple[str, object], Limit], limit: Limit, where: str) -> None:
    """One limit of a kind, but for certificates, other totals and line items."""
    label, mention = limit.label, limit.mention
    variety = {"required": mention.text, _ANOTHER_TOTAL: mention.unit}.get(label)
    is_repeated = where != _GOAL and any(
        (each.label, each.mention.value) == (label, mention.value) for each in kept.values()
    )
    if is_repeated and not variety:
        return
    first = kept.setdefault((label, variety or frozenset(forms(limit.thing))), limit).mention
    if first is not mention and (first.value != mention.value or limit.thing):
        desk.unsettled.append(
            f"{where}: {quoted(mention.context)} is a second {label.replace('_', ' ')}, and only "
            f"{quoted(first.text)} became a limit. Put the one that holds under `measures`."
        )
    elif mention.doubtful:
        desk.doubts.append(f"{where}: {quoted(mention.text)} is read as {mention.value:f}.")


def _no_limit(desk: Desk, mention: Mention) -> None:
    """A bare number may be a year or a size. Any other figure of the goal asks for something."""
    said = f"{_GOAL}: {quoted(mention.text)} became no limit, so nothing holds plans to it."
    before = desk.goal[: mention.start]
    is_bound = re.search(r"(?i)(at most|at least|than|up to|under|over) $", before)
    is_needed = any(each.mention == mention for each in needs(desk.goal))
    if mention.kind != "count" or is_bound or is_needed:
        desk.unsettled.append(f"{said} Add it under `measures` or `only`, unless none is meant.")
    else:
        desk.doubts.append(said)


def _options(text: str, mention: Mention, small: bool) -> list[str]:
    """Every limit but a quantity is the most that is allowed, which "more than $500" is not."""
    own = _LABELS[mention.kind]
    if mention.kind == "count" and not small and mention.unit.isascii() and mention.unit:
        own = [*own, _ANOTHER_TOTAL]
    if mention.kind != "certificate" and is_floor(text[: mention.start], text[mention.end :]):
        own = [label for label in own if label == "quantity_needed"]
    if small and any(each.mention == mention for each in needs(text)):
        return ["quantity_needed"]
    return narrowed([*own, OTHER], mention) if small else [*own, OTHER]
