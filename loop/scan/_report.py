"""What a scan returns. `docs/scan.md` describes each field."""

from typing import Literal

from loop.records.base import OutputModel

Basis = Literal["lexical", "embedding", "description", "router"]

MERGE = "Merge the two. If they do differ, add examples that show the difference."
SHARPEN = "Add examples that show the difference. If there is none, merge the two."


class Pair(OutputModel):
    """Two flagged capabilities, and the evidence."""

    a: str
    b: str
    separability: float | None
    basis: list[Basis]
    scores: dict[str, float]
    shared_terms: list[str]
    only_a: list[str]
    only_b: list[str]
    advice: str
    accepted: str | None = None


class Scan(OutputModel):
    """One kind of evidence: whether it was gathered, from what, and what it cannot see."""

    name: Basis
    status: Literal["ran", "not_run", "failed"]
    detail: str
    blind_to: str


class Counts(OutputModel):
    """Every pair is counted once: compared by examples, compared by description, or skipped."""

    capabilities: int
    pairs_by_examples: int
    pairs_by_description: int
    pairs_skipped: int


class Stale(OutputModel):
    """An entry in the accepted pairs that has no effect."""

    a: str | None = None
    b: str | None = None
    problem: str


class ScanReport(OutputModel):
    """The flagged pairs, strongest first, and how far the scan could see."""

    schema_version: int = 1
    duplicates: list[Pair]
    overlapping: list[Pair]
    confusable: list[Pair]
    counts: Counts
    too_few_examples: list[str]
    scans: list[Scan]
    stale_accepted: list[Stale]
    notes: list[str]
