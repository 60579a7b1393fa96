"""Load a policy."""

import os
from functools import cache

from loop.errors import InputError
from loop.readers.builtin import DEFAULT_POLICY, is_name, setting
from loop.readers.files import FileOrData, parse
from loop.records.policy import Policy


def load_policy(source: Policy | FileOrData | None) -> Policy:
    """A policy from a built-in name, a file or a mapping; the default one for None."""
    if isinstance(source, Policy):
        return source
    if source is None or is_name(source):
        return _builtin(str(source or DEFAULT_POLICY))
    return parse(Policy, setting(source, "policy"))


def frozen_policy(source: Policy | FileOrData | None) -> Policy:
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
