"""The form in which a call is put, and the plainer ones to try when a service refuses it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from loop.providers.failures import TOO_LARGE, Failure
from loop.providers.portable import Schema

_STREAM = re.compile(r"(?<![a-z])stream|include_usage", re.I)
_CACHE = re.compile(r"cache|(content|system)\W.*string", re.I)
_LIMIT = re.compile(
    r"max_?(output_?|new_)?tokens|output tokens|max_completion|in the completion", re.I
)
_SCHEMA = re.compile(r"schema|response_format|output_config|structured|grammar", re.I)
_SIZE = re.compile(r"too (large|complex|many|long|big)|exceed|at most|limit|enum", re.I)
_VAGUE = re.compile(
    r"provider returned error|invalid[ _]argument|bad request|no reason given|invalid request\W*$",
    re.I,
)


@dataclass(frozen=True)
class Form:
    """What PlanLoop adds to a request on its own account. A call can do without each part."""

    schema: Schema | None
    limit: int | None = None
    """The output limit that suits the answer, where the user has set none."""
    stream: bool = True
    cache: bool = True
    """Whether the unchanging start of the prompt is marked."""

    def after(self, failure: Failure) -> "Form | None":
        """The form without what the service seems to have refused, if it refused any of it."""
        if failure.status not in (400, 405, 415, 422, 500, 501) or failure.pointless:
            return None
        said, refused = failure.what, failure.status != 500
        if self.limit and refused and _LIMIT.search(said):
            return replace(self, limit=None)
        if failure.remedy == TOO_LARGE:
            return None
        if self.stream and refused and _STREAM.search(said):
            return replace(self, stream=False)
        if self.cache and refused and _CACHE.search(said):
            return replace(self, cache=False)
        vague = refused and _VAGUE.search(said)
        if self.schema and (vague or _SCHEMA.search(said)):
            return replace(self, schema=_plainer(self.schema, said))
        bare = Form(None, stream=False, cache=False)
        return bare if vague and self != bare else None


def _plainer(schema: Schema, said: str) -> Schema | None:
    """The checks still hold the reply to what is taken out."""
    if _SIZE.search(said) and (fewer := _with_fewer_enums(schema)) != schema:
        return fewer
    plain = _without(schema, lambda key, _: key in ("pattern", "format"))
    return None if plain == schema else plain


def _with_fewer_enums(schema: Schema) -> Schema:
    """The schema with at most half as many enum values."""
    half = sum(map(len, _enums(schema))) // 2
    return shed(schema, lambda enums: sum(map(len, enums)) <= half)


def shed(schema: Schema, fit: Callable[[list[list[Any]]], bool]) -> Schema:
    """The schema without its largest enums, as few of them as leave the others fitting."""
    kept = sorted(_enums(schema), key=lambda values: len(str(values)))
    if fit(kept):
        return schema
    while kept and not fit(kept):
        kept = [values for values in kept if values != kept[-1]]
    return _without(schema, lambda key, value: key == "enum" and value not in kept)


def _enums(node: Schema) -> Iterator[list[Any]]:
    if "enum" in node:
        yield node["enum"]
    items = [node["items"]] if "items" in node else []
    for part in (*node.get("properties", {}).values(), *node.get("anyOf", ()), *items):
        yield from _enums(part)


def _without(node: Schema, unwanted: Callable[[str, Any], bool]) -> Schema:
    kept = {key: value for key, value in node.items() if not unwanted(key, value)}
    if "properties" in kept:
        kept["properties"] = {k: _without(v, unwanted) for k, v in kept["properties"].items()}
    if "anyOf" in kept:
        kept["anyOf"] = [_without(option, unwanted) for option in kept["anyOf"]]
    if "items" in kept:
        kept["items"] = _without(kept["items"], unwanted)
    return kept
