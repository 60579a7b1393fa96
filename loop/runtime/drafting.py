"""Begin a draft."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from loop.errors import InputError
from loop.readers.drafting import Material, read_material
from loop.records.calls import LOCAL, NO_MODEL
from loop.records.draft import DraftInputs
from loop.records.text import one_line, well_formed
from loop.report.saving import create
from loop.runs.folder import FolderRuns
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import WITHOUT_MODEL, Launcher, started
from loop.runtime.live import LiveRun
from loop.runtime.request_file import write_request

FilePath = str | os.PathLike[str]

_LONGEST_GOAL = 2000


def begin_draft(
    launcher: Launcher,
    files: Iterable[FilePath] | FilePath,
    goal: str,
    output: FilePath | None,
    force: bool,
    hooks: Hooks,
) -> LiveRun:
    """`PlanLoop.draft` describes the arguments. All that can be refused is, before any call."""
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    target = None if output is None else _writable(Path(output), force, paths)
    if not (target or isinstance(launcher.runs, FolderRuns)):
        raise InputError("output: runs in a database have no folder. Name a file for the request.")
    material = read_material(paths, target and target.parent)
    run = begin_from(launcher, material, goal, hooks, target)
    run.afterwards = lambda _job, result: write_request(result, force=force, anywhere=True)
    return run


def begin_from(
    launcher: Launcher, material: Material, goal: str, hooks: Hooks, target: Path | None = None
) -> LiveRun:
    """As `begin_draft`, for material that has been read."""
    goal = one_line(well_formed(str(goal or "")))
    if not 0 < len(goal) <= _LONGEST_GOAL:
        raise InputError(
            f"goal: say what you want to achieve, in 1 to {_LONGEST_GOAL:,} characters."
        )
    if not (material.documents or material.sheets):
        raise InputError("There is nothing to draft from. Give at least one file.")
    config = launcher.config(None, hooks).model_copy(update={"reviewer": None})
    if config.model == NO_MODEL and not material.sheets:
        raise InputError("Only a model can read notes and letters alone. Name one with --model.")
    inputs = DraftInputs(
        goal=goal,
        documents=material.documents,
        sheets=material.sheets,
        strategy="none",
        templates=launcher.templates("draft"),
        output=target and well_formed(str(target)),
    )
    if config.model != NO_MODEL and _needs_model(
        inputs, is_named=config.model != LOCAL or bool(launcher.models.given)
    ):
        inputs = inputs.model_copy(update={"strategy": launcher.strategy(config)})
    else:
        config = WITHOUT_MODEL
    run = launcher.launch(started("draft", inputs, config), hooks)
    if not (target or isinstance(launcher.runs, FolderRuns)):
        run.afterwards = lambda _job, result: result
        return run
    try:
        _copy_tables(material, target.parent if target else run.log.store.run.path)
    except BaseException as error:
        run.abort(error)
        raise
    return run


def _needs_model(inputs: DraftInputs, *, is_named: bool) -> bool:
    from loop.jobs.draft.job import needs_model  # It brings the tender's readers.

    return needs_model(inputs, is_named=is_named)


def _writable(target: Path, force: bool, files: list[FilePath]) -> Path:
    if target.is_dir() or target.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{target}: is no name for a request. Name a file that ends in .yaml.")
    if os.path.realpath(target) in map(os.path.realpath, files):
        raise InputError(f"{target}: is one of the files to read. Write the request elsewhere.")
    if os.path.lexists(target) and not force:
        raise InputError(f"{target}: exists already. Name another with -o, or add --force.")
    return target


def _copy_tables(material: Material, folder: Path) -> None:
    """A request reads only files in its own folder or below."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, original in material.copies.items():
            if not (folder / name).exists():
                create(folder / name, Path(original).read_bytes())
                logging.getLogger("loop").info("Copied %s to %s.", original, folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Check it.") from error
