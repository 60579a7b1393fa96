"""Where a run's code and settings came from: releases, and the commits of policy and vocabulary."""

import os
import re
import subprocess
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

from loop.readers.builtin import Setting, is_name, locate
from loop.runs.events import Provenance

_DECIDING = ("jinja2", "jsonschema", "pydantic", "pystemmer", "snowballstemmer")


def provenance(source: object, kind: Setting) -> Provenance:
    """The commit that holds a file as it is now, or else the package, or else nothing."""
    if not isinstance(source, str | os.PathLike):
        return Provenance(kind="unproven")
    return _of_builtin(str(source), kind) if is_name(source) else _of_file(Path(source), "unproven")


@cache
def _of_builtin(name: str, kind: Setting) -> Provenance:
    """Asked once, as the file is read once. In a checkout it has a commit, or has been edited."""
    return _of_file(locate(name, kind), "package")


def _of_file(path: Path, untracked: Literal["package", "unproven"]) -> Provenance:
    path = path.resolve()
    last = _git(path, "log", "-1", "--no-show-signature", "--format=%H %cI")
    if last and _git(path, "diff", "--no-ext-diff", "--name-only", "HEAD") == "":
        commit, time = last.split()
        return Provenance(kind="git", commit=commit, committed=datetime.fromisoformat(time))
    return Provenance(kind="unproven" if last else untracked)


def _git(path: Path, *arguments: str) -> str | None:
    command = ["git", "--literal-pathspecs", "-C", str(path.parent), *arguments, "--", path.name]
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()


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
