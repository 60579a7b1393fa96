"""Name a piece of work after all that shapes its plans. Keys, addresses and budgets do not.

A built-in policy or vocabulary counts by its name, so that an upgrade which changes one leaves a
finished batch finished. Any other counts by its content, wherever its file lies. Defaults are left
out, so a new optional field renames nothing.
"""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_args

from loop.readers.builtin import Setting, builtins
from loop.readers.policy import load_policy
from loop.readers.vocabulary import load_vocabulary
from loop.records.calls import ModelConfig
from loop.records.inputs import PlanInputs
from loop.runtime.launcher import Launcher

# Lessons grow as a batch goes, and templates are reworded between releases.
_INCIDENTAL: Any = {"lessons": True, "templates": True, "request": {"policy", "vocabulary"}}


def work_digests(inputs: PlanInputs, config: ModelConfig, launcher: Launcher) -> Iterator[str]:
    """The work's digest, then those under which earlier releases would have claimed it."""
    names = {kind: name for kind in get_args(Setting) if (name := _builtin_name(kind, inputs))}
    left_out = _INCIDENTAL | dict.fromkeys(names, True)
    content = inputs.model_dump(mode="json", exclude=left_out, exclude_defaults=True)
    reach = [
        config.model_dump(exclude={"budget", "deferred"}, exclude_defaults=True),
        launcher.models.settings.options,
        launcher.db is not None,
    ]
    yield _digest([content | names, *reach])
    released = {kind: _released()[kind].get(name) for kind, name in names.items()}
    yield _digest([content | released, *reach])


def _builtin_name(kind: Setting, inputs: PlanInputs) -> str | None:
    load = load_policy if kind == "policy" else load_vocabulary
    used = getattr(inputs, kind)
    return next(
        (name for name in _builtins(kind) if load(name) is used or load(name) == used), None
    )


@cache
def _builtins(kind: Setting) -> list[str]:
    return list(builtins(kind))


@cache
def _released() -> dict[str, dict[str, Any]]:
    """Release 0.1.0 counted built-ins by their content too, which this file keeps."""
    return dict(json.loads(Path(__file__).with_name("builtins-0.1.0.json").read_bytes()))


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]
