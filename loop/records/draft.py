"""The inputs and the result of the `draft` job."""

from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import JsonValue

from loop.records.base import OutputModel, optional
from loop.records.calls import Strategy
from loop.records.result import JobResult


class Sentence(NamedTuple):
    """A stretch of a document's text."""

    start: int
    end: int
    is_heading: bool
    """A heading, or an e-mail's From or Subject, is shown to the model and never quoted."""


class DraftDocument(OutputModel):
    """A file's text, as it was extracted."""

    id: str
    """Its id as a source."""
    name: str
    path: str | None
    """From the request's folder. None if it lies elsewhere, so that the request holds its text."""
    text: str
    sentences: list[Sentence]


class DraftSheet(OutputModel):
    """A CSV file or a worksheet."""

    path: str
    """From the request's folder."""
    title: str
    header: int
    """The place in `rows` of the row that looks like the headings."""
    rows: list[tuple[int, list[tuple[str, int, int, bool, str]], str]]
    """Each is a `Row` of `readers/tables/cells.py`."""
    hidden: list[int] = optional([])
    """The columns that are."""


class DraftInputs(OutputModel):
    """The inputs of the `draft` job."""

    goal: str
    documents: list[DraftDocument]
    sheets: list[DraftSheet]
    strategy: Strategy | Literal["none"]
    """`steps` asks about one sentence at a time, `batch` about a whole part, `none` nothing."""
    templates: dict[str, str]
    output: str | None
    """Where the request is to be written. None stands for the run's folder."""


class Draft(JobResult):
    """A request that was drafted from files, for a person to check."""

    job: Literal["draft"] = "draft"
    """The kind of result."""
    goal: str
    """As it was given."""
    request: dict[str, JsonValue]
    """The request's data. Its paths start at the folder of `file`."""
    basis: dict[str, str]
    """For each measure with a limit, and for `only`: the words that it rests on."""
    dropped: list[str]
    """What the model proposed and the files did not bear out, and what could not be used."""
    doubts: list[str]
    """What was decided on thin evidence, such as two spellings taken for one firm."""
    missing: list[str]
    """What the files do not say, such as a supplier's price."""
    unsettled: list[str] = optional([])
    """Questions for a person. The request does not run until each is settled."""
    output: str | None
    """Where the request was written. None stands for the run's folder."""

    @property
    def file(self) -> Path:
        """The written request, which `PlanLoop.run` takes."""
        return Path(self.output) if self.output else self.path / "request.yaml"
