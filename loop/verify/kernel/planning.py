"""The log of a run that makes or checks plans: its options, its verdicts and its result."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from loop.checks.exact.options import option_fault
from loop.checks.exact.repricing import repriced, standing
from loop.checks.exact.revision import difference
from loop.checks.rules import Rules
from loop.problem.changes import scenarios
from loop.problem.problem import Problem
from loop.records.data import typed
from loop.records.facts import written
from loop.records.inputs import CheckInputs, PlanInputs
from loop.records.logged import plan_as_meant, request_as_meant
from loop.records.options import Option, Options
from loop.records.plan import Plan
from loop.records.result import STOPPED, Result
from loop.records.text import fold, quoted, words
from loop.records.verdict import Finding, Verdict
from loop.runs.chain import Mismatch
from loop.runs.events import (
    AnyEvent,
    Called,
    Checked,
    Fitted,
    Judged,
    Mended,
    Origin,
    Replied,
    Solved,
    Started,
)
from loop.verify.kernel.origins import Said, loose, unpacked
from loop.verify.kernel.plans import Reader, Worked
from loop.verify.kernel.verdicts import Judge, Wrong, same


@contextmanager
def at_line_of(event: AnyEvent) -> Iterator[None]:
    """Turn whatever is wrong into a Mismatch."""
    try:
        yield
    except Mismatch:
        raise
    except Wrong as wrong:
        raise Mismatch(event.seq + 1, str(wrong)) from None
    except Exception as error:  # A forged input can fail in any way.
        raise Mismatch(event.seq + 1, f"cannot be replayed: {quoted(error, 200)}") from error


class Planning:
    """Takes a log's events in turn. A result holds the plans, so verdicts wait for one."""

    def __init__(self, start: Started, inputs: PlanInputs) -> None:
        if not inputs.policy.frozen:
            raise Wrong("has a policy that is not frozen")
        self.inputs, self._start = inputs, start
        self.rules = _rules(inputs, start.v)
        self.options: Options | None = None
        self.verdicts: list[Judged] = []
        self.checked: list[Checked] = []
        self.plans: dict[Origin, Worked] = {}
        """Every plan that was judged, once the run has a result."""
        self.numbered: dict[int, list[Worked]] = {}
        """By an end event's `seq`: the plans that it returns, and then those that it sets aside."""
        self._replies: dict[int, list[str]] = defaultdict(list)
        self._mended: dict[int, list[str]] = defaultdict(list)
        self._questions: list[str] = []
        for paid in start.carried.replies if start.carried else []:
            self._replies[paid.key[0]].append(paid.text)

    @property
    def reader(self) -> Reader:
        return Reader(self.rules, self._start.v, self.options.options if self.options else [])

    def finished(self) -> list[list[Any]]:
        """By attempt, the plans as they were written, in the keys that meant something."""
        found: list[list[Any]] = [[] for _ in range(max(self.plans, default=(0, 0))[0])]
        for (attempt, _), worked in sorted(self.plans.items()):
            found[attempt - 1].append(typed(plan_as_meant(worked.raw, self._start.v), exact=True))
        return found

    def take(self, event: AnyEvent) -> None:
        """Raise Wrong unless the event holds, as far as that can be told without a result."""
        attempt, problem = len(self.verdicts) + 1, self.rules.problem
        assert problem
        match event:
            case Called(purpose="write"):
                self._questions += [message["content"] for message in event.messages]
            case Replied() if not event.step.startswith("review"):
                self._replies[event.attempt].append(event.text)
            case Mended():
                self._mended[attempt] += event.texts
            case Solved():
                _verify_answer(event.answer, problem, event.v)
                self.options = event.answer
            case Fitted():  # These have a plan's capabilities, which may lack what is required.
                free = problem.request.model_copy(update={"require": []})
                for option in filter(None, event.options):
                    _verify_option(option, Problem(free, problem.require_source))
            case Checked():
                self.checked.append(event)
            case Judged():
                same(event.attempt, attempt, "attempt")
                if attempt > self.inputs.policy.max_attempts:
                    raise Wrong("is an attempt more than the policy allows")
                self.verdicts.append(event)

    def verify(self, result: Result, seq: int) -> None:
        """Raise Wrong, or Mismatch for an earlier line, unless the result and the verdicts hold."""
        said = {n: Said(self._replies[n], self._mended[n]) for n in range(1, result.attempts + 2)}
        reader, users = self.reader, [f for event in self.checked for f in event.findings]
        earlier = [reader.read(plan.model_dump()) for plan in self.rules.earlier]
        judge = Judge(self.rules, earlier, users)
        if (best := self._best(result)) is None:
            self.numbered[seq] = self._unjudged(result, said)
        else:
            self.numbered[seq] = self._verify_attempts(result, best, said, judge)
        kept = self.numbered[seq][: len(result.plans)]
        may_keep = [] if result.outcome in STOPPED else range(len(kept))
        judge.verify(result.verdict, kept, may_keep, ("result", "verdict"))
        self._verify_outcome(result)
        self._verify_echoes(result)

    def _best(self, result: Result) -> list[Origin] | None:
        """The plans that a result returns. None if a run stopped between choosing and judging."""
        origins = sorted({origin for judged in self.verdicts for origin in judged.plans})
        choices = [[judged.plans[i] for i in judged.kept] for judged in reversed(self.verdicts)]
        for best in choices[: 1 if self.inputs.policy.retry == "replace" else None] or [[]]:
            others = [attempt for attempt, index in origins if (attempt, index) not in best]
            if len(best) == len(result.plans) and others == [r.attempt for r in result.rejected]:
                return best
        if result.outcome in STOPPED:
            return None
        raise Wrong("has other plans than its verdicts kept and set aside")

    def _verify_attempts(
        self, result: Result, best: list[Origin], said: dict[int, Said], judge: Judge
    ) -> list[Worked]:
        self.plans = {}
        origins = sorted({origin for judged in self.verdicts for origin in judged.plans})
        others = [origin for origin in origins if origin not in best]
        logged: dict[Origin, Any] = dict(zip(best, result.plans, strict=True))
        logged |= {at: each.plan for at, each in zip(others, result.rejected, strict=True)}
        for judged in self.verdicts:
            with at_line_of(judged):
                new = [index for attempt, index in judged.plans if attempt == judged.attempt]
                given = self._given(judged.attempt, said[judged.attempt])
                if new != list(range(len(new if given is None else given))):
                    raise Wrong("has not judged just the plans that were given")
            for index, origin in enumerate(judged.plans):
                if origin not in self.plans:
                    found = self._found(logged[origin], origin, said, judged.verdict, index)
                    self.plans[origin] = found
            with at_line_of(judged):
                shown = [self.plans[origin] for origin in judged.plans]
                judge.verify(judged.verdict, shown, judged.kept, ("verdict",))
        for event in self.checked if result.outcome not in STOPPED else []:
            for finding in _errors_on_plans(event.findings):
                if all(event.plans[i] in best for i in finding.plans):
                    raise Wrong("returns a plan that the user's checks failed")
        return [self.plans[origin] for origin in (*best, *others)]

    def _unjudged(self, result: Result, said: dict[int, Said]) -> list[Worked]:
        def found(index: int, plan: Plan) -> Worked:
            for attempt in said:
                with suppress(Wrong):
                    return self._found(plan, (attempt, None), said, result.verdict, index)
            raise Wrong(f"returns a plan, {quoted(plan.title)}, that is in no reply")

        kept = [found(index, plan) for index, plan in enumerate(result.plans)]
        return kept + [self.reader.read(each.plan) for each in result.rejected]

    def _given(self, attempt: int, said: Said) -> list[Any] | None:
        """An attempt's plans, if the log has just these, in their order."""
        carried = self._start.carried.plans if self._start.carried else []
        if isinstance(self.inputs, CheckInputs):
            return self.inputs.plans
        if attempt <= len(carried):
            return carried[attempt - 1]
        return said.batch if self.inputs.strategy == "batch" else None

    def _found(
        self,
        logged: Any,
        origin: tuple[int, int | None],
        said: dict[int, Said],
        verdict: Verdict,
        index: int,
    ) -> Worked:
        """`logged` is a plan that was returned, or the data of one that was set aside."""
        attempt, place = origin
        data = logged.model_dump(mode="json") if isinstance(logged, Plan) else logged
        given, wanted = self._given(attempt, said[attempt]), loose(data)
        if given is not None:
            candidates = iter(given if place is None else given[place : place + 1])
        elif self.inputs.strategy == "batch":
            candidates = said[attempt].candidates()
        else:
            self._verify_assembled(self.reader.read(data, verdict, index).plan, said[attempt])
            candidates = iter([data])
        if isinstance(logged, Plan):
            for raw in candidates:
                plan = self.reader.read(_unpacked(raw), verdict, index).plan
                if plan and loose(plan.model_dump(mode="json")) == wanted:
                    return Worked(raw, logged, self.rules)
        elif alike := [_as_written(raw, logged) for raw in candidates if loose(raw) == wanted]:
            # A reply and its mending can spell one number in two ways, of which only one is valid.
            is_misshapen = any(
                f.code == "wrong_shape" for f in verdict.findings if f.plans == [index]
            )
            readings = (self.reader.read(raw, verdict, index) for raw in alike)
            return min(readings, key=lambda worked: is_misshapen == bool(worked.plan))
        title = data.get("title") if isinstance(data, dict) else data
        raise Wrong(f"has a plan, {quoted(title)}, that is not as attempt {attempt} gave it")

    def _verify_assembled(self, plan: Plan | None, said: Said) -> None:
        """A plan that PlanLoop put together, from a model's answers or from the solver's option."""
        if plan is None:
            return
        option = plan.option and self.options and self.options.options[plan.option - 1]
        if option and (option.stages or self.inputs.strategy == "none"):  # No model wrote in it.
            return
        which = f"has a plan, {quoted(plan.title)},"
        if self.inputs.strategy == "none":
            raise Wrong(f"{which} that is none of the options")
        if part := next(self._unsaid(plan, said), None):
            raise Wrong(f"{which} with {quoted(part)}, which is in no reply")

    def _unsaid(self, plan: Plan, said: Said) -> Iterator[object]:
        """PlanLoop may name a call's capability, and put an option that it takes into words."""
        options = self.options.options if self.options else []
        is_option = bool(plan.option) or any(self._rests_on(plan, option) for option in options)
        has_calls = self.rules.problem and self.rules.problem.has_calls
        texts = plan.title, plan.summary, *(edge.what for edge in plan.edges)
        for text in () if plan.option else texts:
            if not (said.has_text(text) or (is_option and self._own_words >= set(words(text)))):
                yield text
        for stage in plan.stages:
            name = self.inputs.request.name_of(plan.user(stage), stage.uses) if stage.uses else ""
            is_named = has_calls and name and set(words(name)) <= set(words(stage.description))
            if not (is_named or said.has_text(stage.description)):
                yield stage.description
        for data in (plan.details, *(stage.arguments for stage in plan.stages)):
            if data and not said.has_object(data):
                yield data
        figures = (f"{each.quantity.normalize():f}" for each in plan.quantities if not is_option)
        yield from (figure for figure in figures if not said.has_text(figure))

    def _rests_on(self, plan: Plan, option: Option) -> bool:
        problem = self.rules.problem
        assert problem
        return problem.use_of(option).taken.items() <= problem.use(plan).taken.items()

    @cached_property
    def _own_words(self) -> set[str]:
        """Those of the request, the templates and the questions, and the options' figures."""
        options = self.options.options if self.options else []
        figures = [written(each.quantity) for option in options for each in option.quantities]
        request = json.dumps(self.inputs.request.model_dump(mode="json"), ensure_ascii=False)
        texts = {"and others", request, *self.inputs.templates.values(), *self._questions, *figures}
        return {word for text in texts for word in words(text)}

    def _verify_outcome(self, result: Result) -> None:
        last, is_check = self.verdicts[-1:], isinstance(self.inputs, CheckInputs)
        passes = any(
            j.verdict.passed if is_check else len(j.kept) == self.rules.needed for j in last
        )
        attempts = 1 if is_check else self.inputs.policy.max_attempts
        follows = {
            "passed": passes and result.verdict.passed,
            "exhausted": not passes and len(self.verdicts) == attempts,
            "infeasible": bool(self.options and self.options.status == "infeasible"),
            "fewer": not passes and bool(result.shortfall),
        }
        if not follows.get(result.outcome, not passes):
            raise Wrong(f"ends the run as {result.outcome}, which does not follow")
        if result.attempts - len(self.verdicts) not in (0, result.outcome in STOPPED):
            raise Wrong(f"counts {result.attempts} attempts, and has {len(self.verdicts)} verdicts")
        unchecked = [each.rule for each in result.constraints if each.checked_by == "nothing"]
        if result.constraints:
            same(unchecked, result.unchecked_constraints, "result", "constraints")

    def _verify_echoes(self, result: Result) -> None:
        """What a result repeats from earlier lines."""
        inputs, request, solved = self.inputs, self.inputs.request, self.options
        revised = inputs.revision.plan if inputs.revision and result.passed else None
        update = inputs.update
        anew = repriced(update, self.rules) if update else None
        right = {
            "goal": request.goal,
            "metadata": request.metadata,
            "options": solved,
            "conflict": solved.conflict if solved else [],
            "relax": solved.relax if solved else [],
            "parent": inputs.parent,
            "instruction": inputs.revision.instruction if inputs.revision else None,
            "difference": revised and difference(revised, result.plans[0], self.rules),
            "unchecked_constraints": [] if inputs.review == "error" else request.constraints,
            "changes": update.changes if update else None,
            "repriced": anew,
            "choice": standing(update, anew, solved, request) if update and anew else None,
        }
        wording: Any = {"repriced": {"__all__": {"reasons"}}}
        logged, worked_out = (
            each.model_dump(include=set(right), exclude=wording)
            for each in (result, result.model_copy(update=right))
        )
        same(logged, worked_out, "result")


def _rules(inputs: PlanInputs, version: int) -> Rules:
    logged = inputs.request.model_dump(mode="json") if version < 3 else None
    request = inputs.request
    if logged and (meant := request_as_meant(logged, version)) != logged:
        request = PlanInputs.model_validate(dict(inputs) | {"request": meant}).request
    revised = inputs.revision.plan if inputs.revision and inputs.strategy != "none" else None
    return Rules(inputs.policy, inputs.vocabulary, request, revised, tuple(inputs.turned_down))


def _as_written(raw: Any, logged: Any) -> Any:
    """The logged plan with numbers as the reply has them, since an id can be `1.10`."""
    if typed(raw) == logged:
        return raw
    if isinstance(raw := unpacked(raw), dict) and isinstance(logged, dict):
        return {key: _as_written(raw.get(key), value) for key, value in logged.items()}
    if isinstance(raw, list) and isinstance(logged, list):
        return list(map(_as_written, raw, logged))
    return logged


def _unpacked(raw: Any) -> Any:
    """A plan whose parts, and whose stages' arguments, may have been sent as JSON in a text."""
    if not isinstance(raw, dict):
        return raw
    plan = {k: v if fold(k) in ("title", "summary") else unpacked(v) for k, v in raw.items()}
    if isinstance(stages := plan.get("stages"), list):
        plan["stages"] = [
            each | {"arguments": unpacked(each["arguments"] or {})}
            if isinstance(each, dict) and "arguments" in each
            else each
            for each in stages
        ]
    return plan


def _errors_on_plans(findings: list[Finding]) -> Iterator[Finding]:
    return (each for each in findings if each.is_error and each.plans)


def _verify_answer(answer: Options, problem: Problem, version: int) -> None:
    if (answer.status == "feasible") != bool(answer.options) and answer.status != "unknown":
        raise Wrong(f"calls the request {answer.status} with {len(answer.options)} options")
    shown = [*answer.options, *answer.reaching.values()]
    for option in shown:
        _verify_option(option, problem)
    for name, total in answer.best.items():
        is_shown = version >= 3 or name == problem.request.ranking
        if is_shown and all(option.totals.get(name) != total for option in shown):
            raise Wrong(f"gives a best {quoted(name)} that none of its options reaches")
    requests = scenarios(problem.request) if answer.scenarios else {}
    for name, variant in answer.scenarios.items():
        if name not in requests:
            raise Wrong(f"answers a scenario, {quoted(name)}, that the request does not have")
        _verify_answer(variant, Problem(requests[name], problem.require_source), version)


def _verify_option(option: Option, problem: Problem) -> None:
    if fault := option_fault(option, problem):
        raise Wrong(f"has an option that does not hold: {fault.rstrip('.')}")
