"""Render prompts. All their words are in the templates, which each run logs."""

import json
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import DictLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from loop.records.builtin import DATA
from loop.records.files import read_text

Render = Callable[..., str]


@cache
def templates(strategy: str) -> dict[str, str]:
    """The shipped templates that a strategy uses."""
    return {name: read_text(DATA / "prompts" / f"{name}.jinja") for name in (strategy, "report")}


def renderer(sources: Mapping[str, str], name: str) -> Render:
    """A function that calls the named macro of one template."""
    module = _module(tuple(sources.items()), name)
    return lambda macro, **facts: str(getattr(module, macro)(**facts)).strip()


@lru_cache(maxsize=16)
def _module(sources: tuple[tuple[str, str], ...], name: str) -> Any:
    # Sandboxed, because replay renders the templates in a log that anyone may have written.
    environment = ImmutableSandboxedEnvironment(
        loader=DictLoader(dict(sources)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    environment.filters["line"] = lambda text: " ".join(text.split())
    return environment.get_template(name).module
