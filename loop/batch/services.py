"""The models that a batch's runs call, and their keys."""

import os
from collections.abc import Iterable
from typing import Any

from loop.providers.keys import key_variable
from loop.providers.registry import ModelRegistry
from loop.records.budget import Budget
from loop.records.calls import Purpose, split_model
from loop.runtime.launcher import Launcher
from loop.runtime.narrator import FORMAT_VARIABLE


def registries(launcher: Launcher) -> dict[Purpose, ModelRegistry]:
    """Where a run's calls go, by what they are for."""
    if launcher.reviewers.given:
        return {"write": launcher.models, "review": launcher.reviewers.registry}
    return {"write": launcher.models}


def models_of(launcher: Launcher, name: str) -> dict[Purpose, str]:
    """All that a run with this model calls. A model that was given wins over `name`."""
    return {purpose: registry.name(name) for purpose, registry in registries(launcher).items()}


def open_services(launcher: Launcher, name: str) -> dict[Purpose, Any]:
    """Those models, opened. Raises InputError if a key, file or extra is missing."""
    return {
        purpose: registry.open(registry.config(registry.name(name), Budget()))
        for purpose, registry in registries(launcher).items()
    }


def variables_for(launcher: Launcher, names: Iterable[str]) -> dict[str, str]:
    """What such runs need of this process's environment, which includes no other model's key."""
    variables = {FORMAT_VARIABLE} | {
        key_variable(split_model(registry.name(name))[0], registry.settings)
        for name in names
        for registry in registries(launcher).values()
    }
    return {variable: os.environ[variable] for variable in variables if os.environ.get(variable)}
