"""The `batch` strategy: ask for all the plans in one reply."""

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import Ask, AttemptContext, Drafts, context_data, rules_data
from loop.jobs.plan.reading import read_drafts
from loop.jobs.prompts import renderer
from loop.jobs.schemas import TEXT, Schema, array, choice, record
from loop.jobs.state import Steps, ask
from loop.readers.details import inlined
from loop.records.calls import Call
from loop.records.inputs import PlanInputs
from loop.records.request import Participant

# OpenAI allows 1,000 enum values in all, and participants are listed in four places.
_MAX_LISTED_IDS = 600
_TOKENS_A_PLAN = 800


def one_shot(inputs: PlanInputs, rules: Rules) -> Ask:
    """The system prompt and schema are the same in every attempt, so services can cache them."""
    render = renderer(inputs.templates, "batch")
    cast = rules.eligible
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
        reply = yield from ask(call)
        return (yield from read_drafts(reply))

    return attempt


def _schema(rules: Rules, cast: list[Participant], details: Schema | None) -> Schema:
    vocabulary = rules.vocabulary
    capabilities = dict.fromkeys(c.id for each in cast for c in each.capabilities)
    few = 4 * len(cast) + len(capabilities) <= _MAX_LISTED_IDS
    who = choice(each.id for each in cast) if few else TEXT
    capability = choice(capabilities) if few and capabilities else TEXT
    # Each item ends in a short field: some models end a list early after long free text.
    role = record(
        {"participant": who, "capabilities": array(capability), "role": choice(vocabulary.roles)}
    )
    edge = record({"from": who, "what": TEXT, "type": choice(vocabulary.edges), "to": who})
    stage = record(
        {
            "number": {"type": "integer"},
            "by": who,
            "description": TEXT,
            "action": choice(vocabulary.actions),
        }
    )
    plan = {"title": TEXT, "summary": TEXT, "operator": choice(vocabulary.operators)}
    if facets := rules.policy.decisive_facets:
        plan["facets"] = record({name: choice(vocabulary.facets[name]) for name in facets})
    if details is not None:
        plan["details"] = {"type": "object"} | inlined(details)
    if any(offer.needs_quantity for offer in rules.offers.values()):
        amount = {"participant": who, "capability": capability, "quantity": {"type": "number"}}
        plan["quantities"] = array(record(amount))
    plan |= {"roles": array(role), "edges": array(edge), "stages": array(stage)}
    shortfall = record({"reason": TEXT, "would_need": TEXT})
    return record(
        {"plans": array(record(plan)), "shortfall": {"anyOf": [shortfall, {"type": "null"}]}}
    )
