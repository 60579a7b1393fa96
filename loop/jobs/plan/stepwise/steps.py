"""The `steps` strategy: the idea first, then an operator and a cast to fit it, then the words."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import AttemptContext, Drafts
from loop.jobs.plan.no_model import no_model
from loop.jobs.plan.stepwise.calls import write_calls
from loop.jobs.plan.stepwise.casting import Cast, Casting, may_have_the_need, open_turns
from loop.jobs.plan.stepwise.ideas import Idea, from_option, invent, stated
from loop.jobs.plan.stepwise.interview import Interview, Unanswered
from loop.jobs.plan.stepwise.sentences import called
from loop.jobs.plan.stepwise.writing import profile, said_of, write
from loop.jobs.prompts import renderer
from loop.jobs.state import Steps
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.records.calls import Message
from loop.records.facts import written
from loop.records.inputs import PlanInputs
from loop.records.options import Option
from loop.records.request import Participant
from loop.records.verdict import Finding

_Numbered = tuple[int, Option]
_SHOWN = {"goal", "context", "constraints", "measures", "language"}


class Stepwise:
    """Each kind of question is asked for all plans in turn, so that they share a cached prompt."""

    def __init__(self, inputs: PlanInputs, rules: Rules) -> None:
        self.inputs, self.rules = inputs, rules
        self.render = renderer(inputs.templates, "steps")
        self.people = rules.eligible
        self.buyers = may_have_the_need(self.people, inputs.request)
        self._too_alike: set[frozenset[Cited]] = set()
        """What plans cited that failed for being like another."""

    def __call__(self, context: AttemptContext) -> Steps[Drafts]:
        if self.rules.problem and self.rules.problem.has_calls:
            return (yield from self._of_calls(context, self.rules.problem))
        failing = {at + 1 for pair in context.failing for at in (pair.a, pair.b)}
        self._too_alike |= {
            frozenset(entry.plan.cited)
            for entry in context.entries
            if entry.plan and entry.number in failing and not entry.kept
        }
        faults: list[Finding] = []
        casts: list[tuple[Casting, Cast]] = []
        with _noted_in(faults):
            start = self._on_options if context.options else self._on_ideas
            casts = yield from start(context, faults)
        plans: list[dict[str, Any]] = []
        actions = [
            (plan.operator, [stage.action for stage in plan.stages])
            for plan in (*self.rules.earlier, *context.kept)
        ]
        for casting, cast in casts:
            talk, idea = casting.talk, casting.idea
            alike = [] if idea.option else [done for by, done in actions if by == cast.operator]
            if alike:  # The outline's stages would make it the same plan again.
                cast.turns = open_turns(cast)
            # With the others in view, a small model gives them work that the plan does not have.
            talk.system = self._system(context, [each.who for each in cast.players], idea)
            with _noted_in(faults):
                plans.append((yield from write(talk, self.rules, idea, cast, alike)))
                actions.append((cast.operator, [each["action"] for each in plans[-1]["stages"]]))
        return Drafts(plans, faults)

    def _of_calls(self, context: AttemptContext, problem: Problem) -> Steps[Drafts]:
        """A solver's schedule leaves nothing for a small model to add."""
        if context.options and not context.revision:
            return (yield from no_model(self.rules)(context))
        faults: list[Finding] = []
        plans = []
        before = [*self.rules.earlier, *(each.plan for each in context.entries if each.plan)]
        uses = Counter(cited for plan in before for cited in plan.cited)
        for talk in self._interviews(context, self.people):
            with _noted_in(faults):
                plans.append((yield from write_calls(talk, problem, self.rules.vocabulary, uses)))
                uses.update({(each["by"], each["uses"]) for each in plans[-1]["stages"]})
        return Drafts(plans, faults)

    def _on_ideas(
        self, context: AttemptContext, faults: list[Finding]
    ) -> Steps[list[tuple[Casting, Cast]]]:
        talks = self._interviews(context, self.people)
        needy = yield from self._needy(talks[0], self.buyers or self.people)
        assert needy
        before = [*self.rules.earlier, *context.kept]
        uses = Counter(each for plan in before for each in plan.cited)
        uses.update(each for plan in self._too_alike for each in plan)
        story: list[Message] = []
        castings, chosen, casts = [], [], []
        for talk in talks:
            with _noted_in(faults):
                idea = yield from invent(talk, self.people, needy, uses, story)
                castings.append(Casting(talk, self.rules, self.people, needy, idea))
        for casting in castings:
            with _noted_in(faults):
                kept = casting.recast(context.revision.plan) if context.revision else None
                chosen.append((casting, kept or (yield from casting.operator())))
        for casting, start in chosen:
            with _noted_in(faults):
                cast = start if isinstance(start, Cast) else (yield from casting.cast(start))
                yield from casting.complete(cast)
                casts.append((casting, cast))
        return casts

    def _on_options(
        self, context: AttemptContext, faults: list[Finding]
    ) -> Steps[list[tuple[Casting, Cast]]]:
        talks = self._interviews(context, self.buyers)
        needy = yield from self._needy(talks[0], self.buyers)
        options = sorted(
            context.options.items(), key=lambda item: frozenset(item[1].cited) in self._too_alike
        )
        if context.revision:
            options = [(yield from self._nearest(talks[0], options))]
        casts = []
        for talk, (number, option) in zip(talks, options, strict=False):
            idea = from_option(talk, self.rules, number, option)
            casting = Casting(talk, self.rules, self.people, needy, idea)
            with _noted_in(faults):
                cast = yield from casting.cast_option()
                yield from casting.complete(cast)
                casts.append((casting, cast))
        return casts

    def _interviews(self, context: AttemptContext, shown: list[Participant]) -> list[Interview]:
        system = self._system(context, shown)
        settled: dict[tuple[str, ...], str] = {}
        return [
            Interview(self.render, system, context.attempt, number, settled)
            for number in range(1, context.wanted + 1)
        ]

    def _system(
        self, context: AttemptContext, shown: list[Participant], idea: Idea | None = None
    ) -> str:
        """With an `idea`, those who are shown are its cast."""
        request, option = self.inputs.request, idea and idea.option
        amounts = stated(self.rules, option.quantities) if option else {}
        return self.render(
            "system",
            request=request.model_dump(mode="json", include=_SHOWN),
            lessons=self.inputs.lessons,
            findings=list(context.findings),
            revision=context.revision,
            instructions=context.instructions,
            replan=context.replan and context.replan.note,
            people=[profile(who, amounts) for who in shown],
            said=said_of(shown, request) if idea else [],
            limited=not context.options,
        )

    def _needy(self, talk: Interview, among: list[Participant]) -> Steps[Participant | None]:
        if not among:
            return None
        outlines = (label.outline for label in self.rules.vocabulary.operators.values())
        parts = (part for outline in outlines if outline for part in outline.parts.values())
        options = {called(who): who for who in among}
        return (yield from talk.choose("need", options, part=next(parts, None)))

    def _nearest(self, talk: Interview, options: list[_Numbered]) -> Steps[_Numbered]:
        """The option that best does what a revision asks for."""
        lines = [
            {
                "text": from_option(talk, self.rules, number, option).text,
                "totals": {name: written(total) for name, total in option.totals.items()},
            }
            for number, option in options
        ]
        numbered = {str(number): option for number, option in enumerate(options, 1)}
        return talk.choose("option", numbered, lines=lines)


@contextmanager
def _noted_in(faults: list[Finding]) -> Iterator[None]:
    try:
        yield
    except Unanswered as unanswered:
        faults.append(unanswered.finding)
