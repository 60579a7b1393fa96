"""A policy: the thresholds by which a batch is judged, fixed before any plan is seen."""

import os
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from loop.errors import InputError
from loop.records.base import Record, Several, Source, Text, parse
from loop.records.builtin import DEFAULT_POLICY, is_name, setting


def _keyword(value: Any) -> Any:
    """A choice in any case. A marker kind may be written whole, as `uses:<participant>:...`."""
    return value.partition(":")[0].strip().lower() if isinstance(value, str) else value


_Keyword = BeforeValidator(_keyword)


class Policy(Record):
    """`docs/policies.md` describes each field."""

    frozen: bool = False
    min_candidates: int = Field(default=3, ge=1)
    min_distance: float = Field(default=0.4, ge=0, le=1)
    max_attempts: int = Field(default=3, ge=1)
    stray_labels: Annotated[Literal["map", "reject"], _Keyword] = "map"
    require_source: bool = False
    disguise_check: bool = True
    retry: Annotated[Literal["replace", "regenerate"], _Keyword] = "replace"
    extra_markers: Several[Annotated[Literal["uses", "link"], _Keyword]] = []
    decisive_facets: Several[Text] = []


def load_policy(source: Policy | Source | None) -> Policy:
    """A policy from a built-in name, a file or a mapping; the default one for None."""
    if isinstance(source, Policy):
        return source
    if source is None or is_name(source):
        return _builtin(str(source or DEFAULT_POLICY))
    return parse(Policy, setting(source, "policy"))


def frozen_policy(source: Policy | Source | None) -> Policy:
    """As `load_policy`, for a policy that plans will be made or judged by."""
    if not (policy := load_policy(source)).frozen:
        name = source if isinstance(source, str | os.PathLike) else "policy"
        raise InputError(
            f"{name}: is not frozen, so nothing is generated or judged. Settle its thresholds "
            "before you look at any plan, then add `frozen: true` to it."
        )
    return policy


@cache
def _builtin(name: str) -> Policy:
    return parse(Policy, setting(name, "policy"))
