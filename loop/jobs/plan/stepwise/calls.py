"""Build a plan of calls one call at a time, back from its goal, so that each has a purpose."""

from collections import Counter
from collections.abc import Sequence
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


def write_calls(
    talk: Interview, problem: Problem, vocabulary: Vocabulary, uses: Counter[Cited]
) -> Steps[dict[str, Any]]:
    """An unchecked plan. `uses` counts the calls of other plans, which it avoids where it can."""
    route = _Route(talk, problem, uses)
    if goals := list(map(state, problem.request.done_when)):
        yield from route.reach(goals, ())
    else:
        yield from route.wander()
    stages = route.stages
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


class _Route:
    """The calls so far, in order, and the states that they leave."""

    def __init__(self, talk: Interview, problem: Problem, uses: Counter[Cited]) -> None:
        self._talk, self._uses, self._left = talk, uses, MOST_CALLS
        self._tools = {(who.id, c.id): c for who in problem.eligible for c in who.capabilities}
        self._failed = {(each.by, each.uses) for each in problem.request.failed_calls}
        several = len({who for who, _ in self._tools}) > 1
        self._names = {
            c: f"{problem.request.name_of(c[0])}: " * several + c[1] for c in self._tools
        }
        self._states = list(map(state, problem.request.given))
        self.stages: list[dict[str, Any]] = []

    def reach(self, wanted: Sequence[str], waiting: tuple[str, ...]) -> Steps[None]:
        """Make these states hold, for calls that are to give those `waiting`.

        Each is looked at twice, as the calls for a later one may remove it.
        """
        for goal in (*wanted, *wanted):
            givers = [cited for cited, tool in self._tools.items() if could_give(tool, goal)]
            if goal in self._states or goal in waiting or not (givers and self._left):
                continue
            best = min(map(self._drawback, givers))
            options = {self._names[c]: c for c in givers if self._drawback(c) == best}
            cited = yield from self._talk.choose("giver", options, goal=goal)
            yield from self._call(cited, (*waiting, goal))

    def wander(self) -> Steps[None]:
        """With no `done_when`: each tool at most once, until the model says that it is done."""
        while self._left:
            made = {(each["by"], each["uses"]) for each in self.stages}
            options: dict[str, Cited | None] = {
                self._names[cited]: cited
                for cited, tool in self._tools.items()
                if cited not in made and all(self._holds(tool, need) for need in tool.needs)
            }
            options |= {FINISHED: None} if self.stages or not options else {}
            if not (cited := (yield from self._talk.choose("call", options, stages=self.stages))):
                return
            yield from self._call(cited, ())

    def _call(self, cited: Cited, waiting: tuple[str, ...]) -> Steps[None]:
        self._left -= 1
        arguments = yield from self._arguments(tool := self._tools[cited], waiting[-1:])
        made = step(cited, tool, arguments, ())
        yield from self.reach(made.needs, waiting)
        self.stages.append({"by": cited[0], "uses": cited[1], "arguments": arguments})
        self._states = made.applied(self._states)

    def _drawback(self, cited: Cited) -> tuple[bool, bool, int]:
        """Whether it has a need that nothing gives, whether it has failed, and its uses."""
        tool, others = self._tools[cited], self._tools.values()
        lacking = (need for need in tool.needs if not self._holds(tool, need))
        stuck = any(not any(could_give(each, state(need)) for each in others) for need in lacking)
        return stuck, cited in self._failed, self._uses[cited]

    def _holds(self, tool: Capability, need: str) -> bool:
        return any(fits(need, held, bool(slots(tool))) for held in self._states)

    def _arguments(self, tool: Capability, goals: Sequence[str]) -> Steps[dict[str, Any]]:
        if not (tool.parameters and tool.parameters.get("properties")):
            return {}
        schema = {"type": "object"} | inlined(tool.parameters)
        question = self._talk.render("arguments", tool=tool, schema=schema, goals=goals)
        given = read_object((yield from self._talk.ask("arguments", question, schema)))
        mended = retyped(tool.parameters, given)
        return dict(typed(given if mended is None else mended))
