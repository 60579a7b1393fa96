"""Render prompts. All their words are in the templates, which each run logs."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from loop.errors import InputError
from loop.readers.builtin import DATA
from loop.readers.files import read_text
from loop.records.text import listed, one_line, quoted, suggestion
from loop.records.vocabulary import Vocabulary

Render = Callable[..., str]
_METHODS = frozenset(dir(dict))


@cache
def built_in(name: str) -> str:
    """A shipped template."""
    return read_text(DATA / "prompts" / f"{name}.jinja")


def read_prompts(folder: str | os.PathLike[str]) -> dict[str, str]:
    """A user's own templates, by the names of the built-in ones that they replace."""
    known = [path.name for path in sorted((DATA / "prompts").glob("*.jinja"))]
    paths = [p for p in sorted(Path(folder).glob("*")) if ".jinja" in p.name or p.suffix == ".j2"]
    if not paths:
        raise InputError(f"--prompts: {folder} holds no template. Put in any of: {listed(known)}.")
    found = {}
    for path in paths:
        if path.name not in known:
            raise InputError(f"{path}: replaces no template. {suggestion(path.name, known)}")
        found[path.stem] = read_text(path)
        try:
            _environment({}).parse(found[path.stem])
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.message} Correct it.") from None
    return found


def renderer(sources: Mapping[str, str], name: str) -> Render:
    """A function that calls the named macro of one template, with its facts as plain data."""

    def render(macro: str, **facts: Any) -> str:
        data = _plain(facts)
        try:
            return str(getattr(_module(tuple(sources.items()), name), macro)(**data)).strip()
        except Exception as error:  # A template can fail in any way that an expression can.
            raise InputError(
                f"{name}.jinja: its macro `{macro}` is missing or failed ({quoted(error, 200)}). "
                "Start from a copy of the built-in template."
            ) from error

    return render


def _plain(data: Any) -> Any:
    """No live object reaches a template, since a logged one would then depend on its names."""
    if data is None or isinstance(data, (str, int, float)):
        return data
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    if type(data) in (list, tuple):
        return [_plain(item) for item in data]
    if isinstance(data, BaseModel):
        return data.plain if isinstance(data, Vocabulary) else data.model_dump(mode="json")
    raise TypeError(f"Give a template a record or plain data, not a {type(data).__name__}.")


@lru_cache(maxsize=16)
def _module(sources: tuple[tuple[str, str], ...], name: str) -> Any:
    return _environment(dict(sources)).get_template(name).module


class _Sandbox(ImmutableSandboxedEnvironment):
    """Replay renders the templates in a log that anyone may have written."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja would come to a key only after a failed search for an attribute, which is slow."""
        if type(obj) is dict and attribute in obj and attribute not in _METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


def _environment(sources: dict[str, str]) -> _Sandbox:
    environment = _Sandbox(
        loader=DictLoader(sources),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["json"] = json.JSONEncoder(ensure_ascii=False).encode
    environment.filters["line"] = one_line
    return environment
