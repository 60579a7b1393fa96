"""Build a plan of calls one call at a time, offering only those whose needs can be met by then."""

from collections.abc import Collection, Iterator
from typing import Any

from loop.checks.exact.details import retyped
from loop.jobs.plan.stepwise.interview import Interview
from loop.jobs.plan.stepwise.sentences import called, ended, phrase, sentence, trimmed
from loop.jobs.replies import read_object
from loop.jobs.schemas import choice
from loop.jobs.state import Steps
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.problem.states import could_give, fits, slots, state, step
from loop.readers.details import inlined
from loop.records.data import typed
from loop.records.request import Capability
from loop.records.text import capital
from loop.records.vocabulary import Vocabulary

MOST_CALLS = 12
FINISHED = "nothing more"


def last_calls(problem: Problem, used: Collection[Cited]) -> set[Cited]:
    """Of those that other plans use, the ones to do without: others can reach the goal too."""
    goals = list(map(state, problem.request.done_when))
    free = [(who.id, each.id) for who in problem.eligible for each in who.capabilities]
    spare = set[Cited]()
    for goal in goals:
        givers = {cited for cited in free if could_give(problem.capabilities[cited], goal)}
        spare |= givers.intersection(used) if givers.difference(used) else set()
    return spare


def write_calls(
    talk: Interview, problem: Problem, vocabulary: Vocabulary, barred: Collection[Cited]
) -> Steps[dict[str, Any]]:
    """An unchecked plan. It ends once `done_when` holds or, with none, when the model says so."""
    goals = set(map(state, problem.request.done_when))
    states, stages = list(map(state, problem.request.given)), list[dict[str, Any]]()
    while len(stages) < MOST_CALLS and not (stages and goals and goals.issubset(states)):
        made = {(each["by"], each["uses"]) for each in stages if not each["arguments"]}
        options: dict[str, Cited | None] = dict(_possible(problem, states, {*barred, *made}))
        if not options:
            break
        options |= {FINISHED: None} if stages and not goals else {}
        facts = {"stages": stages, "states": states, "goals": sorted(goals.difference(states))}
        if not (cited := (yield from talk.choose("call", options, **facts))):
            break
        tool = problem.capabilities[cited]
        arguments = yield from _arguments(talk, tool, facts)
        stages.append({"by": cited[0], "uses": cited[1], "arguments": arguments})
        states = step(cited, tool, arguments, ()).applied(states)
    fields = {"idea": sentence(talk.system), "title": phrase(talk.system)}
    fields |= {f"kind{n}": choice(vocabulary.actions) for n in range(1, len(stages) + 1)}
    said = yield from talk.fill("whole", fields, [], stages=stages, actions=[*vocabulary.actions])
    for number, stage in enumerate(stages, 1):
        tool = problem.capabilities[stage["by"], stage["uses"]]
        words = ended(f"Use {called(tool)}")
        stage |= {"number": number, "action": said[f"kind{number}"], "description": words}
    return {
        "title": capital(trimmed(said["title"])),
        "summary": ended(said["idea"]),
        "operator": next(iter(vocabulary.operators)),
        "stages": stages,
    }


def _possible(
    problem: Problem, states: Collection[str], barred: Collection[Cited]
) -> Iterator[tuple[str, Cited]]:
    several = sum(bool(who.capabilities) for who in problem.eligible) > 1
    for who in problem.eligible:
        for each in who.capabilities:
            is_template = bool(slots(each))
            met = (any(fits(need, held, is_template) for held in states) for need in each.needs)
            if (who.id, each.id) not in barred and all(met):
                yield f"{called(who)}: " * several + each.id, (who.id, each.id)


def _arguments(talk: Interview, tool: Capability, facts: dict[str, Any]) -> Steps[dict[str, Any]]:
    if not (tool.parameters and tool.parameters.get("properties")):
        return {}
    schema = {"type": "object"} | inlined(tool.parameters)
    question = talk.render("arguments", tool=tool, schema=schema, **facts)
    given = read_object((yield from talk.ask("arguments", question, schema)))
    mended = retyped(tool.parameters, given)
    return dict(typed(given if mended is None else mended))
