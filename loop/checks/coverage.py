"""Say of each of a request's rules what held the plans to it."""

from loop.records.facts import written
from loop.records.request import LoadedRequest
from loop.records.result import Constraint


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
