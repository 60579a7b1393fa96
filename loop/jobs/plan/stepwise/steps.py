"""The `steps` strategy: build each plan from small questions, for models too small for a batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import Ask, AttemptContext, Drafts
from loop.jobs.plan.stepwise.casting import Cast, cast_plan, pick_operator
from loop.jobs.plan.stepwise.interview import Interview, Unanswered
from loop.jobs.prompts import renderer
from loop.jobs.replies import read_object
from loop.log.state import Steps
from loop.records.details import inlined
from loop.records.inputs import PlanInputs
from loop.records.verdict import Finding


def stepwise(inputs: PlanInputs, rules: Rules) -> Ask:
    """All operators first, then all casts, then the texts: like questions share a cached prompt."""
    render = renderer(inputs.templates, "steps")
    people = rules.usable
    background = {"request": inputs.request, "lessons": inputs.lessons}
    system = render("casting", people=people, **background)

    def ask(context: AttemptContext) -> Steps[Drafts]:
        before = [*rules.earlier, *context.kept]
        used = [plan.operator for plan in before]
        taken: set[tuple[str, ...]] = {
            (plan.operator, role.participant, role.role) for plan in before for role in plan.roles
        }
        settled: dict[tuple[str, ...], str] = {}
        faults: list[Finding] = []
        chosen, casts, drafts = [], [], []
        for number in range(1, context.wanted + 1):
            talk = Interview(render, system, context.attempt, number, settled)
            with _noted_in(faults):
                used.append((yield from pick_operator(talk, rules, len(people), used, context)))
                chosen.append((talk, used[-1]))
        for talk, operator in chosen:
            with _noted_in(faults):
                casts.append((talk, (yield from cast_plan(talk, rules, people, operator, taken))))
        for talk, cast in casts:
            # With the others in view, a small model gives them work that the plan does not have.
            operator_label = rules.vocabulary.operators[cast.operator]
            talk.system = render(
                "writing", cast=_cast_data(cast), operator=operator_label, **background
            )
            with _noted_in(faults):
                drafts.append((yield from _write_up(talk, rules, cast)))
        return Drafts(drafts, faults)

    return ask


def _cast_data(cast: Cast) -> dict[str, Any]:
    players = {
        part: {"participant": player.participant, "capabilities": player.capabilities}
        for part, player in cast.players.items()
    }
    return {"players": players}


@contextmanager
def _noted_in(faults: list[Finding]) -> Iterator[None]:
    try:
        yield
    except Unanswered as unanswered:
        faults.append(unanswered.finding)


def _write_up(talk: Interview, rules: Rules, cast: Cast) -> Steps[dict[str, Any]]:
    """Have the model write every text of a plan whose structure it has chosen."""
    assert rules.request
    vocabulary, players = rules.vocabulary, cast.players
    ids = {part: player.participant.id for part, player in players.items()}
    stages, edges = [], []
    for number, move in enumerate(cast.moves, 1):
        who, does = ids[move.by], move.does or vocabulary.actions[move.action].means
        opening = talk.render("subject", who=who)
        text = yield from talk.sentence("stage", opening, number=number, who=who, does=does)
        stages.append({"number": number, "action": move.action, "by": who, "description": text})
    for tie in cast.ties:
        giver, taker = ids[tie.from_], ids[tie.to]
        what = yield from talk.phrase("what", small=True, giver=giver, taker=taker, tie=tie)
        edges.append({"from": giver, "type": tie.type, "to": taker, "what": what})
    summary = yield from talk.sentence("summary")
    title = yield from talk.phrase("title")
    draft: dict[str, Any] = {
        "title": title,
        "summary": summary,
        "operator": cast.operator,
        "roles": [
            {"participant": ids[part], "role": role, "capabilities": [c.id for c in capabilities]}
            for part, (_, role, capabilities) in players.items()
        ],
        "edges": edges,
        "stages": stages,
        "facets": {},
    }
    for name in rules.policy.decisive_facets:
        scale = vocabulary.facets[name]
        draft["facets"][name] = yield from talk.choose("facet", scale, name=name, summary=summary)
    if (schema := rules.request.details) is not None:
        question = talk.render("details", schema=schema, summary=summary)
        reply = yield from talk.ask("details", question, {"type": "object"} | inlined(schema))
        draft["details"] = read_object(reply)
    return draft
