"""The `draft` job as a whole: the order of its questions, and what the result holds."""

from collections.abc import Mapping
from typing import Any

from loop.jobs.draft.assembly import Findings, assemble, is_our_rule
from loop.jobs.draft.limits import Limits, read_limits
from loop.jobs.draft.mentions import mentions
from loop.jobs.draft.names import merged, name_words
from loop.jobs.draft.offers import read_offers
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import NOBODY, US, Line, Reading, Statement, read_documents
from loop.jobs.draft.tables import read_tables
from loop.jobs.prompts import renderer
from loop.jobs.state import Objection, Steps, expect_same
from loop.records.calls import Usage
from loop.records.draft import Draft, DraftInputs
from loop.records.result import JobResult, Outcome
from loop.records.text import quoted

_REMARKS = {"dropped", "doubts", "missing"}


class DraftJob:
    def __init__(self, inputs: DraftInputs) -> None:
        if any(not 0 <= sheet.header < len(sheet.rows) for sheet in inputs.sheets):
            raise Objection("has a table whose headings are not among its rows")
        self.inputs = inputs
        self.desk = Desk(
            renderer(inputs.templates, "draft"), inputs.goal, inputs.strategy == "steps"
        )
        self.request: dict[str, Any] = {}
        self.basis: dict[str, str] = {}

    def steps(self) -> Steps[Outcome]:
        desk, inputs = self.desk, self.inputs
        reading = yield from read_documents(desk, inputs.documents)
        limits = Limits([])
        if inputs.sheets or _has_prices(reading.statements):
            rules = {
                s.line.text: s.line.document.name for s in reading.statements if is_our_rule(s)
            }
            limits = yield from read_limits(desk, [(name, text) for text, name in rules.items()])
        tables = yield from read_tables(desk, limits, inputs.sheets)
        in_tables = [each.name for each in tables.rows.participants]
        statements = self._under_one_name(reading, in_tables)
        offers = []
        if limits.first("quantity_needed") or limits.first("total_budget"):
            # A party's row has its figures. Those in the notes would count its capacity twice.
            offers = yield from read_offers(
                desk, limits, _lines(statements, {*in_tables, US, NOBODY})
            )
        found = Findings(reading.our_name, statements, limits, offers, tables)
        request, basis = assemble(desk, found, inputs.documents)
        if not (
            in_tables or any("capabilities" in each for each in request.get("participants", []))
        ):
            return "exhausted"
        self.request, self.basis = request, basis
        return "passed"

    def failure(self) -> str:
        return (
            "The model found nothing in the files that anyone can do for this goal, so no request "
            "was written. Check the files and the goal, or use another model."
        )

    def result(self, common: JobResult, _spent: Mapping[int, Usage]) -> Draft:
        return Draft(
            **dict(common),
            goal=self.inputs.goal,
            request=self.request,
            basis=self.basis,
            output=self.inputs.output,
            **{name: list(dict.fromkeys(getattr(self.desk, name))) for name in _REMARKS},
        )

    def verify(self, logged: Draft, expected: Draft) -> str | None:
        dumps = (each.model_dump(exclude={"output"}) for each in (logged, expected))
        expect_same(next(dumps), next(dumps), ("result",))
        return "that the logged texts and rows are those of the files"

    def _under_one_name(self, reading: Reading, in_tables: list[str]) -> list[Statement]:
        spellings = [each.who for each in reading.statements if each.who not in (US, NOBODY)]
        ours = [reading.our_name] if reading.our_name else []
        names = merged([*ours, *spellings], in_tables)
        for spelling, name in names.items():
            if name_words(spelling) != name_words(name):
                self.desk.doubts.append(f"{quoted(spelling)} is taken to be {quoted(name)}.")
        if ours and (us := names[reading.our_name]) not in in_tables:
            names = {spelling: US if name == us else name for spelling, name in names.items()}
        return [each._replace(who=names.get(each.who, each.who)) for each in reading.statements]


def _has_prices(statements: list[Statement]) -> bool:
    """Whether any other party's sentence has an amount of money, or a number with cents."""
    return any(
        mention.kind == "money" or mention.value % 1
        for each in statements
        if each.who not in (US, NOBODY)
        for mention in mentions(each.line.text)
    )


def _lines(statements: list[Statement], skipped: set[str]) -> dict[str, list[Line]]:
    """The sentences about each party, each once."""
    found: dict[str, list[Line]] = {}
    for line, who, _, _ in statements:
        if who not in skipped and not any(line is each for each in found.get(who, [])[-1:]):
            found.setdefault(who, []).append(line)
    return found
