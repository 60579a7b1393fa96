"""The best ways to meet a request's limits, with no model."""

from loop.errors import InputError
from loop.readers.files import FileOrData
from loop.readers.request import Request, load_request
from loop.records.options import Options
from loop.records.policy import Policy
from loop.runs.references import RUNS
from loop.runtime.evaluate import rules_for
from loop.solver.search import solve

SECONDS = 30.0


def options(
    request: Request | FileOrData,
    n: int = 5,
    *,
    seconds: float = SECONDS,
    policy: Policy | FileOrData | None = None,
) -> Options:
    """The best different options within a request's limits, or why there is none.

    Calls no model and writes nothing. Needs the `solver` extra.

    Args:
        request: A request with `measures`: a file or its content.
        n: How many options to find.
        seconds: The time limit. If no option is proven by then, the status is `unknown`.
        policy: In place of the request's. Only its `require_source` counts here.
    """
    if isinstance(n, bool) or not isinstance(n, int) or n < 1:
        raise InputError(f"n: should be a whole number from 1, not {n!r}.")
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError(f"seconds: should be a number above 0, not {seconds!r}.")
    loaded = load_request(request)
    if not loaded.measures:
        raise InputError(
            "request, measures: there are none, so there is nothing to work out. Give the "
            "capabilities facts, and add a measure such as `cost: {each: price, prefer: low}`."
        )
    rules = rules_for(loaded.model_copy(update={"differ_from": []}), policy, None, RUNS)
    return solve(rules, n, seconds)
