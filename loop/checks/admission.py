"""Put plans from outside through all that needs no other new plan."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import ValidationError

from loop.checks.candidate import Candidate, ValidCandidate, as_valid
from loop.checks.checklist import check_pair, check_plan
from loop.checks.completion import completed
from loop.checks.exact.details import as_findings
from loop.checks.judged.mapping import Mapper
from loop.checks.rules import Rules
from loop.records.base import mistakes
from loop.records.data import dotted
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.text import quoted
from loop.records.verdict import Finding, has_error

MAX_PARTS = 2000
"""Roles, edges and stages in one plan."""
MAX_STAGES = 100
"""Comparing two plans takes time with the square of their stages."""
MAX_CALLS = 1000
"""Stages, where each is a call. Such plans are compared by their calls."""


def admit(raws: Iterable[Any], rules: Rules, options: Sequence[Option] = ()) -> list[Candidate]:
    """Check each plan alone, and against those that the request says to differ from.

    `options` are the solver's, which a plan may name in place of its quantities.
    """
    earlier = [as_valid(Candidate(p, Mapper(rules).apply(p), []), rules) for p in rules.earlier]
    spellings: dict[str, str] = {}
    return [_against(earlier, _inspect(raw, rules, spellings, options), rules) for raw in raws]


def _inspect(
    raw: Any, rules: Rules, spellings: dict[str, str], options: Sequence[Option]
) -> Candidate:
    try:
        given = Plan.model_validate(raw)
    except ValidationError as error:
        faults = [f"{dotted(place) or 'The plan'} {what}" for place, what in mistakes(error)]
        return Candidate(
            raw, None, [_schema("wrong_shape", fault) for fault in as_findings(faults)]
        )
    if len(given.roles) + len(given.edges) + len(given.stages) > MAX_PARTS:
        message = f"The plan has over {MAX_PARTS:,} roles, edges and stages. Use far fewer."
        return Candidate(raw, None, [_schema("too_large", message)])
    most = MAX_CALLS if all(stage.uses for stage in given.stages) else MAX_STAGES
    if len(given.stages) > most:
        message = f"The plan has {len(given.stages):,} stages. Use at most {most:,}."
        return Candidate(raw, None, [_schema("too_large", message)])
    mapper = Mapper(rules, spellings)
    if given.option is not None and not 1 <= given.option <= len(options):
        known = f"Name one from 1 to {len(options)}" if options else "There are none: drop it"
        message = f"The plan names option {given.option}. {known}, or state its quantities."
        return Candidate(raw, None, [_schema("unknown_option", message)])
    plan = completed(mapper.apply(given), rules, options)
    findings = [*mapper.rejected.values(), *check_plan(plan, rules)]
    return Candidate(raw, plan, findings, list(mapper.mapped.values()), list(mapper.rejected))


def _against(earlier: list[ValidCandidate], candidate: Candidate, rules: Rules) -> Candidate:
    if has_error(candidate.findings):
        return candidate
    valid = as_valid(candidate, rules)
    for old in earlier:
        if finding := check_pair(old, valid, rules):
            message = f"It must differ from the earlier plan {quoted(old.plan.title)}. "
            update = {"code": "repeats_earlier", "message": message + finding.message}
            candidate.findings.append(finding.model_copy(update=update))
    return candidate if has_error(candidate.findings) else valid


def _schema(code: str, message: str) -> Finding:
    return Finding(check="schema", code=code, message=message)
