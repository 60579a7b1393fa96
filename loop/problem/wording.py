"""A request's limits in words, and why they cannot be met. None of it needs a solver."""

from collections.abc import Mapping

from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.options import Options, Relaxation
from loop.records.request import LoadedRequest
from loop.records.result import Constraint
from loop.records.text import joined, spaced


def explain(options: Options, request: LoadedRequest) -> str:
    """The limits that conflict, the nearest values that work, and what was left out."""
    measures = request.measures
    limits = [f"{spaced(name)} {limits_of(measures[name])}" for name in options.conflict]
    required = f" with {joined(request.require)} required" if request.require else ""
    if not limits:
        lines = [f"No plan is possible{required}, whatever the limits."]
    elif len(limits) == 1:
        lines = [f"No plan can meet this limit{required}: {limits[0]}."]
    else:
        lines = [f"No plan can meet these limits together{required}: {'; '.join(limits)}."]
    if changes := [f"- {_change(each, measures)}" for each in options.relax]:
        which = "Any one of these changes" if changes[1:] else "This change"
        lines += [f"{which} would be enough:", *changes]
    elif limits:
        lines.append("No change of a single limit was found that would be enough.")
    return "\n".join([*lines, *own_notes(options, request)])


def own_notes(options: Options, request: LoadedRequest) -> list[str]:
    """The solver's notes, without the readers' remarks, which are shown apart."""
    remarks = set(request.remarks)
    return [note for note in options.notes if note not in remarks]


def limits_of(measure: Measure) -> str:
    """'at most 60 days', 'exactly 5,000', or nothing if it has no limit."""
    if measure.at_least is not None and measure.at_least == measure.at_most:
        return f"exactly {written(measure.at_least, measure.unit)}"
    return " and ".join(
        f"{spaced(side)} {written(v, measure.unit)}" for side, v in measure.limits()
    )


def _change(relaxation: Relaxation, measures: Mapping[str, Measure]) -> str:
    name, measure = spaced(relaxation.measure), measures[relaxation.measure]
    verb, old, new = (
        ("lower the need for", measure.at_least, relaxation.at_least)
        if relaxation.at_most is None
        else ("raise the limit on", measure.at_most, relaxation.at_most)
    )
    return f"{verb} {name} from {written(old)} to {written(new, measure.unit)}"


def coverage(request: LoadedRequest, reviewed: bool) -> list[Constraint]:
    """Limits and `only` are arithmetic. Only a reviewer reads a rule in words."""
    computed = [
        f"{name} {side} {written(value, measure.unit)}".replace("_", " ")
        for name, measure in request.measures.items()
        for side, value in measure.limits()
    ]
    computed += [f"only {name}: {written(value)}" for name, value in request.only.items()]
    return [Constraint(rule=rule, checked_by="arithmetic") for rule in computed] + [
        Constraint(rule=rule, checked_by="reviewer" if reviewed else "nothing")
        for rule in request.constraints
    ]
