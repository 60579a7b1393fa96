"""Hold a plan's `details` to the request's schema, in bounded time whatever the schema is."""

import copy
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from datetime import date, datetime, time
from fractions import Fraction
from functools import cache, lru_cache
from ipaddress import IPv4Address, IPv6Address
from itertools import count, islice
from typing import Any
from uuid import UUID

from loop.checks.rules import Rules
from loop.records.data import Bare, dotted, typed
from loop.records.plan import Plan
from loop.records.text import fold
from loop.records.verdict import Finding

PATTERN_SECONDS = 0.1
MAX_REFERENCES = 20_000
_MAX_ERRORS = 50
_references: ContextVar[Iterator[int]] = ContextVar("references followed")


def details(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """The first few ways in which it does not."""
    if rules.request and rules.request.details is not None:
        found = violations(rules.request.details, plan.details or {})
        for violation in as_findings([f"{each}." for each in found]):
            message = f"{violation} Follow the schema for details."
            yield Finding(check="schema", code="wrong_details", message=message)


def as_findings(faults: list[str]) -> list[str]:
    """One message for all that a library found, as its next release may count otherwise."""
    return [" ".join(faults[:8])] if faults else []


def _like(pattern: str, parse: Callable[[str], object] = str) -> Callable[[object], bool]:
    form = re.compile(pattern)
    return lambda v: not isinstance(v, str) or bool(form.fullmatch(v) and parse(v) is not None)


# Our own, since jsonschema's depend on what else is installed, and a verdict must not.
_FORMATS = {
    "date": _like(r"\d{4}-\d\d-\d\d", date.fromisoformat),
    "date-time": _like(
        r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d.*", lambda v: datetime.fromisoformat(v.upper())
    ),
    "time": _like(r"\d\d:\d\d.*", lambda v: time.fromisoformat(v.upper())),
    "duration": _like(r"-?P(?=.)(\d+[YMWD])*(T([\d.]+[HMS])+)?"),
    "email": _like(r"[^@\s]+@[^@\s]+"),
    "hostname": _like(r"[\w-]+(\.[\w-]+)*\.?"),
    "uri": _like(r"[A-Za-z][\w+.-]*:\S+"),
    "uuid": _like(r"[\w-]{36}", UUID),
    "ipv4": _like(r".+", IPv4Address),
    "ipv6": _like(r".+", IPv6Address),
}


class _TooSlow(Exception):
    """Completes "details: ..."."""


def violations(
    schema: dict[str, Any],
    details: object,
    name: str = "details",
    *,
    formats: bool = True,
    in_decimals: bool = False,
) -> list[str]:
    """The first ways in which a value, which messages call `name`, breaks the schema.

    Earlier releases' verdicts on `details` must be reached again, so `multipleOf` divides in
    floating point unless `in_decimals`.
    """
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        errors = (best_match([each]) for each in _errors(schema, details, formats, in_decimals))
        return [f"{dotted((name, *e.absolute_path))}: {_wording(e)}" for e in errors]
    except _TooSlow as reason:
        return [f"{name}: {reason}"]
    except (RecursionError, Unresolvable):
        return [f"{name}: the request's schema has a reference that leads nowhere"]
    except OverflowError:
        return [f"{name}: a number is too large to be held to the request's schema"]


def _wording(error: Any) -> str:
    """Where no branch of an `anyOf` fits, what is wrong by each."""
    branches = dict.fromkeys(each.message[:80] for each in error.context)
    return ", or ".join(islice(branches, 4)) or str(error.message[:160])


def retyped(schema: dict[str, Any], details: object) -> dict[str, Any] | None:
    """Details with "12.5" as 12.5, "Low" as "low" and no null, where only that fits, or None."""
    from referencing.exceptions import Unresolvable

    if not isinstance(details, dict):
        return None
    try:
        errors = _errors(schema, typed(details), formats=False)
    except (_TooSlow, RecursionError, Unresolvable, OverflowError):
        return None
    boldly = _mended(details, list(errors), in_branches=True)
    if boldly is None or not violations(schema, typed(boldly), formats=False):
        return boldly
    return _mended(details, errors, in_branches=False)


def _mended(details: dict[str, Any], errors: list[Any], in_branches: bool) -> dict[str, Any] | None:
    """A null that one branch of an `anyOf` refuses may be just what another needs."""
    mended, changed = copy.deepcopy(details), False
    for error in errors:  # It grows, by the errors inside `anyOf` and its like.
        errors += error.context
        if not (path := list(error.absolute_path)):
            continue
        holder: Any = mended
        for key in path[:-1]:
            holder = holder[key]
        if (
            error.instance is None
            and isinstance(holder, dict)
            and (in_branches or not error.parent)
        ):
            holder.pop(path[-1], None)
            changed = True
        elif error.validator == "type" and _spells(error.instance, error.validator_value):
            holder[path[-1]], changed = Bare(error.instance.strip()), True
        elif error.validator in ("enum", "const") and (meant := _one_like(error)):
            holder[path[-1]], changed = meant, True
    return mended if changed else None


def _one_like(error: Any) -> str | None:
    """The allowed text that differs from the given one in case or separators alone."""
    allowed = error.validator_value if error.validator == "enum" else [error.validator_value]
    texts = [each for each in allowed if isinstance(each, str) and isinstance(error.instance, str)]
    alike = [each for each in texts if fold(each) == fold(error.instance)]
    return alike[0] if len(alike) == 1 else None


def _spells(value: object, wanted: str | list[str]) -> bool:
    """Whether a text is the JSON of a number or a boolean, as wanted."""
    kinds = {bool: {"boolean"}, int: {"integer", "number"}, float: {"number"}}
    meant = kinds.get(type(typed(Bare(value.strip()))), set()) if isinstance(value, str) else set()
    return not meant.isdisjoint([wanted] if isinstance(wanted, str) else wanted)


def _errors(
    schema: dict[str, Any], details: object, formats: bool, in_decimals: bool = False
) -> list[Any]:
    from referencing import Registry

    validator, checker = _validator(in_decimals)
    safe = _defused(schema, set(_keys(details)))
    _references.set(count())
    # An empty registry keeps jsonschema from fetching anything.
    bound = validator(safe, registry=Registry(), format_checker=checker if formats else None)
    return list(islice(bound.iter_errors(details), _MAX_ERRORS))


@cache
def _validator(in_decimals: bool) -> tuple[Any, Any]:
    """jsonschema is imported on use, since most requests have no `details`."""
    from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

    def pattern(_validator: Any, expression: str, value: object, _schema: Any) -> Iterator[Any]:
        if isinstance(value, str) and not _matches(expression, value):
            yield ValidationError(f"{value[:80]!r} does not match {expression!r}")

    def multiple(validator: Any, step: float, value: object, _schema: Any) -> Iterator[Any]:
        if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
            yield ValidationError(f"{value} is not a multiple of {step}")

    def counted(follow: Any) -> Any:
        def reference(*arguments: Any) -> Any:
            if next(_references.get()) > MAX_REFERENCES:
                raise _TooSlow("are too large or too deep for the request's schema")
            return follow(*arguments)

        return reference

    usual = Draft202012Validator.VALIDATORS
    ours = {"pattern": pattern} | {key: counted(usual[key]) for key in ("$ref", "$dynamicRef")}
    ours |= {"multipleOf": multiple} if in_decimals else {}
    checker = FormatChecker(formats=())
    for name, fits in _FORMATS.items():
        checker.checks(name, ValueError)(fits)
    extend: Any = validators.extend
    return extend(Draft202012Validator, ours), checker


def _matches(expression: str, text: str) -> bool:
    if (found := _search(expression, text)) is None:
        raise _TooSlow(f"{text[:60]!r} takes too long to hold to the pattern {expression[:60]!r}")
    return found


@lru_cache(maxsize=256)
def _search(expression: str, text: str) -> bool | None:
    import regex

    try:
        return bool(regex.search(expression, text, timeout=PATTERN_SECONDS))
    except (TimeoutError, regex.error):
        return None


def _defused(node: Any, keys: set[str]) -> Any:
    """The schema with nothing that would lead jsonschema to its own regular expressions.

    Each pattern for keys becomes the list of the keys that match it, and no part names a dialect.
    """
    if isinstance(node, list):
        return [_defused(item, keys) for item in node]
    if not isinstance(node, dict):
        return node
    found = {
        k: _defused(v, keys) for k, v in node.items() if not (k == "$schema" and isinstance(v, str))
    }
    if isinstance(patterns := found.get("patternProperties"), dict):
        found["patternProperties"] = {
            _any_of([key for key in sorted(keys) if _matches(expression, key)], number): part
            for number, (expression, part) in enumerate(patterns.items())
        }
    return found


def _any_of(keys: list[str], number: int) -> str:
    return rf"(?#{number})^(?:{'|'.join(map(re.escape, keys)) if keys else '(?!)'})\Z"


def _keys(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        yield from data
        data = list(data.values())
    for item in data if isinstance(data, list) else ():
        yield from _keys(item)
