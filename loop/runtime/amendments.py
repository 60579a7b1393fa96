"""What `revise` may change in its parent's request."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.files import document, parse
from loop.readers.request import Request
from loop.records.measure import Measure
from loop.records.request import LoadedRequest
from loop.records.text import fold, quoted, suggestion

_SIDES = ("at_least", "at_most")


class Amendments(NamedTuple):
    """`PlanLoop.revise` describes these."""

    require: Iterable[str] = ()
    exclude: Iterable[str] = ()
    limits: Mapping[str, object] | None = None


def amended(request: LoadedRequest, changes: Amendments) -> LoadedRequest:
    """What is now required is no longer excluded, and the other way round."""
    require, exclude = (
        [n] if isinstance(n, str) else list(n) for n in (changes.require, changes.exclude)
    )
    if not (require or exclude or changes.limits):
        return request
    data = request.model_dump(exclude_defaults=True)
    data["require"] = [*_without(request.require, exclude), *require]
    data["exclude"] = [*_without(request.exclude, require), *exclude]
    for key, value in (changes.limits or {}).items():
        name, side = _limit(key, request.measures)
        data["measures"][name][side] = value
    return parse(Request, document(data, "revise"))


def _without(names: list[str], dropped: list[str]) -> list[str]:
    return [name for name in names if fold(name) not in map(fold, dropped)]


def _limit(key: str, measures: Mapping[str, Measure]) -> tuple[str, str]:
    """The measure and the side that `cost` or `cost.at_most` means."""
    typed, _, side = key.rpartition(".")
    typed, side = (typed, fold(side)) if fold(side) in _SIDES else (key, "")
    name = next((name for name in measures if fold(name) == fold(typed)), None)
    if name is None:
        advice = suggestion(typed, measures)
        raise InputError(f"--limit: no measure is called {quoted(typed)}. {advice}")
    measure = measures[name]
    by_preference = {"low": ["at_most"], "high": ["at_least"]}.get(measure.prefer or "", [])
    sides = [side] if side else [each for each, _ in measure.limits()] or by_preference
    if len(sides) != 1:
        raise InputError(f"--limit: say which limit, as {name}.at_most=N or {name}.at_least=N.")
    return name, sides[0]
