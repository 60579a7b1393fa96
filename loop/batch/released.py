"""Find the claim that release 0.1.0 or 0.2.0 made for a piece of work.

Their keys were digests of a request as they read it, which today's readers would not repeat. So a
claim is found by the request in its run's log, and the digest is worked out again from that log.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

from loop.batch.identity import (
    built_ins,
    builtin_name,
    digest,
    own_templates,
    reach,
    request_digest,
)
from loop.errors import InputError
from loop.readers.builtin import Setting
from loop.records.calls import ModelConfig
from loop.records.inputs import PlanInputs
from loop.records.logged import inputs_as_meant
from loop.records.policy import Policy
from loop.runs.chain import read_start
from loop.runtime.launcher import Launcher

_KEY = re.compile(r"[0-9a-f]{32}-(\d+)")
_TABLE_ROW = re.compile(r", rows? \d")
_READ_AS_BEFORE = (".yaml", ".yml", ".json", ".txt", ".md", ".csv", ".tsv", ".xlsx")
_LEFT_OUT: Any = dict.fromkeys(("lessons", "templates", "policy", "vocabulary"), True) | {
    "request": {"policy", "vocabulary"}
}


class ReleasedClaims:
    """Those among the keys of a place's batch records."""

    def __init__(self, launcher: Launcher, keys: set[str]) -> None:
        self._launcher, self._keys = launcher, keys

    def key_for(self, inputs: PlanInputs, config: ModelConfig, times: int) -> str | None:
        """`times` counts identical requests, from 1."""
        if own_templates(inputs) or not self._by_request:
            return None
        for key in self._by_request.get((request_digest(inputs.request), times), []):
            logged = self._inputs(key)
            if logged and key[:32] in self._digests(inputs, config, logged):
                return key
        return None

    @cached_property
    def _by_request(self) -> dict[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for key in sorted(self._keys):
            if (parts := _KEY.fullmatch(key)) and (logged := self._inputs(key)):
                found[request_digest(logged.request), int(parts[1])].append(key)
        return found

    def _inputs(self, key: str) -> PlanInputs | None:
        with suppress(InputError):
            if run := self._launcher.runs.claimed(key):
                return each if isinstance(each := read_start(run).inputs, PlanInputs) else None
        return None

    def _digests(self, now: PlanInputs, config: ModelConfig, logged: PlanInputs) -> Iterator[str]:
        """What those releases may have called today's work, had they read the logged request."""
        if _edited(now, logged):
            return
        asked = logged.request.model_copy(update={"model": now.request.model})
        then = now.model_copy(update={"request": asked, "files": {}})
        content = then.model_dump(mode="json", exclude=_LEFT_OUT, exclude_defaults=True)
        policies = [*_as_built_in("policy", now)]
        if (own := _as_written(now.policy)) == _as_written(logged.policy):
            policies += [own, *built_ins("policy")]  # A copy of a built-in one counted by name.
        labels = now.vocabulary.model_dump(mode="json", exclude_defaults=True)
        for policy, vocabulary in product(policies, [*_as_built_in("vocabulary", now), labels]):
            rules = {"policy": policy, "vocabulary": vocabulary}
            yield digest([content | rules, *reach(config, self._launcher)])[:32]


def _as_built_in(kind: Setting, inputs: PlanInputs) -> Iterator[object]:
    """Release 0.2.0 counted a built-in one by its name, and 0.1.0 by its content."""
    if name := builtin_name(kind, inputs):
        yield from (name, _first_built_ins()[kind].get(name))


def _edited(now: PlanInputs, logged: PlanInputs) -> bool:
    """Whether a source has changed. Tables' rows and documents are now put into other words."""
    if any(Path(path).suffix.lower() not in _READ_AS_BEFORE for path in now.files):
        return False
    today, then = (
        {s.id: s.text.split() for s in each.request.sources if not _TABLE_ROW.search(s.id)}
        for each in (now, logged)
    )
    return today != then


def _as_written(policy: Policy) -> dict[str, Any]:
    """Without what was then the default."""
    defaults = Policy().model_dump(mode="json") | inputs_as_meant({"policy": {}}, 2)["policy"]
    given = policy.model_dump(mode="json", exclude_unset=True)
    return {key: value for key, value in given.items() if value != defaults[key]}


@cache
def _first_built_ins() -> dict[str, dict[str, Any]]:
    return dict(json.loads(Path(__file__).with_name("builtins-0.1.0.json").read_bytes()))
