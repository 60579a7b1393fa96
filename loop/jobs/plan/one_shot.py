"""The `batch` strategy: ask for all the plans in one reply."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import AttemptContext, Drafts, context_data, rules_data
from loop.jobs.plan.reading import read_drafts
from loop.jobs.prompts import renderer
from loop.jobs.schemas import TEXT, Schema, array, choice, nullable, record
from loop.jobs.state import Steps, ask
from loop.providers.portable import portable
from loop.readers.details import inlined
from loop.records.calls import Call
from loop.records.inputs import PlanInputs
from loop.records.options import Option
from loop.records.request import Capability, Participant

# OpenAI allows 1,000 enum values in all, and participants are listed in four places.
_MAX_LISTED_IDS = 600
_TOKENS_A_PLAN = 800
_MANY_OFFERS = 100
"""Of more, a model is shown only those of the parties to the solver's options."""
_MOST_ARGUMENTS, _MOST_OPTIONAL = 80, 10
"""In all the tools together. Past these, services refuse a schema as too complex."""
_INTEGER: Schema = {"type": "integer"}


class OneShot:
    """The system prompt and schema are the same in every attempt, so services can cache them."""

    def __init__(self, inputs: PlanInputs, rules: Rules) -> None:
        self._inputs, self._rules = inputs, rules
        self._render = renderer(inputs.templates, "batch")
        self._opening: tuple[str, Schema] | None = None

    def __call__(self, context: AttemptContext) -> Steps[Drafts]:
        system, schema = self._opening = self._opening or self._open(context.solved)
        question = self._render("ask", brief=context_data(context), policy=self._rules.policy)
        call = Call(
            attempt=context.attempt,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": question}],
            schema=schema,
            expected_tokens=context.wanted * _TOKENS_A_PLAN,
        )
        return (yield from read_drafts((yield from ask(call))))

    def _open(self, options: Sequence[Option]) -> tuple[str, Schema]:
        form, request = _Form(self._rules, options), self._inputs.request
        system = self._render(
            "system",
            rules=rules_data(self._rules) | form.keys,
            request=request.model_dump(mode="json", exclude={"participants", "sources", "remarks"}),
            cast=form.cast,
            lessons=self._inputs.lessons,
        )
        return system, form.schema(request.details)


class _Form:
    """What a model is shown of the record, and which parts of a plan it is asked to write."""

    def __init__(self, rules: Rules, options: Sequence[Option]) -> None:
        assert rules.problem
        self._rules, self._options = rules, options
        self._is_awarded = bool(options and rules.problem.market)
        able = [each for each in rules.eligible if each.capabilities]
        self._tools = [c for each in able for c in each.capabilities if c.parameters is not None]
        all_are_calls = all(c.is_call for each in able for c in each.capabilities)
        calls = rules.policy.require_uses or rules.problem.has_calls
        bystanders = {each.id for each in rules.eligible if not each.capabilities}
        casts = not calls or not (rules.policy.require_uses or (all_are_calls and not able[1:]))
        self.keys: dict[str, Any] = {
            "option": bool(options),
            "quantities": not self._is_awarded and rules_data(rules)["quantities"],
            "with_calls": calls,
            "roles": casts or not bystanders.isdisjoint(rules.problem.request.require),
            "arguments": self._tools and ("object" if self._arguments != TEXT else "text"),
        }
        """For `rules` in a template."""

    @cached_property
    def cast(self) -> list[Participant]:
        """Of a tender, the options say all that there is to say of the bids."""
        everyone, offers = self._rules.eligible, self._rules.offers
        if not self._is_awarded and (not self._options or len(offers) <= _MANY_OFFERS):
            return everyone
        taken = {cited for option in self._options for cited in option.cited}
        parties, shown = {who for who, _ in taken}, []
        for who in everyone:
            kept = [
                each
                for each in who.capabilities
                if (cited := (who.id, each.id)) not in offers
                or (cited in taken and not self._is_awarded)
            ]
            if kept or who.id in parties or not who.capabilities:
                shown.append(who.model_copy(update={"capabilities": kept}))
        return shown

    def schema(self, details: Schema | None) -> Schema:
        rules, cast, keys = self._rules, self.cast, self.keys
        vocabulary = rules.vocabulary
        capabilities = dict.fromkeys(c.id for each in cast for c in each.capabilities)
        few = 4 * len(cast) + 2 * len(capabilities) <= _MAX_LISTED_IDS
        who = choice(each.id for each in cast) if few else TEXT
        capability = choice(capabilities) if few and capabilities else TEXT
        plan = {"title": TEXT, "summary": TEXT, "operator": choice(vocabulary.operators)}
        if facets := rules.policy.decisive_facets:
            plan["facets"] = record({name: choice(vocabulary.facets[name]) for name in facets})
        if details is not None:
            plan["details"] = {"type": "object"} | inlined(details)
        if keys["option"]:
            plan["option"] = _INTEGER if self._is_awarded else nullable(_INTEGER)
        if keys["quantities"]:
            amount = {"participant": who, "capability": capability, "quantity": {"type": "number"}}
            plan["quantities"] = array(record(amount))
        # Each item ends in a short field: some models end a list early after long free text.
        if keys["roles"]:
            cited = {"capabilities": array(capability)} if capabilities else {}
            edge = {"from": who, "what": TEXT, "type": choice(vocabulary.edges), "to": who}
            role = {"participant": who, **cited, "role": choice(vocabulary.roles)}
            plan |= {"roles": array(record(role)), "edges": array(record(edge))}
        stage = {"number": _INTEGER, "by": who}
        if keys["with_calls"]:
            stage["uses"] = capability if rules.policy.require_uses else nullable(capability)
            stage |= {"arguments": self._arguments} if self._tools else {}
            stage["after"] = array(_INTEGER)
        stage |= {"description": TEXT, "action": choice(vocabulary.actions)}
        plans = array(record(plan | {"stages": array(record(stage))}))
        shortfall = nullable(record({"reason": TEXT, "would_need": TEXT}))
        return record({"plans": plans, "shortfall": shortfall})

    @cached_property
    def _arguments(self) -> Schema:
        """Any tool's. Where services could not hold a model to that, it writes them as a text."""
        forms = [record({})]
        for tool in self._tools:
            if (form := _closed(tool)) not in forms:
                forms.append(form)
        names = [(name, each) for each in forms for name in each["properties"]]
        optional = [name for name, form in names if name not in form.get("required", ())]
        simple = len(names) <= _MOST_ARGUMENTS and len(optional) <= _MOST_OPTIONAL
        return {"anyOf": forms} if simple and all(map(portable, forms)) else TEXT


def _closed(tool: Capability) -> Schema:
    schema = {"type": "object", "properties": {}, "required": []} | inlined(tool.parameters or {})
    return schema if schema["properties"] else {"additionalProperties": False} | schema
