"""Judging without a model: the public functions, and the rules that a request leads to."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loop.checks.admission import admit
from loop.checks.candidate import Candidate, ValidCandidate
from loop.checks.judged.mapping import Mapper
from loop.checks.rules import Rules
from loop.checks.verdict import judge
from loop.errors import InputError
from loop.readers.files import FileOrData, document, parse, read_plans
from loop.readers.policy import frozen_policy, load_policy
from loop.readers.request import Request, load_request
from loop.readers.vocabulary import load_vocabulary
from loop.records.markers import markers
from loop.records.plan import MAX_PLANS, Plan, batch_items
from loop.records.policy import Policy
from loop.records.request import LoadedRequest
from loop.records.verdict import Finding, Verdict, at
from loop.records.vocabulary import Vocabulary
from loop.runs.references import RUNS, earlier_plans
from loop.runs.store import Address

if TYPE_CHECKING:
    from loop.runtime.user_checks import Check

Plans = Iterable[Plan[Any] | Mapping[str, Any]] | FileOrData


def structural_tokens(
    plan: Plan[Any] | Mapping[str, Any],
    *,
    vocabulary: Vocabulary | FileOrData | None = None,
    policy: Policy | FileOrData | None = None,
) -> frozenset[str]:
    """A plan's markers. Stray labels are mapped where they can be, and else left as they are.

    Args:
        plan: A `Plan` or its JSON. The title and summary may be left out.
        vocabulary: A built-in name, a file or its content.
        policy: The same. It says which extra markers there are, and need not be frozen.
    """
    if not isinstance(plan, Plan):
        given = document(plan, "plan")
        if isinstance(given.data, dict):  # Neither is read, so neither has to be there.
            keys = {key.lower() for key in given.data}
            given.data.update({key: "" for key in ("title", "summary") if key not in keys})
        plan = parse(Plan, given)
    settings = load_policy(policy)
    rules = Rules(settings, load_vocabulary(vocabulary))
    return markers(Mapper(rules).apply(plan), rules.vocabulary.symmetric, settings.extra_markers)


def evaluate_batch(
    plans: Plans,
    policy: Policy | FileOrData | None = None,
    *,
    request: Request | FileOrData | None = None,
    vocabulary: Vocabulary | FileOrData | None = None,
    checks: "Iterable[Check]" = (),
) -> Verdict:
    """Judge plans from anywhere, with no model and no log.

    Args:
        plans: A list of plans, a `{"plans": [...]}` mapping, or a file.
        policy: A built-in name, a file or its content. It must be frozen.
        request: What the plans are for. Without it, nothing is held to the record.
        vocabulary: A built-in name, a file or its content.
        checks: Your own, as for `PlanLoop`. They see the plans that are valid so far.
    """
    rules = rules_for(None if request is None else load_request(request), policy, vocabulary, RUNS)
    candidates = admit(plan_items(plans), rules)
    return judge(candidates, rules, _user_findings(list(checks), candidates, rules))


def _user_findings(checks: "list[Check]", plans: list[Candidate], rules: Rules) -> list[Finding]:
    valid = {i: each.plan for i, each in enumerate(plans) if isinstance(each, ValidCandidate)}
    if not (checks and valid):
        return []
    from loop.runtime.user_checks import Awaiter, run_checks  # Late, as it imports asyncio.

    indexes = list(valid)
    found = run_checks(checks, list(valid.values()), rules.request, Awaiter())
    return [at(finding, *(indexes[i] for i in finding.plans)) for finding in found]


def rules_for(
    request: LoadedRequest | None,
    policy: Policy | FileOrData | None,
    vocabulary: Vocabulary | FileOrData | None,
    runs: Address,
) -> Rules:
    """A policy or vocabulary that is given wins over the request's. `RUN:N` is looked up."""
    if request and request.differ_from:
        earlier = [
            plan
            for item in request.differ_from
            for plan in (earlier_plans(item, runs) if isinstance(item, str) else [item])
        ]
        request = request.model_copy(update={"differ_from": earlier})
    if request:
        policy = request.policy if policy is None else policy
        vocabulary = request.vocabulary if vocabulary is None else vocabulary
    return Rules(frozen_policy(policy), load_vocabulary(vocabulary), request).checked()


def plan_items(plans: Any) -> list[Any]:
    """The unchecked plans in any of the forms that `evaluate_batch` takes."""
    if isinstance(plans, str | os.PathLike):
        return read_plans(Path(plans))
    listed = isinstance(plans, Iterable) and not isinstance(plans, Mapping)
    items = batch_items(document(list(plans) if listed else plans, "plans").data)
    if items is None or len(items) > MAX_PLANS:
        raise InputError(f'plans: give a list of up to {MAX_PLANS:,} plans, or {{"plans": [...]}}.')
    return items
