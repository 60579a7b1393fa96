"""Find the limits in the goal and in our own rules, and make measures of them."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from loop.jobs.draft.cues import narrowed
from loop.jobs.draft.mentions import Mention, mentions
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
        found, basis = {}, {}
        if self.first("quantity_needed") and PRICE in facts:
            cost = {"each": PRICE, **({"once": FEE} if FEE in facts else {}), "prefer": "low"}
            found = {"quantity": {}, "cost": cost}
        sooner = {"prefer": "low"} if found else {}
        for limit in self.usable(facts):
            value, unit = as_json(limit.mention.value), codes(limit.mention.unit)[0]
            most = {"at_most": value, **({"unit": unit} if unit else {})}
            kinds: dict[str, tuple[str, dict[str, Any]]] = {
                "quantity_needed": ("quantity", {"each": 1, "at_least": value}),
                "total_budget": ("cost", cost | most),
                "highest_unit_price": ("unit_price", {"highest": PRICE, **most}),
                "deadline": ("lead_time", {"highest": limit.fact, **most, **sooner}),
                "most_suppliers": ("suppliers", {"once": 1, "at_most": value}),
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
    options = {key: _options(mention, desk.small) for key, (_, _, mention) in asked.items()}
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
    kept: dict[tuple[str, str], Limit] = {}
    for answer in (yield from desk.ask([question] if asked else [])):
        desk.doubts += [
            f"{_GOAL}: {quoted(mention.text)} became no limit, so nothing holds plans to it."
            for key, (where, _, mention) in asked.items()
            if where == _GOAL and key not in answer
        ]
        for key, label in answer.items():
            where, text, mention = asked[key]
            limit = Limit(label, mention, f"{where}: {quoted(text, 200)}")
            variety = {"required": mention.text, _ANOTHER_TOTAL: mention.unit}.get(label, "")
            first = kept.setdefault((label, variety), limit).mention
            if first.value != mention.value:
                desk.dropped.append(
                    f"{where}: {quoted(mention.context)} is a second {label.replace('_', ' ')}. "
                    f"Only {quoted(first.text)} became a limit."
                )
            elif mention.doubtful:
                desk.doubts.append(f"{where}: {quoted(mention.text)} is read as {mention.value:f}.")
    return Limits(list(kept.values()))


def _options(mention: Mention, small: bool) -> list[str]:
    if small:
        return narrowed([*_LABELS[mention.kind], OTHER], mention)
    another = mention.kind == "count" and mention.unit.isascii() and mention.unit
    return [*_LABELS[mention.kind], *([_ANOTHER_TOTAL] if another else []), OTHER]
