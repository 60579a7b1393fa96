"""Would a plan's calls work: do they exist, fit their schemas, and reach the goal in any order?"""

from collections.abc import Iterator
from itertools import islice

from loop.checks.exact.details import violations
from loop.checks.rules import Rules
from loop.problem.problem import Problem, Use
from loop.problem.states import Gap, could_give, fits, gaps, slots, with_defaults
from loop.records.plan import Plan, Stage
from loop.records.request import Capability, LoadedRequest
from loop.records.text import capital, fold, listed, quoted, suggestion
from loop.records.verdict import Finding

_MOST_GAPS = 10


def stages(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """States are followed only once every call is sound, as they mean nothing before."""
    found = [finding for stage in plan.stages for finding in _order(stage)]
    if (problem := rules.problem) and (problem.has_calls or _has_calls(plan, rules)):
        found += [finding for stage in plan.stages for finding in _call(stage, plan, rules)]
        found = found or [*_uncalled(plan, problem), *unreached(problem.use(plan), problem)]
    yield from found


def _has_calls(plan: Plan, rules: Rules) -> bool:
    return rules.policy.require_uses or any(each.uses or each.arguments for each in plan.stages)


def unreached(use: Use, problem: Problem) -> Iterator[Finding]:
    """The needs that may not be met, and the parts of `done_when` that may not hold."""
    request = problem.request
    for gap in islice(gaps(use.steps, request.given, request.done_when), _MOST_GAPS):
        state, cause = quoted(gap.state, 200), _cause(gap, use, problem)
        if gap.step is None:
            yield _finding("goal_not_reached", f"At the end, {state} must hold, but {cause}")
        else:
            stage = capital(_named(gap.step, use))
            yield _finding("unmet_need", f"{stage} needs {state}, but {cause}")


def _order(stage: Stage) -> Iterator[Finding]:
    if wrong := [number for number in stage.after or [] if not 1 <= number < stage.number]:
        yield _finding(
            "bad_order",
            f"Stage {stage.number} comes after {listed(wrong)}, which is no earlier stage. "
            "Number the stages so that each comes after lower numbers only.",
        )


def _call(stage: Stage, plan: Plan, rules: Rules) -> Iterator[Finding]:
    who, name = plan.user(stage), f"Stage {stage.number}"
    owned = rules.record.get(who, {})
    if not stage.uses:
        if stage.arguments or rules.policy.require_uses:
            yield _finding("unknown_capability", f"{name} uses nothing. Name one in `uses`.")
    elif not who:
        fix = "Name that one participant in `by`."
        yield _finding("unknown_capability", f"{name} does not say who uses {stage.uses}. {fix}")
    elif stage.uses not in owned:
        free = (c.id for each in rules.eligible if each.id == who for c in each.capabilities)
        yield _finding(
            "unknown_capability",
            f"{name} uses {quoted(stage.uses)}, which {quoted(who)} does not have. "
            f"{suggestion(stage.uses, free)}",
        )
    elif faults := _argument_faults(stage, owned[stage.uses]):
        yield _finding("bad_arguments", f"{name} ({stage.uses}): {'; '.join(faults[:6])}.")
    elif rules.request and _has_failed(stage, who, owned[stage.uses], rules.request):
        fix = "Use other arguments, or reach the goal another way."
        yield _finding("repeats_failed", f"{name} repeats a call that has failed. {fix}")


def _has_failed(stage: Stage, who: str, capability: Capability, request: LoadedRequest) -> bool:
    calls = (each for each in request.failed_calls if (each.by, each.uses) == (who, stage.uses))
    arguments = with_defaults(capability, stage.arguments)
    return any(with_defaults(capability, each.arguments) == arguments for each in calls)


def _argument_faults(stage: Stage, capability: Capability) -> list[str]:
    if capability.parameters is None:
        return ["it takes no arguments"] if stage.arguments else []
    known = with_defaults(capability, stage.arguments)
    return violations(capability.parameters, stage.arguments, "arguments", in_decimals=True) or [
        f"give the argument {quoted(name)}, as what it needs or gives depends on that"
        for name in slots(capability)
        if known.get(name) is None
    ]


def _uncalled(plan: Plan, problem: Problem) -> Iterator[Finding]:
    """Citing a call in a role alone would get round its needs and its arguments."""
    called = {(plan.user(stage), stage.uses) for stage in plan.stages}
    made = (cited for cited in plan.cited if cited in called or not problem.is_call(cited))
    unmet = set(map(fold, problem.request.require)).difference(*(map(fold, c) for c in made))
    for cited in (each for each in plan.cited if each not in called and problem.is_call(each)):
        if unmet.intersection(map(fold, cited)) or not any(stage.uses for stage in plan.stages):
            yield _finding(
                "unknown_capability",
                f"{quoted(cited[1])} is cited, but no stage calls it. Name it in a stage's `uses`.",
            )


def _cause(gap: Gap, use: Use, problem: Problem) -> str:
    steps, at = use.steps, len(use.steps) if gap.step is None else gap.step
    givers = [i for i, step in enumerate(steps) if gap.state in step.gives and i != at]
    able = [c.id for p in problem.eligible for c in p.capabilities if could_give(c, gap.state)]
    source = f"{listed(dict.fromkeys(able), 5)} could give it." if able else "Nothing can give it."
    if gap.remover is not None:
        removed = f"{_named(gap.remover, use)} may have removed it by then"
        return f"{removed}. Put that stage later, or give it again. {source}"
    if givers:
        late = f"{_named(givers[0], use)}, which gives it, is not sure to come first"
        return f"{late}. Put that stage earlier, and name it in `after`."
    for i, step in enumerate(steps[:at]):
        forms = problem.capabilities[step.cited].gives if step.cited else []
        alike = [form for form in forms if fits(form, gap.state, is_template=True)]
        if near := [each for form in alike for each in step.gives if fits(form, each, True)]:
            source += f" With its arguments, {_named(i, use)} gives {quoted(near[0], 200)}."
            break
    return f"no stage gives it. {source}"


def _named(index: int, use: Use) -> str:
    cited = use.steps[index].cited
    return f"stage {index + 1}" + (f" ({cited[1]})" if cited else "")


def _finding(code: str, message: str) -> Finding:
    return Finding(check="stages", code=code, message=message)
