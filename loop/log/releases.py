"""The releases of PlanLoop and of the libraries that its verdicts rest on."""

import re
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

_DECIDING = ("jinja2", "jsonschema", "pydantic", "pystemmer", "snowballstemmer")


@cache
def release() -> str:
    """This release of PlanLoop."""
    return version("planloop")


def is_later(other: str) -> bool:
    """Whether another release of PlanLoop came after this one."""
    theirs, ours = ([int(n) for n in re.findall(r"\d{1,9}", text)] for text in (other, release()))
    return theirs > ours


@cache
def libraries() -> dict[str, str]:
    """Those that are installed, by name."""
    found = {}
    for name in _DECIDING:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
