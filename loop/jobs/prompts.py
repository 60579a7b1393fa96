"""Render prompts. All their words are in the templates, which each run logs."""

import json
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import DictLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from loop.readers.builtin import DATA
from loop.readers.files import read_text
from loop.records.vocabulary import Vocabulary

Render = Callable[..., str]


@cache
def templates(*names: str) -> dict[str, str]:
    """The shipped templates of these names."""
    return {name: read_text(DATA / "prompts" / f"{name}.jinja") for name in names}


def renderer(sources: Mapping[str, str], name: str) -> Render:
    """A function that calls the named macro of one template, with its facts as plain data."""
    module = _module(tuple(sources.items()), name)
    return lambda macro, **facts: str(getattr(module, macro)(**_plain(facts))).strip()


def _plain(data: Any) -> Any:
    """No live object reaches a template, since a logged one would then depend on its names."""
    if isinstance(data, Vocabulary):
        return data.plain
    if isinstance(data, BaseModel):
        return data.model_dump(mode="json")
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    if type(data) in (list, tuple):
        return [_plain(item) for item in data]
    if data is None or isinstance(data, str | int | float):
        return data
    raise TypeError(f"Give a template a record or plain data, not a {type(data).__name__}.")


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
