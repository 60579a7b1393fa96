"""How `RUN:N` counts a run's plans: those that it returned, then those that it set aside."""

from loop.errors import InputError
from loop.readers.files import Document, parse
from loop.records.plan import Plan
from loop.records.result import Result
from loop.records.text import counted


def numbered(result: Result, number: int) -> tuple[Plan, list[str]]:
    """Plan `number`, from 1, with all that failed about it or about its run."""
    place, kept = f"{result.run_id}:{number}", len(result.plans)
    if 1 <= number <= kept:
        stands = result.passed or result.outcome == "fewer"
        return result.plans[number - 1], [] if stands else [f"Its run ended as {result.outcome}."]
    if kept < number <= kept + len(result.rejected):
        aside = result.rejected[number - kept - 1]
        return parse(Plan, Document(place, aside.plan)), aside.reasons
    others = f", and set aside {len(result.rejected)} more" if result.rejected else ""
    raise InputError(f"{place}: the run has {counted(kept, 'plan')}{others}. Count from 1.")
