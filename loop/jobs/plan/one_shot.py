"""The `batch` strategy: ask for all the plans in one reply."""

from collections.abc import Iterable
from typing import Any

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import Ask, AttemptContext, Drafts
from loop.jobs.plan.prompt_data import context_data, rules_data
from loop.jobs.plan.replies import read_drafts
from loop.jobs.prompts import renderer
from loop.log.state import Steps, ask
from loop.records.calls import Call
from loop.records.details import inlined
from loop.records.inputs import PlanInputs
from loop.records.request import Participant

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
# OpenAI allows 1,000 enum values in all, and participants are listed in four places.
_MAX_LISTED_IDS = 600
_TOKENS_A_PLAN = 800


def one_shot(inputs: PlanInputs, rules: Rules) -> Ask:
    """The system prompt and schema are the same in every attempt, so services can cache them."""
    render = renderer(inputs.templates, "batch")
    cast = rules.usable
    system = render(
        "system", rules=rules_data(rules), request=inputs.request, cast=cast, lessons=inputs.lessons
    )
    schema = _schema(rules, cast, inputs.request.details)

    def attempt(context: AttemptContext) -> Steps[Drafts]:
        question = render("ask", brief=context_data(context), policy=rules.policy)
        call = Call(
            attempt=context.attempt,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": question}],
            schema=schema,
            expected_tokens=context.wanted * _TOKENS_A_PLAN,
        )
        return read_drafts((yield from ask(call)))

    return attempt


def _schema(rules: Rules, cast: list[Participant], details: Schema | None) -> Schema:
    vocabulary = rules.vocabulary
    capabilities = dict.fromkeys(c.id for each in cast for c in each.capabilities)
    few = 4 * len(cast) + len(capabilities) <= _MAX_LISTED_IDS
    who = _choice(each.id for each in cast) if few else _TEXT
    cited = _list(_choice(capabilities) if few and capabilities else _TEXT)
    # Each item ends in a short field: some models end a list early after long free text.
    role = _object({"participant": who, "capabilities": cited, "role": _choice(vocabulary.roles)})
    edge = _object({"from": who, "what": _TEXT, "type": _choice(vocabulary.edges), "to": who})
    stage = _object(
        {
            "number": {"type": "integer"},
            "by": who,
            "description": _TEXT,
            "action": _choice(vocabulary.actions),
        }
    )
    plan = {"title": _TEXT, "summary": _TEXT, "operator": _choice(vocabulary.operators)}
    if facets := rules.policy.decisive_facets:
        plan["facets"] = _object({name: _choice(vocabulary.facets[name]) for name in facets})
    if details is not None:
        plan["details"] = {"type": "object"} | inlined(details)
    plan |= {"roles": _list(role), "edges": _list(edge), "stages": _list(stage)}
    return _object({"plans": _list(_object(plan))})


def _choice(options: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(options)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _object(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
