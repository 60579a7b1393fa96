"""When two requests are the same, and when two runs of one are the same work."""

import hashlib
import json
from datetime import date
from functools import cache
from typing import Any, get_args
from urllib.parse import urlsplit

from loop.jobs.prompts import built_in
from loop.providers.clients import address
from loop.providers.registry import PROVIDERS, ModelRegistry
from loop.readers.builtin import Setting, builtins
from loop.readers.certificates import settled
from loop.readers.policy import load_policy
from loop.readers.vocabulary import load_vocabulary
from loop.records.calls import ModelConfig
from loop.records.inputs import PlanInputs
from loop.records.request import LoadedRequest
from loop.runs.events import Started
from loop.runtime.launcher import Launcher

# Lessons grow as a batch goes. The request and the templates count in part.
_INCIDENTAL = {"lessons", "files", "request", "templates"}
# What `as_of` decides is in the facts. Models see only a source's quotes.
_BESIDE_THE_POINT = {"policy", "vocabulary", "model", "as_of", "remarks", "sources"}


def first_inputs(start: Started) -> PlanInputs | None:
    """The inputs of a run that was made of a request alone, and not of another run's plans."""
    inputs = start.inputs
    if start.job != "plan" or not isinstance(inputs, PlanInputs):
        return None
    follows = inputs.revision or inputs.replan or inputs.update
    is_own = not inputs.parent or (start.carried and inputs.parent.run_id == start.carried.run_id)
    return inputs if is_own and not follows else None


def request_digest(request: LoadedRequest) -> str:
    """The same for one request, whichever release read it, and whatever model or rules it names."""
    asked = up_to_date(request)
    return digest(asked.model_dump(mode="json", exclude=_BESIDE_THE_POINT, exclude_defaults=True))


def up_to_date(request: LoadedRequest) -> LoadedRequest:
    """With its certificates settled, if it was logged by a release that did not settle them."""
    if request.as_of or not request.only:
        return request
    today = date.today()
    return request.model_copy(update={"as_of": today, "participants": settled(request, today)})


def work_digest(inputs: PlanInputs, config: ModelConfig, launcher: Launcher) -> str:
    """Covers all that shapes a run's plans. Keys and budgets do not.

    A built-in policy, vocabulary or template counts by its name, and defaults are left out, so
    that an upgrade leaves a finished batch finished.
    """
    names = {kind: name for kind in get_args(Setting) if (name := builtin_name(kind, inputs))}
    return digest(
        [
            request_digest(inputs.request),
            [(source.id, source.text) for source in inputs.request.sources],
            inputs.model_dump(mode="json", exclude=_INCIDENTAL | set(names), exclude_defaults=True),
            names,
            own_templates(inputs),
            reach(config, launcher),
            _server(config, launcher.models),
            config.reviewer and _server(config.of("review"), launcher.reviewers.registry),
        ]
    )


def reach(config: ModelConfig, launcher: Launcher) -> list[Any]:
    """The models, their options, and whether lessons are used."""
    return [
        config.model_dump(exclude={"budget", "deferred"}, exclude_defaults=True),
        launcher.models.settings.options,
        launcher.db is not None,
    ]


def own_templates(inputs: PlanInputs) -> dict[str, str]:
    return {name: text for name, text in inputs.templates.items() if text != built_in(name)}


def builtin_name(kind: Setting, inputs: PlanInputs) -> str | None:
    """That of the built-in policy or vocabulary which the inputs have, or have a copy of."""
    used = getattr(inputs, kind)
    return next(
        (name for name, each in built_ins(kind).items() if each is used or each == used), None
    )


@cache
def built_ins(kind: Setting) -> dict[str, Any]:
    load = load_policy if kind == "policy" else load_vocabulary
    return {name: load(name) for name in builtins(kind)}


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _server(config: ModelConfig, models: ModelRegistry) -> list[object]:
    """Without the user, password and query, where keys may be."""
    if config.provider not in PROVIDERS:
        return []
    url = urlsplit(address(config.provider, models.settings))
    return [url.netloc.rpartition("@")[2].lower(), url.path.rstrip("/")]
