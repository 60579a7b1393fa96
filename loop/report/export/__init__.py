"""The options, totals and choice of a thread as Markdown or a workbook, to take elsewhere."""

import os
from pathlib import Path

from loop.errors import InputError
from loop.report.export.markdown import markdown
from loop.report.export.workbook import workbook
from loop.report.saving import save
from loop.report.story import Story, read_story
from loop.runs.references import RUNS, RunRef, find_run
from loop.runs.store import Address

_WRITERS = {".md": markdown, ".markdown": markdown, ".xlsx": workbook}


def export(
    run: RunRef,
    out: str | os.PathLike[str],
    *,
    plans_only: bool = False,
    signers: str | os.PathLike[str] | None = None,
    runs: Address = RUNS,
) -> Path:
    """Write the options, totals and choice of a run's thread to a file, and return its path.

    Args:
        run: A run's folder, the start of its id, or `last`.
        out: A name that ends in `.md` or `.xlsx`. What is there is replaced.
        plans_only: Leave out the request's private parts, as `report --plans-only` does.
        signers: An allowed-signers file, by which to say who signed each choice.
        runs: Where an id or `last` is looked up.
    """
    story = read_story(find_run(run, runs), private=not plans_only, signers=signers)
    return write_export(story, Path(out))


def write_export(story: Story, out: Path) -> Path:
    """Write a story in the form that the file's name asks for."""
    if not (writer := _WRITERS.get(out.suffix.lower())):
        raise InputError(f"{out}: give a name that ends in .md or .xlsx. `report` writes HTML.")
    return save(out, writer(story))
